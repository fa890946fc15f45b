"""Where things lie in the data folder, and how a file gets there whole."""

import contextlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

PHOTO_NAME = re.compile(r"[0-9]+-[0-9a-f]+\.jpg")


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def database(self) -> Path:
        return self.root / "log.sqlite3"

    @property
    def photos(self) -> Path:
        return self.root / "photos"

    @property
    def copies(self) -> Path:
        return self.root / "copies"

    @property
    def damaged(self) -> Path:
        return self.root / "damaged"

    @property
    def lock(self) -> Path:
        return self.root / "log.lock"


def photos_in(folder: Folder) -> dict[str, int]:
    """Each photo's size, by its name."""
    sizes = {}
    with contextlib.suppress(FileNotFoundError), os.scandir(folder.photos) as entries:
        for entry in entries:
            if PHOTO_NAME.fullmatch(entry.name):
                with contextlib.suppress(FileNotFoundError):
                    sizes[entry.name] = entry.stat().st_size
    return sizes


def throw_of(name: str) -> int:
    return int(name.partition("-")[0])


def write_durably(path: Path, content: bytes) -> None:
    if not path.parent.is_dir():
        path.parent.mkdir()
        sync(path.parent.parent)
    partial = path.with_name("partial")  # one name, so that crashes leave no litter
    try:
        partial.write_bytes(content)
        move_durably(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def move_durably(source: Path, target: Path) -> None:
    sync(source)
    source.replace(target)
    sync(target.parent)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
