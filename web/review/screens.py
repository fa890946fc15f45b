"""The TV view and the stream overlay. An audience watches both, so even the GM's key shows no hidden roll."""

from flask import render_template

from table.snapshot import Snapshot
from web.access import needs
from web.context import site
from web.keys import Role
from web.live import part
from web.review.shared import blueprint


@blueprint.get("/tv")
@needs(Role.VIEW)
def tv_page() -> str:
    return render_template("review/screen.html", screen="tv", title="TV view")


@blueprint.get("/overlay")
@needs(Role.VIEW)
def overlay_page() -> str:
    return render_template("review/screen.html", screen="overlay", title="Stream overlay")


@part("tv", Role.VIEW)
def draw_tv(_: Snapshot, __: str) -> str:
    return render_template("review/tv.html", snapshot=site().table.snapshot)


@part("overlay", Role.VIEW)
def draw_overlay(_: Snapshot, __: str) -> str:
    return render_template("review/overlay.html", snapshot=site().table.snapshot)
