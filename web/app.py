"""The app factory."""

import functools
from typing import Any

from flask import Blueprint, Flask, Response, current_app, request
from werkzeug.routing import IntegerConverter

from table.table import Table
from web import camera, commands, demo, joining, live, machine, photo, review, rolls, status, teaching
from web.access import guard, needs
from web.api import MOST_BODY_BYTES, route
from web.context import Site
from web.door import Door
from web.errors import handle_errors
from web.game import pages as game_pages
from web.game import sheet_files
from web.keys import Role, Secrets
from web.openapi import describe
from web.ports import Camera, Machine, Teacher, ThrowDemo
from web.streams import Streams
from web.templating import prepare_templates

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; style-src-attr 'unsafe-inline'; object-src 'none'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

about = Blueprint("about", __name__)

BLUEPRINTS = [
    about,
    camera.blueprint,
    commands.blueprint,
    demo.blueprint,
    game_pages.blueprint,
    joining.blueprint,
    live.blueprint,
    machine.blueprint,
    photo.blueprint,
    review.blueprint,
    rolls.blueprint,
    sheet_files.blueprint,
    status.blueprint,
    teaching.blueprint,
]


class IdConverter(IntegerConverter):
    """`<id:name>` in a rule: a number that SQLite can hold."""

    regex = r"[0-9]{1,15}"


def create_app(
    table: Table,
    secrets: Secrets,
    door: Door,
    camera: Camera,
    teacher: Teacher,
    machine: Machine,
    throw_demo: ThrowDemo | None = None,
    *,
    has_camera: bool = True,
) -> Flask:
    """`throw_demo` is given only with the demo camera, and puts its banner on every page."""
    app = Flask(__name__)
    streams = Streams(lambda: table.snapshot)
    table.on_snapshot(streams.announce)
    app.extensions["site"] = Site(
        table, secrets, door, camera, teacher, machine, throw_demo, has_camera, streams
    )
    app.extensions["drawings"] = live.Drawings()
    app.url_map.converters["id"] = IdConverter
    app.before_request(_limit_body)
    app.before_request(guard)
    app.after_request(_add_headers)
    handle_errors(app)
    prepare_templates(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    for endpoint, view in app.view_functions.items():
        if endpoint.rpartition(".")[2] == "static":
            # The join page needs the shared styles and scripts.
            app.view_functions[endpoint] = needs(None if endpoint == "static" else Role.VIEW)(
                functools.partial(view)
            )
    return app


@route(about, "GET", "/api/openapi.json", Role.VIEW)
def openapi() -> dict[str, Any]:
    """This API, described in OpenAPI 3.1."""
    return describe(current_app)


def _limit_body() -> None:
    view = current_app.view_functions.get(request.endpoint or "")
    request.max_content_length = getattr(view, "most_bytes", MOST_BODY_BYTES)


def _add_headers(response: Response) -> Response:
    if request.path.startswith("/static/fonts/"):
        # Asking again on every page would flash the fallback typeface.
        response.headers["Cache-Control"] = "max-age=604800"
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response
