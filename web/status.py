"""The status page, and the live parts that other pages share with it."""

from flask import Blueprint, render_template

from table.errors import NotFound
from table.snapshot import Snapshot
from web.access import is_gm, needs
from web.context import site
from web.keys import Role
from web.live import part

blueprint = Blueprint("status", __name__)


@blueprint.get("/")
@needs(Role.VIEW)
def page() -> str:
    return render_template("status.html")


@blueprint.get("/more")
@needs(Role.VIEW)
def more() -> str:
    return render_template("more.html")


def _add_part(name: str) -> None:
    @part(name, Role.VIEW)
    def draw(snapshot: Snapshot, _: str) -> str:
        return render_template(f"parts/{name}.html", snapshot=snapshot)


for _name in ("lights", "notices", "next", "latest", "photo", "controls", "keys", "recent"):
    _add_part(_name)


@part("roll", Role.VIEW)
def one_roll(snapshot: Snapshot, subject: str) -> str:
    if not (subject.isdecimal() and len(subject) < 16):
        raise NotFound(subject)
    roll = site().table.roll(int(subject), gm=is_gm())
    return render_template("parts/roll.html", snapshot=snapshot, roll=roll)


@part("camera", Role.VIEW, polled=True)
def camera_notices(snapshot: Snapshot, _: str) -> str:
    teaching = site().teacher.teaching()
    shifted = is_gm() and site().camera.has_shifted()
    if not (teaching.waiting_for or shifted):
        return ""
    return render_template("parts/camera.html", snapshot=snapshot, teaching=teaching, shifted=shifted)
