"""A stand-in for Discord, or for any other receiver of webhooks, on the loopback address."""

import email
import json
import queue
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer

TOKEN = "s3cret-token"
DISCORD_PATH = f"/api/webhooks/123/{TOKEN}"
HANG_UP = (None, {}, None)


@dataclass
class Received:
    method: str
    path: str
    json: dict | None
    photo: bytes | None


class Receiver:
    def __init__(self):
        self.requests = []
        self.arrivals = queue.Queue()
        self.answers = []  # (status, headers, JSON) for the next requests; after those it accepts all
        self.may_answer = threading.Event()
        self.may_answer.set()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def serve(self):
                receiver._serve(self)

            do_POST = do_PATCH = do_DELETE = serve

            def log_message(self, *_):
                pass

        self._server = HTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.discord = self.url + DISCORD_PATH

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.may_answer.set()
        self._server.shutdown()
        self._server.server_close()

    def _serve(self, handler):
        body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        self.requests.append(Received(handler.command, handler.path, *_parse(handler.headers, body)))
        self.arrivals.put(self.requests[-1])
        self.may_answer.wait()
        status, headers, answer = (
            self.answers.pop(0) if self.answers else (200, {}, {"id": str(900 + len(self.requests))})
        )
        if status:
            handler.send_response(status)
            for name, value in headers.items():
                handler.send_header(name, value)
            handler.end_headers()
            handler.wfile.write(json.dumps(answer).encode())


def _parse(headers, body):
    if headers.get_content_type() != "multipart/form-data":
        return json.loads(body or "null"), None
    form = email.message_from_bytes(f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode() + body)
    parts = {
        part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
        for part in form.get_payload()
    }
    return json.loads(parts["payload_json"]), parts["files[0]"]
