"""What each kind of webhook is sent."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol
from urllib.parse import urlsplit

from rules.wording import word
from table.errors import Refused
from table.review.export import Record
from table.review.log import rules_of

Name = Literal["discord", "json"]

PHOTO_NAME = "roll.jpg"
GREETING = "The Gilded Tower is connected. Rolls will appear here."
COLOURS = {
    "critical-failure": 0xC0392B,
    "failure": 0xF08A78,
    "mixed": 0xF5B24F,
    "full": 0x9AD69A,
    "critical": 0x3FBF6A,
    None: 0x777777,
}


@dataclass(frozen=True)
class Request:
    method: str
    path: str = ""  # after the webhook's own
    query: dict[str, str] = field(default_factory=dict)
    body: dict[str, Any] = field(default_factory=dict)  # as httpx takes it


class Receiver(Protocol):
    def check(self, address: str) -> None: ...

    def content(self, roll: Record) -> Record:
        """All that it is told of a roll. While this stays the same, nothing more is sent."""

    def post(self, content: Record, photo: bytes | None) -> Request: ...

    def message_id(self, answer: bytes) -> str | None: ...

    def edit(self, message_id: str, content: Record, photo: bytes | None) -> Request: ...

    def retract(self, message_id: str, roll_id: int) -> Request: ...

    def greeting(self) -> Request: ...


class PlainJson:
    def check(self, address: str) -> None:
        _check_address(address)

    def content(self, roll: Record) -> Record:
        return roll

    def post(self, content: Record, photo: bytes | None) -> Request:
        return self._event("created", content)

    def message_id(self, answer: bytes) -> str | None:
        return ""

    def edit(self, message_id: str, content: Record, photo: bytes | None) -> Request:
        return self._event("updated", content)

    def retract(self, message_id: str, roll_id: int) -> Request:
        return self._event("deleted", {"id": roll_id})

    def greeting(self) -> Request:
        return self._event("test", None)

    def _event(self, event: str, roll: Record | None) -> Request:
        return Request("POST", body={"json": {"event": event, "roll": roll}})


class Discord:
    def check(self, address: str) -> None:
        _check_address(address)
        if not re.fullmatch(r"/api(/v\d+)?/webhooks/\d+/[\w-]+/?", urlsplit(address).path):
            raise Refused("That is not a Discord webhook: its address ends in /api/webhooks/NUMBER/TOKEN.")

    def content(self, roll: Record) -> Record:
        rules = rules_of(" ".join(roll["rules"]))
        dice = " · ".join(
            f"**{die['value']}**" + ("" if die["kind"] == "standard" else f" {die['kind']}")
            for die in roll["dice"]
        )
        facts = {
            "no dice: the lower of two": roll["pool"] == 0,
            f"{roll['stakes']} stakes": roll["stakes"] not in (None, "normal"),
            "gilded die taken": roll["gilded_taken"],
            "with a consequence": roll["consequence"],
            "resisted": roll["rerolls"],
            "corrected": any(die["corrected"] for die in roll["dice"]),
        }
        who = [roll["investigator"], roll["action"] and word(roll["action"], rules)]
        return {
            # An author's name is shown as it is, with no Markdown.
            "author": {"name": ", ".join(filter(None, who)) or "The table"},
            "title": word(roll["outcome"], rules) if roll["outcome"] else "This roll does not count",
            "description": f"{dice}\n{_plain(roll['note'])}".strip(),
            "color": COLOURS[roll["outcome"]],
            "footer": {"text": " · ".join([f"Roll {roll['id']}", *(fact for fact in facts if facts[fact])])},
            "timestamp": roll["time"],
        }

    def post(self, content: Record, photo: bytes | None) -> Request:
        return Request("POST", query={"wait": "true"}, body=self._body(content, photo))

    def message_id(self, answer: bytes) -> str | None:
        try:
            return str(int(json.loads(answer)["id"]))
        except (ValueError, KeyError, TypeError):
            return None

    def edit(self, message_id: str, content: Record, photo: bytes | None) -> Request:
        return Request("PATCH", f"/messages/{message_id}", body=self._body(content, photo))

    def retract(self, message_id: str, roll_id: int) -> Request:
        return Request("DELETE", f"/messages/{message_id}")

    def greeting(self) -> Request:
        return self.post({"description": GREETING}, None)

    def _body(self, embed: Record, photo: bytes | None) -> dict[str, Any]:
        message: Record = {"embeds": [embed], "allowed_mentions": {"parse": []}, "attachments": []}
        if photo is None:
            return {"json": message}
        message["embeds"] = [embed | {"image": {"url": f"attachment://{PHOTO_NAME}"}}]
        message["attachments"] = [{"id": 0, "filename": PHOTO_NAME}]
        return {
            "data": {"payload_json": json.dumps(message)},
            "files": {"files[0]": (PHOTO_NAME, photo, "image/jpeg")},
        }


RECEIVERS: dict[str, Receiver] = {"discord": Discord(), "json": PlainJson()}


def stored_as(name: str, *, demo: bool) -> str:
    """The demo has addresses of its own, so that drawn rolls never reach a real game's channel."""
    return f"demo-{name}" if demo else name


def addresses_in(stored: Mapping[str, str], *, demo: bool) -> dict[str, str]:
    return {name: address for name in RECEIVERS if (address := stored.get(stored_as(name, demo=demo)))}


def _check_address(address: str) -> None:
    try:
        parts = urlsplit(address)
        usable = parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not re.fullmatch(r"[!-~]+", address):
        raise Refused("A webhook's address starts with https:// or http://, and has no spaces or accents.")


def _plain(text: str) -> str:
    """Escapes Markdown, mentions and links. A note stays under Discord's limit even when doubled."""
    return re.sub(r"([\\*_~`|>#<@\[\]():-])", r"\\\1", text[:2000])
