"""One request to a webhook. Its address is a secret, so no message or log line here may hold it."""

import contextlib
import json
import logging
from dataclasses import dataclass

import httpx

from table.review.webhooks.messages import Request

TIMEOUT_SECONDS = 10
MOST_ANSWER_BYTES = 64 * 1024
LONGEST_WAIT_SECONDS = 24 * 3600

# httpx logs every address at INFO.
logging.getLogger("httpx").setLevel(logging.WARNING)


@dataclass(frozen=True)
class Answer:
    status: int | None  # None if nothing answered
    body: bytes = b""
    wait: float = 0  # seconds for which the receiver wants no other request

    @property
    def problem(self) -> str | None:
        if self.status is None:
            return "The address cannot be reached."
        if self.status == 429:
            return "The receiver asked the tower to slow down."
        if self.status in {401, 403, 404, 410}:
            return f"The receiver does not accept this address ({self.status}). Was the webhook deleted?"
        return None if httpx.codes.is_success(self.status) else f"The receiver answered {self.status}."


def new_client() -> httpx.Client:
    return httpx.Client(timeout=TIMEOUT_SECONDS, headers={"User-Agent": "gilded-tower"})


def send(client: httpx.Client, address: str, request: Request) -> Answer:
    try:
        url = httpx.URL(address)
        if request.path:
            url = url.copy_with(path=url.path.rstrip("/") + request.path)
        if request.query:
            url = url.copy_merge_params(request.query)
        with client.stream(request.method, url, **request.body) as response:
            body = next(response.iter_bytes(MOST_ANSWER_BYTES), b"")
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
        return Answer(None)
    return Answer(response.status_code, body, _wait(response, body))


def _wait(response: httpx.Response, body: bytes) -> float:
    asked = [response.headers.get("Retry-After")]
    if response.headers.get("X-RateLimit-Remaining") == "0":
        asked.append(response.headers.get("X-RateLimit-Reset-After"))
    if response.status_code == 429:
        with contextlib.suppress(ValueError, KeyError, TypeError):
            asked.append(json.loads(body)["retry_after"])
    return min(max(map(_seconds, asked)), LONGEST_WAIT_SECONDS)


def _seconds(given: str | None) -> float:
    try:
        return max(0.0, float(given or 0))
    except (ValueError, TypeError):
        return 0
