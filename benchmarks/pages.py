"""Every page and readable API route, and the commonest taps, over HTTP."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import httpx

from benchmarks.figure import Figure, median_ms
from benchmarks.long_log import fill
from benchmarks.rig import ScriptedCamera, running

ENDLESS = ("/api/events", "/live")
WHOLE_LOG = ("/api/export", "/api/export/corrected", "/api/backup")
SLOWEST_SHOWN = 3


def measure() -> Iterator[Figure]:
    for log, rolls in (("a fresh log", 1), ("100,000 rolls", 100_000)):
        with tempfile.TemporaryDirectory() as scratch:
            fill(Path(scratch), rolls)
            for name, ms in _timings(Path(scratch)):
                yield Figure(f"{name}, {log}", ms)


def _timings(folder: Path) -> Iterator[tuple[str, float]]:
    camera = ScriptedCamera((1280, 960))
    with running(folder, camera) as (tower, client):
        camera.play(camera.roll("3 6 g5"))
        snapshot = tower.table.snapshot
        assert snapshot.latest and snapshot.latest.photo
        roll, investigator = snapshot.latest, snapshot.investigators[0].id
        values = {
            "roll_id": roll.id,
            "throw_id": roll.photos[0].throw_id,
            "session_id": roll.session_id,
            "investigator_id": investigator,
        }
        paths = {
            rule.rule: re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule).format_map(values)
            for rule in tower.app.url_map.iter_rules()
            if "GET" in (rule.methods or ())
            and not rule.endpoint.endswith("static")
            and rule.rule not in ENDLESS
        }
        timed = {
            rule: _ms(client, "GET", path, repeat=1 if rule in WHOLE_LOG else 7)
            for rule, path in paths.items()
        }
        yield from ((f"`GET {rule}`", timed.pop(rule)) for rule in WHOLE_LOG)
        ranked = sorted(timed, key=timed.__getitem__, reverse=True)
        yield from ((f"`GET {rule}`", timed[rule]) for rule in ranked[:SLOWEST_SHOWN])
        yield f"Slowest of the other {len(ranked) - SLOWEST_SHOWN} GET routes", timed[ranked[SLOWEST_SHOWN]]
        yield "`GET /api/rolls?limit=500`", _ms(client, "GET", "/api/rolls?limit=500")
        yield "`POST /api/rolls`", _ms(client, "POST", "/api/rolls", {"dice": [{"value": 5}]})

        def declare() -> None:
            body = {
                "investigator_id": investigator,
                "action": "move",
                "revision": tower.table.snapshot.revision,
            }
            client.post("/api/commands/declare", json=body).raise_for_status()

        yield "`POST /api/commands/declare`", median_ms(declare)


def _ms(client: httpx.Client, method: str, path: str, body: object = None, repeat: int = 7) -> float:
    def ask() -> None:
        with client.stream(method, path, json=body, follow_redirects=True) as answer:
            for _ in answer.raise_for_status().iter_raw():
                pass

    return median_ms(ask, repeat)
