"""A stand-in for a running NetworkManager. Profiles are made by the real nmcli, in its offline mode."""

import configparser
import re

from device.programs import MachineError, run
from device.wifi import HOTSPOT_UUID


def parse(keyfile):
    profile = configparser.ConfigParser(interpolation=None)
    profile.read_string(re.sub(r"(?m) $", r"\\s", keyfile))  # or a last space would be trimmed
    return profile


def unescaped(value):
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] == "s" else escape[1], value)


def ssid_of(profile):
    stored = profile["wifi"]["ssid"]
    if re.fullmatch(r"(\d+;)+", stored):
        return bytes(map(int, stored.split(";")[:-1])).decode()
    return unescaped(stored).replace("\\;", ";")


def password_of(profile):
    return unescaped(profile.get("wifi-security", "psk", fallback=""))


class NetworkManager:
    def __init__(self):
        self.profiles = {}
        self.in_range = {}  # name: password
        self.state, self.active = "disconnected", ""
        self.phones_on_hotspot = 0

    def load(self, keyfile):
        profile = parse(keyfile)
        self.profiles[profile["connection"]["uuid"]] = profile

    def run(self, *words, seconds=None):
        match words:
            case ["iw", "dev", "wlan0", "station", "dump"]:
                return "Station 02:00:00:00:00:01 (on wlan0)" * self.phones_on_hotspot
            case ["nmcli", "--escape", "no", "--offline", *_]:
                return run(*words, seconds=seconds)
            case ["nmcli", "--escape", "no", *rest]:
                return self._nmcli(rest) or ""
        raise AssertionError(words)

    def _nmcli(self, words):
        match words:
            case ["--get-values", "TYPE,DEVICE,STATE,CON-UUID", "device", "status"]:
                others = "bt:02:00:00:00:00:02:disconnected:\nwifi-p2p:p2p-dev-wlan0:disconnected:\n"
                return f"{others}wifi:wlan0:{self.state}:{self.active}\nethernet:eth0:unavailable:"
            case ["--get-values", "TYPE,UUID", "connection", "show"]:
                return "\n".join(["loopback:lo-uuid", *(f"802-11-wireless:{uuid}" for uuid in self.profiles)])
            case ["--show-secrets", "--get-values", name, "connection", "show", "uuid", uuid]:
                read = {"802-11-wireless.ssid": ssid_of, "802-11-wireless-security.psk": password_of}[name]
                return read(self.profiles[uuid])
            case ["connection", "add", *_]:
                self.load(run("nmcli", "--offline", *words, seconds=60))
            case ["connection", "delete", "uuid", uuid]:
                del self.profiles[uuid]
            case ["connection", "down", "uuid", self.active]:
                self.state, self.active = "disconnected", ""
            case ["--wait", _, "connection", "up", "uuid", uuid]:
                self._up(uuid)
            case _:
                raise AssertionError(words)
        return None

    def _up(self, uuid):
        profile = self.profiles[uuid]
        self.state, self.active = "disconnected", ""
        if uuid != HOTSPOT_UUID and self.in_range.get(ssid_of(profile)) != password_of(profile):
            raise MachineError("nmcli failed: Connection activation failed")
        self.state, self.active = "connected", uuid
