"""The thread that sends webhooks and prunes photos, so that neither ever delays a roll."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from typing import Self

from table.review import photos, scratch
from table.review.log import folder_of
from table.review.webhooks.messages import addresses_in
from table.review.webhooks.sender import Sender
from table.table import Table

IDLE_SECONDS = 0.5
AFTER_FAULT_SECONDS = 10
PRUNE_SECONDS = 60

logger = logging.getLogger(__name__)


class Chores:
    def __init__(self, table: Table, stored: Callable[[], Mapping[str, str]], *, demo: bool = False) -> None:
        """`stored` gives the webhook addresses that the secrets file now holds."""
        self._table = table
        self._sender = Sender(table, lambda: addresses_in(stored(), demo=demo), time.monotonic)
        self._pruned = (-1, -float("inf"))  # at which revision, and when
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._work, name="chores", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        # A receiver that hangs must not hold up a shutdown. Its roll stays in the outbox.
        self._thread.join(timeout=2)

    def _work(self) -> None:
        pause = IDLE_SECONDS
        while not self._closing.wait(pause):
            try:
                self._prune_when_due()
                pause = 0 if self._sender.step() else IDLE_SECONDS
            except Exception as error:  # above all a full disk; whatever it is, the next round may go better
                logger.warning("Webhooks and the photo budget are held up: %s", error)
                pause = AFTER_FAULT_SECONDS
        self._sender.close()

    def _prune_when_due(self) -> None:
        revision, now = self._table.snapshot.revision, time.monotonic()
        if revision != self._pruned[0] and now - self._pruned[1] >= PRUNE_SECONDS:
            self._pruned = revision, now
            photos.prune(folder_of(self._table))
            scratch.sweep(folder_of(self._table))
