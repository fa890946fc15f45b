"""Room to pack and unpack backups. It is in the data folder, because a Pi's /tmp may be memory."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from table.errors import Refused
from table.storage.copies import SPARE_BYTES
from table.storage.folder import Folder

PREFIX = ".scratch-"
ABANDONED_SECONDS = 3600


@contextmanager
def scratch_folder(folder: Folder) -> Iterator[Folder]:
    with tempfile.TemporaryDirectory(dir=folder.root, prefix=PREFIX) as path:
        yield Folder(Path(path))


def sweep(folder: Folder) -> None:
    """Removes what a pulled plug left behind."""
    for path in folder.root.glob(f"{PREFIX}*"):
        if abs(time.time() - path.stat().st_mtime) > ABANDONED_SECONDS:
            shutil.rmtree(path)


def has_room(folder: Folder, size: int) -> bool:
    return os.access(folder.root, os.W_OK) and _shortfall(folder, size) <= 0


def need_room(folder: Folder, size: int) -> None:
    if (short := _shortfall(folder, size)) > 0:
        raise Refused(f"The tower’s disk needs {short // 10**6 + 1:,} MB more room for this.")


def _shortfall(folder: Folder, size: int) -> int:
    """Tonight's rolls come first: nothing here may fill the disk."""
    return size + SPARE_BYTES - shutil.disk_usage(folder.root).free
