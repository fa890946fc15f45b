"""A roll as people see it."""

from dataclasses import replace

from pydantic import TypeAdapter

from rules.judging import Result
from rules.names import KINDS
from rules.wording import describe_dice, word
from table.openings import is_open, resistances_on_offer, trade_on_offer
from table.roll import Roll, RolledDie
from table.snapshot import DieView, PhotoView, Question, RollLine, RollView
from table.state import Game, State
from table.verdict import fits, result, status, unpaid, verdict

ROLL = TypeAdapter(Roll)

_DOUBTS = {
    "unreadable": "could not be read",
    "cocked": "is cocked",
    "stacked": "lies on another",
    "covered": "lies beneath another",
    "cut-off": "is half out of view",
}


def stored_view(record: str) -> RollView:
    """A row of `roll_records`, with nothing on offer."""
    roll = ROLL.validate_json(record)
    return roll_view(State(Game(closed_through=roll.id)), roll)


def roll_view(state: State, roll: Roll, *, saved: bool = True) -> RollView:
    judged, outcome, counted = verdict(roll), result(roll), die_views(roll)
    numbers = {die.number for die in counted}
    photos = tuple(
        PhotoView(throw_id=t.id, why=t.why, width=round(t.width * t.scale), height=round(t.height * t.scale))
        for t in roll.throws
        if t.photo
    )
    return RollView(
        id=roll.id,
        revision=roll.revision,
        at=roll.at,
        session_id=roll.session_id,
        source=roll.source,
        status=status(roll),
        hidden=roll.hidden,
        saved=saved,
        investigator_id=roll.investigator_id,
        investigator=roll.investigator,
        action=roll.action,
        stakes=roll.stakes,
        pool=roll.pool,
        unexplained=unpaid(roll),
        rules=roll.rules,
        dice=counted,
        other_dice=tuple(_die_view(roll, die) for die in roll.dice if die.number not in numbers),
        outcome=outcome.outcome if outcome else None,
        outcome_text=word(outcome.outcome, roll.rules) if outcome else None,
        value=outcome.value if outcome else None,
        consequence=bool(outcome and outcome.consequence),
        gilded_taken=bool(outcome and outcome.drive_back),
        traded=judged.traded,
        trade=trade_on_offer(state, roll),
        no_dice=judged.no_dice,
        switch=_switch(roll),
        open=is_open(state, roll),
        resist_with=resistances_on_offer(state, roll),
        resisted_with=tuple(attempt.resistance for attempt in roll.attempts if attempt.resistance),
        question=None if roll.struck else _question(state, roll, counted),
        photo=photos[-1] if photos else None,
        photos=photos,
        remarks=roll.remarks,
        note=roll.note,
    )


def roll_line(roll: Roll) -> RollLine:
    outcome = result(roll)
    return RollLine(
        id=roll.id,
        status=status(roll),
        hidden=roll.hidden,
        investigator_id=roll.investigator_id,
        investigator=roll.investigator,
        action=roll.action,
        faces=tuple(zip((die.value for die in roll.counted), verdict(roll).kinds, strict=True)),
        outcome=outcome.outcome if outcome else None,
        outcome_text=word(outcome.outcome, roll.rules) if outcome else None,
    )


def die_views(roll: Roll) -> tuple[DieView, ...]:
    """The dice that count, with the kinds they were judged by."""
    judged, outcome = verdict(roll), result(roll)
    views = [_die_view(roll, die) for die in roll.counted]
    for index, unsure in enumerate(judged.unsure_kinds):
        sure = not (unsure or views[index].doubt)
        update = {"kind": judged.kinds[index], "kind_sure": not unsure, "sure": sure}
        views[index] = views[index].model_copy(update=update)
    if outcome:
        giving = [index for index, die in enumerate(views) if die.value == outcome.value]
        index = min(
            giving, key=lambda i: ((views[i].kind == "gilded") != outcome.drive_back, not views[i].sure)
        )
        views[index] = views[index].model_copy(update={"taken": True})
    return tuple(views)


def _die_view(roll: Roll, die: RolledDie) -> DieView:
    kind, kind_sure = die.kind_for(roll.investigator_id)
    read = die.reading
    return DieView(
        number=die.number,
        value=die.value,
        kind=kind,
        sure=kind_sure and not die.doubt,
        doubt=die.doubt,
        kind_sure=kind_sure,
        taken=False,
        corrected=die.misread(roll.investigator_id) if read else die.value_told or die.kind_told,
        attempt=die.attempt,
        standing=die.standing,
        x=read.x if read else None,
        y=read.y if read else None,
        mark=die.mark,
    )


def _switch(roll: Roll) -> Result | None:
    if roll.pool or len(roll.counted) != 2:
        return None
    return result(replace(roll, no_dice=not roll.no_dice, traded=False))


def _question(state: State, roll: Roll, dice: tuple[DieView, ...]) -> Question | None:
    asking, pool = verdict(roll).asking, roll.attempts[-1].pool
    if asking == "which-dice":
        knocked = "a hidden roll’s, so only you see this" if roll.has_secret_dice else "old ones"
        text = f"New dice knocked {knocked}. Which were just thrown?"
        return Question(kind=asking, text=text, dice=tuple(die.number for die in roll.candidates))
    if asking == "too-many":
        text = f"{len(dice)} dice landed, and a pool is six at most."
        return Question(kind=asking, text=text, dice=tuple(die.number for die in dice))
    if asking == "unsure-die":
        unsure = [die for die in dice if die.doubt] or [die for die in dice if not die.sure]
        return Question(kind=asking, text=_doubt_text(unsure), dice=tuple(die.number for die in unsure))
    if not (asking and pool):
        return None
    landed = {kind: sum(die.kind == kind for die in dice) for kind in KINDS}
    text = f"{roll.investigator}’s pool is {describe_dice(pool.dice)}, but {describe_dice(landed)} landed."
    if asking == "short":
        missing = {kind: max(0, count - landed[kind]) for kind, count in pool.dice.items()}
        text = f"Still to drop for {roll.investigator}: {describe_dice(missing)}."
    others = (each for each in state.game.queue if each.investigator_id != roll.investigator_id)
    tray = state.live.tray
    return Question(
        kind=asking,
        text=text,
        waiting=asking == "short" and state.live.awaiting_dice and bool(tray and tray.roll_id == roll.id),
        can_accept=True,
        fits=tuple(
            each.investigator_id
            for each in others
            if each.pool and fits(roll.counted, each.investigator_id, each.pool, roll.rules)
        ),
    )


def _doubt_text(unsure: list[DieView]) -> str:
    if [die.doubt for die in unsure] == ["stacked", "covered"]:
        return "One die lies on another. Lift it and drop it again, or tap in both values."
    doubt = unsure[0].doubt
    if not doubt:
        return "What kind is the marked die?" if len(unsure) == 1 else "What kind are the marked dice?"
    if len(unsure) > 1:
        return f"{len(unsure)} dice could not be read. Tap in their values, or drop them again."
    return f"One die {_DOUBTS[doubt]}. Tap in its value, or drop it again."
