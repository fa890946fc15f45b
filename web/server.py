"""The pages on waitress, in a thread beside the capture loop."""

import copy
import errno
import json
import logging
import socket
import threading
from typing import Any, Self

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import ErrorTask
from werkzeug.exceptions import HTTPException
from werkzeug.http import parse_cookie

from web.access import COOKIE
from web.api import MOST_BODY_BYTES
from web.context import site_of
from web.streams import MOST_STREAMS

THREADS = MOST_STREAMS + 8  # streams can never take the threads that pages need
UNANSWERED_MS = 30_000


class CannotListen(Exception):
    """The port or the address cannot be had. The message is one line."""


class Server:
    """Takes its port at once, so that a busy one is known before anything else starts. Port 0 picks one."""

    def __init__(self, app: Flask, host: str, port: int) -> None:
        self._app = app
        listener = _listen(host, port)
        self.port: int = listener.getsockname()[1]
        self._channels: dict[int, Any] = {}
        server: Any = create_server(
            app,
            map=self._channels,
            sockets=[listener],
            threads=THREADS,
            connection_limit=500,
            channel_timeout=30,
            cleanup_interval=10,
            asyncore_use_poll=True,
            max_request_header_size=32 * 1024,
            max_request_body_size=MOST_BODY_BYTES + 1,
            log_socket_errors=False,
            ident="gilded-tower",
        )
        server.channel_class = _channel_for(app)
        self._waitress = server
        # A burst of phones queues for a moment, which is no news.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="web", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        if self._closing.is_set():
            return
        site_of(self._app).streams.close()
        self._waitress.task_dispatcher.shutdown(timeout=2)
        self._closing.set()
        if self._thread.is_alive():
            self._waitress.pull_trigger()
            self._thread.join()
        wasyncore.close_all(self._channels)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _serve(self) -> None:
        while not self._closing.is_set():
            wasyncore.loop(timeout=1, use_poll=True, map=self._channels, count=1)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotListen(f"Port {port} is already in use. Choose another with --port.") from error
        raise CannotListen(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # Connections inherit this. Without it Linux keeps a phone that left the Wi-Fi for a quarter hour.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNANSWERED_MS)
    return listener


def _body_limit(app: Flask, request: Any) -> int:
    """A route's larger limit holds only for a key that may use the route."""
    try:
        endpoint, _ = app.url_map.bind("").match(request.path, request.command)
    except HTTPException:
        return MOST_BODY_BYTES
    view: Any = app.view_functions[endpoint]
    headers = request.headers
    key = headers.get("AUTHORIZATION", "").partition(" ")[2] or parse_cookie(headers.get("COOKIE")).get(
        COOKIE
    )
    role = site_of(app).secrets.role_of(key or "")
    allowed = role is not None and hasattr(view, "most_bytes") and role >= (view.least_role or role)
    return int(view.most_bytes) if allowed else MOST_BODY_BYTES


def _channel_for(app: Flask) -> type[HTTPChannel]:
    """waitress stores a whole body before the app sees the request, so bodies are limited here."""

    class Parser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.chunked or self.content_length > MOST_BODY_BYTES:
                self.adj = copy.copy(self.adj)
                self.adj.max_request_body_size = _body_limit(app, self) + 1

    class Refusal(ErrorTask):
        def execute(self) -> None:
            request: Any = self.request
            error, most = request.error, request.adj.max_request_body_size - 1
            cause = f"The body is larger than {most:,} bytes." if error.code == 413 else error.reason
            body = json.dumps({"error": cause}).encode()
            self.status = f"{error.code} {error.reason}"
            self.response_headers = [("Content-Type", "application/json")]
            self.set_close_on_finish()
            self.content_length = len(body)
            self.write(body)

    class Channel(HTTPChannel):
        parser_class = Parser
        error_task_class = Refusal

    return Channel
