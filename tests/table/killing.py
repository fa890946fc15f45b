"""Kill a busy table at random moments, and check the log after each. Run as a program, since it forks."""

import os
import random
import signal
import sys
import time
import traceback
from contextlib import closing
from pathlib import Path

from table import commands as c
from table.storage.database import connect
from table.storage.folder import Folder
from tests.table.audit import assert_sheets_agree_with_the_log, points_moved
from tests.table.evening import Evening


def play(folder, rng, report):
    """Roll without end, reporting each roll as soon as a snapshot shows it as saved."""

    def show(snapshot):
        if snapshot.latest and snapshot.latest.saved:
            os.write(report, f"{snapshot.latest.id} {snapshot.latest.revision}\n".encode())

    evening = Evening(folder)
    evening.table.on_snapshot(show)
    kat = evening.table.snapshot.investigators[0].id
    while True:
        if not evening.drive(kat):
            evening.edit(kat, drives={"nerve": {"available": 3}})
        evening.declare(kat, "control", drive=1)
        roll = evening.drop(f"{rng.randint(1, 6)} {rng.randint(1, 6)} g{rng.randint(1, 6)}")
        if rng.random() < 0.3:
            evening.on(roll, c.CorrectDie, die=2, value=rng.randint(1, 6))


def kill_once(folder, rng):
    """The rolls, with their revisions, that the victim showed as saved."""
    listen, report = os.pipe()
    victim = os.fork()
    if not victim:
        try:
            play(folder, rng, report)
        finally:
            traceback.print_exc()
            os._exit(1)
    os.close(report)
    with os.fdopen(listen) as reports:
        # Most kills come in the midst of play; the rest while the table opens, recovers and copies.
        lines = [reports.readline() for _ in range(rng.choice((0, 1, 2, 4, 6, 8)))]
        time.sleep(rng.uniform(0, 0.01))
        os.kill(victim, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(victim, 0)[1]) == -signal.SIGKILL
        return [tuple(map(int, line.split())) for line in lines + reports.readlines()]


def check(folder, shown):
    photos = {path.name for path in folder.photos.iterdir()}
    with closing(connect(folder.database)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
        revisions = dict(map(tuple, db.execute("SELECT id, revision FROM rolls")))
        assert all(revisions[roll_id] >= revision for roll_id, revision in shown)
        assert {row[0] for row in db.execute("SELECT photo FROM throws")} <= photos
        assert_sheets_agree_with_the_log(db)
        rolls = db.execute(
            "SELECT id, investigator_id, gilded_taken FROM rolls WHERE action IS NOT NULL"
        ).fetchall()
        assert points_moved(db, "drive") == {(id_, roller): -1 for id_, roller, _ in rolls}
        assert all(points == 1 for points in points_moved(db, "gilded").values())
    assert not folder.damaged.exists()


def main(root, kills):
    evening = Evening(root)
    with evening.table:
        evening.declare(evening.join("Kat"), "control", drive=1)
        evening.drop("1 2 g3")
    rng, shown = random.Random(8), set()
    for _ in range(kills):
        shown.update(kill_once(root, rng))
        check(Folder(root), shown)
    print(len({roll_id for roll_id, _ in shown}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
