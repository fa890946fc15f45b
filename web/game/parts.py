"""The live parts of the players' and the GM's pages."""

from flask import render_template

from table.errors import NotFound
from table.snapshot import InvestigatorView, Snapshot
from web.context import site
from web.keys import Role
from web.live import part

CHANGES_A_PAGE = 30


def find_investigator(snapshot: Snapshot, investigator_id: str) -> InvestigatorView:
    found = snapshot.investigator(investigator_id)
    if found is None:
        raise NotFound("There is no such investigator.")
    return found


def id_in(text: str) -> int | None:
    """The roll or event that an address names, if it names one."""
    return int(text) if text.isdecimal() and len(text) < 16 else None


def _add_table_part(name: str, role: Role) -> None:
    @part(name, role)
    def draw(snapshot: Snapshot, subject: str) -> str:
        return render_template(f"game/parts/{name}.html", snapshot=snapshot, subject=subject)


def _add_own_part(name: str) -> None:
    @part(name, Role.PLAYER)
    def draw(snapshot: Snapshot, investigator_id: str) -> str:
        me = find_investigator(snapshot, investigator_id)
        return render_template(f"game/parts/{name}.html", snapshot=snapshot, me=me)


for _name in ("actions", "turn", "rolls", "claim", "condition"):
    _add_own_part(_name)
for _name in ("investigators", "circle"):
    _add_table_part(_name, Role.PLAYER)
for _name in ("gm-scene", "gm-party", "gm-circle", "gm-rules"):
    _add_table_part(_name, Role.GM)


@part("changes", Role.PLAYER)
def changes(snapshot: Snapshot, subject: str) -> str:
    """The subject is `INVESTIGATOR/BEFORE`. Either may be empty, for everyone and for the newest."""
    investigator_id, _, before = subject.partition("/")
    found = site().table.changes(investigator_id or None, CHANGES_A_PAGE + 1, id_in(before))
    return render_template(
        "game/parts/changes.html", changes=found[:CHANGES_A_PAGE], more=len(found) > CHANGES_A_PAGE
    )
