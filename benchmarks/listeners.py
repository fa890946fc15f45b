"""Twenty phones on the status page, then two hundred that vanish. Loopback only."""

import multiprocessing
import re
import selectors
import socket
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from multiprocessing.connection import Connection
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.figure import Figure, median_ms
from tests.web.rig import Rig
from web.context import site_of
from web.server import THREADS

PHONES, VANISHED, ROLLS = 20, 200, 100
ROLES = ("gm", "view", *["player"] * (PHONES - 2))


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        port = int(rig.url.rpartition(":")[2])
        pages = {role: rig.client(role).get("/").text for role in set(ROLES)}
        streams = [_request(_stream_of(pages[role]), rig.headers(role)) for role in ROLES]

        delays = sorted(_delays(rig, port, streams))
        yield Figure(f"Throw to {PHONES} phones, disk write included: median", statistics.median(delays))
        yield Figure(
            f"Throw to {PHONES} phones: 99th percentile", delays[len(delays) * 99 // 100], at_most=50
        )

        with ExitStack() as vanished:
            for _ in range(VANISHED):
                vanished.enter_context(_open(port, streams[-1])).recv(1)
            held = len(site_of(rig.app).streams)
            yield Figure(f"Streams held after {VANISHED} vanish", held, "streams", at_most=THREADS - 1)
            page = _request("/", rig.headers("player") | {"Connection": "close"})
            yield Figure(
                f"Status page after {VANISHED} vanish", median_ms(lambda: _fetch(port, page)), at_most=50
            )


def _delays(rig: Rig, port: int, streams: list[bytes]) -> Iterator[float]:
    """The phones live in another process, as real ones take nothing from the tower's interpreter."""
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    phones = spawn.Process(target=_listen, args=(port, streams, theirs), daemon=True)
    phones.start()
    ours.recv()
    for _ in range(ROLLS):
        landed = rig.landing("1 2 3 g4 5 6")
        start = time.monotonic()
        ours.send(rig.table.submit(landed).roll_id)
        yield from ((arrival - start) * 1000 for arrival in ours.recv())
    ours.send(None)
    phones.join()


def _listen(port: int, streams: list[bytes], tower: Connection) -> None:
    with ExitStack() as stack:
        phones = [stack.enter_context(_open(port, stream)) for stream in streams]
        tower.send(_arrivals(phones, b"data:"))
        while roll_id := tower.recv():
            tower.send(_arrivals(phones, b'id=\\"roll-%d\\"' % roll_id))


def _arrivals(phones: list[socket.socket], sign: bytes) -> list[float]:
    """When each phone had the whole of an event that holds `sign`."""
    arrivals = []
    with selectors.DefaultSelector() as selector:
        for phone in phones:
            selector.register(phone, selectors.EVENT_READ, bytearray())
        while selector.get_map():
            ready = selector.select(timeout=30)
            if not ready:
                raise TimeoutError("A phone never got the roll.")
            for key, _ in ready:
                key.data.extend(next(phone for phone in phones if phone is key.fileobj).recv(1 << 20))
                if b"\n\n" in key.data.partition(sign)[2]:
                    arrivals.append(time.monotonic())
                    selector.unregister(key.fileobj)
    return arrivals


def _stream_of(page: str) -> str:
    return "/live?" + urlencode([("part", part) for part in re.findall(r'data-live="([^"]+)"', page)])


def _request(path: str, headers: dict[str, str]) -> bytes:
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"GET {path} HTTP/1.1\r\nHost: tower\r\n{lines}\r\n".encode()


def _open(port: int, request: bytes) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", port), timeout=30)
    connection.sendall(request)
    return connection


def _fetch(port: int, request: bytes) -> None:
    with _open(port, request) as connection, connection.makefile("rb") as answer:
        if not answer.read().startswith(b"HTTP/1.1 200"):
            raise RuntimeError("The status page did not answer.")
