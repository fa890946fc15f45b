"""The tracker alone, with a reader that is told what the scene holds."""

from dataclasses import replace
from functools import partial
from itertools import chain, cycle, islice, repeat

import cv2
import numpy as np
import pytest

from device.cameras.camera import frame_of
from vision.die import Die
from vision.frame import Frame
from vision.render import scene as scene_module
from vision.render.props import draw_hand
from vision.render.scene import Scene
from vision.render.scene_motion import Cube
from vision.render.styles import IVORY
from vision.sightings import Calmed, Landed, Tumbling
from vision.tracker import Tracker
from vision.tracking.blurs import Blur
from vision.tracking.flights import Flights
from vision.tracking.watcher import Watcher


class Rig:
    def __init__(self, seed=0, **scene):
        self.scene = Scene(seed, **scene)
        self.tracker = Tracker(self.read)
        self.readings = 0
        self.misread = lambda dice: dice
        self.play()

    def read(self, _):
        self.readings += 1
        scene = self.scene
        return self.misread(
            [Die(cube.place.real, cube.place.imag, scene.edge, cube.value) for cube in scene.lying]
        )

    def play(self, *actions, retouch=lambda picture: picture):
        shots = chain(*actions, self.scene.wait(0.5))
        return [
            each
            for seconds, picture in shots
            for each in self.tracker.see(frame_of(seconds, retouch(picture)))
        ]

    def landings(self, *actions, **options):
        return [each for each in self.play(*actions, **options) if isinstance(each, Landed)]


def values(dice):
    return sorted(die.value for die in dice.values())


@pytest.fixture
def rig():
    return Rig()


@pytest.mark.parametrize("fps", [15, 30, 60])
def test_a_throw_tumbles_then_lands_for_two_readings(fps):
    rig = Rig(fps=fps)
    rig.readings, start = 0, rig.scene.seconds
    tumbling, landed = rig.play(rig.scene.throw("1 4 6"))
    assert isinstance(tumbling, Tumbling)
    assert values(landed.new) == [1, 4, 6]
    assert start <= landed.since <= tumbling.seconds <= start + 0.45
    assert 0 <= landed.seconds - rig.scene.rested_at <= 0.2
    assert rig.readings == 2


def test_a_still_tray_with_noise_and_flicker_never_asks_for_the_full_frame(rig):
    rig.play(rig.scene.throw("2 3"))
    rng = np.random.default_rng(0)
    for seconds, picture in rig.scene.wait(5):
        small = frame_of(seconds, picture).small * rng.uniform(0.9, 1.1) + rng.normal(0, 2.5, (240, 320))
        assert rig.tracker.see(Frame(seconds, cv2.convertScaleAbs(small), pytest.fail)) == []


def test_a_die_keeps_its_number_until_it_is_lifted(rig):
    (first,) = rig.landings(rig.scene.throw("1 2 3"))
    rig.play(rig.scene.bump(), rig.scene.wait(0.5), rig.scene.hover(), rig.scene.take(rig.scene.dice[:1]))
    (second,) = rig.landings(rig.scene.throw("6"))
    assert {n: die.value for n, die in second.old.items()} == {
        n: die.value for n, die in first.new.items() if die.value != 1
    }
    assert second.hand


@pytest.mark.parametrize("seed", [1, 10])
def test_jolts_that_blur_the_walls_and_push_dice_against_them_are_no_throw(seed):
    rig = Rig(seed)
    rig.play(rig.scene.throw("1 2 3 4"))
    for strength in (0.3, 0.6, 1.0):
        assert rig.landings(rig.scene.bump(strength)) == []


HEAPS = {
    "in a row from the rim": [320 + (25 + 48 * step) * 1j for step in range(4)],
    "in a bunch by the rim": [x + y * 1j for x in (270, 320, 370) for y in (30, 80)],
}


