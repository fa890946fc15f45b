import pytest

from table import commands as c
from table.errors import NotFound, Refused
from table.review import die_tests
from table.review.fairness import ReaderRecord, fairness


@pytest.fixture
def counts(ask):
    return lambda: {look: [face.count for face in each.faces] for look, each in ask(fairness).looks.items()}


def test_faces_are_counted_for_each_look(evening, counts):
    evening.drop([evening.die("1", look="red"), evening.die("6", look="red"), evening.die("g6", look="gold")])
    assert counts() == {"red": [1, 0, 0, 0, 0, 1], "gold": [0, 0, 0, 0, 0, 1]}


def test_each_physical_throw_counts_once(evening, kat, counts):
    evening.drop("1 1")
    evening.land("2", after=0.5)  # a straggler
    evening.land("3", after=10)  # beside the old dice
    evening.declare(kat, "strike")
    evening.on(evening.drop("4"), c.Resist)
    evening.drop("5")
    assert counts() == {"": [2, 1, 1, 1, 1, 0]}


def test_typed_added_void_and_hidden_dice_do_not_count(evening, counts):
    evening.tap(c.TypeRoll, dice=[{"value": 6}])
    evening.on(evening.drop("1"), c.AddDie, value=6)
    evening.on(evening.drop("6"), c.VoidRoll)
    evening.tap(c.HideNext)
    evening.drop([evening.die("6", look="secret")])
    assert counts() == {"": [1, 0, 0, 0, 0, 0]}


def test_an_unsure_die_counts_once_it_is_confirmed(evening, counts):
    roll = evening.drop([evening.die("2", doubt="unreadable"), *evening.dice("6 6")])
    assert counts() == {"": [0, 0, 0, 0, 0, 2]}
    evening.on(roll, c.CorrectDie, die=roll.dice[0].number, value=3)
    assert counts() == {"": [0, 0, 1, 0, 0, 2]}


def test_the_readers_record_counts_its_doubts_and_its_mistakes(evening, ask):
    evening.drop([evening.die("2", doubt="unreadable"), *evening.dice("6 6")])
    roll = evening.drop([evening.die("2", doubt="cocked"), *evening.dice("1 4 4")])
    for die, value in zip(roll.dice, (3, 5, 4), strict=False):
        evening.on(roll, c.CorrectDie, die=die.number, value=value)
    evening.on(roll, c.AddDie, value=6)
    evening.on(roll, c.RemoveDie, die=roll.dice[3].number)
    evening.tap(c.TypeRoll, dice=[{"value": 6}])
    evening.tap(c.HideNext)
    evening.drop([evening.die("2", doubt="unreadable"), *evening.dice("6 6")])
    assert ask(fairness).reader == ReaderRecord(
        read=6, unsure=2, corrected=2, corrected_though_sure=1, added=1, taken_out=1
    )


def test_a_gold_die_that_stands_in_for_a_standard_one_is_not_the_readers_mistake(evening, kat, ask):
    evening.on(evening.drop("1 g5"), c.ClaimRoll, investigator_id=kat, action="survey")
    assert ask(fairness).reader == ReaderRecord(2, 0, 0, 0, 0, 0)


class TestOneDie:
    @pytest.fixture
    def start(self, evening):
        def start_test(throws):
            with evening.table.writing() as db:
                die_tests.start(db, "Red", throws)

        return start_test

    @pytest.fixture
    def test(self, ask):
        return lambda: ask(die_tests.latest)[0]

    def test_the_verdict_comes_with_the_last_throw_and_later_ones_change_nothing(self, evening, start, test):
        evening.drop("1")
        start(12)
        for _ in range(11):
            evening.drop("6")
        evening.tap(c.TypeRoll, dice=[{"value": 1}])
        evening.restart()
        assert (test().done, test().verdict, test().running) == (11, None, True)
        evening.drop("6")
        evening.drop("2")
        assert [face.count for face in test().verdict.faces] == [0, 0, 0, 0, 0, 12]
        assert (test().verdict.finding, test().running) == ("biased", False)

    def test_a_roll_of_the_game_stops_it_until_that_roll_is_voided(self, evening, start, test):
        start(12)
        evening.drop("6")
        slip = evening.drop("1 2")
        evening.drop("3")
        assert (test().done, test().interrupted_by) == (1, slip.id)
        evening.on(slip, c.VoidRoll)
        assert (test().done, test().running) == (2, True)

    def test_a_doubtful_face_does_not_count_but_an_untaught_colour_does(self, evening, start, test):
        start(12)
        evening.drop([evening.die("3", kind_sure=False)])
        evening.drop([evening.die("3", doubt="cocked")])
        assert test().done == 1

    def test_two_tests_never_share_a_throw(self, evening, start, ask):
        start(12)
        with pytest.raises(Refused, match="already"):
            start(12)
        slip = evening.drop("1 2")
        start(12)
        evening.drop("3")
        evening.on(slip, c.VoidRoll)
        assert [(test.done, test.running) for test in ask(die_tests.latest)] == [(1, True), (0, False)]

    def test_only_an_unfinished_test_can_be_abandoned(self, evening, start, test, ask):
        start(1)
        evening.drop("3")
        start(12)
        with evening.table.writing() as db:
            die_tests.abandon(db, test().id)
            with pytest.raises(NotFound):
                die_tests.abandon(db, 1)
        assert [test.id for test in ask(die_tests.latest)] == [1]
