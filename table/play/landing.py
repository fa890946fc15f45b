"""What is a roll: each landing either continues the roll in the tray or begins another."""

import hashlib
import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from rules.errors import IllegalMove
from table.commands import Landed, SeenDie, TypeRoll
from table.play import queue, secrecy, stacks
from table.play.attempts import set_aside, unmarked, with_dice, with_reroll, with_standing
from table.play.draft import Draft
from table.play.ledger import post
from table.roll import Attempt, Declaration, Reading, Roll, RolledDie, Throw
from table.snapshot import Mark, Source, Standing, Why
from table.state import Tray
from table.verdict import dice_in, fits, verdict

STRAGGLER_SECONDS = 1.0


def land(draft: Draft, landed: Landed) -> None:
    draft.live.tumbling = False
    if draft.live.paused or not (landed.new or landed.doubtful):
        return
    landed = stacks.with_covered(landed)
    held, tray = _held(draft), draft.live.tray
    lifted = _replaced_dice(draft, held, tray, landed) if held and tray else []
    goes_on = held and tray and (lifted or _straggles(held, tray, landed) or _makes_up(draft, held, landed))
    hidden_dice = secrecy.hidden_dice(draft, landed)
    own = {held.id} if held and goes_on else set()
    secret = {track for track, roll_ids in hidden_dice.items() if roll_ids - own}
    faces = (
        _faces([die for die in landed.new + landed.doubtful if die.track not in secret]) or "some in doubt"
    )
    if secret:
        # The photo would show a hidden roll's dice to whoever may see this one.
        landed = landed.model_copy(update={"photo": None})
    if held and tray and lifted:
        roll = _redrop(held, lifted, tray, landed, _throw(draft, landed, "redrop"))
        draft.summary = f"A doubtful die was dropped again: {_faces(landed.new)}."
    elif held and tray and goes_on:
        roll = _amend(held, tray, landed, _throw(draft, landed, "straggler"), secret)
        draft.summary = f"More dice landed: {faces}."
    else:
        throw = _throw(draft, landed, "first")
        dice = _rolled(landed.new, throw) + _rolled(landed.doubtful, throw, "candidate", secret)
        roll = _begin(draft, dice, (throw,), "camera")
        draft.summary = f"Dice landed: {faces}."
    tracks = frozenset(die.track for die in (*landed.new, *landed.doubtful, *landed.old))
    shared = bool(roll.candidates) or not tracks <= _tracks(roll.counted)
    draft.live.hidden_dice = secrecy.with_own_dice(hidden_dice, roll)
    _show(draft, roll, Tray(roll.id, draft.now.monotonic, landed.seconds, tracks, shared))


def type_roll(draft: Draft, command: TypeRoll) -> None:
    dice = [RolledDie(die.value, die.kind) for die in command.dice]
    roll = _begin(draft, dice, (), command.source, command.investigator_id)
    draft.summary = f"Dice were typed in: {_faces(dice)}."
    _show(draft, roll, Tray(roll.id, draft.now.monotonic))


def _show(draft: Draft, roll: Roll, tray: Tray) -> None:
    post(draft, roll)
    draft.roll_id = draft.game.latest = roll.id
    draft.live.tray, draft.live.lit = tray, True
    draft.live.awaiting_dice = tray.seconds is not None and verdict(roll).asking == "short"


def _held(draft: Draft) -> Roll | None:
    roll = draft.rolls.get(draft.live.tray.roll_id) if draft.live.tray else None
    return roll if roll and not roll.struck else None


def _straggles(roll: Roll, tray: Tray, landed: Landed) -> bool:
    complete = roll.attempts[-1].pool and verdict(roll).settled
    soon = tray.seconds is not None and landed.since - STRAGGLER_SECONDS <= tray.seconds <= landed.seconds
    return soon and not landed.hand and not complete and bool(landed.old or landed.doubtful)


def _makes_up(draft: Draft, roll: Roll, landed: Landed) -> bool:
    """Whether these are dice that a short pool was missing."""
    pool = roll.attempts[-1].pool
    if not pool or verdict(roll).asking != "short" or len(roll.counted) + len(landed.new) > dice_in(pool):
        return False
    new = _rolled(landed.new, Throw(0, "first"))
    untouched = bool(landed.doubtful or _tracks(roll.counted) & _lying(landed))
    if _fits(draft, new, draft.game.armed):
        return untouched and fits([*roll.counted, *new], roll.investigator_id, pool, roll.rules)
    return untouched or draft.live.awaiting_dice


def _replaced_dice(draft: Draft, roll: Roll, tray: Tray, landed: Landed) -> list[RolledDie]:
    """The doubtful dice that were lifted to be dropped again, if that is what these dice are."""
    uncovered = stacks.uncovered(roll, tray, landed)
    lying, asked = _lying(landed) | _tracks([*uncovered]), verdict(roll).asking == "unsure-die"
    lifted = [die for die in roll.counted if die.doubt and die.reading and die.reading.track not in lying]
    if tray.seconds is None or landed.doubtful or len(landed.new) > len(lifted):
        return []
    rest_lie = bool(_tracks(roll.counted) & lying)
    only_die = len(roll.counted) == 1
    expected = _fits(draft, _rolled(landed.new, Throw(0, "first")), draft.game.armed)
    if asked and (rest_lie or only_die):
        return lifted[: len(landed.new)]
    if not expected and (rest_lie or (asked and len(landed.new) == 1)):
        return lifted[: len(landed.new)]
    return []


def _redrop(roll: Roll, lifted: Sequence[RolledDie], tray: Tray, landed: Landed, throw: Throw) -> Roll:
    uncovered = stacks.uncovered(roll, tray, landed)
    roll = _remarked(with_standing(roll, [*lifted, *uncovered], "replaced"), landed, throw)
    return with_dice(roll, _rolled([*landed.new, *uncovered.values()], throw), (throw,))


