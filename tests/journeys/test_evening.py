"""A seeded evening at a messy table. EVENING_THROWS=1000 plays all of it."""

import os
import random
import statistics
from dataclasses import dataclass

import pytest

from table import commands
from tests.journeys.tabletop import Tabletop, faces
from vision.render.styles import GOLD

THROWS = int(os.environ.get("EVENING_THROWS", 40))
SEED = int(os.environ.get("EVENING_SEED", 1))


@dataclass
class Expected:
    dice: str
    ordinary: bool
    asked: bool
    wait: float


class Evening:
    """Plays the people: they throw, meddle, and answer what the tower asks by looking at the tray."""

    def __init__(self, top, seed):
        self.top, self.scene, self.random = top, top.scene, random.Random(seed)
        self.expected, self.stacks_noticed = [], []

    def play(self, throws):
        odd = [self.straggler, self.short_pool, self.too_many, self.wrong_pool]
        odd += [self.knock, self.cocked, self.stacked]
        self.top.play()
        while len(self.expected) < throws:
            self.random.choice(odd)() if self.random.random() < 0.2 else self.ordinary()
            for _ in range(self.random.choice((0, 0, 1, 1, 2))):
                self.meddle()
            if len(self.scene.dice) > 3 or self.random.random() < 0.6:
                self.top.play(self.scene.take(), then=self.random.choice((0, 0.1, 0.4)))
            if self.scene.dice or self.scene.seconds < self.scene.rested_at + 1:
                self.top.play(then=1)

    def pool(self, fewest=1, most=6, gilded=0.5):
        dice = " ".join(self.random.choices("123456", k=self.random.randint(fewest, most)))
        return "g" * (self.random.random() < gilded) + dice

    def throw(self, dice, **how):
        self.top.play(self.scene.throw(dice, **how), then=self.random.uniform(0.25, 0.5))
        return self.scene.dice[-len(dice.split()) :]

    def expect(self, dice, cubes, ordinary=False):
        roll = self.top.latest
        wait = max(self.top.shown_at.values(), default=0) - self.scene.rested_at
        self.expected.append(Expected(" ".join(sorted(dice.split())), ordinary, bool(roll.question), wait))
        self.answer(cubes)

    def answer(self, cubes):
        def cube_at(die):
            layer = [cube for cube in self.scene.dice if bool(cube.height) == (die.doubt == "stacked")]
            return min(layer or self.scene.dice, key=lambda cube: abs(cube.place - complex(die.x, die.y)))

        top, roll = self.top, self.top.latest
        if roll.question and roll.question.kind == "which-dice":
            new = [die.number for die in roll.other_dice if cube_at(die) in cubes]
            top.tap(commands.ChooseDice, roll_id=roll.id, dice=tuple(new))
        for die in top.latest.dice:
            if die.doubt == "covered" and not any(cube.height for cube in cubes):
                top.tap(commands.RemoveDie, roll_id=roll.id, die=die.number)
            elif die.doubt:
                cube = cube_at(die)
                kind = "gilded" if cube.style is GOLD else "standard"
                top.tap(commands.CorrectDie, roll_id=roll.id, die=die.number, value=cube.value, kind=kind)

    def ordinary(self):
        again = self.expected and self.expected[-1].ordinary and self.random.random() < 0.1
        dice = self.expected[-1].dice if again else self.pool()
        spin = self.random.uniform(0.3, 2.5) if self.random.random() < 0.1 else 0
        self.expect(dice, self.throw(dice, spin=spin, by_hand=self.random.random() < 0.3), ordinary=True)

    def straggler(self):
        first, late = self.pool(most=5), self.pool(most=1, gilded=0)
        cubes = self.throw(first)
        self.top.play(then=self.random.uniform(0, 0.4))
        self.expect(f"{first} {late}", cubes + self.throw(late))

    def short_pool(self):
        first, rest = self.pool(most=3, gilded=0), self.pool(most=2, gilded=0)
        self.top.declare(len(f"{first} {rest}".split()))
        cubes = self.throw(first)
        self.top.play(then=1.5)
        self.expect(f"{first} {rest}", cubes + self.throw(rest))

    def knock(self):
        if self.scene.dice:
            dice = self.pool(most=4)
            self.expect(dice, self.throw(dice, knock=True))

    def cocked(self):
        dice, again = self.pool(fewest=2), self.pool(most=1, gilded=0)
        *cubes, cocked = self.throw(dice, cocked=True)
        if self.random.random() < 0.5 or not any(die.doubt for die in self.top.latest.dice):
            self.expect(dice, [*cubes, cocked])
            self.top.play(self.scene.take([cocked]))
        else:
            self.top.play(self.scene.take([cocked]))
            self.expect(f"{dice[:-1]}{again}", cubes + self.throw(again))

    def stacked(self):
        dice, again = self.pool(fewest=2, gilded=0), self.pool(most=1, gilded=0)
        lower, *others, upper = self.throw(dice, stacked=True)
        noticed = any(die.doubt == "covered" for die in self.top.latest.dice)
        self.stacks_noticed.append(noticed)
        if noticed and self.random.random() < 0.5:
            self.top.play(self.scene.take([upper]))
            self.expect(f"{dice[:-1]}{again}", [lower, *others, *self.throw(again)])
            return
        self.expect(dice, [lower, *others, upper])
        if not noticed:
            self.top.tap(commands.AddDie, roll_id=self.top.latest.id, value=lower.value)
        self.top.play(self.scene.take([upper, lower]))

    def too_many(self):
        dice = self.pool(fewest=7, most=7)
        self.expect(dice, self.throw(dice))

    def wrong_pool(self):
        dice = self.pool(fewest=3, gilded=0)
        self.top.declare(2)
        self.expect(dice, self.throw(dice))
        self.top.tap(commands.AcceptDice, roll_id=self.top.latest.id)

    def meddle(self):
        scene, pick = self.scene, self.random
        actions = [
            lambda: scene.hover(pick.uniform(0.2, 1)),
            lambda: scene.hover(shadow_only=True),
            lambda: scene.set_down(self.pool(most=2)),
            lambda: scene.take(scene.dice[:1]),
            lambda: scene.turn(pick.choice(scene.dice), pick.randint(1, 6)) if scene.dice else (),
            lambda: scene.bump(pick.uniform(0.1, 0.6)),
            lambda: scene.relight(pick.uniform(0.55, 1.1), pick.choice((0, 0.5))),
            lambda: scene.leave(pick.choice(("coin", "token", "pencil", "d20", None))),
            self.camera_returns,
        ]
        self.top.play(pick.choice(actions)(), then=pick.choice((0, 0.2, 0.5)))

    def camera_returns(self):
        self.top.capture.interrupt()
        list(self.scene.throw(self.pool(most=2)))
        return self.scene.wait(0.5)


@pytest.mark.timeout(120 + 3 * THROWS)
def test_a_messy_evening_has_no_false_doubled_or_lost_roll_and_few_questions():
    with Tabletop(SEED) as top:
        evening = Evening(top, SEED)
        evening.play(THROWS)
        logged = [faces(top.table.roll(roll_id).dice) for roll_id in top.shown_at]
    ordinary = [each for each in evening.expected if each.ordinary]
    asked, waits = sum(each.asked for each in ordinary), [each.wait * 1000 for each in ordinary]
    print(f"{len(logged)} rolls; {asked} questions on {len(ordinary)} ordinary throws")
    print(f"shown after {min(waits):.0f} to {max(waits):.0f} ms, median {statistics.median(waits):.0f}")
    print(f"{sum(evening.stacks_noticed)} of {len(evening.stacks_noticed)} stacks noticed")
    assert logged == [each.dice for each in evening.expected]
    assert asked < 0.02 * len(ordinary)
    assert -100 <= min(waits) <= max(waits) <= 200
