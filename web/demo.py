"""The demo's Throw button, which picks up the dice that a person at the table would."""

import random
from collections.abc import Mapping

from flask import Blueprint, abort

from rules.dice import FACES
from web.api import route
from web.context import site
from web.keys import Role
from web.ports import Kind

LESSON_DICE = 3
LETTERS: Mapping[Kind, str] = {"standard": "", "gilded": "g", "risk": "r"}

blueprint = Blueprint("demo", __name__)


@route(blueprint, "POST", "/api/demo/throw", Role.PLAYER)
def throw() -> None:
    """Have the demo camera throw the dice being taught, else the armed pool, else any."""
    throw_demo = site().throw_demo or abort(404, "The camera is not the demo.")
    letters = [LETTERS[kind] for kind, count in _wanted().items() for _ in range(count)]
    throw_demo(" ".join(f"{letter}{random.choice(FACES)}" for letter in letters) or None)


def _wanted() -> Mapping[Kind, int]:
    if kind := site().teacher.teaching().waiting_for:
        return {kind: LESSON_DICE}
    armed = site().table.snapshot.armed
    return armed.dice if armed else {}