def _amend(roll: Roll, tray: Tray, landed: Landed, throw: Throw, secret: Collection[int]) -> Roll:
    doubtful: Standing = "candidate"
    if landed.doubtful and not (tray.shared or landed.hand):
        # Only this roll's dice can have been knocked, so everything in the tray counts as it now lies.
        still = {die.track for die in landed.old}
        knocked = [die for die in roll.counted if die.reading and die.reading.track not in still]
        roll, doubtful = with_standing(roll, knocked, "removed"), "counted"
    dice = _rolled(landed.new, throw) + _rolled(landed.doubtful, throw, doubtful, secret)
    return with_dice(_remarked(roll, landed, throw), dice, (throw,))


def _begin(
    draft: Draft,
    dice: Sequence[RolledDie],
    throws: Sequence[Throw],
    source: Source,
    roller: str | None = None,
) -> Roll:
    held = _held(draft)
    if held and roller in (None, held.investigator_id) and _dropped_again(draft, held, dice):
        set_aside(draft, held)
        queue.mend(draft)
    declaration = _declaration_of(draft, roller) if roller else draft.game.armed
    # After a hidden throw that gave no result, the next is likely its second try.
    hidden = draft.game.hide_next or bool(held and held.hidden_by_gm and not verdict(held).result)
    draft.game.hide_next = False
    if declaration:
        queue.take_out(draft, declaration)
    if declaration and declaration.resists:
        roll = with_reroll(draft, declaration, dice, throws)
        return secrecy.hide(roll) if hidden else roll
    roll = draft.new_roll(Roll(0, 0, 0, source, rules=draft.game.rules, hidden=hidden))
    if declaration:
        roll = replace(
            roll,
            investigator_id=declaration.investigator_id,
            investigator=draft.sheets[declaration.investigator_id].name,
            stakes=declaration.stakes,
            attempts=(Attempt(declaration.pool, declaration),),
        )
    return with_dice(roll, dice, throws)


def _declaration_of(draft: Draft, roller: str) -> Declaration:
    name = draft.sheet(roller).name
    declaration = draft.game.waiting(roller, resistance=True) or draft.game.waiting(roller)
    if not (declaration and declaration.pool):
        raise IllegalMove(f"{name} has not declared an action. Declare first, or claim the roll afterwards.")
    return declaration


def _dropped_again(draft: Draft, held: Roll, dice: Sequence[RolledDie]) -> bool:
    """Whether these dice are a second try at a pool that went wrong, and not the next player's."""
    declaration, judged = held.attempts[-1].declaration, verdict(held)
    if judged.settled or not declaration:
        return False
    if not _fits(draft, dice, draft.game.armed):
        return True
    return judged.asking != "which-dice" and _fits(draft, dice, declaration)


def _fits(draft: Draft, dice: Sequence[RolledDie], declaration: Declaration | None) -> bool:
    if not (declaration and declaration.pool):
        return False
    return fits(dice, declaration.investigator_id, declaration.pool, draft.game.rules)


def _throw(draft: Draft, landed: Landed, why: Why) -> Throw:
    draft.game.last_throw += 1
    throw = Throw(draft.game.last_throw, why)
    if photo := landed.photo:
        # The hash keeps names apart even where a restore has wound the ids back.
        name = f"{throw.id:08}-{hashlib.sha256(photo.jpeg).hexdigest()[:16]}.jpg"
        throw = replace(throw, photo=name, **photo.model_dump())
    draft.throw = throw, landed
    return throw


def _rolled(
    seen: Sequence[SeenDie], throw: Throw, standing: Standing = "counted", secret: Collection[int] = ()
) -> list[RolledDie]:
    dice = []
    for die in seen:
        reading = Reading(
            throw_id=throw.id,
            track=die.track,
            x=round(die.x, 1),
            y=round(die.y, 1),
            size=round(die.size, 1),
            value=die.value,
            kind=die.kind,
            doubt=die.doubt,
            kind_sure=die.kind_sure,
            look=die.look,
            own_kinds=tuple(die.own_kinds.items()),
        )
        rolled = RolledDie(die.value, die.kind, standing=standing, reading=reading, mark=_mark(die, throw))
        dice.append(replace(rolled, secret=True) if die.track in secret else rolled)
    return dice


def _remarked(roll: Roll, landed: Landed, throw: Throw) -> Roll:
    """The roll with the dice that still lie in the tray marked on the new photo."""
    marks = {die.track: _mark(die, throw) for die in landed.old}
    dice = (
        replace(die, mark=marks.get(die.reading.track))
        if die.reading and die.attempt == roll.rerolls
        else die
        for die in unmarked(roll).dice
    )
    return replace(roll, dice=tuple(dice))


def _mark(die: SeenDie, throw: Throw) -> Mark | None:
    if not throw.photo:
        return None
    # A die that the photo's edge cuts through is marked on that edge.
    across, down = die.x - throw.left, die.y - throw.top
    x, y = min(max(across, 0), throw.width), min(max(down, 0), throw.height)
    if math.dist((x, y), (across, down)) > die.size:
        return None
    x, y, size = x / throw.width, y / throw.height, die.size / throw.width
    return Mark(x=round(x, 4), y=round(y, 4), size=round(size, 4))


def _tracks(dice: Sequence[RolledDie]) -> set[int]:
    return {die.reading.track for die in dice if die.reading}


def _lying(landed: Landed) -> set[int]:
    return {die.track for die in (*landed.old, *landed.doubtful)}


def _faces(dice: Sequence[SeenDie | RolledDie]) -> str:
    return ", ".join(str(die.value) if die.kind == "standard" else f"{die.kind} {die.value}" for die in dice)
