"""Whose roll it was, and what went into it."""

from dataclasses import replace

from rules.dice import MAX_POOL
from rules.errors import IllegalMove, require
from rules.pool import Adjustments, Assist, Pool
from rules.spending import base_pool, resistance_sources
from table.commands import AssistRoll, ClaimRoll
from table.play import queue
from table.play.attempts import accepted, means_before, risk_dice, split_reroll, with_reroll
from table.play.draft import Draft
from table.play.ledger import post
from table.play.pools import Extras
from table.play.secrecy import hide
from table.roll import Attempt, Declaration, Roll
from table.verdict import unpaid, verdict


def claim(draft: Draft, command: ClaimRoll) -> None:
    roll, roller = draft.roll(command.roll_id, command.revision), command.investigator_id
    sheet = draft.sheet(roller)
    require(not sheet.retired, f"{sheet.name} has retired.")
    require(roll.struck != "void", "That roll is void. Restore it first.")
    require(roll.counted or roll.candidates, "That roll has no dice left to count.")
    require(roll.rerolls or not command.reroll_only, "That roll has not been resisted.")
    moving = roll.investigator_id != roller
    reroll = None if command.action else draft.game.waiting(roller, resistance=True)
    waiting = reroll or draft.game.waiting(roller)
    if roll.rerolls and (command.reroll_only or (moving and (waiting or not verdict(roll).settled))):
        roll, moving = split_reroll(draft, roll), True
    mistaken = roll.attempts[0].declaration if moving else None
    if not moving or (waiting and not waiting.resists and not _answers(waiting, roll, command)):
        waiting = None
    if waiting:
        queue.take_out(draft, waiting)
    if waiting and waiting.resists:
        roll = _as_reroll(draft, roll, waiting)
    else:
        roll = post(draft, _restated(draft, roll, command, waiting))
    if mistaken:
        _hand_back(draft, mistaken, roll)
    draft.roll_id, draft.investigator_id = roll.id, roller
    draft.summary = f"The roll is {sheet.name}’s{f', for {roll.action.title()}' if roll.action else ''}."
    if pool := roll.pool:
        draft.remarks += _oddities(roll, pool)


def assist_roll(draft: Draft, command: AssistRoll) -> None:
    roll, helper = draft.roll(command.roll_id, command.revision), draft.sheet(command.helper_id)
    require(not roll.struck, "That roll does not count. Restore it first.")
    if not (roll.pool and roll.investigator_id in draft.sheets):
        raise IllegalMove("An assist needs a claimed roll.")
    declaration, pool = roll.attempts[0].declaration, roll.pool
    require(
        not declaration or command.helper_id not in declaration.refused_helpers,
        "That assist was refused for this roll.",
    )
    require(unpaid(roll) or pool.drive, "Every die of this roll is already accounted for.")
    assists = (*pool.assists, Assist(command.helper_id, command.drive))
    pool = replace(pool, drive=pool.drive - (not unpaid(roll)), assists=assists)
    _check(draft, roll, pool, roll.investigator_id)
    post(draft, replace(roll, attempts=(replace(roll.attempts[0], pool=pool), *roll.attempts[1:])))
    draft.summary = f"{helper.name} assisted with {command.drive.title()}."


def _answers(waiting: Declaration, roll: Roll, command: ClaimRoll) -> bool:
    """Whether the claimed roll is the one that the waiting declaration announced."""
    if not command.action:
        return True
    same_action = not waiting.pool or waiting.pool.action == command.action
    return roll.id >= waiting.first_roll or (same_action and roll.id == waiting.first_roll - 1)


def _restated(draft: Draft, roll: Roll, command: ClaimRoll, waiting: Declaration | None) -> Roll:
    roller, first = command.investigator_id, roll.attempts[0]
    moving = roll.investigator_id != roller
    declared = waiting.pool if waiting else None
    action = command.action or (declared.action if declared else roll.action)
    if not action:
        raise IllegalMove("Say which action was rolled.")
    pool = _pool(draft, roll, command, base_pool(draft.sheets[roller], action), declared)
    # Dice still in question are checked against the pool once they are known.
    known = bool(roll.rerolls) or not (roll.candidates or len(roll.counted) > MAX_POOL)
    attempts = [Attempt(pool, waiting if moving else first.declaration, accepted=known)]
    for attempt in roll.attempts[1:]:
        sources = resistance_sources(action, roll.rules)
        source = attempt.resistance if attempt.resistance in sources else sources[0]
        attempts.append(
            Attempt(pool.reroll(), None if moving else attempt.declaration, source, accepted=True)
        )
    return replace(
        roll,
        investigator_id=roller,
        investigator=draft.sheets[roller].name,
        stakes=waiting.stakes if waiting else roll.stakes,
        action_guessed=moving and not (command.action or declared),
        attempts=tuple(attempts),
        traded=roll.traded and not (moving and roll.investigator_id),
        no_dice=False,
        struck=None,
    )