@pytest.mark.parametrize("places", HEAPS.values(), ids=HEAPS)
def test_dice_that_never_part_from_the_rim_are_no_hand(rig, places):
    rig.play(rig.scene.throw("1"), rig.scene.wait(0.5), rig.scene.take())
    (landed,) = rig.landings(rig.scene.throw(" ".join("123456"[: len(places)]), places=places))
    assert values(landed.new) == [1, 2, 3, 4, 5, 6][: len(places)]
    assert landed.seconds - rig.scene.rested_at <= 0.2


@pytest.mark.parametrize("seed", [2, 3])
def test_a_hand_as_dark_as_the_felt_leaves_no_ghost_to_hide_the_next_throw(monkeypatch, seed):
    monkeypatch.setattr(scene_module, "draw_hand", partial(draw_hand, skin=(50, 65, 100)))
    rig = Rig(seed)
    rig.play(rig.scene.throw("1 2 3 4 5 6"))
    (landed,) = rig.landings(rig.scene.hover(), rig.scene.take(), rig.scene.throw("1 2 3 4 5 6"))
    assert values(landed.new) == [1, 2, 3, 4, 5, 6]
    assert landed.seconds - rig.scene.rested_at <= 0.2


@pytest.mark.parametrize("skin", [(44, 62, 88), (47, 66, 94), (50, 70, 100)])
def test_a_hand_as_dark_as_the_felt_is_seen_to_its_fingertips(skin):
    scene = Scene()
    seconds, picture = next(scene.wait(0))
    watcher = Watcher(frame_of(seconds, picture), scene.edge / 2)
    draw_hand(picture, 320, 120, 1.4 * scene.edge, skin=skin)
    watcher.watch(frame_of(seconds + 0.04, picture))
    middle_finger = watcher.intrusion.hand[60:200, 145]
    assert middle_finger.all()


@pytest.mark.parametrize("seed", range(3))
def test_a_die_that_is_set_down_and_bumped_at_once_is_no_throw(seed):
    rig = Rig(seed)
    rig.play(rig.scene.throw("1 2"))
    assert rig.landings(rig.scene.set_down("6"), rig.scene.bump()) == []


@pytest.mark.parametrize("seed", [14, 32])
def test_dice_that_are_set_down_and_skid_far_at_a_jolt_are_no_throw(seed):
    rig = Rig(seed)
    rig.play(rig.scene.throw("1"))
    assert rig.landings(rig.scene.take(), rig.scene.set_down("6 2"), rig.scene.bump(1)) == []


@pytest.mark.parametrize("seed", [3, 6])
def test_dice_that_all_slide_alike_are_not_taken_for_a_moved_camera(seed):
    scene = Scene(seed)
    list(scene.throw("1 2 3 4 5"))
    watcher = Watcher(frame_of(*next(scene.wait(0))), scene.edge / 2)
    for shot in chain(scene.wait(0.2), scene.bump(0.35), scene.wait(0.1)):
        watcher.watch(frame_of(*shot))
    place = watcher.place(160, 120, 1)
    assert (place.x, place.y) == pytest.approx((160, 120), abs=1)


def test_a_die_that_takes_the_place_of_its_twin_is_in_doubt(rig):
    rig.play(rig.scene.throw("3"))
    (landed,) = rig.landings(rig.scene.throw("3", knock=True))
    assert (len(landed.new), len(landed.doubtful)) == (0, 2)


def test_a_die_that_leaps_clear_of_its_last_blur_and_stops_is_still_thrown(rig):
    times, pictures = zip(*rig.scene.throw("4", places=[320 + 400j]), strict=True)
    leap = pictures[:11] + pictures[-6:]
    (landed,) = rig.landings(zip(times[-len(leap) :], leap, strict=True))
    assert values(landed.new) == [4]


def test_a_die_that_has_only_just_come_clear_of_the_hand_may_leap_to_the_rim():
    flights = Flights()
    run = [Blur(100, 40, 24, 24, beside_hand=True), Blur(100, 55, 24, 24), Blur(100, 70, 24, 24)]
    for frame, blur in enumerate([*run, Blur(100, 115, 20, 20, at_rim=True, from_rest=True)]):
        flights.add(frame / 15, [blur], edge=10)
    assert flights.loose_at == 3 / 15


