import pytest

from table import commands as c
from tests.web.game.seats import Gm, Player

SHEETS = {
    "Kat": {
        "specialty": "journalist",
        "pronouns": "she/her",
        "ratings": {"control": 2, "strike": 1, "sway": 1, "read": 2, "survey": 2, "focus": 1},
        "gilded": ["control", "survey"],
        "drives": {"nerve": {"maximum": 4}, "cunning": {"maximum": 2}, "intuition": {"maximum": 6}},
        "abilities": "Press pass: one more die when asking questions.",
        "illumination_keys": "Get the story",
    },
    "Odile": {
        "specialty": "medium",
        "ratings": {"sense": 3, "survey": 1, "move": 1},
        "gilded": ["sense"],
        "drives": {"nerve": {"maximum": 3}, "intuition": {"maximum": 3}},
    },
}


@pytest.fixture
def ids(rig):
    """Kat and Odile join the table. Gives their ids by name."""
    return {
        name: rig.table.submit(c.CreateInvestigator(sheet={"name": name, **fields})).investigator_id
        for name, fields in SHEETS.items()
    }


@pytest.fixture
def tell(rig):
    """`tell("take-mark", ...)` sends a command as the GM, from a page that is up to date."""

    def send(name, /, **fields):
        command = c.COMMANDS[name]
        fresh = {"revision": rig.table.gm_snapshot.revision} if "revision" in command.model_fields else {}
        return rig.table.submit(command(**fresh, **fields), by="gm")

    return send


@pytest.fixture
def kat(rig, ids, phones):
    player = Player(phones(rig.link("player", f"/play/{ids['Kat']}")))
    player.connected()
    return player


@pytest.fixture
def gm(rig, ids, phones):
    seat = Gm(phones(rig.link("gm", "/gm")))
    seat.connected()
    return seat
