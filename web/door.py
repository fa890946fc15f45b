"""Phones that wait on the join page for someone to hold the tower's button."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from web.keys import Role, Secrets

# The join page knocks every second, so a phone this quiet has left it.
PATIENCE_SECONDS = 5.0
MOST_WAITING = 50

Standing = Literal["waiting", "crowded", "admitted"]


@dataclass
class _Visitor:
    seen: float
    crowded: bool = False
    key: str | None = None


class Door:
    def __init__(self, keys: Secrets, clock: Callable[[], float] = time.monotonic) -> None:
        self._keys = keys
        self._clock = clock
        self._visitors: dict[str, _Visitor] = {}
        self._lock = threading.Lock()

    def knock(self, ticket: str) -> tuple[str, Standing, str | None]:
        """The ticket to knock with next, how the phone stands, and its key once it is let in."""
        with self._lock:
            self._forget_the_departed()
            if ticket not in self._visitors:
                if len(self._visitors) >= MOST_WAITING:
                    return "", "crowded", None
                ticket = secrets.token_hex(16)
            visitor = self._visitors.setdefault(ticket, _Visitor(self._clock()))
            visitor.seen = self._clock()
            if visitor.key:
                del self._visitors[ticket]
                return "", "admitted", visitor.key
            visitor.crowded &= len(self._visitors) > 1
            return ticket, "crowded" if visitor.crowded else "waiting", None

    def admit(self) -> Role | None:
        """The button was held. Lets in the waiting phone, if there is exactly one, and gives its role."""
        with self._lock:
            self._forget_the_departed()
            waiting = [visitor for visitor in self._visitors.values() if not visitor.key]
            if len(waiting) != 1:
                for visitor in waiting:
                    visitor.crowded = True
                return None
            gm_key = self._keys.key(Role.GM)
            promised = any(visitor.key == gm_key for visitor in self._visitors.values())
            role = Role.PLAYER if self._keys.has_gm or promised else Role.GM
            waiting[0].key = self._keys.key(role)
            return role

    def _forget_the_departed(self) -> None:
        oldest = self._clock() - PATIENCE_SECONDS
        self._visitors = {ticket: each for ticket, each in self._visitors.items() if each.seen >= oldest}
