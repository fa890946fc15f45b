"""Getting in: the join page, the three links, and replacing the keys."""

from typing import Literal, cast

from flask import Blueprint, g, redirect, render_template
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from web.access import keep_key, needs, role
from web.api import Body, route
from web.context import site
from web.door import Standing
from web.keys import Role

blueprint = Blueprint("joining", __name__)

RoleWord = Literal["view", "player", "gm"]


class Knock(Body):
    ticket: str = Field("", max_length=64, description="From the previous answer.")


class Answer(BaseModel):
    ticket: str
    standing: Standing


class Me(BaseModel):
    role: RoleWord


@blueprint.get("/join")
@needs(None)
def join() -> ResponseReturnValue:
    return redirect("/", 303) if g.role and role() >= Role.PLAYER else render_template("join.html")


@route(blueprint, "POST", "/api/join", None)
def knock(body: Knock) -> Answer:
    """Wait for the tower's button. Ask every second; on admission the key arrives as a cookie."""
    ticket, standing, key = site().door.knock(body.ticket)
    if key:
        keep_key(key)
    return Answer(ticket=ticket, standing=standing)


@route(blueprint, "GET", "/api/me", Role.VIEW)
def me() -> Me:
    """The role that this key gives."""
    return Me(role=cast(RoleWord, role().word))


@blueprint.get("/links")
@needs(Role.PLAYER)
def links() -> str:
    address = site().machine.address()
    mine = {each.word: site().secrets.link(address, each) for each in Role if each <= role()}
    screens = {page: site().secrets.link(address, Role.VIEW, f"/{page}") for page in ("tv", "overlay")}
    return render_template("links.html", links=mine | screens)


@route(blueprint, "POST", "/api/keys/replace", Role.GM)
def replace_keys() -> None:
    """Replace all three keys and end every open stream. The new GM key arrives as a cookie."""
    site().secrets.replace_keys()
    keep_key(site().secrets.key(Role.GM))
    site().stir()
