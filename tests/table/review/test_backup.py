import io
import random
import shutil
import sqlite3
import zipfile
from contextlib import closing
from types import SimpleNamespace

import pytest

from table import commands as c
from table.errors import NotFound, Refused
from table.review import backup, restore, scratch
from table.review.export import export
from table.review.webhooks import outbox
from table.storage.folder import Folder, photos_in
from tests.table.evening import Evening

LOG = "log.sqlite3"


def backup_of(evening):
    return b"".join(backup.backup(evening.table.folder))


def restore_into(folder, content):
    return restore.from_backup(folder, io.BytesIO(content))


def exports(folder):
    return [b"".join(export(folder, form, gm=True)) for form in ("csv", "json")]


def files(folder):
    """But for SQLite's shared memory, which reading alone changes, and locks."""
    paths = (path for path in folder.root.rglob("*") if not path.name.endswith(("-shm", ".lock")))
    return {str(path.relative_to(folder.root)): path.is_file() and path.read_bytes() for path in paths}


def repacked(content, changes, prefix=""):
    """With these files put in, or left out if None."""
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name, data in ({name: old.read(name) for name in old.namelist()} | changes).items():
            if data is not None:
                new.writestr(prefix + name, data)
    return packed.getvalue()


def log_in(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return archive.read(LOG)


def with_sql(content, script):
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(log_in(content))
        db.executescript(script)
        return repacked(content, {LOG: db.serialize()})


@pytest.fixture
def saved(evening, kat):
    """A backup of an evening with a sheet, two rolls, a lesson and settings."""
    evening.declare(kat, "control", drive=1)
    evening.on(evening.drop("3 6 g5"), c.NoteRoll, note="Déjà vu")
    evening.drop("1 2")
    (evening.folder / "lessons.json").write_text('{"format": 1}')
    (evening.folder / "settings.toml").write_text("port = 9000")
    (evening.folder / "secrets.json").write_text("the GM's key")
    return backup_of(evening)


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "new").mkdir()
    return Folder(tmp_path / "new")


def test_a_backup_restored_in_an_empty_folder_exports_identically(evening, kat, saved, empty):
    assert restore_into(empty, saved) == restore.Restored(rolls=2, kept=None)
    assert exports(empty) == exports(evening.table.folder)
    there, here = files(empty), files(evening.table.folder)
    assert {name: there[name] for name in there if LOG not in name} == {
        name: here[name] for name in here if LOG not in name and name != "secrets.json"
    }
    again = Evening(empty.root)
    assert (again.sheet(kat), again.drop("4").id) == (evening.sheet(kat), 3)
    again.table.close()


def test_a_backup_holds_no_secret_and_nothing_of_a_deleted_roll(evening, saved):
    roll = evening.on(evening.drop("5"), c.NoteRoll, note="an indiscretion")
    evening.drop("6")
    evening.tap(c.DeleteRoll, roll_id=roll.id)
    with zipfile.ZipFile(io.BytesIO(backup_of(evening))) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert "Déjà vu".encode() in content
    assert b"GM's key" not in content
    assert b"indiscretion" not in content


def test_rolls_that_land_during_a_backup_neither_wait_nor_tear_it(evening, saved, empty):
    before = exports(evening.table.folder)
    blocks = backup.backup(evening.table.folder)
    first = next(blocks)
    assert evening.drop("6").saved
    restore_into(empty, first + b"".join(blocks))
    assert exports(empty) == before


def test_a_running_table_takes_up_a_restore_and_rolls_on(evening, kat, saved):
    evening.drop("5 5")
    evening.edit(kat, name="Katherine")
    restore_into(evening.table.folder, saved)
    evening.wait(1)
    assert (evening.log, evening.sheet(kat).name) == (["3 6 g5", "1 2"], "Kat")
    evening.drop("4")
    evening.restart()
    assert evening.log == ["3 6 g5", "1 2", "4"]


