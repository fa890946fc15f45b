"""The GM's set-up page: the live view, the tray's outline, advice and the doctor's findings."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

from flask import Blueprint, Response, abort, render_template
from pydantic import BaseModel, Field, field_validator

from table.snapshot import Snapshot
from web.access import needs
from web.api import Body, route
from web.context import site
from web.keys import Role
from web.live import part
from web.ports import Finding, Outline

SMALLEST_TRAY = 0.02  # of the picture's area

blueprint = Blueprint("camera", __name__)

Fraction = Annotated[float, Field(ge=0, le=1)]
Corners = Annotated[tuple[tuple[Fraction, Fraction], ...], Field(min_length=3, max_length=16)]


class NewOutline(Body):
    corners: Corners | None = Field(
        description="In order round the tray, as fractions of the view's width and height. Null clears it."
    )

    @field_validator("corners")
    @classmethod
    def _encloses_a_tray(cls, corners: Outline | None) -> Outline | None:
        if corners is None:
            return None
        edges = list(pairwise((*corners, corners[0])))
        sides = [
            (bx - ax) * (y - ay) - (by - ay) * (x - ax) for (ax, ay), (bx, by) in edges for x, y in corners
        ]
        if min(sides) < -1e-9 and max(sides) > 1e-9:
            raise ValueError("the outline crosses itself or bends inwards")
        if abs(sum(ax * by - bx * ay for (ax, ay), (bx, by) in edges)) / 2 < SMALLEST_TRAY:
            raise ValueError("the outline is too small to hold dice")
        return corners


class CameraState(BaseModel):
    outline: Outline | None
    advice: Sequence[str] | None = Field(description="Null while there is no picture.")
    shifted: bool


class Findings(BaseModel):
    findings: list[Finding]


@blueprint.get("/setup")
@needs(Role.GM)
def page() -> str:
    return render_template("setup.html", outline=site().camera.outline(), findings=doctor().findings)


@part("advice", Role.GM, polled=True)
def advice(snapshot: Snapshot, _: str) -> str:
    lines = None if snapshot.camera_fault else site().camera.advice()
    return render_template("parts/advice.html", advice=lines)


@route(blueprint, "GET", "/api/camera", Role.GM)
def state() -> CameraState:
    """The tray's outline, advice on the picture, and whether the camera has shifted."""
    camera = site().camera
    return CameraState(outline=camera.outline(), advice=camera.advice(), shifted=camera.has_shifted())


@route(blueprint, "GET", "/api/camera/view", Role.GM, produces="image/jpeg")
def view() -> Response:
    """The camera's whole view just now."""
    return Response(
        site().camera.live_view() or abort(409, "The camera gives no picture."), mimetype="image/jpeg"
    )


@route(blueprint, "POST", "/api/camera/outline", Role.GM)
def set_outline(body: NewOutline) -> None:
    """Set or clear the tray's outline."""
    site().camera.set_outline(body.corners)
    site().stir()


@route(blueprint, "GET", "/api/doctor", Role.GM)
def doctor() -> Findings:
    """The doctor's findings."""
    return Findings(findings=list(site().machine.findings()))
