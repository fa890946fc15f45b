"""A session's recap, as a page and as a file to keep."""

import base64
import re
from datetime import date
from functools import cache
from pathlib import Path

from flask import Response, redirect, render_template, url_for
from markupsafe import Markup
from werkzeug.wrappers import Response as Redirect

from table.errors import NotFound
from table.review import history
from table.review.recap import recap
from table.review.webhooks import outbox
from web.access import needs
from web.api import route
from web.keys import Role
from web.review.shared import blueprint, download, log
from web.review.webhooks import addresses

HERE = Path(__file__).parent
STYLESHEETS = (HERE.parent / "static" / "tower.css", HERE / "static" / "review.css")


@blueprint.get("/recap")
@needs(Role.VIEW)
def latest_recap() -> Redirect:
    with log() as db:
        latest = history.sessions(db).items
    if not latest:
        raise NotFound("There is nothing to recap until something has been rolled.")
    return redirect(url_for(".recap_page", session_id=latest[0][0].id))


@blueprint.get("/sessions/<id:session_id>")
@needs(Role.VIEW)
def recap_page(session_id: int) -> str:
    with log() as db:
        return render_template("review/recap.html", recap=recap(db, session_id))


@blueprint.get("/sessions/<id:session_id>/goodnight")
@needs(Role.GM)
def goodnight_page(session_id: int) -> str:
    """Where "End the night" leads. The page starts the recap's download by itself."""
    with log() as db:
        unsent = sum(outbox.status(db, name).waiting for name in addresses())
        return render_template(
            "review/goodnight.html", session=history.session(db, session_id), unsent=unsent
        )


@route(blueprint, "GET", "/api/sessions/<id:session_id>/recap", Role.VIEW, produces="text/html")
def recap_file(session_id: int) -> Response:
    """A session's recap as one HTML file that needs nothing else."""
    with log() as db:
        night = recap(db, session_id)
    page = render_template("review/recap_file.html", recap=night, styles=_inline_styles())
    return download(page, "text/html", f"recap-{session_id}.html", date.fromtimestamp(night.session.started))


@cache
def _inline_styles() -> Markup:
    def embedded(font: re.Match[str]) -> str:
        content = base64.b64encode((STYLESHEETS[0].parent / font[1]).read_bytes()).decode()
        return f"url(data:font/woff2;base64,{content})"

    styles = "\n".join(sheet.read_text("utf-8") for sheet in STYLESHEETS)
    return Markup(re.sub(r"url\((fonts/[\w.-]+)\)", embedded, styles))
