"""Where phones find the tower."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from device.address import lan_address

FILE_NAME = "listening.json"


def address_of(host: str, port: int) -> str:
    name = lan_address() if host in ("0.0.0.0", "::") else host
    return f"http://{f'[{name}]' if ':' in name else name}:{port}"


@contextmanager
def announced(folder: Path, host: str, port: int) -> Iterator[None]:
    """Lets `link` follow a tower that was started with `--host` or `--port`."""
    with suppress(OSError):
        (folder / FILE_NAME).write_text(json.dumps({"host": host, "port": port}))
    try:
        yield
    finally:
        with suppress(OSError):
            (folder / FILE_NAME).unlink()


def announced_address(folder: Path) -> str | None:
    with suppress(OSError, ValueError):
        return address_of(**json.loads((folder / FILE_NAME).read_bytes()))
    return None
