"""A GM and three players around the running tower, each with a phone of their own."""

from table.commands import CreateInvestigator
from tests.browser import PATIENCE_MS
from tests.web.game.seats import Gm, Player
from web.keys import Role

PAPER_SHEETS = {
    "Kat": {
        "specialty": "Journalist",
        "drives": (4, 2, 4),
        "gilded": ("control", "survey"),
        "ratings": {"control": 2, "strike": 1, "survey": 2},
    },
    "Odile": {
        "specialty": "Medium",
        "drives": (1, 3, 3),
        "gilded": ("sense",),
        "ratings": {"sense": 3, "survey": 1},
    },
    "Bram": {
        "specialty": "Soldier",
        "drives": (6, 0, 3),
        "gilded": (),
        "ratings": {"move": 2, "strike": 1, "survey": 1},
    },
}


class Group:
    def __init__(self, tower, phones):
        self.tower, self._phones = tower, phones
        self.gm = Gm(phones(tower.link(Role.GM, "/gm")))
        self.gm.connected()

    def newcomer(self, name):
        """Scans the code and copies their paper sheet in."""
        player = Player(self._phones(self.tower.link(Role.PLAYER)))
        player.copies_in(name, **PAPER_SHEETS[name])
        return player

    def regular(self, name):
        """Has a sheet from an earlier night."""
        paper = PAPER_SHEETS[name]
        maximums = zip(("nerve", "cunning", "intuition"), paper["drives"], strict=True)
        drives = {drive: {"maximum": maximum} for drive, maximum in maximums}
        fields = {"name": name, "ratings": paper["ratings"], "gilded": paper["gilded"], "drives": drives}
        receipt = self.tower.table.submit(CreateInvestigator(sheet=fields))
        player = Player(self._phones(self.tower.link(Role.PLAYER, f"/play/{receipt.investigator_id}")))
        player.connected()
        return player

    def drop(self, dice):
        """Drawn dice tumble past the camera. Returns once the tower has read them, with the roll's id."""
        table = self.tower.table
        now = table.gm_snapshot
        earlier = _last_throw(now)
        self.tower.camera.throw(dice)
        while _last_throw(now) == earlier:
            version = now.version
            now = table.wait(version, PATIENCE_MS / 1000, gm=True)
            assert now.version != version, now.camera_fault or f"the tower never saw {dice}"
        assert sorted(die.value for die in now.latest.dice) == sorted(int(die[-1]) for die in dice.split())
        return now.latest.id

    def sheet(self, name):
        return next(each.sheet for each in self.tower.table.snapshot.investigators if each.name == name)

    def books(self):
        """For each investigator: Nerve, Cunning and Intuition available, and the resistances spent."""
        return {
            each.name: (
                *(gauge.available for gauge in each.drives.values()),
                {source: spent for source, spent in each.sheet.resisted.items() if spent},
            )
            for each in self.tower.table.snapshot.investigators
        }

    def log(self):
        """Oldest first: who rolled what, and how it ended."""
        rolls = reversed(self.tower.table.rolls(50))
        return [(roll.investigator, roll.action, roll.outcome) for roll in rolls if roll.status != "void"]


def _last_throw(snapshot):
    return snapshot.latest and snapshot.latest.photo.throw_id
