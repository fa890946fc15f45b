"""Where things lie in the data folder, and how a file gets there whole."""

import os
from dataclasses import dataclass
from pathlib import Path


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
