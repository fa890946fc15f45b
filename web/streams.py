"""The open event streams. Each holds a server thread, so their number is capped and the oldest gives way."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from typing import Generic, TypeVar

MOST_STREAMS = 32
BACKLOG = 64  # a listener further behind than this skips ahead
LIFETIME_SECONDS = 15 * 60

News = TypeVar("News")


class _Listener(Generic[News]):
    def __init__(self) -> None:
        self.backlog: deque[News] = deque(maxlen=BACKLOG)
        self.stirred = threading.Event()
        self.ended = False

    def end(self) -> None:
        self.ended = True
        self.stirred.set()


class Streams(Generic[News]):
    def __init__(self, present: Callable[[], News]) -> None:
        self._present = present
        self._listeners: list[_Listener[News]] = []
        self._lock = threading.Lock()
        self._closed = False

    def __len__(self) -> int:
        return len(self._listeners)

    def announce(self, news: News) -> None:
        """Never waits on a listener."""
        with self._lock:
            for listener in self._listeners:
                listener.backlog.append(news)
                listener.stirred.set()

    def close(self) -> None:
        """Ends every stream, and those of pages that reconnect at once."""
        with self._lock:
            self._closed = True
            while self._listeners:
                self._listeners.pop().end()

    def follow(self, quiet_seconds: float) -> Generator[list[News], None, None]:
        """The present, then whatever is new, oldest first; an empty list after each quiet spell."""
        listener = _Listener[News]()
        with self._lock:
            self._listeners.append(listener)
            if len(self._listeners) > MOST_STREAMS:
                self._listeners.pop(0).end()
        last_moment = time.monotonic() + LIFETIME_SECONDS
        try:
            yield [self._present()]
            while not self._closed and time.monotonic() < last_moment:
                listener.stirred.wait(quiet_seconds)
                listener.stirred.clear()
                if listener.ended:
                    return
                yield [listener.backlog.popleft() for _ in range(len(listener.backlog))]
        finally:
            with self._lock:
                if listener in self._listeners:
                    self._listeners.remove(listener)
