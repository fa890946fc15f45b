"""The OpenAPI document, drawn from the routes' own models."""

import re
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from flask import Flask
from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import JsonSchemaMode
from werkzeug.routing import Rule

from web.api import Operation, adapter

JSON = "application/json"


class Error(BaseModel):
    error: str


def describe(app: Flask) -> dict[str, Any]:
    routes = list(_routes(app))
    shapes: list[tuple[tuple[str, str], JsonSchemaMode, TypeAdapter[Any]]] = [
        (("", "error"), "serialization", adapter(Error))
    ]
    for rule, _, operation in routes:
        if operation.body:
            shapes.append(((rule.endpoint, "body"), "validation", adapter(operation.body)))
        if operation.answer:
            shapes.append(((rule.endpoint, "answer"), "serialization", adapter(operation.answer)))
    by_mode, definitions = TypeAdapter.json_schemas(shapes, ref_template="#/components/schemas/{model}")
    schemas = {key: schema for (key, _), schema in by_mode.items()}

    paths: dict[str, dict[str, Any]] = defaultdict(dict)
    for rule, view, operation in routes:
        [method] = (rule.methods or set()) - {"HEAD", "OPTIONS"}
        paths[path_of(rule.rule)][method.lower()] = {
            "operationId": rule.endpoint,
            "summary": operation.summary,
            "security": [{"key": [view.least_role.word]}] if view.least_role else [],
            "parameters": list(_parameters(operation)),
            **_request(operation, schemas.get((rule.endpoint, "body"))),
            "responses": {
                str(operation.status): _success(operation, schemas.get((rule.endpoint, "answer"))),
                "default": {
                    "description": "What is wrong",
                    "content": {JSON: {"schema": schemas["", "error"]}},
                },
            },
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Gilded Tower", "version": version("gilded-tower")},
        "paths": paths,
        "components": {
            "schemas": definitions["$defs"],
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        },
    }


def path_of(rule: str) -> str:
    """`/rolls/<int:roll>` as `/rolls/{roll}`."""
    return re.sub(r"<(?:[^<>]*:)?(\w+)>", r"{\1}", rule)


def _routes(app: Flask) -> Iterator[tuple[Rule, Any, Operation]]:
    for rule in app.url_map.iter_rules():
        view: Any = app.view_functions[rule.endpoint]
        if rule.rule.startswith("/api/"):
            yield rule, view, view.operation


def _parameters(operation: Operation) -> Iterator[dict[str, Any]]:
    for name, shape in operation.path.items():
        yield {"name": name, "in": "path", "required": True, "schema": adapter(shape).json_schema()}
    if operation.query:
        query = operation.query.model_json_schema()
        for name, schema in query["properties"].items():
            yield {
                "name": name,
                "in": "query",
                "required": name in query.get("required", ()),
                "schema": schema,
            }


def _request(operation: Operation, schema: object) -> dict[str, Any]:
    if operation.accepts:
        content = {operation.accepts: {"schema": {"type": "string", "format": "binary"}}}
        return {"requestBody": {"required": True, "content": content}}
    return {"requestBody": {"required": True, "content": {JSON: {"schema": schema}}}} if schema else {}


def _success(operation: Operation, schema: object) -> dict[str, Any]:
    content = {operation.produces: {}} if operation.produces else {JSON: {"schema": schema}} if schema else {}
    return {"description": "Done", "content": content}
