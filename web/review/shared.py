"""The blueprint, and what its views and templates have in common."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from typing import TypeVar

from flask import Blueprint, Response, abort, request
from pydantic import BaseModel, ValidationError

from table.review.log import folder_of, reading
from table.storage.folder import Folder
from web.api import explain
from web.context import site

Query = TypeVar("Query", bound=BaseModel)

blueprint = Blueprint(
    "review", __name__, template_folder="templates", static_folder="static", static_url_path="/review/static"
)


def folder() -> Folder:
    return folder_of(site().table)


@contextmanager
def log() -> Iterator[sqlite3.Connection]:
    try:
        with reading(folder()) as db:
            yield db
    except sqlite3.DatabaseError as error:
        abort(503, f"The log cannot be read: {error}.")


def page_query(shape: type[Query]) -> Query:
    """A form sends its blank fields too, and they mean "any"."""
    try:
        return shape.model_validate({name: value for name, value in request.args.items() if value})
    except ValidationError as error:
        abort(422, explain(error))


def download(content: Iterable[bytes] | str, media_type: str, name: str, day: date | None = None) -> Response:
    stem, _, extension = name.partition(".")
    file = f"gilded-tower-{stem}-{day or date.today()}.{extension}"
    return Response(
        content, mimetype=media_type, headers={"Content-Disposition": f"attachment; filename={file}"}
    )


@blueprint.app_template_filter()
def day(seconds: float) -> str:
    moment = datetime.fromtimestamp(seconds)
    return f"{moment:%A} {moment.day} {moment:%B %Y}"


@blueprint.app_template_filter()
def clock(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%H:%M}"


@blueprint.app_template_filter()
def counted(number: int, one: str = "", many: str = "") -> str:
    """As "1 roll" or "1,200 rolls"."""
    return f"{number:,} {one if number == 1 else many or (one and f'{one}s')}".rstrip()


@blueprint.app_template_filter()
def percent(share: float, places: int = 1) -> str:
    return f"{share:.{places}%}"
