"""Sheets as files, out and in."""

import io
import json

from flask import Blueprint, Response, abort, request, send_file
from werkzeug.utils import secure_filename

from table.commands import ImportSheet, Receipt
from web.api import route
from web.commands import submit
from web.context import site
from web.game.parts import find_investigator
from web.keys import Role

MOST_BYTES = 200_000

blueprint = Blueprint("sheet_files", __name__)


@route(
    blueprint, "GET", "/api/investigators/<investigator_id>/sheet", Role.PLAYER, produces="application/json"
)
def export_sheet(investigator_id: str) -> Response:
    """An investigator's sheet, as a file to keep or to import."""
    table = site().table
    name = secure_filename(find_investigator(table.snapshot, investigator_id).name) or "investigator"
    file = io.BytesIO(table.export_sheet(investigator_id).encode())
    return send_file(file, as_attachment=True, download_name=f"{name}.json")


@route(
    blueprint,
    "POST",
    "/api/investigators",
    Role.PLAYER,
    status=201,
    accepts="application/octet-stream",
    most_bytes=MOST_BYTES,
)
def import_sheet() -> Receipt:
    """Add an investigator from an exported file."""
    sent = request.get_data()
    try:
        text = sent.decode(json.detect_encoding(sent))
    except UnicodeDecodeError:
        abort(422, "This file is not UTF-8 text. Import an exported sheet, or save it again as UTF-8.")
    return submit(ImportSheet(text=text))
