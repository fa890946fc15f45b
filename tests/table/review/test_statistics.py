import numpy as np
import pytest
from scipy import stats

from table.review import statistics


@pytest.mark.parametrize("throws", [30, 61, 600, 350_000])
@pytest.mark.parametrize("six", [1 / 6, 0.18, 0.5])
def test_the_chi_square_test_agrees_with_scipy(throws, six):
    counts = np.random.default_rng(throws).multinomial(throws, [(1 - six) / 5] * 5 + [six]).tolist()
    expected = stats.chisquare(counts)
    statistic = statistics.chi_square(counts)
    assert statistic == pytest.approx(expected.statistic)
    assert statistics.chi_square_tail(statistic) == pytest.approx(expected.pvalue, rel=1e-9, abs=1e-300)


def test_perfectly_even_counts_are_no_evidence_at_all():
    assert statistics.chi_square_tail(statistics.chi_square([7] * 6)) == 1


@pytest.mark.parametrize(("count", "total"), [(0, 1), (1, 1), (0, 40), (7, 40), (40, 40), (58_000, 350_000)])
def test_intervals_agree_with_scipy(count, total):
    expected = stats.binomtest(count, total).proportion_ci(method="wilson")
    assert statistics.wilson_interval(count, total) == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize("throws", [60, 600, 60_000])
def test_the_detectable_bias_has_the_stated_power_by_scipy(throws):
    share = statistics.detectable_share(throws)
    shift = throws * sum((p - 1 / 6) ** 2 * 6 for p in [share] + [(1 - share) / 5] * 5)
    assert stats.ncx2.sf(stats.chi2.isf(0.05, 5), 5, shift) == pytest.approx(0.8, abs=1e-6)


@pytest.mark.parametrize(
    ("counts", "face", "tail"),
    [
        ([94, 94, 94, 94, 94, 130], 6, stats.binom.sf(129, 600, 1 / 6) / 0.8),
        ([106, 70, 106, 106, 106, 106], 2, stats.binom.cdf(70, 600, 1 / 6) / 0.2),
    ],
)
def test_the_oddest_face_agrees_with_scipy(counts, face, tail):
    assert statistics.oddest_face(counts) == (face, pytest.approx(6 * tail))


@pytest.mark.parametrize("throws", [120, 300, 600])
def test_the_chance_to_catch_a_loaded_die_agrees_with_scipy(throws):
    highest_passing = stats.binom.isf(0.04 / 6, throws, 1 / 6)
    expected = stats.binom.sf(highest_passing, throws, 0.25)
    assert statistics.chance_to_catch(throws, 0.25) == pytest.approx(expected)
