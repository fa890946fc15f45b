"""The Pi's Wi-Fi networks, through NetworkManager."""

import logging
import re
import shutil
import threading
from collections.abc import Callable
from dataclasses import dataclass
from uuid import uuid4

from device.board import on_pi
from device.programs import MachineError, run

HOTSPOT_UUID = "6f1d2c0e-7a55-4d0b-9c1e-d1ce70e40001"
HOTSPOT_ADDRESS = "10.42.0.1"
JOIN_SECONDS = 40
ANSWER_FIRST_SECONDS = 2.0
SSID_BYTES = 32

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hotspot:
    ssid: str
    password: str
    address: str
    active: bool


@dataclass(frozen=True)
class Radio:
    interface: str
    state: str  # NetworkManager's word: connected, connecting (...), disconnected, unavailable
    uuid: str  # of the profile in use, if any


def nmcli(*arguments: str) -> str:
    return run("nmcli", "--escape", "no", *arguments, seconds=JOIN_SECONDS + 10)


def network_settings(ssid: str, password: str) -> list[str]:
    """nmcli's words for a network to join. An empty password means an open network."""
    if not (ssid.isprintable() and 0 < len(ssid.encode()) <= SSID_BYTES):
        raise MachineError(f"A network's name is 1 to {SSID_BYTES} bytes of printable text")
    if password and not re.fullmatch(r"[ -~]{8,63}|[0-9a-fA-F]{64}", password):
        raise MachineError("A Wi-Fi password is 8 to 63 characters, without accents")
    security = ["wifi-sec.key-mgmt", "wpa-psk", "wifi-sec.psk", password] if password else []
    # Asking for it by name finds a hidden network too. Power saving would delay every result.
    return [
        "type",
        "wifi",
        "con-name",
        ssid,
        "ssid",
        ssid,
        "wifi.hidden",
        "yes",
        "wifi.powersave",
        "disable",
        *security,
    ]


def _after_the_answer(work: Callable[[], None]) -> None:
    timer = threading.Timer(ANSWER_FIRST_SECONDS, work)
    timer.daemon = True
    timer.start()


class Wifi:
    def __init__(self, later: Callable[[Callable[[], None]], None] = _after_the_answer) -> None:
        self._later = later

    @property
    def available(self) -> bool:
        """A web page never changes the networks of somebody's laptop."""
        return on_pi() and shutil.which("nmcli") is not None

    def radio(self) -> Radio:
        for kind, interface, state, uuid in self._rows("TYPE,DEVICE,STATE,CON-UUID", "device", "status"):
            if kind == "wifi":
                return Radio(interface, state, uuid)
        raise MachineError("This Pi has no Wi-Fi")

    def known(self) -> list[str]:
        return sorted(set(self._networks().values()))

    def current(self) -> str | None:
        """The network that the tower has joined, which its own hotspot is not."""
        radio = self.radio()
        return self._networks().get(radio.uuid) if radio.state == "connected" else None

    def hotspot(self) -> Hotspot | None:
        if HOTSPOT_UUID not in self._profiles():
            return None
        return Hotspot(
            self._setting(HOTSPOT_UUID, "802-11-wireless.ssid"),
            self._setting(HOTSPOT_UUID, "802-11-wireless-security.psk"),
            HOTSPOT_ADDRESS,
            active=self.radio().uuid == HOTSPOT_UUID,
        )

    def add(self, ssid: str, password: str) -> None:
        """Saves the network. A tower that has joined none tries it, once the phone has had its answer."""
        settings, uuid = network_settings(ssid, password), str(uuid4())
        joined = self.current()
        # A profile of its own, so that a mistyped password cannot spoil one that works.
        nmcli("connection", "add", *settings, "connection.uuid", uuid)
        if joined is None:
            self._later(lambda: self._try(ssid, uuid))

    def join(self, uuid: str) -> None:
        nmcli("--wait", str(JOIN_SECONDS), "connection", "up", "uuid", uuid)

    def leave(self, uuid: str) -> None:
        nmcli("connection", "down", "uuid", uuid)

    def _try(self, ssid: str, uuid: str) -> None:
        try:
            try:
                self.join(uuid)
            except MachineError as error:
                log.warning("Could not join %r: %s", ssid, error)
                self.join(HOTSPOT_UUID)
            else:
                self._delete_others(ssid, keep=uuid)
        except MachineError as error:
            log.warning("%s", error)

    def _delete_others(self, ssid: str, keep: str) -> None:
        for uuid, name in self._networks().items():
            if name == ssid and uuid != keep:
                nmcli("connection", "delete", "uuid", uuid)

    def _networks(self) -> dict[str, str]:
        uuids = [uuid for uuid in self._profiles() if uuid != HOTSPOT_UUID]
        return {uuid: self._setting(uuid, "802-11-wireless.ssid") for uuid in uuids}

    def _profiles(self) -> list[str]:
        return [
            uuid for kind, uuid in self._rows("TYPE,UUID", "connection", "show") if kind == "802-11-wireless"
        ]

    def _setting(self, uuid: str, name: str) -> str:
        return nmcli("--show-secrets", "--get-values", name, "connection", "show", "uuid", uuid)

    def _rows(self, fields: str, *command: str) -> list[list[str]]:
        if not self.available:
            raise MachineError("Wi-Fi can be set only on a Raspberry Pi with NetworkManager")
        rows = [line.split(":") for line in nmcli("--get-values", fields, *command).splitlines()]
        return [row for row in rows if len(row) == fields.count(",") + 1]  # Bluetooth names hold colons
