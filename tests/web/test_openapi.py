import os
import re
import socket
from pathlib import Path

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error

from table import commands as c
from tests.web.rig import Rig
from tests.web.routes import routes_of
from web.openapi import path_of

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "6"))
MANUAL = Path(__file__).parents[2] / "docs" / "api.md"


def test_the_document_is_valid_and_has_every_api_route(rig):
    document = rig.client("view").get("/api/openapi.json").json
    schemathesis.openapi.from_dict(document).validate()
    described = {(method.upper(), path) for path, item in document["paths"].items() for method in item}
    routes = [route for route in routes_of(rig.app) if route.rule.startswith("/api/")]
    assert described == {(route.method, path_of(route.rule)) for route in routes}
    assert all(operation["summary"] for item in document["paths"].values() for operation in item.values())
    assert document["components"]["schemas"]["TypedDie"]["properties"]["value"]["maximum"] == 6


def test_the_manual_lists_every_route_with_its_role_and_no_other(rig):
    listed = set(
        re.findall(r"^\| `(\w+) (/\S*)` \| (\w+) \|", MANUAL.read_text(encoding="utf-8"), re.MULTILINE)
    )
    assert listed == {
        (route.method, path_of(route.rule), route.least_role.word if route.least_role else "none")
        for route in routes_of(rig.app)
        if "/static/" not in route.rule
    }


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_no_generated_request_is_a_server_error(rig, monkeypatch, tmp_path):
    def no_network(*_):
        raise OSError("This test has no network.")

    # Generated webhook addresses must go nowhere.
    monkeypatch.setattr(socket.socket, "connect", no_network)
    monkeypatch.setattr(socket, "getaddrinfo", no_network)
    schema = schemathesis.openapi.from_dict(rig.client("gm").get("/api/openapi.json").json)
    for number, operation in enumerate(schema.exclude(path="/api/events").get_all_operations()):
        with Rig(tmp_path / str(number)) as fresh:
            fuzz(fresh, operation.ok())


def fuzz(rig, operation):
    sheet = {"name": "Kat", "ratings": {"move": 2}, "drives": {"nerve": {"maximum": 6}}}
    kat = rig.table.submit(c.CreateInvestigator(sheet=sheet)).investigator_id
    known = {"investigator_id": kat, "helper_id": kat, "roll_id": rig.throw("6 g4")}

    @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]))
    @settings(
        max_examples=EXAMPLES,
        deadline=None,
        derandomize=True,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    def call(case):
        # Made-up ids would stop nearly every command at "not found".
        if isinstance(case.body, dict):
            real = known | {"revision": rig.table.snapshot.revision}
            case.body = case.body | {name: real[name] for name in case.body.keys() & real.keys()}
        case.call_and_validate(app=rig.app, headers=rig.headers("gm"), checks=[not_a_server_error])

    call()
