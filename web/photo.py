"""Reading a phone's photo, for dice that were rolled away from the tower."""

import base64
import contextlib
import threading

from flask import Blueprint, abort, render_template, request
from pydantic import BaseModel, Field

from rules.dice import Die
from rules.errors import IllegalMove
from rules.judging import judge
from rules.names import Outcome
from web.access import needs
from web.api import route
from web.context import site
from web.keys import Role
from web.ports import PhotoDie, PhotoReading

MOST_BYTES = 30 * 1024 * 1024
UPLOAD = "application/octet-stream"

blueprint = Blueprint("photo", __name__)

# Decoding a large photo takes much of a small Pi's memory.
_one_at_a_time = threading.Lock()


class Reading(BaseModel):
    dice: list[PhotoDie]
    outcome: Outcome | None = Field(description="Null without a legal pool.")


@blueprint.get("/photo")
@needs(Role.PLAYER)
def page() -> str:
    return render_template("photo.html", most_bytes=MOST_BYTES)


@route(blueprint, "POST", "/photo", Role.PLAYER, accepts=UPLOAD, most_bytes=MOST_BYTES)
def drawn_reading() -> dict[str, str]:
    """The reading as the page shows it."""
    reading = _read_upload()
    picture = "data:image/jpeg;base64," + base64.b64encode(reading.jpeg).decode()
    html = render_template("parts/reading.html", reading=reading, picture=picture, outcome=_outcome(reading))
    return {"html": html}


@route(blueprint, "POST", "/api/photo", Role.PLAYER, accepts=UPLOAD, most_bytes=MOST_BYTES)
def read() -> Reading:
    """Read the dice in the picture that is the body. Nothing is logged or kept."""
    reading = _read_upload()
    return Reading(dice=list(reading.dice), outcome=_outcome(reading))


def _read_upload() -> PhotoReading:
    if not _one_at_a_time.acquire(blocking=False):
        abort(429, "Another photo is being read. Try again in a moment.")
    try:
        return site().camera.read_photo(request.get_data(cache=False))
    finally:
        _one_at_a_time.release()


def _outcome(reading: PhotoReading) -> Outcome | None:
    with contextlib.suppress(IllegalMove):
        return judge([Die(die.value, die.kind) for die in reading.dice], site().table.snapshot.rules).outcome
    return None
