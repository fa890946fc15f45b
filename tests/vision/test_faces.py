import math
from dataclasses import replace

import numpy as np
import pytest

from vision.evaluate import compare, figures
from vision.faces import FaceReader, Logo
from vision.labels import load_labels
from vision.network import WEIGHTS
from vision.pictures import load_picture
from vision.render.dice import draw_die
from vision.render.markings import plain_typeface
from vision.render.props import draw_decoy, draw_hand, tray_floor
from vision.render.styles import BLACK, BLUE, GOLD, IVORY, RED

STYLES = {
    "dark on light": IVORY,
    "light on dark": BLACK,
    "rounded": replace(IVORY, ball=0.69, bevel=0.15),
    "translucent": replace(RED, clarity=0.8),
    "marbled": replace(BLUE, marbling=0.5),
    "metal": replace(GOLD, metal=0.9),
    "numerals with a bar": replace(RED, typeface=plain_typeface),
    "numerals with a dot": replace(IVORY, typeface=plain_typeface, six_mark="dot"),
    "bare numerals": replace(BLACK, typeface=plain_typeface, six_mark=""),
}
EVERY_FACE = [1, 2, 3, 4, 5, 6]


@pytest.fixture(scope="module")
def reader():
    return FaceReader()


def row(style=IVORY, size=56, gap=100, width=640, **options):
    picture = tray_floor(width, width * 3 // 4)
    for value in EVERY_FACE:
        angle = value * 0.9 if gap > size * 1.4 else 0
        draw_die(picture, value, width / 2 + (value - 3.5) * gap, 200, size, angle, style, **options)
    return picture


def from_the_left(dice):
    return sorted(dice, key=lambda die: die.x)


def sure_values(dice):
    return [die.value if die.sure else die.doubt for die in from_the_left(dice)]


@pytest.mark.parametrize("style", STYLES)
def test_every_face_is_read_in_every_style(reader, style):
    assert sure_values(reader.read(row(STYLES[style]))) == EVERY_FACE


def test_touching_dice_are_told_apart(reader):
    assert sure_values(reader.read(row(gap=57))) == EVERY_FACE


def test_a_tilted_view_is_read_by_the_top_faces(reader):
    assert sure_values(reader.read(row(tilt=(0, -0.7)))) == EVERY_FACE


def test_dim_warm_light_changes_nothing(reader):
    assert sure_values(reader.read((row() * (0.12, 0.2, 0.3)).astype(np.uint8))) == EVERY_FACE


@pytest.mark.parametrize("share", [0.022, 0.05, 0.15, 0.33])
def test_a_die_is_placed_and_sized_at_any_scale(reader, share):
    picture, size = tray_floor(1280, 960), 1280 * share
    draw_die(picture, 5, 700, 450, size, 0.4)
    [die] = reader.read(picture)
    assert (die.value, die.sure) == (5, True)
    assert math.dist((die.x, die.y), (700, 450)) < size * 0.1
    assert die.size == pytest.approx(size, rel=0.15)


@pytest.mark.parametrize("decoy", ["coin", "token", "pencil", "d20", "d8"])
def test_other_things_are_not_dice(reader, decoy):
    picture = row()
    draw_decoy(picture, decoy, 320, 370, 56, 0.1)
    assert sure_values(reader.read(picture)) == EVERY_FACE


def test_a_hand_is_not_a_die(reader):
    picture = tray_floor(640, 480)
    draw_hand(picture, 320, 120, 50)
    assert reader.read(picture) == []


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3), (480, 640)])
@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_picture_of_any_shape_has_no_dice(reader, shape, level):
    assert reader.read(np.full((*shape, 3), level, np.uint8)) == []


@pytest.mark.parametrize("tilt", [(0.65, 0), (-0.65, 0), (0, 0.65), (0, -0.65)])
def test_a_cocked_die_among_flat_ones_is_doubted(reader, tilt):
    picture = row()
    draw_die(picture, 3, 320, 360, 56, tilt=tilt)
    assert sure_values(reader.read(picture)) == [1, 2, 3, "cocked", 4, 5, 6]


def test_a_lone_cocked_die_is_doubted(reader):
    picture = tray_floor(640, 480)
    draw_die(picture, 3, 320, 240, 56, tilt=(0.65, 0))
    assert sure_values(reader.read(picture)) == ["cocked"]


def test_a_die_partly_out_of_view_is_doubted(reader):
    picture = tray_floor(640, 480)
    draw_die(picture, 6, 10, 240, 56)
    assert sure_values(reader.read(picture)) == ["cut-off"]


def with_logos(turn):
    picture = row(BLUE)
    draw_die(picture, 1, 20 + 100, 360, 56, turn, replace(BLUE, logo=(1, plain_typeface, "@")))
    draw_die(picture, 6, 20 + 500, 360, 56, turn, replace(BLUE, logo=(6, plain_typeface, "#")))
    return picture


def test_a_logo_is_doubted_until_it_has_been_corrected_once(reader):
    one, six = from_the_left(die for die in reader.read(with_logos(0)) if die.y > 300)
    assert one.doubt == six.doubt == "unreadable"
    logos = [Logo(1, one.portrait), Logo(6, six.portrait)]
    assert sure_values(reader.read(with_logos(2), logos)) == [1, 1, 2, 3, 4, 5, 6, 6]


def test_correcting_an_ordinary_face_teaches_nothing(reader):
    lessons = [Logo(7 - die.value, die.portrait) for die in reader.read(row())]
    assert sure_values(reader.read(row(), lessons)) == EVERY_FACE


def test_the_weights_are_under_two_megabytes():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 2_000_000


@pytest.mark.real_dice
@pytest.mark.parametrize(("name", "dice"), [("pi-dish", 120), ("tower-numerals", 6), ("no-dice", 0)])
def test_real_rigs_that_training_never_saw_are_read_without_error(reader, real_dice, name, dice):
    folder = real_dice / name
    counts = figures(
        [compare(each, reader.read(load_picture(folder / each.file))) for each in load_labels(folder)]
    )
    assert counts["right"] == counts["dice"] == dice
    assert counts["unsure"] <= dice * 0.02