def test_what_a_restore_replaces_can_be_put_back_whole(evening, saved):
    folder = evening.table.folder
    evening.drop("5 5")
    (folder.root / "settings.toml").write_text("port = 9001")
    before, pictures = exports(folder), photos_in(folder)

    kept = restore_into(folder, saved).kept
    assert (len(photos_in(folder)), (folder.root / "settings.toml").read_text()) == (2, "port = 9000")
    restore.from_kept_copy(folder, kept)
    assert (exports(folder), photos_in(folder)) == (before, pictures)
    assert (folder.root / "settings.toml").read_text() == "port = 9001"

    restore.discard(folder, kept)
    assert kept not in [copy.name for copy in restore.kept_copies(folder)]
    assert photos_in(folder) == pictures


def test_undoing_a_restore_takes_away_the_settings_and_lessons_that_it_brought(saved, empty):
    Evening(empty.root).table.close()
    kept = restore_into(empty, saved).kept
    restore.from_kept_copy(empty, kept)
    assert [name for name in backup.SIDE_FILES if (empty.root / name).exists()] == []


def test_an_automatic_copy_holds_only_the_log_and_leaves_the_settings_and_lessons(evening, saved):
    folder = evening.table.folder
    evening.restart()
    evening.table.wait_for_copy()
    restore.from_kept_copy(folder, restore.kept_copies(folder)[0].name)
    assert all((folder.root / name).exists() for name in backup.SIDE_FILES)


def test_a_restore_neither_pauses_nor_resumes_a_running_table(evening, saved):
    evening.tap(c.Pause)
    restore_into(evening.table.folder, saved)
    evening.wait(1)
    assert evening.table.snapshot.paused


def test_no_roll_can_be_saved_between_keeping_the_log_and_replacing_it(evening, saved, monkeypatch):
    folder, move, locked_for = evening.table.folder, restore.move_durably, []

    def try_writing_then_move(source, target):
        with closing(sqlite3.connect(folder.database, timeout=0)) as db:
            try:
                db.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                locked_for.append(target)
        move(source, target)

    monkeypatch.setattr(restore, "move_durably", try_writing_then_move)
    kept = restore_into(folder, saved).kept
    assert locked_for == [folder.root / kept]


def test_a_restore_sends_no_old_roll_to_a_webhook(evening, saved, ask):
    with evening.table.writing() as db:
        outbox.begin(db, "json")
    evening.drop("4")
    assert ask(outbox.status, "json").waiting == 1
    restore_into(evening.table.folder, backup_of(evening))
    assert ask(outbox.status, "json").waiting == 0


def test_a_backup_that_a_mac_unpacked_and_zipped_again_is_restored(evening, saved, empty):
    restore_into(empty, repacked(saved, {".DS_Store": b"x", f"__MACOSX/._{LOG}": b"x"}, prefix="backup/"))
    assert exports(empty) == exports(evening.table.folder)


BAD_BACKUPS = {
    "empty": (lambda saved: b"", "damaged, or is not"),
    "text": (lambda saved: b"id,dice\n1,6\n", "damaged, or is not"),
    "cut short": (lambda saved: saved[:-30], "damaged, or is not"),
    "another zip": (lambda saved: repacked(saved, {backup.MANIFEST: None}), "not a Gilded Tower backup"),
    "odd manifest": (lambda saved: repacked(saved, {backup.MANIFEST: "[]"}), "not a Gilded Tower backup"),
    "newer format": (lambda saved: repacked(saved, {backup.MANIFEST: '{"format": 2}'}), "newer"),
    "newer log": (lambda saved: with_sql(saved, "PRAGMA user_version = 999"), "newer"),
    "foreign log": (lambda saved: with_sql(saved, "PRAGMA application_id = 5"), "not a Gilded Tower log"),
    "no log": (lambda saved: repacked(saved, {LOG: None}), "holds no log"),
    "empty log": (lambda saved: repacked(saved, {LOG: b""}), "damaged"),
    "torn log": (lambda saved: repacked(saved, {LOG: log_in(saved)[:-4096] + bytes(4096)}), "damaged"),
    "missing table": (lambda saved: with_sql(saved, "DROP TABLE dice"), "damaged"),
    "garbled sheet": (lambda saved: with_sql(saved, "UPDATE sheets SET sheet = '[]'"), "damaged"),
    "keys": (lambda saved: repacked(saved, {"secrets.json": "{}"}), "secrets.json"),
    "stray path": (
        lambda saved: repacked(saved, {"photos/../../1-a.jpg": "x"}),
        "no Gilded Tower backup does",
    ),
    "huge file": (lambda saved: repacked(saved, {"lessons.json": bytes(20_000_001)}), "larger than 20 MB"),
}


