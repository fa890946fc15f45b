"""Teaching the tower which dice are gilded: the table's by the GM, an investigator's own by any player."""

from flask import Blueprint, abort, render_template
from pydantic import BaseModel, Field

from table.commands.base import InvestigatorId
from table.snapshot import Snapshot
from web.access import require
from web.api import Body, route
from web.context import site
from web.keys import Role
from web.live import part
from web.ports import Kind, Lesson, Teaching

blueprint = Blueprint("teaching", __name__)


class Teach(Body):
    kinds: tuple[Kind, ...] = Field(("gilded", "standard"), min_length=1, max_length=3)
    owner: InvestigatorId | None = Field(None, description="Left out, the whole table's dice: the GM only.")


class Forget(Body):
    lesson: str = Field(max_length=200)


class Taught(BaseModel):
    teaching: Teaching
    lessons: list[Lesson]
    warnings: list[str] = Field(description="Lessons that cannot be told apart.")


@part("teaching", Role.PLAYER, polled=True)
def panel(snapshot: Snapshot, owner: str) -> str:
    return render_template("parts/teaching.html", snapshot=snapshot, owner=owner or None, taught=taught())


@route(blueprint, "GET", "/api/teaching", Role.PLAYER)
def taught() -> Taught:
    """The teaching under way, and every look taught so far."""
    teacher = site().teacher
    return Taught(
        teaching=teacher.teaching(), lessons=list(teacher.lessons()), warnings=list(teacher.warnings())
    )


@route(blueprint, "POST", "/api/teaching", Role.PLAYER)
def teach(body: Teach) -> None:
    """Take the next throws as lessons, one for each kind, instead of logging them."""
    if body.owner is None:
        require(Role.GM)
    elif site().table.snapshot.investigator(body.owner) is None:
        abort(404, "There is no such investigator.")
    site().teacher.teach(body.kinds, body.owner)
    site().stir()


@route(blueprint, "POST", "/api/teaching/stop", Role.PLAYER)
def stop() -> None:
    """Stop teaching, and log throws again."""
    site().teacher.teach((), None)
    site().stir()


@route(blueprint, "POST", "/api/teaching/forget", Role.PLAYER)
def forget(body: Forget) -> None:
    """Forget one lesson. The table's own need the GM."""
    lesson = next((each for each in site().teacher.lessons() if each.id == body.lesson), None)
    if lesson is None:
        abort(404, "There is no such lesson.")
    if lesson.owner is None:
        require(Role.GM)
    site().teacher.forget(lesson.id)
    site().stir()
