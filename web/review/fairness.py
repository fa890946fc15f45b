"""The fairness page, and the test of one die."""

from flask import render_template
from pydantic import Field

from table.commands.base import Name
from table.review import die_tests, statistics
from table.review.fairness import fairness
from table.snapshot import Snapshot
from web.access import needs
from web.api import Body, route
from web.context import site
from web.keys import Role
from web.live import part
from web.review.shared import blueprint, log

LOADED_SHARE = 0.25  # the bias by which the page compares the tests' lengths


class NewDieTest(Body):
    name: Name = Field("", description="Which die it is.")
    throws: die_tests.Length = 600


@blueprint.get("/fairness")
@needs(Role.VIEW)
def fairness_page() -> str:
    with log() as db:
        return render_template("review/fairness.html", fairness=fairness(db))


@blueprint.get("/fairness/one-die")
@needs(Role.VIEW)
def die_test_page() -> str:
    return render_template("review/one_die.html")


@part("die-tests", Role.VIEW, polled=True)
def draw_die_tests(snapshot: Snapshot, _: str) -> str:
    chances = {throws: statistics.chance_to_catch(throws, LOADED_SHARE) for throws in die_tests.LENGTHS}
    with log() as db:
        return render_template("review/die_tests.html", tests=die_tests.latest(db), chances=chances)


@route(blueprint, "POST", "/api/die-tests", Role.PLAYER)
def start_die_test(body: NewDieTest) -> None:
    """Test one die: the next throws of a single die count towards it."""
    with site().table.writing() as db:
        die_tests.start(db, body.name, body.throws)


@route(blueprint, "POST", "/api/die-tests/<id:test_id>/abandon", Role.PLAYER)
def abandon_die_test(test_id: int) -> None:
    """Drop an unfinished test, with no verdict. Its rolls stay in the log."""
    with site().table.writing() as db:
        die_tests.abandon(db, test_id)
