"""Puts another log in the place of the present one, whether or not the tower is running.

The new log is checked in a scratch folder, and then written into the live database in one transaction, which
a running table notices. What it replaces becomes a kept copy, which can itself be restored.
"""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from typing import IO

from filelock import FileLock, Timeout

from table.errors import NotFound, Refused, StorageError
from table.review import backup, photos
from table.review.scratch import need_room, scratch_folder
from table.storage.copies import copies_in, set_aside
from table.storage.database import check_version, connect, is_corruption, migrate, open_for_writing
from table.storage.folder import Folder, move_durably, photos_in, sync
from table.storage.reading import load_state

REPLACED = "replaced"


@dataclass(frozen=True)
class Restored:
    rolls: int
    kept: str | None  # the copy of what was replaced; None if there was nothing


@dataclass(frozen=True)
class KeptCopy:
    name: str  # its path within the data folder
    automatic: bool  # made at a start, without photos; otherwise made by a restore
    made: float
    size: int


def kept_copies(folder: Folder) -> list[KeptCopy]:
    """Newest first."""
    automatic = [*copies_in(folder), *folder.damaged.glob("*/last-copy.sqlite3")]
    replaced = folder.root.glob(f"{REPLACED}/*/{folder.database.name}")
    copies = [
        KeptCopy(
            str(path.relative_to(folder.root)), path in automatic, path.stat().st_mtime, path.stat().st_size
        )
        for path in (*automatic, *replaced)
    ]
    return sorted(copies, key=lambda copy: -copy.made)


def from_backup(folder: Folder, file: IO[bytes]) -> Restored:
    return _restore(folder, lambda staged: backup.unpack(file, staged))


def from_kept_copy(folder: Folder, name: str) -> Restored:
    copy = _kept_copy(folder, name)

    def stage(staged: Folder) -> None:
        need_room(folder, copy.size)
        shutil.copyfile(folder.root / name, staged.database)
        if not copy.automatic:
            _share_files(Folder((folder.root / name).parent), staged)

    return _restore(folder, stage, whole=not copy.automatic)


def discard(folder: Folder, name: str) -> None:
    if _kept_copy(folder, name).automatic:
        raise Refused("Automatic copies make way for newer ones by themselves.")
    with _alone(folder):
        shutil.rmtree((folder.root / name).parent)


def _kept_copy(folder: Folder, name: str) -> KeptCopy:
    for copy in kept_copies(folder):
        if copy.name == name:
            return copy
    raise NotFound("There is no such copy.")


@contextmanager
def _alone(folder: Folder) -> Iterator[None]:
    try:
        with FileLock(folder.root / "restore.lock", timeout=0):
            yield
    except Timeout as error:
        raise Refused("Another restore is under way.") from error


def _restore(folder: Folder, stage: Callable[[Folder], None], *, whole: bool = False) -> Restored:
    """A `whole` folder comes back as it was, even where it had no settings or lessons."""
    with scratch_folder(folder) as staged:
        stage(staged)
        rolls = _prepare(staged)
        with _alone(folder):
            try:
                kept = _install(staged, folder, whole)
            except (sqlite3.Error, StorageError) as error:
                raise Refused(f"The present log cannot be replaced: {error}") from error
    return Restored(rolls, str(kept.database.relative_to(folder.root)) if kept else None)


def _prepare(staged: Folder) -> int:
    """Brings a sound log up to date, and gives the number of its rolls."""
    try:
        with (
            closing(sqlite3.connect(staged.database, isolation_level=None)) as db,
            closing(open_for_writing(None)) as new,
        ):
            if not check_version(db) or db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise ValueError("it is empty, or fails SQLite’s check")
            migrate(db)
            if _parts(db) != _parts(new):
                raise ValueError("its tables are not a Gilded Tower’s")
            load_state(db)
            # Webhooks start afresh: the addresses may be others by now, and old rolls must not be sent again.
            db.executescript("DELETE FROM deliveries; DELETE FROM webhooks")
            return int(db.execute("SELECT count(*) FROM rolls").fetchone()[0])
    except StorageError as error:
        raise Refused(str(error)) from error
    except (sqlite3.Error, ValueError) as error:
        raise Refused("The log in that backup is damaged.") from error


def _parts(db: sqlite3.Connection) -> set[tuple[str, str]]:
    return set(map(tuple, db.execute("SELECT type, name FROM sqlite_master WHERE name NOT LIKE 'sqlite_%'")))


def _install(staged: Folder, folder: Folder, whole: bool) -> Folder | None:
    _set_aside_if_unreadable(folder)
    occupied = any(
        path.exists() for path in (folder.database, *(folder.root / name for name in backup.SIDE_FILES))
    )
    present_size = folder.database.stat().st_size if folder.database.exists() else 0
    # The new log counts twice, because it passes through the write-ahead log.
    need_room(folder, present_size + 2 * staged.database.stat().st_size)
    with ExitStack() as undo:
        kept = _new_kept_folder(folder) if occupied else None
        if kept:
            undo.callback(shutil.rmtree, kept.root)
            _share_files(folder, kept)
        folder.photos.mkdir(exist_ok=True)
        for name in photos_in(staged).keys() - photos_in(folder).keys():
            sync(staged.photos / name)
            (staged.photos / name).rename(folder.photos / name)
            undo.callback((folder.photos / name).unlink)
        sync(folder.photos)
        _swap_logs(staged, folder, kept)
        undo.pop_all()
    for name in backup.SIDE_FILES:
        if (staged.root / name).exists():
            move_durably(staged.root / name, folder.root / name)
        elif whole:
            (folder.root / name).unlink(missing_ok=True)
    for name in photos_in(kept).keys() - photos.in_log(staged) if kept else ():
        (folder.photos / name).unlink(missing_ok=True)
    return kept


def _set_aside_if_unreadable(folder: Folder) -> None:
    """A running tower does this for itself."""
    try:
        if folder.database.exists():
            with closing(connect(folder.database)) as db:
                check_version(db)
    except sqlite3.DatabaseError as error:
        if not is_corruption(error):
            raise
        with suppress(Timeout), FileLock(folder.lock, timeout=0):
            set_aside(folder)


def _swap_logs(staged: Folder, folder: Folder, kept: Folder | None) -> None:
    def keep_the_present_log(status: int, _remaining: int, _total: int) -> None:
        # The first step has locked out every writer, so no roll can fall between the copy and the swap.
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise sqlite3.OperationalError("another program is writing to it.")
        if kept and not kept.database.exists():
            partial = kept.root / "partial"
            with closing(connect(folder.database)) as present, closing(sqlite3.connect(partial)) as copy:
                present.backup(copy)
            move_durably(partial, kept.database)
            sync(kept.root.parent)

    with closing(connect(staged.database)) as source, closing(open_for_writing(folder.database)) as live:
        source.backup(live, pages=1, progress=keep_the_present_log)


def _new_kept_folder(folder: Folder) -> Folder:
    numbers = (int(path.name) for path in folder.root.glob(f"{REPLACED}/*") if path.name.isdecimal())
    kept = Folder(folder.root / REPLACED / f"{max(numbers, default=0) + 1:03}")
    kept.root.mkdir(parents=True)
    return kept


def _share_files(source: Folder, target: Folder) -> None:
    """Photos never change, so a second name for each serves as a copy and takes no room."""
    target.photos.mkdir()
    for name in photos_in(source):
        with suppress(FileNotFoundError):
            os.link(source.photos / name, target.photos / name)
    sync(target.photos)
    for name in backup.SIDE_FILES:
        if (source.root / name).exists():
            shutil.copyfile(source.root / name, target.root / name)
            sync(target.root / name)
