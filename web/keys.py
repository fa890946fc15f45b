"""The three keys and the webhook addresses, in a file that only the tower's user can read.

Flask is not imported here, so that printing a link is quick.
"""

import hmac
import json
import os
import secrets
import tempfile
import threading
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import IntEnum
from pathlib import Path

from filelock import FileLock

FORMAT = 1


class Role(IntEnum):
    """Each role may do all that those below it may."""

    VIEW = 1
    PLAYER = 2
    GM = 3

    @property
    def word(self) -> str:
        return self.name.lower()


class SecretsError(ValueError):
    """The file is damaged, or from a later version."""


def _new_keys() -> dict[str, str]:
    return {role.word: secrets.token_hex(16) for role in Role}


@dataclass(frozen=True)
class _Contents:
    format: int = FORMAT
    keys: dict[str, str] = field(default_factory=_new_keys)
    has_gm: bool = False
    webhooks: dict[str, str] = field(default_factory=dict)


class Secrets:
    """`secrets.json` in the data folder, made on first use."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "secrets.json"
        self._lock = threading.Lock()
        if not self._path.exists():
            # `run` and `link` may both be first, and must agree on the keys.
            with FileLock(folder / "secrets.lock"):
                if not self._path.exists():
                    self._write(_Contents())
        self._contents = self._read()

    def key(self, role: Role) -> str:
        return self._contents.keys[role.word]

    def role_of(self, key: str) -> Role | None:
        given = key.encode(errors="replace")
        return next((role for role in Role if hmac.compare_digest(self.key(role).encode(), given)), None)

    def link(self, address: str, role: Role, page: str = "/") -> str:
        """`address` is the tower's, such as `http://192.168.1.20:8080`."""
        return f"{address}{page}?key={self.key(role)}"

    def replace_keys(self) -> None:
        with self._lock:
            self._write(replace(self._contents, keys=_new_keys()))

    @property
    def has_gm(self) -> bool:
        return self._contents.has_gm

    def note_gm(self) -> None:
        """From now on the button lets in players only, even if the disk refuses to record it."""
        with self._lock:
            self._contents = replace(self._contents, has_gm=True)
            self._write(self._contents)

    @property
    def webhooks(self) -> Mapping[str, str]:
        """Addresses by the hook's name."""
        return self._contents.webhooks

    def set_webhook(self, name: str, address: str | None) -> None:
        with self._lock:
            others = {other: kept for other, kept in self.webhooks.items() if other != name}
            self._write(replace(self._contents, webhooks=others | ({name: address} if address else {})))

    def _read(self) -> _Contents:
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["format"] > FORMAT:
                raise ValueError("it is from a later version")
            if not all(isinstance(key := stored["keys"][role.word], str) and key for role in Role):
                raise ValueError("a key is empty")
            return _Contents(**stored)
        except (ValueError, KeyError, TypeError) as error:
            raise SecretsError(f"Cannot use {self._path} ({error}). Remove it to get new keys.") from error

    def _write(self, contents: _Contents) -> None:
        handle, draft = tempfile.mkstemp(dir=self._path.parent, prefix=".secrets")  # mode 0600
        try:
            with os.fdopen(handle, "w") as file:
                json.dump(asdict(contents), file, indent=2)
                file.flush()
                os.fsync(file.fileno())
            Path(draft).replace(self._path)
        finally:
            Path(draft).unlink(missing_ok=True)
        self._contents = contents
        # Without this, a power cut could bring replaced keys back.
        if os.name == "posix":
            folder = os.open(self._path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
