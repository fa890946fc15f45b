"""A table, a tray and clocks that only move when told to."""

from itertools import count

from rules.dice import parse_die
from table import commands as c
from table.table import Table

SHEET = {
    "ratings": {"control": 2, "strike": 1, "survey": 2, "move": 3},
    "gilded": ["control"],
    "drives": {"nerve": {"maximum": 3}, "cunning": {"maximum": 3}, "intuition": {"maximum": 6}},
}


class Evening:
    def __init__(self, folder=None, synchronised=True):
        self.folder, self.synchronised = folder, synchronised
        self.seconds, self.date = 1000.0, 1_800_000_000.0
        self.tray = []
        self._tracks = count(1)
        self.table = self._open()

    def _open(self):
        return Table(
            self.folder, lambda: self.seconds, lambda: self.date + self.seconds, lambda: self.synchronised
        )

    def restart(self):
        self.table.close()
        self.table = self._open()

    def wait(self, seconds):
        self.seconds += seconds
        self.table.tick()

    def die(self, face, **more):
        """`g5` is a gilded 5."""
        die, track = parse_die(face), next(self._tracks)
        place = {"x": 100 + 60 * (track % 8), "y": 200, "size": 40}
        return c.SeenDie(track=track, value=die.value, kind=die.kind, **{**place, **more})

    def dice(self, faces):
        return [self.die(face) for face in faces.split()] if isinstance(faces, str) else list(faces)

    def drop(self, faces):
        """Clear the tray by hand, and throw."""
        return self.land(faces, lifted=self.tray, hand=True, after=3)

    def land(self, faces, *, after, lifted=(), knocked=(), doubtful=(), hand=False):
        """Throw beside what lies there, so many seconds after the last landing."""
        new, doubtful = self.dice(faces), self.dice(doubtful)
        old = [die for die in self.tray if die not in [*lifted, *knocked]]
        self.wait(after)
        self.table.submit(c.Tumbling())
        photo = c.Photo(jpeg=f"photo {self.seconds}".encode(), left=50, top=100, width=600, height=200)
        landed = c.Landed(
            seconds=self.seconds,
            since=self.seconds - 0.3,
            new=new,
            doubtful=doubtful,
            old=old,
            hand=hand,
            photo=photo,
        )
        self.tray = [*old, *new, *doubtful]
        roll_id = self.table.submit(landed).roll_id
        return self.roll(roll_id) if roll_id else None

    def tap(self, command, *, by="gm", **fields):
        """Send a command from a phone that is up to date."""
        if "revision" in command.model_fields:
            fields.setdefault("revision", self.table.snapshot.revision)
        return self.table.submit(command(**fields), by)

    def on(self, roll, command, **fields):
        """Tap on a roll, and return the roll that the receipt names."""
        return self.roll(self.tap(command, roll_id=roll.id, **fields).roll_id)

    def join(self, name, **sheet):
        return self.tap(c.CreateInvestigator, sheet={"name": name, **SHEET, **sheet}).investigator_id

    def declare(self, investigator, action, **fields):
        return self.tap(c.Declare, investigator_id=investigator, action=action, **fields).declaration_id

    def edit(self, investigator, **sheet):
        return self.tap(c.EditSheet, investigator_id=investigator, sheet=sheet)

    def roll(self, roll_id):
        return self.table.roll(roll_id, gm=True)

    def sheet(self, investigator):
        return self.table.snapshot.investigator(investigator).sheet

    def drive(self, investigator, drive="nerve"):
        return self.sheet(investigator).drives[drive].available

    @property
    def log(self):
        """The faces of every roll that counts, oldest first."""
        return [faces(roll) for roll in reversed(self.table.rolls(500, gm=True)) if roll.status == "counted"]

    @property
    def lit(self):
        return {led: light for led, light in self.table.snapshot.lights if light != "off"}

    @property
    def queue(self):
        return [declaration.investigator for declaration in self.table.snapshot.queue]


def faces(roll):
    return " ".join(f"{'' if die.kind == 'standard' else die.kind[0]}{die.value}" for die in roll.dice)