def test_a_passing_shadow_stays_out_of_the_backdrop():
    scene = Scene(0)
    watcher = Watcher(frame_of(*next(scene.wait(0))), scene.edge / 2)
    bare = watcher.backdrop
    for shot in scene.hover(4):  # the backdrop grows old meanwhile
        watcher.watch(frame_of(*shot))
    for shot in scene.hover(1, shadow_only=True):
        watcher.watch(frame_of(*shot))
        watcher.refresh_backdrop()
        assert cv2.countNonZero(watcher.backdrop.shades(bare, 0)) < scene.edge**2


def test_a_die_thrown_by_a_hand_that_has_left_and_come_back_was_not_pushed():
    rig = Rig(0)
    rig.play(rig.scene.throw("5", places=[470 + 380j]))
    (landed,) = rig.landings(rig.scene.take(), rig.scene.throw("4", by_hand=True, places=[410 + 280j]))
    assert values(landed.new) == [4]


@pytest.mark.parametrize("seed", [2, 4, 5, 7])
def test_a_lone_die_that_stops_at_the_throwers_fingertips_is_thrown(seed):
    rig = Rig(seed)
    rig.play(rig.scene.set_down("1"), rig.scene.wait(0.5), rig.scene.take())
    (landed,) = rig.landings(rig.scene.throw("4", by_hand=True, places=[320 + 395j]))
    assert values(landed.new) == [4]
    assert landed.seconds - rig.scene.rested_at <= 0.2


def test_dice_that_slide_as_others_are_thrown_are_followed(rig):
    rig.play(rig.scene.throw("1 2", places=[100 + 350j, 540 + 350j]))
    (landed,) = rig.landings(rig.scene.throw("5", places=[320 + 200j]), rig.scene.bump(0.8))
    assert (values(landed.new), values(landed.old)) == ([5], [1, 2])


def test_dice_outside_the_outline_are_ignored(rig):
    rig.tracker.outline = ((0, 0), (0.5, 0), (0.5, 1), (0, 1))
    (landed,) = rig.landings(rig.scene.wait(0.5), rig.scene.throw("1 2 3 4 5 6"))
    inside = sorted(cube.value for cube in rig.scene.dice if cube.place.real < 320)
    assert 0 < len(inside) < 6
    assert values(landed.new) == inside


def test_what_tumbles_and_is_no_die_is_reported_calm(rig):
    rig.misread = lambda dice: []
    assert [type(each) for each in rig.play(rig.scene.throw("5"))] == [Tumbling, Calmed]


def test_a_reset_in_mid_throw_calms_and_counts_nothing(rig):
    throw = rig.scene.throw("1 2")
    seen = [each for shot in islice(throw, 12) for each in rig.tracker.see(frame_of(*shot))]
    rig.tracker.reset()
    list(throw)
    assert [type(each) for each in seen + rig.play()] == [Tumbling, Calmed]


@pytest.mark.parametrize(
    ("readings", "doubt"),
    [
        ([(5, "unreadable"), (5, None), (5, None)], None),
        ([(5, "unreadable"), (5, "unreadable"), (5, None)], None),
        ([(5, "unreadable")], "unreadable"),
        ([(5, None), (5, "cocked"), (5, "cocked")], "cocked"),
        ([(3, None), (5, None)], "unreadable"),
    ],
    ids=["one poor frame", "one good frame", "never sure", "mostly in doubt", "sure of two values in turn"],
)
def test_frames_must_agree_for_a_die_to_be_sure(rig, readings, doubt):
    script = cycle(readings)
    rig.misread = lambda dice: [replace(dice[0], **dict(zip(("value", "doubt"), next(script), strict=True)))]
    (landed,) = rig.landings(rig.scene.throw("5"))
    assert [(die.value, die.doubt) for die in landed.new.values()] == [(5, doubt)]