@pytest.mark.parametrize(("spoil", "reason"), BAD_BACKUPS.values(), ids=BAD_BACKUPS)
def test_a_bad_backup_is_refused_and_changes_nothing(evening, saved, spoil, reason):
    evening.drop("5 5")
    before = files(evening.table.folder)
    with pytest.raises(Refused, match=reason):
        restore_into(evening.table.folder, spoil(saved))
    assert files(evening.table.folder) == before


def test_a_flipped_bit_is_refused_or_harmless(saved, tmp_path):
    def unpacked(content):
        with scratch.scratch_folder(Folder(tmp_path)) as target:
            backup.unpack(io.BytesIO(content), target)
            return files(target)

    whole, chance, refused = unpacked(saved), random.Random(1), 0
    for place in [*chance.sample(range(len(saved)), 30), *range(len(saved) - 500, len(saved), 2)]:
        spoilt = bytearray(saved)
        spoilt[place] ^= 1 << chance.randrange(8)
        try:
            assert unpacked(spoilt) == whole, place
        except Refused:
            refused += 1
    assert refused > 80


def test_a_backup_too_large_for_the_limit_or_the_disk_is_refused(evening, saved, monkeypatch):
    before = files(evening.table.folder)
    with monkeypatch.context() as patch, pytest.raises(Refused, match="unpacks to more than"):
        patch.setattr(backup, "MOST_BYTES", 1000)
        restore_into(evening.table.folder, saved)
    with monkeypatch.context() as patch, pytest.raises(Refused, match="more room"):
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
        restore_into(evening.table.folder, saved)
    assert files(evening.table.folder) == before


def test_a_backup_can_still_be_made_from_a_full_disk(evening, saved, monkeypatch):
    def usage(path):
        return SimpleNamespace(free=0 if path == evening.folder else 10**10)

    monkeypatch.setattr(shutil, "disk_usage", usage)
    assert log_in(backup_of(evening)) == log_in(saved)


def test_a_restore_that_fails_half_way_changes_nothing(saved, empty, monkeypatch):
    other = Evening(empty.root)
    other.drop("2 2 2")
    before = files(empty)

    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(restore, "move_durably", full)
    with pytest.raises(Refused, match="disk is full"):
        restore_into(empty, saved)
    assert files(empty) == before | {restore.REPLACED: False}
    assert other.drop("4").saved
    other.table.close()


def test_a_newer_log_is_not_replaced(saved, empty):
    restore_into(empty, saved)
    with closing(sqlite3.connect(empty.database)) as db:
        db.execute("PRAGMA user_version = 999")
    before = empty.database.read_bytes()
    with pytest.raises(Refused, match="newer"):
        restore_into(empty, saved)
    assert empty.database.read_bytes() == before


def test_a_corrupt_log_is_set_aside_by_a_restore(evening, saved, empty):
    empty.database.write_bytes(b"garbage" * 1000)
    restore_into(empty, saved)
    assert exports(empty) == exports(evening.table.folder)
    assert [path.read_bytes() for path in empty.damaged.glob(f"*/{LOG}")] == [b"garbage" * 1000]


def test_the_last_automatic_copy_brings_back_a_corrupt_log_with_its_photos(evening, saved):
    evening.restart()
    evening.table.wait_for_copy()
    evening.table.close()
    folder = evening.table.folder
    folder.database.write_bytes(b"garbage" * 1000)
    evening.restart()
    restore.from_kept_copy(folder, evening.table.gm_snapshot.damage.last_copy)
    evening.wait(1)
    assert (evening.log, evening.table.gm_snapshot.damage) == (["3 6 g5", "1 2"], None)
    assert len(photos_in(folder)) == 2


def test_only_a_listed_copy_can_be_restored_or_discarded(evening, saved):
    for act in (restore.from_kept_copy, restore.discard):
        with pytest.raises(NotFound):
            act(evening.table.folder, f"replaced/../{LOG}")
