from dataclasses import replace

import numpy as np
import pytest

from hardware import manual, simulation
from hardware.checks import landing
from hardware.simulation import NORMALS, Rest
from hardware.tower import FLOOR, Tower

TOWER = Tower()


def failures(tower, pools):
    return {finding.check for finding in landing.findings(tower, pools) if not finding.passed}


def lying(value, went_in):
    up = np.array(NORMALS[value], dtype=float)
    across = np.roll(up, 1)
    return Rest(16, went_in, np.array([0, 0, FLOOR + 8]), np.array([across, np.cross(up, across), up]))


def fair_pools():
    return [(lying(value, went_in),) for value in NORMALS for went_in in NORMALS for _ in range(6)]


def test_a_short_run_lands_every_die_in_the_tray_and_nearly_all_flat():
    pools = list(simulation.throws(TOWER, 420, seed=1))
    dice = [die for pool in pools for die in pool]
    assert {len(pool) for pool in pools} == {1, 2, 3, 4, 5, 6}
    assert all(landing.in_tray(TOWER, die) for die in dice)
    # Bounds that chance does not break on another processor; the manual's 10,000 dice carry the real ones.
    assert sum(landing.lies_flat(TOWER, die) for die in dice) >= 410
    assert 40 <= sum(die.value == die.went_in for die in dice) <= 100


def test_the_manuals_figures_are_for_this_chute_and_meet_their_limits():
    recorded = manual.recorded("simulation")
    assert manual.chute_stamp(TOWER) in recorded, "run python -m hardware simulate --record"
    assert manual.chute_stamp(replace(TOWER, baffle_reach=TOWER.baffle_reach + 0.5)) not in recorded
    assert "of 10,00" in recorded
    assert "fails" not in recorded


def test_the_same_seed_gives_the_same_throws():
    first, again = (
        [die.centre for pool in simulation.throws(TOWER, 10, 5) for die in pool] for _ in range(2)
    )
    assert np.array_equal(first, again)


def test_a_narrow_gap_past_a_baffle_jams():
    narrow = Tower(baffle_reach=55)
    pool = simulation.throw(narrow, 1, 20, np.random.default_rng(0))
    assert "Jammed" in failures(narrow, [*fair_pools(), pool])


def test_dice_leave_a_tray_with_hardly_any_wall():
    shallow = Tower(tray_wall=4.1, railing=10.2)
    assert "Left the tray" in failures(shallow, [*fair_pools(), *simulation.throws(shallow, 60, seed=0)])


def test_fair_flat_dice_pass():
    assert failures(TOWER, fair_pools()) == set()


def test_leaning_or_stacked_dice_are_not_flat():
    die = lying(1, 1)
    cos, sin = np.cos(0.1), np.sin(0.1)
    leaning = replace(die, rotation=np.array([(1, 0, 0), (0, cos, -sin), (0, sin, cos)]) @ die.rotation)
    stacked = replace(die, centre=die.centre + np.array([3, 0, 16]))
    assert failures(TOWER, fair_pools() + [(leaning,)] * 3) == {"Flat and in view"}
    assert failures(TOWER, fair_pools() + [(die, stacked)] * 2) == {"Flat and in view"}


@pytest.mark.parametrize("lands", [lambda face: face, lambda face: 7 - face], ids=["same", "opposite"])
def test_a_tower_that_does_not_mix_is_found(lands):
    telling = [(lying(lands(face), face),) for face in NORMALS for _ in range(15)]
    assert failures(TOWER, fair_pools() + telling) == {"Face in against face out, chi-square p"}
