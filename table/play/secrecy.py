"""A hidden roll's dice go on lying in the tray, where a later throw must not give them away."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from table.commands import Landed
from table.play.draft import Draft
from table.roll import Roll


def hidden_dice(draft: Draft, landed: Landed) -> dict[int, frozenset[int]]:
    """By track, the unrevealed rolls that each die in the tray may be from."""
    known = draft.live.hidden_dice
    if known is None:
        known, strayed = {}, {roll.id for roll in draft.rolls.values() if roll.throws}
    else:
        gone = known.keys() - {die.track for die in landed.old}
        strayed = {roll_id for track in gone for roll_id in known[track]}
    # A die that was knocked, moved or lost sight of comes back under a new track.
    suspects = {die.track: known.get(die.track, strayed) for die in (*landed.old, *landed.doubtful)}
    return {die.track: frozenset[int]() for die in landed.new} | {
        track: _unrevealed(draft, roll_ids) for track, roll_ids in suspects.items()
    }


def with_own_dice(hidden: Mapping[int, frozenset[int]], roll: Roll) -> dict[int, frozenset[int]]:
    own = {die.reading.track for die in roll.counted + roll.candidates if die.reading and roll.hidden_by_gm}
    return {track: roll_ids | {roll.id} if track in own else roll_ids for track, roll_ids in hidden.items()}


def screened(roll: Roll) -> Roll:
    """The roll withheld while a secret die is in question, and without a trace of those ruled out."""
    if not (roll.withheld or roll.has_secret_dice):
        return roll
    dice = tuple(
        replace(die, secret=die.secret and die.standing == "candidate")
        for die in roll.dice
        if not (die.secret and die.standing == "removed")
    )
    withheld = any(die.secret for die in dice) and not roll.hidden_by_gm
    return replace(roll, dice=dice, hidden=withheld or roll.hidden_by_gm, withheld=withheld)


def hide(roll: Roll) -> Roll:
    return replace(roll, hidden=True, withheld=False)


def _unrevealed(draft: Draft, roll_ids: Collection[int]) -> frozenset[int]:
    return frozenset(each for each in roll_ids if each in draft.rolls and draft.rolls[each].hidden_by_gm)
