"""One way to declare a JSON route, so that what validates it also describes it."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_type_hints

from flask import Blueprint, Response, abort, request
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from web.access import View, needs
from web.keys import Role

MOST_BODY_BYTES = 128 * 1024


class Body(BaseModel):
    """A base for request bodies: a misspelt field is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True)


@dataclass(frozen=True)
class Operation:
    summary: str
    status: int
    path: dict[str, Any]  # the type of each variable in the rule
    query: type[BaseModel] | None
    body: Any
    answer: Any
    accepts: str | None
    produces: str | None


def route(
    blueprint: Blueprint,
    method: str,
    rule: str,
    role: Role | None,
    *,
    status: int = 200,
    accepts: str | None = None,
    produces: str | None = None,
    most_bytes: int = MOST_BODY_BYTES,
    endpoint: str | None = None,
) -> Callable[[View], View]:
    """Declares a route from its view's annotations and the first line of its docstring.

    Parameters named `query` and `body` arrive validated. What the view returns is sent as JSON, and None as
    204. With `produces`, a media type, it returns a Response instead; with `accepts` it reads `request`.
    """

    def declare(view: View) -> View:
        hints = get_type_hints(view, include_extras=True)
        query, body, answer = hints.pop("query", None), hints.pop("body", None), hints.pop("return")
        empty = answer is type(None)
        operation = Operation(
            summary=(inspect.getdoc(view) or "").partition("\n")[0],
            status=204 if empty else status,
            path=hints,
            query=query,
            body=body,
            answer=None if empty or produces else answer,
            accepts=accepts,
            produces=produces,
        )

        @functools.wraps(view)
        def serve(**arguments: Any) -> Any:
            try:
                if query:
                    arguments["query"] = query.model_validate(request.args.to_dict())
                if body:
                    arguments["body"] = adapter(body).validate_json(_json_sent())
            except ValidationError as error:
                abort(422, explain(error))
            result = view(**arguments)
            if produces:
                return result
            if empty:
                return Response(status=204)
            return Response(adapter(answer).dump_json(result), status, mimetype="application/json")

        serve.operation = operation  # type: ignore[attr-defined]
        serve.most_bytes = most_bytes  # type: ignore[attr-defined]
        blueprint.add_url_rule(rule, endpoint, needs(role)(serve), methods=[method])
        return view

    return declare


@functools.cache
def adapter(shape: Any) -> TypeAdapter[Any]:
    """Built on first use, so that routes nobody calls cost nothing at start."""
    return TypeAdapter(shape)


def explain(error: ValidationError) -> str:
    """The first mistake, by its field's name."""
    mistake = error.errors(include_input=False, include_url=False)[0]
    where = ".".join(str(step)[:40] for step in mistake["loc"])
    what = mistake["msg"].removeprefix("Value error, ")
    return f"{where}: {what}" if where else what


def _json_sent() -> bytes:
    sent = request.get_data()
    if sent and not request.is_json:
        abort(415, "Send the body as JSON, with 'Content-Type: application/json'.")
    return sent.removeprefix(b"\xef\xbb\xbf") or b"{}"
