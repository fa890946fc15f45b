"""History and statistics pages, and the export, on 100,000 rolls."""

import tempfile
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import Mock

from flask.testing import FlaskClient

from benchmarks.figure import Figure, median_ms
from benchmarks.long_log import fill
from table.review.export import export
from table.storage.folder import Folder
from table.table import Table
from web.app import create_app
from web.door import Door
from web.keys import Role, Secrets
from web.ports import Teaching

ROLLS = 100_000
# No roll has the last filter's outcome, so that page reads the whole log.
HISTORY = (
    "/history",
    "/history?before=40",
    "/history?session=1&action=sway",
    "/history?investigator=unclaimed&outcome=critical",
    "/history?investigator=unclaimed&outcome=critical-failure",
    "/history?session=1&outcome=critical-failure",
    "/sessions",
    f"/rolls/{ROLLS // 2}",
)
STATISTICS = ("/sessions/1", "/api/sessions/1/recap", "/fairness", "/fairness/one-die")


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        for name, per_session in (("in sessions of 80", 80), ("all in one session", ROLLS)):
            folder = Path(scratch, str(per_session))
            fill(folder, ROLLS, per_session)
            with Table(folder) as table:
                table.wait_for_copy()
                client = _client(table, folder)
                for kind, pages, limit in (("history", HISTORY, 50), ("statistics", STATISTICS, 200)):
                    slowest = max(median_ms(partial(_get, client, page), repeat=7) for page in pages)
                    yield Figure(f"Slowest {kind} page, {ROLLS:,} rolls {name}", slowest, at_most=limit)
        fill(short := Path(scratch, "short"), ROLLS // 100)
        peak = _export_peak(folder)
        yield Figure(f"Export of {ROLLS:,} rolls, peak Python memory", peak / 1e6, "MB")
        yield Figure(f"The same against {ROLLS // 100:,} rolls", peak / _export_peak(short), "×", at_most=1.5)


def _client(table: Table, folder: Path) -> FlaskClient:
    secrets = Secrets(folder)
    ports: Any = Mock(teaching=Teaching, has_shifted=bool)
    client = create_app(table, secrets, Door(secrets), ports, ports, ports).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {secrets.key(Role.PLAYER)}"
    return client


def _get(client: FlaskClient, page: str) -> None:
    if (status := client.get(page).status_code) != 200:
        raise RuntimeError(f"{page} answered {status}")


def _export_peak(folder: Path) -> int:
    tracemalloc.start()
    try:
        for _ in export(Folder(folder), "csv", gm=True):
            pass
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
