import pytest

from table import commands as c
from table.review import history
from table.review.history import Filter


@pytest.fixture
def found(ask):
    return lambda gm=False, **wanted: [roll.id for roll in ask(history.rolls, Filter(**wanted), gm=gm).items]


def test_rolls_are_filtered_by_session_investigator_action_and_outcome(evening, kat, bo, found):
    for who, action, faces in [(kat, "survey", "6 2"), (bo, "survey", "1 2"), (kat, "strike", "3")]:
        evening.declare(who, action)
        evening.drop(faces)
    evening.tap(c.StartSession, name="Second night")
    evening.drop("2 2 2")
    evening.on(evening.drop("1"), c.VoidRoll)
    assert found() == [5, 4, 3, 2, 1]
    assert found(session=evening.roll(1).session_id) == [3, 2, 1]
    assert found(investigator=kat) == [3, 1]
    assert found(investigator=history.UNCLAIMED) == [5, 4]
    assert found(action="survey") == [2, 1]
    assert found(outcome="failure") == [4, 3, 2]
    assert found(investigator=kat, action="survey", outcome="failure") == []
    assert found(investigator="' OR 1=1 --") == []


def test_pages_cover_every_roll_once(evening, ask):
    for _ in range(2 * history.ROLLS_A_PAGE):
        evening.drop("4")
    first = ask(history.rolls, Filter())
    second = ask(history.rolls, Filter(before=first.older))
    assert [roll.id for roll in first.items + second.items] == list(range(2 * history.ROLLS_A_PAGE, 0, -1))
    assert second.older is None


def test_only_the_gm_finds_a_hidden_roll(evening, ask, found):
    evening.drop("1")
    evening.tap(c.HideNext)
    evening.drop("6")
    evening.drop("2")
    assert (found(), found(outcome="full"), found(gm=True)) == ([3, 1], [], [3, 2, 1])
    assert (ask(history.neighbours, 1), ask(history.neighbours, 1, gm=True)) == ((None, 3), (None, 2))
    assert [rolls for _, rolls in ask(history.sessions).items] == [2]


def test_each_start_lists_as_a_session_of_its_own(evening, ask):
    for night in range(history.SESSIONS_A_PAGE + 1):
        evening.drop("4")
        if night == 0:
            evening.drop("5")
        evening.restart()
    first = ask(history.sessions)
    assert len(first.items) == history.SESSIONS_A_PAGE
    assert [rolls for _, rolls in ask(history.sessions, first.older).items] == [2]


def test_a_new_assignment_does_not_relabel_last_weeks_session(evening, ask):
    evening.drop("1")
    evening.wait(7 * 86400)
    evening.tap(c.StartAssignment, name="The Mill")
    evening.drop("1")
    assert [session.assignment for session, _ in ask(history.sessions).items] == ["The Mill", ""]
