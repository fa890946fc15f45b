"""Everything worth keeping, as one zip file. Keys and webhook addresses are not among it."""

import errno
import json
import lzma
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO

from table.errors import Refused
from table.review import photos
from table.review.archive import Member, zipped
from table.review.scratch import has_room, need_room, scratch_folder
from table.storage.database import connect
from table.storage.folder import PHOTO_NAME, Folder

MANIFEST = "gilded-tower-backup.json"
FORMAT = 1
SIDE_FILES = ("lessons.json", "settings.toml")
MOST_BYTES = 8_000_000_000  # twice the largest photo budget
MOST_SMALL_FILE_BYTES = 20_000_000

_LAYOUT = Folder(Path())
_DATABASE, _PHOTOS = _LAYOUT.database.name, _LAYOUT.photos.name
# zipfile lets the errors of its codecs and of a bad seek through.
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OverflowError)


def backup(folder: Folder) -> Iterator[bytes]:
    """The log as it is when the first block is asked for. The tower may go on rolling meanwhile."""
    size = folder.database.stat().st_size
    # A card that is full or has turned read-only is the best reason for a backup.
    place = folder if has_room(folder, size) else Folder(Path(tempfile.gettempdir()))
    need_room(place, size)
    with scratch_folder(place) as copy:
        with closing(connect(folder.database)) as db:
            # Unlike a plain copy, this leaves behind the free pages, which may still hold a deleted roll.
            db.execute("VACUUM INTO ?", [str(copy.database)])
        yield from zipped(_members(folder, copy))


def unpack(file: IO[bytes], target: Folder) -> None:
    """Checks every file's name and size before it writes any, and its checksum while it does."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = _members_of(archive)
            need_room(target, sum(member.file_size for member in members.values()))
            target.photos.mkdir()
            for name, member in members.items():
                with archive.open(member) as packed, (target.root / name).open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
    except (*_BAD_ZIP, OSError) as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise Refused("That file is damaged, or is not a Gilded Tower backup.") from error


def _members(folder: Folder, copy: Folder) -> Iterator[Member]:
    yield _DATABASE, copy.database
    for name in SIDE_FILES:
        yield name, folder.root / name
    for name in sorted(photos.in_log(copy)):
        yield f"{_PHOTOS}/{name}", folder.photos / name
    # Last, so that a file whose list of contents is cut short is no backup at all.
    yield MANIFEST, json.dumps({"format": FORMAT}).encode()


def _members_of(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """By name. A backup that a Mac unpacked and zipped again lies in a folder, among hidden files."""
    files = [each for each in archive.infolist() if not each.is_dir() and Path(each.filename).name[:1] != "."]
    manifest = next((each for each in files if Path(each.filename).name == MANIFEST), None)
    if manifest is None or manifest.file_size > MOST_SMALL_FILE_BYTES:
        raise Refused("That file is not a Gilded Tower backup.")
    _check_format(archive.read(manifest))
    members = {each.filename.removeprefix(manifest.filename.removesuffix(MANIFEST)): each for each in files}
    if sum(each.file_size for each in files) > MOST_BYTES:
        raise Refused(f"That backup unpacks to more than {MOST_BYTES // 10**9} GB.")
    for name, member in members.items():
        place, _, photo = name.partition("/")
        if name not in (MANIFEST, _DATABASE, *SIDE_FILES) and not (
            place == _PHOTOS and PHOTO_NAME.fullmatch(photo)
        ):
            raise Refused(f"That backup holds {name[:80]!r}, which no Gilded Tower backup does.")
        if name != _DATABASE and member.file_size > MOST_SMALL_FILE_BYTES:
            raise Refused(f"In that backup, {name} is larger than {MOST_SMALL_FILE_BYTES // 10**6} MB.")
    if _DATABASE not in members:
        raise Refused("That backup holds no log.")
    return members


def _check_format(manifest: bytes) -> None:
    match json.loads(manifest):
        case {"format": int(number)} if number > FORMAT:
            raise Refused("That backup is from a newer Gilded Tower. Upgrade to restore it.")
        case {"format": int()}:
            return
    raise Refused("That file is not a Gilded Tower backup.")
