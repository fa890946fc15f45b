from dataclasses import replace

import pytest

from hardware import assembly, mounts
from hardware.assembly import STEPS, Piece
from hardware.boards import PI_4, PI_5, ZERO_2_W
from hardware.checks import fit
from hardware.screws import screws
from hardware.solids import box, rod
from hardware.tower import Tower

TOWER = Tower()
PIECES = [*assembly.printed(TOWER), *assembly.bought(TOWER)]
SOLIDS = {piece.name: piece.solid for piece in PIECES}


def failures(findings):
    return {(finding.check, finding.subject) for finding in findings if not finding.passed}


def changed(name, solid):
    return [replace(piece, solid=solid) if piece.name == name else piece for piece in PIECES]


def grid(corner, across, along):
    return [(corner[0] + x, corner[1] + y) for x in (0, across) for y in (0, along)]


def test_the_tower_goes_together_with_every_board_and_camera():
    assert [str(finding) for finding in fit.findings(TOWER) if not finding.passed] == []


def test_the_guide_fits_every_piece_once():
    assert sorted(name for step in STEPS for name in step) == sorted(SOLIDS)


# Written out from the drawings' figures, apart from hardware.boards.
@pytest.mark.parametrize(("pi", "along"), [(PI_4, 49), (PI_5, 49), (ZERO_2_W, 23)])
def test_the_drawer_has_each_boards_hole_pattern(pi, along):
    def matches(across):
        return fit.hole_pattern(
            "", SOLIDS["drawer"], mounts.pi_pose(TOWER, pi), grid((3.5, 3.5), across, along)
        ).passed

    assert matches(58)
    assert not matches(58.2)


def test_the_gallery_has_the_cameras_hole_pattern():
    def matches(along):
        holes = grid((2 - 12.5, 2 - 14.4), 21, along)
        return fit.hole_pattern("", SOLIDS["gallery"], mounts.camera_pose(TOWER), holes).passed

    assert matches(12.5)
    assert not matches(12.7)


def test_a_part_sunk_into_another_is_found():
    sunk = changed("crown", SOLIDS["crown"].translate((0, 0, -0.1)))
    assert failures(fit.collisions(sunk)) == {("Overlap of two pieces", "gallery and crown")}


def test_a_screw_that_a_driver_cannot_reach_is_found():
    screw = next(screw for screw in screws(TOWER) if screw.through == "crown")
    hooded = changed("crown", SOLIDS["crown"] + rod(screw.at(-30), screw.at(-28), 4))
    assert failures(fit.fastenings(hooded, [screw])) == {
        ("In the way of a screw or its driver", "crown to gallery")
    }


def test_a_screw_that_is_too_short_is_found():
    short = replace(screws(TOWER)[0], length=6)
    assert failures(fit.fastenings(PIECES, [short])) == {("Thread in plastic", "deck to shaft")}


def test_a_drawer_that_cannot_slide_out_is_found():
    lintel = box((-70, 70), (TOWER.base_back - 1, TOWER.base_back), (30, 44))
    assert not fit.drawer_travel(TOWER, changed("base", SOLIDS["base"] + lintel)).passed


def test_the_ribbon_does_not_reach_up_a_taller_tower():
    assert not fit.ribbon_needed(Tower(shaft_top=230), PI_4).passed


def test_a_roof_over_the_tray_leaves_no_room_for_a_hand():
    roofed = [*assembly.printed(TOWER), Piece("roof", box((-20, 20), (0, 20), (100, 103)), "dark")]
    assert failures(fit.hand_room(TOWER, roofed)) == {("Room for a hand above the railing", "tray")}


def test_a_hopper_straight_over_the_shaft_lets_dice_fall_past_the_baffles():
    assert not fit.straight_drop(Tower(hopper_setback=4)).passed


def test_a_printed_ledge_that_the_simulation_lacks_is_found():
    ledge = Piece("ledge", box((0, 4), (TOWER.back - 2, TOWER.back), (120, 122)), "dark")
    assert not fit.simulated_shape(TOWER, [*assembly.printed(TOWER), ledge]).passed
