"""Faults of the disk and of the database."""

import resource
import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest

from table import commands as c
from table.errors import NotSaved, StorageError
from table.storage import backlog, database
from table.table import Table
from tests.table.audit import assert_sheets_agree_with_the_log
from tests.table.evening import Evening


@contextmanager
def full_disk(_table):
    """The kernel refuses this process every write to a file."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def read_only_database(table):
    """SQLite answers as it does on a read-only disk. Permissions would not stop a test run by root."""
    with table.writing() as db:
        pass
    db.execute("PRAGMA query_only = ON")

    def refuse(_path):
        raise sqlite3.OperationalError("attempt to write a readonly database")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("table.storage.store.open_for_writing", refuse)
        yield


def query(evening, sql):
    with closing(database.connect(evening.table.folder.database)) as db:
        return [tuple(row) for row in db.execute(sql)]


def overwrite(path, offset, size):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xa5" * size)


def test_the_log_is_written_ahead_and_synced_in_full(stored):
    with stored.table.writing() as db:
        assert [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous")] == [
            "wal",
            2,
        ]


@pytest.mark.parametrize("table", ["events", "throws", "sheet_changes"])
def test_evidence_cannot_be_rewritten(stored, table):
    stored.join("Kat")
    stored.drop("4")
    with pytest.raises(sqlite3.IntegrityError, match="append-only"), stored.table.writing() as db:
        db.execute(f"UPDATE {table} SET id = id + 100")


def test_a_correction_keeps_what_was_read(stored):
    stored.on(stored.drop([stored.die("2", x=150, y=130, look="red")]), c.CorrectDie, die=0, value=6)
    assert query(stored, "SELECT value, read_value, confirmed, look, x, y FROM dice") == [
        (6, 2, 1, "red", 100, 30)
    ]
    assert query(stored, "SELECT json_extract(reading, '$.new[0].value') FROM throws") == [(2,)]


def test_a_rolls_row_keeps_what_luck_gave_apart_from_what_was_chosen(stored):
    stored.declare(stored.join("Kat"), "control", drive=1, adjustments={"raise_tier": True})
    stored.on(stored.drop("1 2 g3"), c.Resist)
    stored.drop("g6 1")
    columns = "outcome, pool, first_outcome, first_pool, rerolls, drive_spent, drive_back"
    assert query(stored, f"SELECT {columns} FROM rolls") == [("critical", 2, "failure", 3, 1, 1, 1)]


def test_no_row_is_written_before_its_photo(stored):
    stored.table.folder.photos.write_text("a file where the folder should be")
    assert not stored.drop("4").saved
    assert query(stored, "SELECT * FROM throws") == []


@pytest.mark.parametrize("fault", [full_disk, read_only_database])
def test_results_show_as_not_saved_and_are_saved_in_order_once_the_disk_is_back(stored, fault):
    kat = stored.join("Kat")
    stored.declare(kat, "strike", drive=1)
    with fault(stored.table):
        first, second = stored.drop("1 6"), stored.drop("6 2")
        stored.table.submit(c.PressButton())
        snapshot = stored.table.snapshot
        assert (snapshot.latest.outcome, snapshot.latest.saved, snapshot.unsaved) == ("failure", False, 2)
        assert "cannot be saved" in snapshot.storage_fault
        assert (stored.lit, stored.drive(kat)) == ({"red": "steady", "blue": "fast"}, 2)
        photo = stored.table.photo(first.id, first.photo.throw_id)
        with pytest.raises(NotSaved):
            stored.tap(c.TypeRoll, dice=[{"value": 3}])
        assert stored.log == ["1 6", "6 2"]
    stored.wait(3)
    snapshot = stored.table.snapshot
    assert (snapshot.storage_fault, snapshot.unsaved, snapshot.latest.saved) == (None, 0, True)
    stored.restart()
    assert (stored.log, stored.roll(second.id).no_dice, stored.drive(kat)) == (["1 6", "6 2"], True, 2)
    assert stored.table.photo(first.id, first.photo.throw_id) == photo


def test_a_tap_refused_by_the_disk_changes_nothing_and_can_be_sent_again(stored):
    command = c.TypeRoll(dice=[{"value": 3}])
    with full_disk(stored.table), pytest.raises(NotSaved):
        stored.table.submit(command)
    assert stored.table.snapshot.latest is None
    assert stored.table.snapshot.storage_fault
    stored.wait(3)
    assert stored.table.snapshot.storage_fault is None
    assert not stored.table.submit(command).repeated


def test_waiting_throws_are_bounded_and_the_sheets_still_add_up(stored, monkeypatch):
    monkeypatch.setattr(backlog, "MOST_RECORDS", 5)
    monkeypatch.setattr(backlog, "MOST_PHOTO_BYTES", 25)
    kat = stored.join("Kat")
    stored.declare(kat, "strike", drive=1)
    with full_disk(stored.table):
        for faces in ["1 1", *"123456"]:
            stored.drop(faces)
        assert (stored.table.snapshot.unsaved, stored.table.snapshot.lost) == (5, 2)
    stored.restart()
    assert (stored.log, stored.drive(kat)) == (["1 1", *"3456"], 2)
    assert len(list(stored.table.folder.photos.iterdir())) == 2
    with stored.table.writing() as db:
        assert_sheets_agree_with_the_log(db)


@pytest.mark.parametrize("unplugged", [False, True])
def test_the_tower_starts_on_a_full_disk(stored, tmp_path, unplugged):
    stored.drop("1")
    if not unplugged:
        stored.table.close()
    stored.folder = shutil.copytree(stored.folder, tmp_path / "as it was left")
    stored.table.close()
    with full_disk(None):
        stored.restart()
        assert stored.table.snapshot.storage_fault
        assert not stored.drop("6").saved
        assert stored.log == ["1", "6"]
    stored.wait(3)
    assert stored.table.snapshot.latest.saved
    stored.restart()
    assert stored.log == ["1", "6"]


def test_each_start_copies_the_log_and_two_copies_are_kept(stored):
    for face in "1234":
        stored.drop(face)
        stored.restart()
        stored.table.wait_for_copy()
    counts = []
    for path in sorted(stored.table.folder.copies.iterdir()):
        with closing(database.connect(path)) as db:
            counts.append(db.execute("SELECT count(*) FROM rolls").fetchone()[0])
    assert counts == [3, 4]


@pytest.fixture
def copied(stored):
    """A closed log of two rolls, the first of which is in the automatic copy."""
    stored.join("Kat")
    stored.drop("1")
    stored.restart()
    stored.table.wait_for_copy()
    stored.drop("2")
    stored.table.close()
    return stored


def restore(evening, path):
    with (
        closing(database.connect(path)) as copy,
        closing(sqlite3.connect(evening.table.folder.database)) as live,
    ):
        copy.backup(live)
    evening.wait(1)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: overwrite(path, 0, 50),
        lambda path: overwrite(path, 4096, 200_000),
        lambda path: path.write_bytes(b""),
    ],
    ids=["header", "pages", "emptied"],
)
def test_a_corrupt_log_is_set_aside_untouched_and_the_last_copy_is_offered(copied, damage):
    damage(copied.table.folder.database)
    damaged = copied.table.folder.database.read_bytes()
    for face in "456":
        copied.restart()
        copied.table.wait_for_copy()
        copied.drop(face)
    offer = copied.table.gm_snapshot.damage
    assert (copied.folder / offer.set_aside).read_bytes() == damaged
    assert (copied.log, copied.table.snapshot.damage) == (["4", "5", "6"], None)
    restore(copied, copied.folder / offer.last_copy)
    assert (copied.log, copied.table.gm_snapshot.damage) == (["1"], None)


def test_a_second_corrupt_log_does_not_overwrite_the_first(copied):
    for content in (b"first" * 200, b"second" * 200):
        copied.table.close()
        copied.table.folder.database.write_bytes(content)
        copied.restart()
    assert [path.read_bytes()[:3] for path in sorted(copied.folder.glob("damaged/*/log.sqlite3"))] == [
        b"fir",
        b"sec",
    ]
    copied.tap(c.DismissDamage)
    assert copied.table.gm_snapshot.damage is None


def test_damage_deep_in_the_log_is_found_after_the_start_and_the_game_carries_on(copied):
    [(page,)] = query(copied, "SELECT rootpage FROM sqlite_master WHERE name = 'sheet_changes'")
    overwrite(copied.table.folder.database, (page - 1) * 4096, 4096)
    copied.restart()
    copied.table.wait_for_copy()
    copied.drop("3")
    copied.restart()
    assert copied.table.gm_snapshot.damage.last_copy
    assert (copied.log, copied.table.snapshot.investigators[0].name) == (["1", "2", "3"], "Kat")


def test_a_garbled_value_does_not_become_the_last_good_copy(copied):
    with closing(sqlite3.connect(copied.table.folder.database)) as db, db:
        db.execute("INSERT INTO roll_records VALUES (99, '{\"id\":9#')")
    copied.restart()
    copied.table.wait_for_copy()
    copied.wait(1)
    restore(copied, copied.folder / copied.table.gm_snapshot.damage.last_copy)
    assert copied.log == ["1"]


def test_a_restore_from_another_connection_is_taken_up_before_the_next_throw(copied):
    copied.restart()
    copied.table.wait_for_copy()
    before = copied.table.snapshot.revision
    restore(copied, min(copied.table.folder.copies.iterdir()))
    assert copied.drop("6").id == 3
    assert (copied.log, copied.table.snapshot.revision) == (["1", "6"], before + 1)


@pytest.mark.parametrize(
    ("pragma", "cause"), [("user_version = 999", "newer"), ("application_id = 7", "not a Gilded")]
)
def test_newer_or_foreign_data_is_refused_untouched(copied, pragma, cause):
    path = copied.table.folder.database
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA {pragma}")
    before = path.read_bytes()
    for _ in range(2):
        with pytest.raises(StorageError, match=cause):
            Table(copied.folder)
    assert path.read_bytes() == before
    assert not copied.table.folder.damaged.exists()


def test_a_failed_migration_leaves_nothing_behind_and_is_tried_again(copied, tmp_path, monkeypatch):
    step, number = tmp_path / "step.sql", database.SCHEMA_VERSION + 1
    monkeypatch.setitem(database.MIGRATIONS, number, step)
    step.write_text("CREATE TABLE more (id); INSERT INTO nowhere VALUES (1);")
    with pytest.raises(sqlite3.OperationalError, match="nowhere"):
        database.open_for_writing(copied.table.folder.database)
    step.write_text("CREATE TABLE more (id);")
    database.open_for_writing(copied.table.folder.database).close()
    assert query(copied, "PRAGMA user_version") == [(number,)]


def test_a_second_copy_on_the_same_folder_is_refused(stored):
    with pytest.raises(StorageError, match="already using"):
        Table(stored.folder)
    assert stored.drop("4").saved


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="file/data cannot be opened: not a directory"):
        Table(tmp_path / "file" / "data")


def test_a_data_folder_can_be_moved_and_oddly_named(copied, tmp_path):
    moved = Evening(shutil.move(copied.folder, tmp_path / "Zoë’s dice? #1 100%"))
    with moved.table:
        assert moved.log == ["1", "2"]
        assert moved.table.photo(1, 1).startswith(b"photo")
