import pytest

from table.review.log import reading
from tests.table.review.receiver import Receiver


@pytest.fixture
def evening(stored):
    """The review reads the log from disk."""
    return stored


@pytest.fixture
def ask(evening):
    """`ask(query, ...)` runs one of the review's queries on the log as it stands."""

    def run(query, *arguments, **options):
        with reading(evening.table.folder) as db:
            return query(db, *arguments, **options)

    return run


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver
