"""No sequence of throws and taps breaks the books, and a restart at any point changes nothing."""

import shutil
import tempfile
from collections import Counter
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from rules.house import QUICKSTART, SCREEN, HouseRules
from rules.names import DRIVES, HARMS, KINDS, RESISTANCES, RESOURCES
from table import commands as c
from table.errors import Refused
from tests.table.audit import assert_sheets_agree_with_the_log, points_moved
from tests.table.evening import Evening

ACTIONS = ("control", "control", "strike", "survey", "sway", "move")
LIVE = {  # what a restart is meant to forget
    "version": True,
    "lights": True,
    "session": True,
    "latest": {"question": {"waiting"}},
}

# One seeded source of choices a step keeps most taps legal, which independent strategies would not.
chance = st.randoms(use_true_random=True)


class AnEvening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.evening = Evening(Path(tempfile.mkdtemp()))

    def teardown(self):
        self.evening.table.close()
        shutil.rmtree(self.evening.folder)

    @property
    def snapshot(self):
        return self.evening.table.gm_snapshot

    def tap(self, command, **fields):
        before = self.snapshot
        try:
            return self.evening.tap(command, **fields)
        except Refused as refusal:
            assert str(refusal)
            assert self.snapshot is before

    def some_roll(self, rng):
        rolls = [
            *self.snapshot.open_rolls,
            *self.evening.table.rolls(4, gm=True),
            *[self.snapshot.latest] * 4,
        ]
        return rng.choice([roll for roll in rolls if roll] or [None])

    @initialize(rules=st.sampled_from([QUICKSTART, QUICKSTART, SCREEN, HouseRules(risk_dice=True)]))
    def sit_down(self, rules):
        boxes = dict.fromkeys(HARMS, 1)
        self.ids = [self.evening.join(name, harm_boxes=boxes, train_dice=1) for name in ("Kat", "Bo", "Cy")]
        self.tap(c.SetRules, rules=rules)

    @rule(rng=chance)
    def declare(self, rng):
        ability = rng.choice(
            [{}, {}, {}, {"gild": 1}, {"add_gilded": 1}, {"pay_from": "cunning", "raise_tier": True}]
        )
        fields = {"drive": rng.randint(0, 3), "train": int(rng.random() < 0.2), "adjustments": ability}
        self.tap(c.Declare, investigator_id=rng.choice(self.ids), action=rng.choice(ACTIONS), **fields)

    @rule(rng=chance)
    def change_the_queue(self, rng):
        if not self.snapshot.queue or rng.random() < 0.2:
            self.tap(c.CallRoll, action=rng.choice([None, *ACTIONS]), risk=rng.choice([0, 0, 1]))
            return
        helper = {"helper_id": rng.choice(self.ids)}
        assist = c.Assist, {**helper, "drive": rng.choice(DRIVES)}
        command, fields = rng.choice(
            [*[assist] * 4, (c.RefuseAssist, helper), (c.GoNext, {}), (c.Withdraw, {})]
        )
        self.tap(command, declaration_id=rng.choice(self.snapshot.queue).id, **fields)

    @rule(rng=chance)
    def roll_the_armed_pool(self, rng):
        if not self.snapshot.armed:
            self.declare(rng)
        kinds = Counter(self.snapshot.armed.dice if self.snapshot.armed else {"standard": 2}).elements()
        self.evening.drop(" ".join(f"{kind[0].strip('s')}{rng.randint(1, 6)}" for kind in kinds))

    @rule(rng=chance)
    def throw_anything(self, rng):
        def some_dice(count):
            return [
                self.evening.die(
                    f"{rng.choice(['', '', '', 'g', 'g', 'r'])}{rng.randint(1, 6)}",
                    doubt=rng.choice([None] * 8 + ["cocked", "stacked"]),
                    kind_sure=rng.random() > 0.1,
                    own_kinds={self.ids[0]: "gilded"} if rng.random() < 0.1 else {},
                )
                for _ in range(count)
            ]

        tray = self.evening.tray
        knocked = tray[:1] if rng.random() < 0.2 else []
        self.evening.land(
            some_dice(rng.choice([1, 1, 1, 2, 2, 3, 4, 7])),
            after=rng.choice([0.5, 3, 15]),
            hand=rng.random() < 0.5,
            lifted=rng.choice([[], tray, tray, [die for die in tray if die.doubt]]),
            knocked=knocked,
            doubtful=some_dice(2 * len(knocked)),
        )

    @rule(rng=chance)
    def trade_or_resist(self, rng):
        for roll in rng.sample(self.snapshot.open_rolls, len(self.snapshot.open_rolls)):
            if roll.trade and rng.random() < 0.7:
                self.evening.tap(c.TakeGilded, roll_id=roll.id, take=not roll.traded)
                return
            if roll.resist_with:
                self.evening.tap(c.Resist, roll_id=roll.id, source=rng.choice(roll.resist_with))
                if rng.random() < 0.6:
                    self.roll_the_armed_pool(rng)
                return
        self.evening.table.submit(c.PressButton())

    @rule(rng=chance)
    def claim(self, rng):
        if roll := self.some_roll(rng):
            assists = [{"helper": rng.choice(self.ids), "drive": rng.choice(DRIVES)}]
            self.tap(
                c.ClaimRoll,
                roll_id=roll.id,
                investigator_id=rng.choice(self.ids),
                action=rng.choice([None, None, None, *ACTIONS]),
                **rng.choice(
                    [{}, {}, {}, {"drive": rng.randint(0, 2)}, {"assists": assists}, {"reroll_only": True}]
                ),
            )

    @rule(rng=chance)
    def correct(self, rng):
        if not (roll := self.some_roll(rng)):
            return
        numbers = [die.number for die in roll.dice + roll.other_dice] or [0]
        command, fields = rng.choice(
            [
                (c.CorrectDie, {"die": rng.choice(numbers), "value": rng.randint(1, 6)}),
                (c.CorrectDie, {"die": rng.choice(numbers), "kind": rng.choice(KINDS)}),
                (c.AddDie, {"value": rng.randint(1, 6), "kind": rng.choice(KINDS)}),
                (c.RemoveDie, {"die": rng.choice(numbers)}),
                (c.ChooseDice, {"dice": numbers[-rng.randint(1, 2) :]}),
                (c.AssistRoll, {"helper_id": rng.choice(self.ids), "drive": rng.choice(DRIVES)}),
                (c.Resist, {}),
                *[(each, {}) for each in (c.AcceptDice, c.DropAgain, c.VoidRoll, c.RestoreRoll, c.SetNoDice)],
                *[(each, {}) for each in (c.AcceptDice, c.TakeGilded, c.RevealRoll)],
            ]
        )
        self.tap(command, roll_id=roll.id, **fields)

    @rule(rng=chance)
    def run_the_game(self, rng):
        whose = {"investigator_id": rng.choice(self.ids)}
        gauge = {"available": rng.randint(0, 2), "maximum": rng.randint(2, 9)}
        command, fields = rng.choice(
            [
                (c.EditSheet, {**whose, "sheet": {"drives": {rng.choice(DRIVES): gauge}}}),
                (c.EditSheet, {**whose, "sheet": {"ratings": {"control": rng.randint(0, 3)}}}),
                (c.EditSheet, {**whose, "sheet": {"incapacitated": rng.random() < 0.3}}),
                (c.TakeMark, {**whose, "harm": "body"}),
                (c.SpendResource, {**whose, "resource": rng.choice(RESOURCES)}),
                (c.RecoverDrive, {**whose, "drive": "nerve"}),
                (c.RemoveInvestigator, whose) if rng.random() < 0.3 else (c.BringToSafety, whose),
                (c.SetRules, {"rules": rng.choice([QUICKSTART, SCREEN])}),
                (c.TypeRoll, {"dice": [{"value": rng.randint(1, 6)}] * 2}),
                (c.EndAssignment, {"yes_answers": 3, "keys": "all"}),
                *[(each, {}) for each in (c.HideNext, c.StartSession, c.EndSession, c.StartAssignment)],
            ]
        )
        self.tap(command, **fields)

    @rule(rng=chance)
    def undo(self, rng):
        self.tap(c.UndoChange, event_id=rng.choice(self.evening.table.changes(limit=3)).event_id)

    @rule(seconds=st.sampled_from([1, 11, 130]))
    def wait(self, seconds):
        self.evening.wait(seconds)

    @rule()
    def restart(self):
        def everything():
            snapshot = self.snapshot
            rolls = [*snapshot.open_rolls, *self.evening.table.rolls(500, gm=True)]
            return (
                snapshot.model_dump(exclude=LIVE),
                [each.sheet for each in snapshot.investigators],
                snapshot.circle,
                [roll.model_dump(exclude=LIVE["latest"]) for roll in rolls],
            )

        before = everything()
        self.evening.restart()
        assert everything() == before

    @invariant()
    def drives_and_resistances_are_in_range(self):
        for each in self.snapshot.investigators:
            gauges = [*each.drives.values(), *map(each.sheet.resistance, RESISTANCES)]
            assert all(0 <= gauge.available <= gauge.maximum <= 9 for gauge in gauges)

    @invariant()
    def no_pool_passes_six_and_no_point_is_promised_twice(self):
        promised = Counter()
        for declaration in self.snapshot.queue:
            if pool := declaration.pool:
                assert sum(declaration.dice.values()) <= 6
                promised[declaration.investigator_id, pool.paying_drive] += pool.drive
                promised.update((assist.helper, assist.drive) for assist in pool.assists)
        assert all(points <= self.evening.drive(*whose) for whose, points in promised.items())
        for roll in self.evening.table.rolls(10, gm=True):
            assert not roll.outcome or 1 <= len(roll.dice) <= 6
            assert not roll.pool or roll.pool.size <= 6

    @invariant()
    def the_books_agree_and_no_gilded_point_is_paid_twice(self):
        with self.evening.table.writing() as db:
            assert_sheets_agree_with_the_log(db)
            paid = points_moved(db, "gilded")
        assert set(paid.values()) <= {1}, paid

    @invariant()
    def players_see_no_hidden_roll(self):
        public = self.evening.table.snapshot
        assert not any(roll and roll.hidden for roll in (public.latest, *public.open_rolls, *public.recent))


TestAnySequence = AnEvening.TestCase
TestAnySequence.settings = settings(
    max_examples=30,
    stateful_step_count=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
