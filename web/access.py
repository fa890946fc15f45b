"""Who may ask for what. A route that declares no role is refused, so forgetting one opens nothing."""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import quote, urlencode, urlsplit

from flask import abort, after_this_request, current_app, g, redirect, request
from werkzeug.wrappers import Response

from web.context import site
from web.keys import Role

COOKIE = "tower_key"
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
SAFE_METHODS = {"GET", "HEAD", "OPTIONS"}

View = TypeVar("View", bound=Callable[..., Any])


def needs(role: Role | None) -> Callable[[View], View]:
    """Declares a view's least role. None is for the join page alone."""

    def declare(view: View) -> View:
        view.least_role = role  # type: ignore[attr-defined]
        return view

    return declare


def role() -> Role:
    """The role of whoever is asking, in a view that needs one."""
    return Role(g.role)


def is_gm() -> bool:
    return g.role is Role.GM


def require(least: Role | None) -> None:
    if least is None:
        return
    if g.role is None:
        abort(401, "This needs a key. Open the join link, or send it as 'Authorization: Bearer KEY'.")
    if g.role < least:
        abort(403, f"This needs the {'GM' if least is Role.GM else 'player'}’s link.")


def keep_key(key: str) -> None:
    """Puts the key in the browser's cookie."""

    @after_this_request
    def set_cookie(response: Response) -> Response:
        # Lax, because a link opened from a QR scanner or a chat counts as coming from another site.
        response.set_cookie(COOKIE, key, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response

    if site().secrets.role_of(key) is Role.GM and not site().secrets.has_gm:
        with contextlib.suppress(OSError):
            site().secrets.note_gm()


def guard() -> Response | None:
    bearer = request.authorization
    g.key = (bearer.token if bearer and bearer.type == "bearer" else request.cookies.get(COOKIE)) or ""
    g.role = site().secrets.role_of(g.key)
    if request.method not in SAFE_METHODS and _from_another_site():
        abort(403, "Requests from another site cannot change anything.")
    if request.endpoint is None:
        return None  # Flask answers 404 or 405
    if request.method == "GET" and "key" in request.args and not request.path.startswith("/api/"):
        return _follow_link(request.args["key"])
    view: Any = current_app.view_functions[request.endpoint]
    if not hasattr(view, "least_role"):
        abort(403, "This route declares no role.")
    require(view.least_role)
    return None


def _from_another_site() -> bool:
    # Browsers send Sec-Fetch-Site only over https or to localhost; on a LAN there is only Origin.
    if request.headers.get("Sec-Fetch-Site") in {"cross-site", "same-site"}:
        return True
    source = request.headers.get("Origin") or request.referrer
    try:
        return source is not None and urlsplit(source).netloc != request.host
    except ValueError:
        return True


def _follow_link(key: str) -> Response:
    """Moves a link's key into the cookie, and so out of the address bar, the history and referrers."""
    offered = site().secrets.role_of(key)
    if offered is None and g.role is None:
        return redirect("/join?stale=1", 303)
    # A GM who scans the players' code stays the GM.
    if offered is not None and offered >= (g.role or offered):
        keep_key(key)
    rest = urlencode([(name, value) for name, value in request.args.items(multi=True) if name != "key"])
    return redirect(quote(request.path) + (f"?{rest}" if rest else ""), 303)