def _pool(draft: Draft, roll: Roll, command: ClaimRoll, own: Pool, declared: Pool | None) -> Pool:
    """What the claim states must be allowed. What it leaves out is proposed, as far as the sheets go."""
    roller, dice = command.investigator_id, roll.dice_of(0)
    count = min(len(dice), MAX_POOL)
    stated = replace(
        own,
        drive=command.drive or 0,
        train=command.train or 0,
        assists=tuple(Assist(each.helper, each.drive) for each in command.assists or ()),
        adjustments=Adjustments(**command.adjustments.model_dump())
        if command.adjustments
        else own.adjustments,
    )
    _check(draft, roll, stated, roller)
    if declared and roll.candidates and not roll.rerolls:
        return declared
    require(
        stated.size <= max(count, own.size),
        f"That makes a pool of {stated.size}, but {len(dice)} dice landed.",
    )
    before = declared or roll.pool or own
    # A roll that moves takes its helpers along, but not the first roller's abilities or Train dice.
    theirs = before if declared or roll.investigator_id == roller else own
    extras = Extras(
        risk=risk_dice(roll, dice, roller),
        adjustments=None if command.adjustments else theirs.adjustments,
        train=theirs.train if command.train is None else 0,
        assists=before.assists if command.assists is None else (),
    )
    means = means_before(draft, roll, roller)
    if command.drive is not None:
        return means.grow(stated, extras, count)
    return means.explain(count, stated, replace(extras, drive=theirs.drive))


def _check(draft: Draft, roll: Roll, pool: Pool, roller: str) -> None:
    for assist in pool.assists:
        draft.sheet(assist.helper)
    means_before(draft, roll, roller).check(pool)


def _as_reroll(draft: Draft, roll: Roll, declaration: Declaration) -> Roll:
    """Move these dice into the roll that their owner was about to resist."""
    require(roll.id > (declaration.resists or 0), "A resistance comes after the roll that it rerolls.")
    post(draft, replace(roll, dice=(), throws=(), struck="void"))
    resisted = with_reroll(draft, declaration, roll.dice, roll.throws)
    resisted = hide(resisted) if roll.hidden_by_gm else resisted
    if draft.game.latest == roll.id:
        draft.game.latest, draft.live.tray = resisted.id, None
    return post(draft, accepted(draft, resisted))


def _hand_back(draft: Draft, declaration: Declaration, moved: Roll) -> None:
    """Arm a declaration that was used by mistake, unless its owner has rolled since, or the night is over."""
    roller, pool = declaration.investigator_id, declaration.pool
    since = [
        roll
        for roll in draft.rolls.values()
        if roll.investigator_id == roller and roll.id >= declaration.first_roll and not roll.struck
    ]
    for roll in since:
        if not (pool and roller in draft.sheets) or roll.attempts[0].declaration:
            continue
        if roll.action_guessed or roll.action == pool.action:
            again = ClaimRoll(request_id="-", revision=0, roll_id=roll.id, investigator_id=roller)
            restated = _restated(draft, roll, again, declaration)
            first = replace(restated.attempts[0], declaration=declaration)
            post(draft, replace(restated, attempts=(first, *restated.attempts[1:])))
            return
    if moved.id > draft.game.closed_through and not any(roll.id > moved.id for roll in since):
        queue.arm(draft, declaration)


def _oddities(roll: Roll, pool: Pool) -> list[str]:
    dice, name, action = roll.dice_of(0), roll.investigator, pool.action.title()
    remarks = []
    if roll.rerolls or not verdict(roll).settled:
        return []
    if extra := unpaid(roll):
        remarks.append(f"Nobody has paid for {extra} of these dice. Add an assist or an ability.")
    if len(dice) < pool.size:
        remarks.append(f"{name}’s {action} is {pool.size} dice, but only {len(dice)} landed.")
    if verdict(roll).no_dice:
        remarks.append(f"{name} has no dice in {action}, so the lower counts.")
    gilded = any(die.kind_for(roll.investigator_id)[0] == "gilded" for die in dice)
    if gilded and not pool.dice["gilded"]:
        remarks.append(f"{action} is not gilded for {name}, so every die counts as standard.")
    if pool.dice["gilded"] and "gilded" not in verdict(roll).kinds:
        remarks.append(f"{action} is gilded for {name}, but no gilded die was read. Tap a die to correct it.")
    return remarks
