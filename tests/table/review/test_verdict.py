import numpy as np
import pytest

from table.review.die_tests import LENGTHS
from table.review.verdict import judge_look, judge_one_die

FAIR_DIE = [1 / 6] * 6


def share_flagged(judge, throws, chances, sets):
    runs = np.random.default_rng(7).multinomial(throws, chances, sets).tolist()
    return sum(judge(counts).finding != "fair" for counts in runs) / sets


@pytest.mark.parametrize("judge", [judge_look, judge_one_die])
@pytest.mark.parametrize("throws", LENGTHS)
def test_about_one_fair_set_in_twenty_is_flagged(judge, throws):
    assert 0.03 <= share_flagged(judge, throws, FAIR_DIE, 4000) <= 0.06


def test_the_one_die_test_catches_a_six_that_shows_a_quarter_of_the_time():
    assert share_flagged(judge_one_die, 600, [0.15] * 5 + [0.25], 10_000) >= 0.99


def test_the_one_die_test_also_catches_a_face_that_hides():
    assert share_flagged(judge_one_die, 600, [0.1] + [0.18] * 5, 1000) >= 0.9


def test_the_bias_that_a_verdict_says_it_could_have_shown_is_shown_four_times_in_five():
    share = judge_look([100] * 6).detectable_share
    assert share_flagged(judge_look, 600, [(1 - share) / 5] * 5 + [share], 2000) == pytest.approx(
        0.8, abs=0.04
    )


def test_a_few_rolls_get_no_verdict_however_odd():
    verdict = judge_look([0, 0, 0, 1, 1, 18])
    assert (verdict.headline, verdict.p_value) == ("Too few rolls to tell", None)
    assert "100 more" in verdict.explanation


def test_a_verdict_names_the_face_at_fault():
    verdict = judge_look([90, 90, 150, 90, 90, 90])
    assert verdict.headline == "Very likely biased"
    assert "The 3 came up 25.0% of the time" in verdict.explanation
