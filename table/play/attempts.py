"""Moving dice into and out of a roll's attempts."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from rules.pool import Pool
from table.play import queue
from table.play.draft import Draft
from table.play.ledger import post, shifted
from table.play.pools import Extras, Means
from table.roll import Attempt, Declaration, Roll, RolledDie, Throw
from table.snapshot import Source, Standing


def with_dice(roll: Roll, dice: Iterable[RolledDie], throws: Sequence[Throw] = ()) -> Roll:
    """The roll with more dice, and the throws they came in, in its final attempt."""
    first = max((die.number for die in roll.dice), default=-1) + 1
    added = (replace(die, number=number, attempt=roll.rerolls) for number, die in enumerate(dice, first))
    thrown = (replace(throw, attempt=roll.rerolls) for throw in throws)
    return replace(roll, dice=(*roll.dice, *added), throws=(*roll.throws, *thrown))


def with_standing(roll: Roll, dice: Collection[RolledDie], standing: Standing) -> Roll:
    numbers = {die.number for die in dice}
    return replace(
        roll, dice=tuple(replace(d, standing=standing) if d.number in numbers else d for d in roll.dice)
    )


def unmarked(roll: Roll) -> Roll:
    """For a roll whose latest photo is about to be another."""
    return replace(roll, dice=tuple(replace(die, mark=None) for die in roll.dice))


def with_reroll(
    draft: Draft, declaration: Declaration, dice: Sequence[RolledDie], throws: Sequence[Throw]
) -> Roll:
    """The roll that this declaration resists, with these dice as its new attempt."""
    roll = draft.rolls[declaration.resists or 0]
    attempt = Attempt(declaration.pool, declaration, declaration.resistance)
    roll = replace(unmarked(roll) if throws else roll, attempts=(*roll.attempts, attempt), traded=False)
    return with_dice(roll, dice, [replace(t, why="resist") if t.why == "first" else t for t in throws])


def split_reroll(draft: Draft, roll: Roll) -> Roll:
    """Take back the last resistance and arm it again. Its dice become a roll of their own, not yet stored."""
    last = roll.rerolls
    dice = [die for die in roll.dice if die.attempt == last]
    throws = [replace(t, why="first") if t.why == "resist" else t for t in roll.throws if t.attempt == last]
    earlier = replace(
        roll,
        attempts=roll.attempts[:-1],
        dice=tuple(die for die in roll.dice if die.attempt < last),
        throws=tuple(throw for throw in roll.throws if throw.attempt < last),
        traded=False,
    )
    post(draft, earlier)
    if declaration := roll.attempts[-1].declaration:
        queue.arm(draft, declaration)
    source: Source = "camera" if throws else "typed"
    own = draft.new_roll(Roll(0, 0, 0, source, rules=roll.rules, hidden=roll.hidden_by_gm))
    if draft.game.latest == roll.id:
        draft.game.latest, draft.live.tray = own.id, None
    return with_dice(own, dice, throws)


def set_aside(draft: Draft, roll: Roll) -> Roll:
    """The final attempt's dice count for nothing, and its declaration is armed again."""
    if roll.rerolls:
        roll = split_reroll(draft, roll)
    elif declaration := roll.attempts[0].declaration:
        queue.arm(draft, declaration)
    draft.game.hide_next |= roll.hidden_by_gm
    nobodys = replace(roll, investigator_id=None, investigator=None, attempts=(Attempt(),), traded=False)
    return post(draft, replace(nobodys, struck="set-aside"))


def risk_dice(roll: Roll, dice: Iterable[RolledDie], roller: str) -> int:
    return sum(die.kind_for(roller)[0] == "risk" for die in dice) if roll.rules.risk_dice else 0


def means_before(draft: Draft, roll: Roll, roller: str) -> Means:
    """The sheets without this roll's costs and gains, and without an incapacity that it may have led to."""
    refunds = {entry.account: -entry.posted for entry in sorted(roll.ledger, key=lambda entry: -entry.posted)}
    sheets = {id_: replace(s, incapacitated=False) for id_, s in shifted(draft.sheets, refunds).items()}
    return Means(roller, sheets, roll.rules)


def accepted(draft: Draft, roll: Roll, *, as_rolled: bool = False) -> Roll:
    """The roll with its dice counting as they lie, and the drive spent following their number.

    The rating is the sheet's, which may just have been put right, or with `as_rolled` the roll's own.
    """
    attempt, roller = roll.attempts[-1], roll.investigator_id
    pool = attempt.pool
    if pool and roller in draft.sheets and not attempt.resistance:
        means, count = means_before(draft, roll, roller), len(roll.counted)
        own = Pool(pool.action, pool.rating, pool.gilded_action) if as_rolled else means.own_dice(pool)
        # A risk die that is not among too few dice was left out. Among enough, another stood in for it.
        risk = max(risk_dice(roll, roll.counted, roller), pool.risk - max(0, pool.size - count))
        pool = means.explain(count, own, replace(Extras.of(pool), risk=risk))
    return replace(roll, attempts=(*roll.attempts[:-1], replace(attempt, pool=pool, accepted=True)))
