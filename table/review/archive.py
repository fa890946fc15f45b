"""A zip file that is sent while it is being made, so that it needs neither the memory nor the disk."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

BLOCK_BYTES = 256 * 1024

Member = tuple[str, Path | bytes]


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, block: Any) -> int:
        self._written += block
        return len(block)

    def drain(self) -> bytes:
        written = bytes(self._written)
        self._written.clear()
        return written


def zipped(members: Iterable[Member]) -> Iterator[bytes]:
    """A file that has gone by the time its turn comes, as a pruned photo may have, is left out."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members:
            try:
                source = io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")
            except FileNotFoundError:
                continue
            with source, archive.open(name, "w", force_zip64=True) as member:
                while block := source.read(BLOCK_BYTES):
                    member.write(block)
                    yield pipe.drain()
    yield pipe.drain()
