from dataclasses import replace

import numpy as np
import pytest

from device.cameras.exposure import TRAY_METRES
from hardware import assembly
from hardware.boards import MODULE_3, MODULE_3_WIDE
from hardware.checks import sight
from hardware.optics import camera_view
from hardware.solids import box, union
from hardware.tower import FLOOR, Tower

TOWER = Tower()
SOLID = union(piece.solid for piece in assembly.printed(TOWER))


def failures(camera=MODULE_3, solid=SOLID):
    return {finding.check for finding in sight.camera_findings(TOWER, camera, solid) if not finding.passed}


def test_every_camera_sees_the_whole_tray_sharp_large_and_without_glare():
    assert [str(finding) for finding in sight.findings(TOWER) if not finding.passed] == []


def test_the_camera_drivers_first_focus_is_on_the_dice():
    depth = camera_view(TOWER, MODULE_3).depth(np.array([0, 0, FLOOR + 16]))
    assert pytest.approx(depth, rel=0.06) == TRAY_METRES * 1000


@pytest.mark.parametrize(
    ("camera", "check"),
    [
        (replace(MODULE_3, view_degrees=(54, 30)), "Margin around the tray"),
        (replace(MODULE_3, nearest_focus=1000), "Beyond the nearest focus"),
        (replace(MODULE_3, focal_length=8), "Blur on a top face"),
        (replace(MODULE_3_WIDE, pixels=(1536, 864)), "Width of a 12 mm die"),
    ],
)
def test_an_unsuitable_camera_fails_for_its_own_reason(camera, check):
    assert failures(camera) == {check}


def test_something_over_the_tray_is_found():
    assert failures(solid=SOLID + box((60, 80), (0, 2), (40, 42))) == {"Tower in the line of sight"}


def test_the_lamp_would_glare_in_a_camera_over_the_middle_of_the_tray():
    centred = Tower(camera_inset=TOWER.tray_back)
    assert sight.glare_angle(centred, camera_view(centred, MODULE_3)) < 0


def test_a_shadow_on_the_tray_is_found():
    assert not sight.lamp_reach(TOWER, SOLID + box((10, 80), (0, 40), (60, 62))).passed
