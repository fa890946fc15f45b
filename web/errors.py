"""Every failure as `{"error": ...}` for programs, and as a page for people."""

import errno

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException

from rules.errors import IllegalMove
from table.errors import Forbidden, NotFound, NotSaved, Refused, Stale
from web.ports import Declined

STATUS_OF: dict[type[Exception], int] = {
    Forbidden: 403,
    NotFound: 404,
    Stale: 409,
    Refused: 422,
    IllegalMove: 422,
    Declined: 422,
    NotSaved: 503,
}
DISK_FAULTS = {errno.ENOSPC, errno.EROFS, errno.EDQUOT, errno.EIO}


def handle_errors(app: Flask) -> None:
    for kind in STATUS_OF:
        app.register_error_handler(kind, _refusal)
    app.register_error_handler(HTTPException, _http_error)


def _refusal(error: Exception) -> Response:
    return _answer(next(status for kind, status in STATUS_OF.items() if isinstance(error, kind)), str(error))


def _http_error(error: HTTPException) -> Response:
    cause = getattr(error, "original_exception", None)
    if isinstance(cause, OSError) and cause.errno in DISK_FAULTS:
        return _answer(503, f"The tower cannot write to its disk: {cause.strerror}.")
    if error.code == 413:
        return _answer(413, f"The body is larger than {request.max_content_length:,} bytes.")
    response = _answer(error.code or 500, error.description or error.name)
    response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
    return response


def _answer(status: int, message: str) -> Response:
    for_people = not request.path.startswith("/api/") and "text/html" in request.headers.get("Accept", "")
    if for_people:
        page = "join.html" if status == 401 else "error.html"
        response = make_response(render_template(page, status=status, message=message), status)
    else:
        response = make_response(jsonify(error=message), status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
