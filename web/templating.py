"""What every template may call."""

import json

import segno
from flask import Flask, g
from markupsafe import Markup

from rules.wording import word
from table.commands import COMMANDS
from table.snapshot import Snapshot
from web import live
from web.context import site
from web.keys import Role


def post(path: str, /, **body: object) -> Markup:
    """Attributes that make a button or a form send `body`, with the form's fields, to a JSON route."""
    sent = json.dumps(body, separators=(",", ":"))
    return Markup('data-post="{}" data-body="{}"').format(path, sent)


def command(name: str, /, **body: object) -> Markup:
    """The same for one of the table's commands. The page adds its revision and a request id."""
    revised = "revision" in COMMANDS[name].model_fields
    return post(f"/api/commands/{name}", **body) + Markup(" data-revised" if revised else "")


def can(least: str) -> bool:
    role: Role | None = g.get("role")
    return role is not None and role >= Role[least.upper()]


def watching(snapshot: Snapshot) -> bool:
    """Whether dropped dice would be seen."""
    return site().has_camera and not snapshot.camera_fault


def qr(text: str, label: str) -> Markup:
    code = segno.make(text, error="m", micro=False).svg_data_uri(light="#fff", omitsize=True)
    return Markup('<img class="qr" src="{}" alt="{}" width="240" height="240">').format(code, label)


def prepare_templates(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        can=can,
        command=command,
        live=live.place,
        page_snapshot=live.page_snapshot,
        post=post,
        qr=qr,
        site=site,
        watching=watching,
        word=word,
    )