@pytest.mark.parametrize("slip", [lambda dice: dice[1:], lambda dice: [*dice, Die(99, 99, 45, 6)]])
def test_a_die_missed_or_imagined_in_one_frame_is_outvoted(rig, slip):
    slips = iter([slip])
    rig.misread = lambda dice: next(slips, list)(dice)
    (landed,) = rig.landings(rig.scene.throw("2 4"))
    assert values(landed.new) == [2, 4]


@pytest.mark.parametrize(
    "meddle",
    [lambda scene: scene.bump(0.25), lambda scene: scene.turn(scene.dice[0], 3)],
    ids=["bump", "turn"],
)
def test_a_resting_die_that_one_count_misses_is_looked_for_again(rig, meddle):
    rig.play(rig.scene.throw("1 2"))
    slips = iter([lambda dice: []])
    rig.misread = lambda dice: next(slips, list)(dice)
    rig.play(meddle(rig.scene), rig.scene.wait(1))
    (landed,) = rig.landings(rig.scene.throw("5", knock=True))
    assert (len(landed.new), len(landed.doubtful), values(landed.old)) == (0, 2, [2])


def test_a_thrown_die_that_the_reader_cannot_find_is_reported_unreadable(rig):
    rig.misread = lambda dice: dice[:-1]
    (landed,) = rig.landings(rig.scene.throw("2 4 6", cocked=True))
    (stray,) = [die for die in landed.new.values() if die.doubt == "unreadable"]
    assert len(landed.new) == 3
    assert abs(complex(stray.x, stray.y) - rig.scene.dice[-1].place) < rig.scene.edge / 2


def with_arm(picture, tip):
    """A bare arm from the picture's foot."""
    return cv2.line(
        picture.copy(), (round(tip.real), 520), (round(tip.real), round(tip.imag)), (135, 165, 215), 130
    )


def with_finger(picture, tip):
    """One finger, with a fist that follows it in from the picture's foot."""
    x, y = round(tip.real), round(tip.imag)
    finger = cv2.line(picture.copy(), (x, y), (x, y + 220), (135, 165, 215), 48)
    cv2.circle(finger, (x, y), 12, (190, 200, 235), -1)
    return cv2.line(finger, (x, y + 220), (x, y + 900), (135, 165, 215), 180)


def finger_at(scene, tips):
    for tip in tips:
        seconds, picture = next(scene.wait(0))
        yield seconds, with_finger(picture, tip)


@pytest.mark.parametrize("pixels_a_frame", [6, 12, 24])
def test_a_die_that_one_fingertip_brings_in_and_slides_off_is_no_throw(rig, pixels_a_frame):
    scene, place = rig.scene, 320 + 330j
    rig.play(scene.set_down("1"), scene.wait(0.5), scene.take())

    def reach(depths):
        return finger_at(scene, [place + depth * 1j for depth in depths])

    def set_down():
        yield from reach([*np.linspace(17, 0, 12) ** 2, *[0] * 6])
        scene.dice.append(Cube(3, IVORY, place, 0.3))
        yield from reach(range(0, 240, pixels_a_frame))

    assert rig.landings(set_down()) == []


@pytest.mark.parametrize(
    "place", [320 + 220j, 320 + 350j, 320 + 410j], ids=["far in", "near the rim", "at the rim"]
)
@pytest.mark.parametrize("seed", range(4))
def test_a_die_that_a_finger_fidgets_on_and_then_leaves_is_no_throw(seed, place):
    rig, rng = Rig(seed), np.random.default_rng(seed)
    scene = rig.scene
    rig.play(scene.set_down("1"), scene.wait(0.5), scene.take())

    def fidget():
        yield from finger_at(scene, place + np.linspace(17, 0, 10) ** 2 * 1j)
        scene.dice.append(Cube(seed + 2, IVORY, place, 0.3))
        yield from finger_at(scene, place + rng.normal(0, 8, (6, 2)) @ (1, 1j))
        yield from finger_at(scene, place + np.arange(0, 330, 50) * 1j)

    assert rig.landings(fidget()) == []


