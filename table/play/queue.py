"""Declarations: joining the queue, assisting, resisting and lapsing."""

from collections.abc import Iterable
from dataclasses import replace

from rules.errors import IllegalMove, require
from rules.pool import Adjustments, Assist, Pool
from rules.sheet import Sheet
from rules.spending import base_pool, check_can_act, check_pool, resistance_sources
from rules.wording import describe_dice, word
from table import commands
from table.errors import NotFound, Stale
from table.openings import check_resist, resistances_on_offer
from table.play.draft import Draft
from table.play.ledger import costs, shifted
from table.play.pools import Extras, Means
from table.roll import Declaration

DECLARATION = "declaration"  # stands where a path on the sheet would


def declare(draft: Draft, command: commands.Declare) -> None:
    draft.ready_train_dice()
    roller = command.investigator_id
    sheet = draft.sheet(roller)
    _check_fresh(draft, roller, command.revision)
    if abandoned := draft.game.waiting(roller, resistance=True):
        take_out(draft, abandoned)
    waiting = draft.game.waiting(roller) or _blank(draft, roller)
    pool = replace(
        base_pool(sheet, command.action),
        drive=command.drive,
        train=command.train,
        adjustments=Adjustments(**command.adjustments.model_dump()),
        assists=waiting.pool.assists if waiting.pool else (),
        risk=waiting.risk,
    )
    _offer(draft, waiting, pool)
    draft.touch(roller, DECLARATION)
    draft.summary = f"{sheet.name} declared {command.action.title()}: {describe_dice(pool.dice)}."


def call(draft: Draft, command: commands.CallRoll) -> None:
    able = [id_ for id_, sheet in draft.sheets.items() if not (sheet.retired or sheet.incapacitated)]
    called = list(dict.fromkeys(command.investigator_ids)) or able
    require(called, "There is no investigator to call on.")
    require(draft.game.rules.risk_dice or not command.risk, "Risk dice are a house rule, and it is off.")
    for roller in called:
        sheet = draft.sheet(roller)
        check_can_act(sheet)
        if draft.changed_since(command.revision, roller, "call"):
            raise Stale(f"{sheet.name} has just been called on.")
        waiting = draft.game.waiting(roller) or _blank(draft, roller)
        pool = waiting.pool
        if command.action and not (pool and pool.action == command.action):
            pool = base_pool(sheet, command.action)
            draft.touch(roller, DECLARATION)
        waiting = replace(waiting, called=True, stakes=command.stakes, risk=command.risk)
        _offer(draft, waiting, replace(pool, risk=command.risk) if pool else None)
        draft.touch(roller, "call")
    names = ", ".join(draft.sheets[roller].name for roller in called)
    draft.summary = f"{names}: called to roll, at {command.stakes} stakes."


def withdraw(draft: Draft, command: commands.Withdraw) -> None:
    declaration = _find(draft, command.declaration_id)
    take_out(draft, declaration)
    draft.summary = f"{_name(draft, declaration)}’s declaration was withdrawn."


def go_next(draft: Draft, command: commands.GoNext) -> None:
    declaration = _find(draft, command.declaration_id)
    require(declaration.pool, "Pick an action first.")
    draft.game.queue = (declaration, *_others(draft, declaration))
    draft.summary = f"{_name(draft, declaration)} goes next."


def assist(draft: Draft, command: commands.Assist) -> None:
    declaration, helper = _find(draft, command.declaration_id), draft.sheet(command.helper_id)
    require(not declaration.resists, "A resistance rerolls the action’s own dice: no assist is added.")
    require(command.helper_id not in declaration.refused_helpers, "That assist was refused for this roll.")
    if not (pool := declaration.pool):
        raise IllegalMove(f"{_name(draft, declaration)} has yet to pick an action.")
    _offer(
        draft, declaration, replace(pool, assists=(*pool.assists, Assist(command.helper_id, command.drive)))
    )
    draft.summary = f"{helper.name} assists {_name(draft, declaration)} with {command.drive.title()}."


def drop_assist(draft: Draft, command: commands.WithdrawAssist | commands.RefuseAssist) -> None:
    declaration, helper = _find(draft, command.declaration_id), draft.sheet(command.helper_id)
    pool = declaration.pool
    if not pool or all(each.helper != command.helper_id for each in pool.assists):
        raise IllegalMove(f"{helper.name} is not assisting this roll.")
    refused = isinstance(command, commands.RefuseAssist)
    if refused:
        declaration = replace(declaration, refused_helpers=(*declaration.refused_helpers, command.helper_id))
    assists = tuple(each for each in pool.assists if each.helper != command.helper_id)
    _offer(draft, declaration, replace(pool, assists=assists))
    draft.summary = f"{helper.name}’s assist was {'refused' if refused else 'withdrawn'}."


