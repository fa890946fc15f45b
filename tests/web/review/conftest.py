import pytest

from table import commands as c
from tests.table.evening import SHEET
from tests.table.review.conftest import receiver  # noqa: F401


@pytest.fixture
def tap(rig):
    def send(command, **fields):
        if "revision" in command.model_fields:
            fields["revision"] = rig.table.snapshot.revision
        return rig.table.submit(command(**fields))

    return send


@pytest.fixture
def night(rig, tap):
    """Roll 1 is Kat's: resisted, corrected and noted. Roll 2 is an unclaimed failure."""
    tap(c.StartSession, name="The <b>Drowned</b> Archive")
    kat = tap(c.CreateInvestigator, sheet={"name": "Kat <i>Ashby</i>", **SHEET}).investigator_id
    tap(c.CallRoll, action="control", stakes="high")
    tap(c.Declare, investigator_id=kat, action="control", drive=1)
    tap(c.Resist, roll_id=rig.throw("3 2 g1"))
    rig.throw("3 g5")
    tap(c.CorrectDie, roll_id=1, die=rig.table.roll(1).dice[0].number, value=6)
    tap(c.NoteRoll, roll_id=1, note="Held the <u>carriage</u>")
    rig.throw("1 2 2")
    return rig.table.roll(1).session_id
