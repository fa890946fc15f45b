"""The real server on loopback, with listeners and bodies that misbehave."""

import json
import socket
import threading
import tracemalloc
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

import httpx
import pytest

from table.commands import Pause
from web import live
from web.context import site_of
from web.server import THREADS, CannotListen, Server
from web.streams import BACKLOG, MOST_STREAMS, Streams

PATIENCE = 30


@pytest.fixture
def http(rig):
    with httpx.Client(
        base_url=rig.url, headers=rig.headers("gm"), timeout=PATIENCE, trust_env=False
    ) as client:
        yield client


@contextmanager
def listening(http):
    with http.stream("GET", "/api/events") as response:
        assert response.headers["Content-Type"].startswith("text/event-stream")
        yield (json.loads(line[5:]) for line in response.iter_lines() if line.startswith("data:"))


def raw_request(rig, first_line, role="gm", **headers):
    connection = socket.create_connection(("127.0.0.1", urlsplit(rig.url).port), timeout=PATIENCE)
    lines = [f"{name.replace('_', '-')}: {value}" for name, value in (rig.headers(role) | headers).items()]
    connection.sendall("\r\n".join([f"{first_line} HTTP/1.1", "Host: tower", *lines, "", ""]).encode())
    return connection


def answer_on(connection):
    received = b""
    with suppress(ConnectionResetError):
        while chunk := connection.recv(65536):
            received += chunk
    head, _, body = received.partition(b"\r\n\r\n")
    return int(head.split()[1]), body


def test_events_give_the_snapshot_at_once_then_one_for_each_change(rig, http):
    with listening(http) as events:
        assert next(events)["latest"] is None
        for dice in ("1", "4", "6"):
            rig.throw(dice)
        assert [next(events)["latest"]["outcome"] for _ in range(3)] == ["failure", "mixed", "full"]


@pytest.mark.parametrize(("path", "beat"), [("/api/events", ": still here"), ("/live", "event: beat")])
def test_a_quiet_stream_has_a_heartbeat(http, monkeypatch, path, beat):
    monkeypatch.setattr(live, "HEARTBEAT_SECONDS", 0.01)
    with http.stream("GET", path) as response:
        assert beat in response.iter_lines()


def test_replacing_the_keys_ends_open_streams(http):
    with listening(http) as events:
        next(events)
        assert http.post("/api/keys/replace").status_code == 204
        assert list(events) == []
    assert http.get("/api/me").status_code == 401
    del http.headers["Authorization"]
    assert http.get("/api/me").json() == {"role": "gm"}, "the GM's browser was given the new key"


def test_vanished_listeners_push_out_the_oldest_and_pages_still_answer(rig, http):
    assert MOST_STREAMS < THREADS
    with listening(http) as oldest, ExitStack() as vanished:
        next(oldest)
        for _ in range(200):
            vanished.enter_context(raw_request(rig, "GET /api/events")).recv(1)
        assert list(oldest) == []
        assert len(site_of(rig.app).streams) == MOST_STREAMS
        rig.throw("6")
        assert "Full success" in http.get("/").text
        with listening(http) as again:
            assert next(again)["latest"]["outcome"] == "full"


def test_a_listener_that_stops_reading_delays_nobody(rig, http):
    rig.throw("1 2 3 4 5 6")
    with raw_request(rig, "GET /api/events") as stalled, listening(http) as events:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        next(events)
        for turn in range(200):
            rig.table.submit(Pause(paused=turn % 2 == 0))
            assert next(events)["paused"] == (turn % 2 == 0)


def test_a_stuck_listeners_backlog_is_bounded_and_ends_with_the_newest():
    streams = Streams(lambda: 0)
    stuck = streams.follow(PATIENCE)
    next(stuck)
    for news in range(1, 1001):
        streams.announce(news)
    assert next(stuck) == list(range(1001 - BACKLOG, 1001))


@pytest.mark.parametrize(
    ("path", "role", "length"),
    [
        ("/api/rolls", "gm", 10**6),
        ("/api/photo", "gm", 10**10),
        ("/api/photo", None, 10**6),
        ("/x", None, 10**6),
    ],
)
def test_an_oversized_body_is_refused_before_it_is_sent(rig, path, role, length):
    with raw_request(rig, f"POST {path}", role, Content_Length=length) as connection:
        status, body = answer_on(connection)
    assert status == 413
    assert "larger than" in json.loads(body)["error"]


def test_an_endless_body_is_cut_off_in_little_memory(rig, request):
    chunk = b"10000\r\n" + b" " * 0x10000 + b"\r\n"
    with raw_request(rig, "POST /api/rolls", Transfer_Encoding="chunked") as connection:
        tracemalloc.start()
        request.addfinalizer(tracemalloc.stop)
        with pytest.raises(ConnectionError):
            for _ in range(20_000):
                connection.sendall(chunk)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
        assert answer_on(connection)[0] == 413


def test_a_large_photo_is_taken_from_a_player(http):
    assert http.post("/api/photo", content=b"\xff\xd8" + bytes(5_000_000)).status_code == 200


def test_a_busy_port_is_one_clear_line(rig):
    port = urlsplit(rig.url).port
    with pytest.raises(CannotListen, match=rf"^Port {port} is already in use[^\n]*$"):
        Server(rig.app, "127.0.0.1", port)


def test_closing_ends_streams_and_threads_and_frees_the_port(rig):
    before = set(threading.enumerate())
    with raw_request(rig, "GET /live") as connection:
        connection.recv(1)
        rig.server.close()
        assert answer_on(connection)[0] == 200
    for thread in set(threading.enumerate()) - before:
        thread.join(PATIENCE)
        assert not thread.is_alive()
    Server(rig.app, "127.0.0.1", rig.server.port).close()
