"""The log's rolls and their photos, for programs and pages."""

from flask import Blueprint, Response
from pydantic import BaseModel, Field

from table.commands import TypeRoll
from table.commands.base import LARGEST_ID
from table.errors import NotFound
from table.snapshot import RollView
from web.access import is_gm
from web.api import route
from web.commands import submit
from web.context import site
from web.keys import Role

blueprint = Blueprint("rolls", __name__)


class RollQuery(BaseModel):
    limit: int = Field(50, ge=1, le=500)
    before: int | None = Field(None, ge=0, le=LARGEST_ID, description="Only rolls with a lower id.")


class RollList(BaseModel):
    rolls: list[RollView]


class HiddenRoll(BaseModel):
    """All that a player learns of a roll they typed while the GM was hiding the next one."""

    id: int | None
    dice: tuple[()] = ()
    outcome: None = None
    hidden: bool = True


@route(blueprint, "GET", "/api/rolls", Role.VIEW)
def list_rolls(query: RollQuery) -> RollList:
    """Rolls, newest first."""
    return RollList(rolls=site().table.rolls(query.limit, query.before, gm=is_gm()))


@route(blueprint, "POST", "/api/rolls", Role.PLAYER, status=201)
def type_roll(body: TypeRoll) -> RollView | HiddenRoll:
    """Log a typed roll. The answer comes once it is on disk."""
    roll_id = submit(body).roll_id
    try:
        return site().table.roll(roll_id or 0, gm=is_gm())
    except NotFound:
        return HiddenRoll(id=roll_id)


@route(blueprint, "GET", "/api/rolls/<id:roll_id>", Role.VIEW)
def get_roll(roll_id: int) -> RollView:
    """One roll."""
    return site().table.roll(roll_id, gm=is_gm())


@route(blueprint, "GET", "/api/rolls/<id:roll_id>/photos/<id:throw_id>", Role.VIEW, produces="image/jpeg")
def photo(roll_id: int, throw_id: int) -> Response:
    """The photo of one of a roll's throws."""
    return Response(site().table.photo(roll_id, throw_id, gm=is_gm()), mimetype="image/jpeg")
