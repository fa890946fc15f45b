"""Telling systemd that the tower is up and alive. Outside a service, all of it does nothing."""

import logging
import math
import os
import socket
import time
from collections.abc import Callable

log = logging.getLogger(__name__)


def is_service() -> bool:
    """If so, whatever is printed lands in the journal."""
    return "NOTIFY_SOCKET" in os.environ


def ready() -> None:
    _notify(b"READY=1")


class Watchdog:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        # A tenth of the limit leaves nearly all of it for opening a slow camera.
        self._interval = float(os.environ.get("WATCHDOG_USEC", math.inf)) / 1e6 / 10
        self._due = 0.0 if math.isfinite(self._interval) else math.inf

    def feed(self) -> None:
        """Cheap enough for every frame."""
        now = self._clock()
        if now >= self._due:
            self._due = now + self._interval
            _notify(b"WATCHDOG=1")


def _notify(message: bytes) -> None:
    if not is_service():
        return
    address = os.environ["NOTIFY_SOCKET"]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as connection:
        connection.setblocking(False)
        try:
            connection.sendto(message, "\0" + address[1:] if address.startswith("@") else address)
        except OSError as error:
            log.warning("Cannot reach systemd: %s", error.strerror)