def resist(draft: Draft, command: commands.Resist) -> None:
    roll = draft.roll(command.roll_id, command.revision)
    if not (roll.pool and roll.investigator_id):
        raise IllegalMove("Claim the roll first: a resistance comes from a sheet.")
    sources = resistance_sources(roll.pool.action, roll.rules)
    require(command.source or len(sources) == 1, "House rule: say which harm’s resistance is spent.")
    source = command.source or sources[0]
    check_resist(draft, roll, source)
    if earlier := draft.game.waiting(roll.investigator_id, resistance=True):
        take_out(draft, earlier)
    declaration = replace(
        _blank(draft, roll.investigator_id),
        pool=roll.pool.reroll(gilded=command.gilded),
        stakes=roll.stakes,
        resists=roll.id,
        resistance=source,
    )
    arm(draft, declaration)
    draft.declaration_id = declaration.id
    draft.summary = f"{roll.investigator} chose to resist with {word(source, roll.rules)}."


def arm(draft: Draft, declaration: Declaration) -> None:
    """Put a declaration at the front, unless its investigator has made another since."""
    if not draft.game.waiting(declaration.investigator_id, resistance=bool(declaration.resists)):
        draft.game.queue = (declaration, *draft.game.queue)


def take_out(draft: Draft, declaration: Declaration) -> None:
    draft.game.queue = _others(draft, declaration)
    if not declaration.resists:
        draft.touch(declaration.investigator_id, DECLARATION)


def mend(draft: Draft) -> None:
    """Keep every waiting pool true to the sheets and rules, which may have changed under it."""
    kept: list[Declaration] = []
    for declaration in draft.game.queue:
        roller, pool = declaration.investigator_id, declaration.pool
        sheet = draft.sheets.get(roller)
        if not sheet or sheet.retired or sheet.incapacitated:
            continue
        if declaration.resists:
            roll = draft.rolls.get(declaration.resists)
            if not (roll and roll.pool and pool and roll.investigator_id == roller):
                continue
            if declaration.resistance not in resistances_on_offer(draft, roll):
                continue
            pool = roll.pool.reroll(gilded=pool.gilded_action)
        elif pool:
            means = Means(roller, _unpromised(draft, kept), draft.game.rules)
            pool = means.grow(means.own_dice(pool), Extras.of(pool))
        if pool and pool != declaration.pool:
            draft.remarks.append(f"{sheet.name}’s waiting pool is now {describe_dice(pool.dice)}.")
        kept.append(replace(declaration, pool=pool, risk=declaration.risk * draft.game.rules.risk_dice))
    draft.game.queue = tuple(kept)


def _offer(draft: Draft, declaration: Declaration, pool: Pool | None) -> None:
    """Put a declaration in its place in the queue, or at the back, if the sheets can pay for its pool."""
    if pool:
        sheets = _unpromised(draft, _others(draft, declaration))
        check_pool(pool, declaration.investigator_id, sheets, draft.game.rules)
    queue = {each.id: each for each in draft.game.queue}
    if declaration.id in queue and pool and not queue[declaration.id].pool:
        # Picking an action late must not snatch the turn of someone whose dice are already in hand.
        del queue[declaration.id]
    queue[declaration.id] = replace(declaration, pool=pool)
    draft.game.queue = tuple(queue.values())
    draft.declaration_id, draft.investigator_id = declaration.id, declaration.investigator_id


def _unpromised(draft: Draft, declarations: Iterable[Declaration]) -> dict[str, Sheet]:
    """The sheets less what these declarations will cost, so that no point is promised twice."""
    sheets = draft.sheets
    for declaration in declarations:
        if declaration.pool:
            sheets = shifted(sheets, costs(declaration.pool, declaration.investigator_id))
    return sheets


def _blank(draft: Draft, roller: str) -> Declaration:
    draft.game.last_declaration += 1
    return Declaration(draft.game.last_declaration, roller, None, first_roll=draft.game.last_roll + 1)


def _find(draft: Draft, declaration_id: int) -> Declaration:
    for declaration in draft.game.queue:
        if declaration.id == declaration_id:
            draft.declaration_id = declaration_id
            return declaration
    raise NotFound("That declaration is no longer waiting: it was rolled, withdrawn or has lapsed.")


def _others(draft: Draft, declaration: Declaration) -> tuple[Declaration, ...]:
    return tuple(each for each in draft.game.queue if each.id != declaration.id)


def _name(draft: Draft, declaration: Declaration) -> str:
    return draft.sheets[declaration.investigator_id].name


def _check_fresh(draft: Draft, roller: str, seen: int) -> None:
    if draft.changed_since(seen, roller, DECLARATION):
        raise Stale(f"{draft.sheets[roller].name}’s declaration has just changed, or has been rolled.")
