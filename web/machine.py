"""The box itself: its Wi-Fi, the card that gets guests onto it, and shutting down."""

from flask import Blueprint, abort, render_template
from pydantic import BaseModel, Field, field_validator
from segno.helpers import make_wifi_data

from web.access import needs
from web.api import Body, route
from web.context import site
from web.keys import Role

blueprint = Blueprint("machine", __name__)


class Network(Body):
    name: str = Field(min_length=1, max_length=32)
    password: str = Field("", max_length=64, description="Empty for an open network.")

    @field_validator("password")
    @classmethod
    def _long_enough(cls, password: str) -> str:
        if 0 < len(password) < 8:
            raise ValueError("a Wi-Fi password has at least 8 characters")
        return password


class Networks(BaseModel):
    networks: list[str] | None = Field(description="Null where the tower does not manage Wi-Fi.")


class Shutdown(Body):
    lose_unsaved: bool = Field(False, description="Go ahead although throws are waiting for the disk.")


@blueprint.get("/machine")
@needs(Role.GM)
def page() -> str:
    return render_template("machine.html", machine=site().machine, networks=networks().networks)


@blueprint.get("/card")
@needs(Role.GM)
def card() -> str:
    hotspot, here = site().machine.hotspot(), site().machine.address()
    return render_template(
        "card.html",
        hotspot=hotspot,
        wifi=hotspot and make_wifi_data(hotspot.name, hotspot.password, "WPA"),
        hotspot_link=hotspot and site().secrets.link(hotspot.address, Role.PLAYER),
        link=None if hotspot and hotspot.address == here else site().secrets.link(here, Role.PLAYER),
    )


@route(blueprint, "GET", "/api/networks", Role.GM)
def networks() -> Networks:
    """The Wi-Fi networks that the tower knows."""
    known = site().machine.networks()
    return Networks(networks=None if known is None else list(known))


@route(blueprint, "POST", "/api/networks", Role.GM)
def add_network(body: Network) -> None:
    """Add a Wi-Fi network."""
    if site().machine.networks() is None:
        abort(409, "The tower does not manage this computer’s Wi-Fi.")
    site().machine.add_network(body.name, body.password)


@route(blueprint, "POST", "/api/shutdown", Role.GM)
def shut_down(body: Shutdown) -> None:
    """Power the tower off safely."""
    if not site().machine.can_shut_down():
        abort(409, "The tower cannot shut this computer down.")
    if site().table.snapshot.unsaved and not body.lose_unsaved:
        abort(409, "Some throws are not saved yet, and shutting down would lose them.")
    site().machine.shut_down()
