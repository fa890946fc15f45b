"""Parts of pages that are drawn here and pushed whenever they change, so that display logic exists once."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from flask import Blueprint, Response, abort, current_app, g, request, stream_with_context
from markupsafe import Markup

from table.errors import NotFound
from table.snapshot import Snapshot
from web.access import needs, require, role
from web.api import route
from web.context import site
from web.keys import Role

HEARTBEAT_SECONDS = 5.0
POLL_SECONDS = 1.0
MOST_PARTS = 16
MOST_DRAWINGS = 256
BEAT = "event: beat\ndata: {}\n\n"

blueprint = Blueprint("live", __name__)

Draw = Callable[[Snapshot, str], str]


@dataclass(frozen=True)
class _Part:
    draw: Draw
    least_role: Role
    polled: bool


_PARTS: dict[str, _Part] = {}


def part(name: str, least_role: Role, *, polled: bool = False) -> Callable[[Draw], Draw]:
    """Declares a part, which a template places with `live(name, subject)`.

    A drawing is shared by everyone of the same role, so it may depend only on the snapshot, the subject and
    the role. A `polled` part shows what the snapshot does not hold, and is drawn afresh every second.
    """

    def declare(draw: Draw) -> Draw:
        _PARTS[name] = _Part(draw, least_role, polled)
        return draw

    return declare


class Drawings:
    """The latest snapshot's parts. Twenty phones wait for one drawing instead of making twenty."""

    def __init__(self) -> None:
        self._version = -1
        self._drawn: dict[tuple[str, Role], str] = {}
        self._lock = threading.RLock()

    def get(self, spec: str, snapshot: Snapshot) -> str:
        name, _, subject = spec.partition(":")
        if _PARTS[name].polled:
            return _draw(name, subject, snapshot)
        with self._lock:
            if snapshot.version != self._version or len(self._drawn) > MOST_DRAWINGS:
                self._version, self._drawn = snapshot.version, {}
            if (spec, role()) not in self._drawn:
                self._drawn[spec, role()] = _draw(name, subject, snapshot)
            return self._drawn[spec, role()]


def current_snapshot() -> Snapshot:
    """What the asker may see: only the GM's has hidden rolls."""
    return site().table.gm_snapshot if g.get("role") is Role.GM else site().table.snapshot


def page_snapshot() -> Snapshot:
    """One for the whole request, so that a page's parts agree with the revision it carries."""
    snapshot: Snapshot = g.setdefault("snapshot", current_snapshot())
    return snapshot


def place(name: str, subject: object = "") -> Markup:
    require(_PARTS[name].least_role)
    spec = f"{name}:{subject}"
    return Markup('<div data-live="{}">{}</div>').format(spec, Markup(_drawing(spec, page_snapshot())))


@route(blueprint, "GET", "/api/snapshot", Role.VIEW)
def snapshot() -> Snapshot:
    """The table as it stands."""
    return current_snapshot()


@route(blueprint, "GET", "/api/events", Role.VIEW, produces="text/event-stream")
def events() -> Response:
    """Server-sent events: the public snapshot at once, then one for each change."""

    def changes() -> Iterator[str]:
        version = -1
        for news in _follow(HEARTBEAT_SECONDS):
            for each in news:
                if each.version > version:
                    version = each.version
                    yield f"data: {each.model_dump_json()}\n\n"
            if not news:
                yield ": still here\n\n"

    return _stream(changes())


@blueprint.get("/live")
@needs(Role.VIEW)
def page_events() -> Response:
    specs = set(request.args.getlist("part"))
    names = {spec.partition(":")[0] for spec in specs}
    if len(specs) > MOST_PARTS or not names <= _PARTS.keys():
        abort(404, "There are no such parts.")
    for name in names:
        require(_PARTS[name].least_role)
    pace = POLL_SECONDS if any(_PARTS[name].polled for name in names) else HEARTBEAT_SECONDS

    def changes() -> Iterator[str]:
        sent: dict[str, str] = {}
        revision, last_word = -1, time.monotonic()
        for _ in _follow(pace):
            now = g.snapshot = current_snapshot()
            changed = {spec: html for spec in specs if (html := _drawing(spec, now)) != sent.get(spec)}
            if changed or now.revision != revision:
                sent |= changed
                revision, last_word = now.revision, time.monotonic()
                yield f"data: {json.dumps({'revision': revision, 'parts': changed})}\n\n"
            elif time.monotonic() - last_word > HEARTBEAT_SECONDS - POLL_SECONDS:
                last_word = time.monotonic()
                yield BEAT

    return _stream(changes())


def _draw(name: str, subject: str, snapshot: Snapshot) -> str:
    try:
        return _PARTS[name].draw(snapshot, subject)
    except NotFound:
        return '<p class="notice">This is no longer here.</p>'


def _drawing(spec: str, snapshot: Snapshot) -> str:
    drawings: Drawings = current_app.extensions["drawings"]
    return drawings.get(spec, snapshot)


def _follow(quiet_seconds: float) -> Iterator[list[Snapshot]]:
    for news in site().streams.follow(quiet_seconds):
        if site().secrets.role_of(g.key) is None:
            return
        yield news


def _stream(lines: Iterator[str]) -> Response:
    return Response(stream_with_context(lines), mimetype="text/event-stream")
