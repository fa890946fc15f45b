"""From a state and a command to the next state and what the log must keep."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from rules.errors import IllegalMove
from table import commands as c
from table.errors import Forbidden, Refused, Stale
from table.play import claims, corrections, landing, queue, running, sheets, undoing
from table.play.draft import Archive, Draft
from table.record import Record
from table.roll import Roll
from table.state import CIRCLE, Moment, State

RECENT_ROLLS = 12
ROLLS_EACH = 3  # so that voiding an investigator's latest roll opens the one before

_HANDLERS: Mapping[type[c.Command], Callable[[Draft, Any], None]] = {
    c.Tumbling: running.watch,
    c.Calmed: running.watch,
    c.CameraFault: running.camera_state,
    c.CameraRecovered: running.camera_state,
    c.Elapse: running.elapse,
    c.Remember: running.remember,
    c.Landed: landing.land,
    c.TypeRoll: landing.type_roll,
    c.PressButton: corrections.press_button,
    c.CorrectDie: corrections.correct_die,
    c.AddDie: corrections.add_die,
    c.RemoveDie: corrections.remove_die,
    c.ChooseDice: corrections.choose_dice,
    c.AcceptDice: corrections.accept_dice,
    c.DropAgain: corrections.drop_again,
    c.VoidRoll: corrections.void,
    c.RestoreRoll: corrections.restore,
    c.SetNoDice: corrections.set_no_dice,
    c.TakeGilded: corrections.take_gilded,
    c.NoteRoll: corrections.note,
    c.RevealRoll: corrections.reveal,
    c.DeleteRoll: corrections.delete,
    c.ClaimRoll: claims.claim,
    c.AssistRoll: claims.assist_roll,
    c.Declare: queue.declare,
    c.CallRoll: queue.call,
    c.Withdraw: queue.withdraw,
    c.GoNext: queue.go_next,
    c.Assist: queue.assist,
    c.WithdrawAssist: queue.drop_assist,
    c.RefuseAssist: queue.drop_assist,
    c.Resist: queue.resist,
    c.CreateInvestigator: sheets.create,
    c.ImportSheet: sheets.create,
    **dict.fromkeys(c.OnSheet.__subclasses__(), sheets.change),
    c.UndoChange: undoing.undo,
    c.EditCircle: running.edit_circle,
    c.TakeCircleAbility: running.take_circle_ability,
    c.SpendResource: running.spend_resource,
    c.StartAssignment: running.start_assignment,
    c.EndAssignment: running.end_assignment,
    c.StartSession: running.start_session,
    c.EndSession: running.end_session,
    c.SetRules: running.set_rules,
    c.Pause: running.pause,
    c.HideNext: running.hide_next,
    c.SetTime: running.set_time,
    c.DismissDamage: running.dismiss_damage,
}


@dataclass(frozen=True)
class Decision:
    state: State
    receipt: c.Receipt
    record: Record | None  # None where nothing that is stored has changed


def decide(state: State, command: c.Command, now: Moment, by: c.Role, archive: Archive) -> Decision:
    if not c.outranks(by, command.least_role):
        raise Forbidden(
            "That takes the GM’s link." if command.least_role == "gm" else "This link cannot do that."
        )
    draft = Draft(state, now, by, archive)
    try:
        _HANDLERS[type(command)](draft, command)
    except IllegalMove as rule:
        raise Refused(str(rule)) from rule
    if isinstance(command, c.Revised):
        _check_fresh(draft, command.revision)
    if not draft.summary:
        after = State(state.game, state.circle, state.sheets, state.rolls, state.remembered, draft.live)
        return Decision(after, c.Receipt(revision=state.game.revision), None)
    queue.mend(draft)
    if running.next_to_lapse(draft.game) != running.next_to_lapse(state.game) or draft.throw:
        draft.live.queue_touched = now.monotonic
    draft.game.revision = draft.revision
    return _finished(draft, command)


def _check_fresh(draft: Draft, seen: int) -> None:
    """What a roll posts is relative, and so is safe whatever else has happened to the sheet."""
    for change in draft.changes:
        if not change.entry and draft.changed_since(seen, change.subject, change.path):
            sheet = draft.before.sheets.get(change.subject)
            whose = f"{sheet.name}’s sheet" if sheet else "The circle"
            raise Stale(f"{whose} has just changed. Look again before you change it.")


def _finished(draft: Draft, command: c.Command) -> Decision:
    remembered = {**draft.before.remembered, **draft.remembered}
    state = State(draft.game, draft.circle, draft.sheets, _in_play(draft), remembered, draft.live)
    receipt = c.Receipt(
        revision=draft.revision,
        roll_id=draft.roll_id,
        investigator_id=draft.investigator_id,
        declaration_id=draft.declaration_id,
        remarks=tuple(draft.remarks),
    )
    subjects = dict.fromkeys(change.subject for change in draft.changes)
    record = Record(
        command=command,
        receipt=receipt,
        summary=draft.summary,
        at=draft.now.wall,
        game=draft.game,
        in_play=tuple(state.rolls),
        rolls=tuple(draft.rolls[roll_id] for roll_id in draft.touched),
        sheets={each: draft.circle if each == CIRCLE else draft.sheets.get(each) for each in subjects},
        changes=tuple(draft.changes),
        remembered=draft.remembered,
        throw=draft.throw,
        session=draft.session,
        ended=draft.ended,
        erased=draft.erased,
        undoes=draft.undoes,
        retimed=draft.retimed,
    )
    return Decision(state, receipt, record)


def _in_play(draft: Draft) -> dict[int, Roll]:
    """The rolls worth keeping in memory, oldest first. Any other is read back when a tap names it."""
    newest = sorted(draft.rolls.values(), key=lambda roll: -roll.id)
    kept = {roll.id for roll in newest[:RECENT_ROLLS]}
    kept.update([roll.id for roll in newest if roll.hidden and not roll.struck][:RECENT_ROLLS])
    rolls_of: Counter[str | None] = Counter()
    for roll in newest:
        if not roll.struck and (roll.investigator_id is None or roll.investigator_id in draft.sheets):
            rolls_of[roll.investigator_id] += 1
            if rolls_of[roll.investigator_id] <= ROLLS_EACH:
                kept.add(roll.id)
    return {roll.id: roll for roll in reversed(newest) if roll.id in kept or roll.id == draft.game.latest}