@pytest.mark.parametrize("onwards", [150 - 80j, 170 - 80j, 170 - 60j])
def test_a_die_that_the_thumb_passes_over_as_a_second_is_set_down_is_no_throw(rig, onwards):
    scene = rig.scene
    rig.play(scene.set_down("1"), scene.wait(0.5), scene.take())
    assert rig.landings(scene.set_down("5 4", places=[220 + 300j, 220 + 300j + onwards])) == []


def test_a_die_hidden_by_the_thrower_joins_its_throw_when_the_hand_leaves(rig):
    throw = chain(rig.scene.throw("1 6"), rig.scene.wait(0.6))
    seen = rig.tracker.see(frame_of(*next(throw)))
    hidden = max(rig.scene.dice, key=lambda cube: cube.place.imag)
    rig.misread = lambda dice: [die for die in dice if die.value != hidden.value]
    seen += [
        each for t, picture in throw for each in rig.tracker.see(frame_of(t, with_arm(picture, hidden.place)))
    ]
    rig.misread = lambda dice: dice
    first, second = [each for each in seen + rig.play() if isinstance(each, Landed)]
    assert (values(first.new), values(second.new)) == ([7 - hidden.value], [hidden.value])
    assert (second.since, second.hand) == (first.since, False)


def test_something_that_never_stops_moving_does_not_hold_up_a_roll(rig):
    angles = cycle(range(0, 360, 40))

    def with_fan(picture):
        return cv2.ellipse(picture.copy(), (580, 70), (25, 6), next(angles), 0, 360, (220, 220, 220), -1)

    (landed,) = rig.landings(rig.scene.wait(13), rig.scene.throw("3"), retouch=with_fan)
    assert values(landed.new) == [3]
    assert landed.seconds - rig.scene.rested_at <= 0.2


@pytest.mark.parametrize("darkness", [0.0, 0.03])
def test_a_start_in_the_dark_does_not_blind_it(darkness):
    rig = Rig()
    rig.tracker.reset()
    rig.play(rig.scene.relight(darkness))
    (landed,) = rig.landings(rig.scene.relight(1), rig.scene.wait(1), rig.scene.throw("2 6"))
    assert values(landed.new) == [2, 6]


@pytest.mark.parametrize("pixels", [8, 60])
def test_a_camera_knocked_aside_makes_no_roll_and_misses_none(rig, pixels):
    def aside(picture):
        return np.roll(picture, pixels, axis=1)

    rig.play(rig.scene.throw("1 2"))
    rig.misread = lambda dice: [replace(die, x=(die.x + pixels) % 640) for die in dice]
    (landed,) = rig.landings(rig.scene.wait(3), rig.scene.throw("5"), retouch=aside)
    assert (values(landed.new), values(landed.old)) == ([5], [1, 2])


SPOILERS = {
    "out of focus": lambda picture, amount: cv2.blur(picture, (1 + round(40 * amount),) * 2),
    "dark": lambda picture, amount: cv2.convertScaleAbs(picture, alpha=(1 - amount) ** 3),
}


@pytest.mark.parametrize("spoil", SPOILERS.values(), ids=SPOILERS)
def test_dice_that_fade_from_sight_and_back_are_not_thrown_again(rig, spoil):
    rig.play(rig.scene.throw("1 2 6"))
    amounts = chain(np.linspace(0, 1, 6), [1] * 30, np.linspace(1, 0, 6), repeat(0))

    def retouch(picture):
        amount = next(amounts)
        rig.misread = lambda dice: dice if amount < 0.5 else []
        return spoil(picture, amount)

    (landed,) = rig.landings(rig.scene.wait(4), rig.scene.throw("4"), retouch=retouch)
    assert (values(landed.new), values(landed.old)) == ([4], [1, 2, 6])
