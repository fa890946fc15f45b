"""The hotspot that stands in where no known Wi-Fi appears. It is a service of its own, beside the tower."""

import logging
import secrets
import time

from device.programs import MachineError, run
from device.wifi import HOTSPOT_ADDRESS, HOTSPOT_UUID, Wifi, nmcli

LOOK_SECONDS = 5
NO_NETWORK_SECONDS = 40
STILL_CONNECTING_SECONDS = 120
UNUSED_SECONDS = 600

# Easy to type from a card: no 0, o, 1, l or i.
LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"

log = logging.getLogger(__name__)


def new_profile() -> str:
    """A NetworkManager key file with a fresh name and password. Needs no running NetworkManager."""
    settings = {
        "type": "wifi",
        "con-name": "gilded-tower-hotspot",
        "connection.uuid": HOTSPOT_UUID,
        "autoconnect": "no",  # it would win the race against the first scan
        "ssid": f"Gilded Tower {_letters(3).upper()}",
        "wifi.mode": "ap",
        "wifi.band": "bg",
        "wifi-sec.key-mgmt": "wpa-psk",
        "wifi-sec.proto": "rsn",
        "wifi-sec.pairwise": "ccmp",
        "wifi-sec.group": "ccmp",
        "wifi-sec.pmf": "disable",  # the Pi's radio firmware cannot do it as an access point
        "wifi-sec.psk": "-".join(_letters(4) for _ in range(3)),
        "ipv4.method": "shared",
        "ipv4.addresses": f"{HOTSPOT_ADDRESS}/24",
        "ipv6.method": "disabled",
    }
    return nmcli("--offline", "connection", "add", *(word for pair in settings.items() for word in pair))


def _letters(count: int) -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(count))


class Fallback:
    def __init__(self, wifi: Wifi, now: float) -> None:
        self._wifi = wifi
        self._last_of_use = now

    def look(self, now: float) -> None:
        radio = self._wifi.radio()
        idle = now - self._last_of_use
        if radio.uuid == HOTSPOT_UUID:
            if run("iw", "dev", radio.interface, "station", "dump"):
                self._last_of_use = now
            elif idle >= UNUSED_SECONDS:
                # The radio cannot scan as a hotspot, and the router may only have been restarting.
                self._last_of_use = now
                if self._wifi.known():
                    log.info("Nobody is on the hotspot: looking for known networks")
                    self._wifi.leave(HOTSPOT_UUID)
        elif radio.state in ("connected", "unavailable", "unmanaged"):
            self._last_of_use = now
        elif idle >= (NO_NETWORK_SECONDS if radio.state == "disconnected" else STILL_CONNECTING_SECONDS):
            self._last_of_use = now
            log.info("No known network: starting the hotspot")
            self._wifi.join(HOTSPOT_UUID)


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    fallback = Fallback(Wifi(), time.monotonic())
    last_fault = None
    while True:
        time.sleep(LOOK_SECONDS)
        try:
            fallback.look(time.monotonic())
        except MachineError as fault:
            if str(fault) != last_fault:
                log.warning("%s", fault)
            last_fault = str(fault)


if __name__ == "__main__":
    main()
