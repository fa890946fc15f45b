from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from rules.house import QUICKSTART, SCREEN
from rules.odds import odds
from tests.rules import naive

# Failure, mixed, full and critical, counted by enumeration.
COUNTS = {
    0: (27, 8, 1, 0),
    1: (3, 2, 1, 0),
    2: (9, 16, 10, 1),
    3: (27, 98, 75, 16),
    4: (81, 544, 500, 171),
    5: (243, 2882, 3125, 1526),
    6: (729, 14896, 18750, 12281),
}


@pytest.mark.parametrize(("size", "counts"), COUNTS.items())
def test_odds_are_the_published_counts(size, counts):
    assert list(odds(size).values()) == [0, *(Fraction(count, sum(counts)) for count in counts)]


@pytest.mark.parametrize("raised", [False, True])
@pytest.mark.parametrize("rules", [QUICKSTART, SCREEN], ids=lambda rules: rules.preset)
def test_odds_agree_with_rolling_every_pool(rules, raised):
    for size in range(7):
        throws = list(product([(value, "standard") for value in range(1, 7)], repeat=size or 2))
        seen = Counter(naive.legal_picks(throw, rules, size == 0, raised)[0][0] for throw in throws)
        expected = {outcome: Fraction(seen[outcome], len(throws)) for outcome in naive.LADDER}
        assert odds(size, rules, raised=raised) == expected
