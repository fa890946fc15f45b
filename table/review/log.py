"""What every reader of the log shares."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from rules.house import HouseRules
from table.errors import NotFound
from table.storage.database import connect
from table.storage.folder import Folder
from table.table import Table

# The rolls that statistics count. Nobody's statistics hold a hidden roll, since the GM shares them.
COUNTED = "status = 'counted' AND hidden = 0"
LEFT_OUT = "status != 'counted' OR hidden"


@contextmanager
def reading(folder: Folder) -> Iterator[sqlite3.Connection]:
    """The log as it stands now, unmoved by rolls that land meanwhile, and never delaying them."""
    with closing(connect(folder.database)) as db:
        db.execute("BEGIN")
        yield db


def rules_of(switches: str) -> HouseRules:
    return HouseRules(**dict.fromkeys(switches.split(), True))


def last_roll_id(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM rolls").fetchone()[0])


def folder_of(table: Table) -> Folder:
    if table.folder is None:
        raise NotFound("This table keeps no log.")
    return table.folder
