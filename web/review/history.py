"""Past rolls: the list, the sessions, and one roll's own page."""

from flask import render_template
from pydantic import BaseModel

from rules.names import ACTIONS, OUTCOMES
from table.commands.base import Id
from table.review import history, photos
from table.snapshot import Snapshot
from web.access import is_gm, needs
from web.context import site
from web.keys import Role
from web.live import part
from web.review.shared import blueprint, folder, log, page_query


class SessionQuery(BaseModel):
    before: Id | None = None


@blueprint.get("/history")
@needs(Role.VIEW)
def history_page() -> str:
    wanted = page_query(history.Filter)
    with log() as db:
        page = history.rolls(db, wanted, gm=is_gm())
        shown = {roll.session_id for roll in page.items} | ({wanted.session} if wanted.session else set())
        sessions = {session_id: history.session(db, session_id) for session_id in shown}
    return render_template(
        "review/history.html",
        page=page,
        wanted=wanted,
        filters=wanted.model_dump(exclude={"before"}, exclude_none=True),
        sessions=sessions,
        actions=ACTIONS,
        outcomes=OUTCOMES[::-1],
        unclaimed=history.UNCLAIMED,
    )


@blueprint.get("/sessions")
@needs(Role.VIEW)
def sessions_page() -> str:
    with log() as db:
        page = history.sessions(db, page_query(SessionQuery).before)
    return render_template("review/sessions.html", page=page)


@blueprint.get("/rolls/<id:roll_id>")
@needs(Role.VIEW)
def roll_page(roll_id: int) -> str:
    roll = site().table.roll(roll_id, gm=is_gm())
    with log() as db:
        older, newer = history.neighbours(db, roll_id, gm=is_gm())
    return render_template("review/roll.html", roll=roll, older=older, newer=newer)


@part("roll-story", Role.VIEW)
def roll_story(snapshot: Snapshot, subject: str) -> str:
    roll = site().table.roll(int(subject) if subject.isdecimal() and len(subject) < 16 else 0, gm=is_gm())
    with log() as db:
        return render_template(
            "review/story.html",
            snapshot=snapshot,
            roll=roll,
            readings=history.readings(db, roll.id),
            events=history.events(db, roll.id),
            pruned=photos.pruned(db, folder(), roll.id),
        )
