"""The pages that a player and the GM open."""

from dataclasses import asdict

from flask import Blueprint, Response, make_response, redirect, render_template, request, url_for
from werkzeug.wrappers import Response as AnyResponse

from rules import circle, house, names, sheet
from table.snapshot import InvestigatorView
from web.access import COOKIE_SECONDS, is_gm, needs
from web.context import site
from web.game.parts import find_investigator, id_in
from web.keys import Role
from web.live import page_snapshot

PLAYING_COOKIE = "tower_investigator"

blueprint = Blueprint(
    "game", __name__, template_folder="templates", static_folder="static", static_url_path="/game/static"
)
# Imported macros see globals only.
blueprint.record_once(
    lambda state: state.app.jinja_env.globals.update(
        game={"names": names, "sheet": sheet, "circle": circle, "house": house, "asdict": asdict}
    )
)


@blueprint.get("/play")
@needs(Role.PLAYER)
def resume() -> AnyResponse:
    """Back to the investigator that this phone last played. A GM who assigns a roll is always asked whose."""
    claim = _claimed_roll_id()
    last = page_snapshot().investigator(request.cookies.get(PLAYING_COOKIE, ""))
    if last is None or last.retired or (claim and is_gm()):
        return redirect(url_for(".pick", claim=claim), 303)
    return redirect(url_for(".play", investigator_id=last.id, claim=claim), 303)


@blueprint.get("/play/pick")
@needs(Role.PLAYER)
def pick() -> str:
    return render_template("game/pick.html", claim=_claimed_roll_id())


@blueprint.get("/play/new")
@needs(Role.PLAYER)
def create() -> str:
    blank = sheet.Sheet("New investigator")
    return render_template("game/sheet.html", me=None, sheet=blank, claim=_claimed_roll_id())


@blueprint.get("/play/<investigator_id>")
@needs(Role.PLAYER)
def play(investigator_id: str) -> Response:
    me, claim = _investigator(investigator_id), _claimed_roll_id()
    roll = site().table.roll(claim, gm=is_gm()) if claim else None
    response = make_response(render_template("game/play.html", me=me, claiming=roll))
    response.set_cookie(PLAYING_COOKIE, me.id, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response


@blueprint.get("/play/<investigator_id>/sheet")
@needs(Role.PLAYER)
def edit(investigator_id: str) -> str:
    me = _investigator(investigator_id)
    return render_template("game/sheet.html", me=me, sheet=me.sheet)


@blueprint.get("/play/<investigator_id>/changes")
@needs(Role.PLAYER)
def changes(investigator_id: str) -> str:
    return render_template("game/changes.html", me=_investigator(investigator_id))


@blueprint.get("/play/<investigator_id>/dice")
@needs(Role.PLAYER)
def own_dice(investigator_id: str) -> str:
    return render_template("game/own_dice.html", me=_investigator(investigator_id))


@blueprint.get("/gm")
@needs(Role.GM)
def scene() -> str:
    return render_template("game/gm.html", title="Scene", parts=("gm-scene", "gm-party"))


@blueprint.get("/gm/circle")
@needs(Role.GM)
def gm_circle() -> str:
    return render_template("game/gm.html", title="Circle", parts=("gm-circle", "circle"))


@blueprint.get("/gm/rules")
@needs(Role.GM)
def house_rules() -> str:
    return render_template("game/gm.html", title="Rules", parts=("gm-rules",))


@blueprint.get("/gm/changes")
@needs(Role.GM)
def all_changes() -> str:
    return render_template("game/changes.html", me=None)


def _investigator(investigator_id: str) -> InvestigatorView:
    return find_investigator(page_snapshot(), investigator_id)


def _claimed_roll_id() -> int | None:
    return id_in(request.args.get("claim", ""))
