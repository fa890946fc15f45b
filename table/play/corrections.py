"""Taps that change a roll after its dice have landed."""

from contextlib import suppress
from dataclasses import replace

from rules.dice import MAX_POOL
from rules.errors import IllegalMove, require
from rules.wording import word
from table import commands
from table.errors import NotFound
from table.openings import check_trade
from table.play.attempts import accepted, set_aside, with_dice, with_standing
from table.play.draft import Draft
from table.play.ledger import post
from table.roll import Roll, RolledDie
from table.verdict import verdict

MOST_DICE = 100  # in a roll's whole history
SECRET_DICE = "Say which dice count first, since a hidden roll’s die may be among them."


def correct_die(draft: Draft, command: commands.CorrectDie) -> None:
    roll = _standing(draft, command)
    require(command.value or command.kind, "A correction gives the die’s value, its kind, or both.")
    old = new = _open_die(roll, command.die)
    if command.value:
        new = replace(new, value=command.value, value_told=True)
    if command.kind:
        new = replace(new, kind=command.kind, kind_told=True)
    _post_edit(draft, roll, replace(roll, dice=tuple(new if die is old else die for die in roll.dice)))
    before, after = (f"{die.kind_for(roll.investigator_id)[0]} {die.value}" for die in (old, new))
    draft.summary = f"A {before} was {'confirmed' if before == after else f'corrected to a {after}'}."


def add_die(draft: Draft, command: commands.AddDie) -> None:
    roll = _standing(draft, command)
    require(len(roll.counted) < MAX_POOL, "A pool never exceeds six dice.")
    require(len(roll.dice) < MOST_DICE, "This roll has been changed too often. Void it and type it in.")
    _post_edit(draft, roll, with_dice(roll, [RolledDie(command.value, command.kind)]))
    draft.summary = f"A missed {command.kind} {command.value} was added."


def remove_die(draft: Draft, command: commands.RemoveDie) -> None:
    roll = _standing(draft, command)
    die, in_play = _open_die(roll, command.die), roll.counted + roll.candidates
    require(die in in_play, "That die does not count as it is.")
    require(len(in_play) > 1, "A roll needs a die. Void the roll instead.")
    _post_edit(draft, roll, with_standing(roll, [die], "removed"))
    draft.summary = f"A {die.value} was taken out."


def choose_dice(draft: Draft, command: commands.ChooseDice) -> None:
    roll = _standing(draft, command)
    require(roll.candidates, "It is already known which dice count.")
    chosen = [_die(roll, number) for number in set(command.dice)]
    require(
        all(die in roll.candidates + roll.counted for die in chosen), "Choose among the dice in question."
    )
    roll = with_standing(with_standing(roll, roll.candidates, "removed"), chosen, "counted")
    if roll.counted:
        post(draft, roll)
        draft.summary = f"These dice count: {', '.join(str(die.value) for die in roll.counted)}."
    else:
        set_aside(draft, roll)
        draft.summary = "None of the dice was newly thrown."


def accept_dice(draft: Draft, command: commands.AcceptDice) -> None:
    roll = _standing(draft, command)
    asking = verdict(roll).asking
    require(asking != "too-many", "A pool never exceeds six dice. Take some out, or drop again.")
    require(asking != "which-dice", "Say which dice count first.")
    require(asking in ("short", "wrong-pool"), "These dice already count.")
    post(draft, accepted(draft, roll))
    draft.summary = "The dice were accepted, though they were not the declared pool."


def drop_again(draft: Draft, command: commands.DropAgain) -> None:
    draft.roll_id = set_aside(draft, _standing(draft, command)).id
    draft.summary = "The dice were set aside, to be dropped again."


def void(draft: Draft, command: commands.VoidRoll) -> None:
    roll = draft.roll(command.roll_id, command.revision)
    require(roll.struck != "void", "That roll is already void.")
    post(draft, replace(roll, struck="void"))
    draft.summary = "The roll was voided."


def restore(draft: Draft, command: commands.RestoreRoll) -> None:
    roll = draft.roll(command.roll_id, command.revision)
    require(roll.struck, "That roll already counts.")
    require(roll.counted or roll.candidates, "That roll has no dice left to count.")
    post(draft, replace(roll, struck=None))
    draft.summary = "The roll counts again."


def set_no_dice(draft: Draft, command: commands.SetNoDice) -> None:
    _switch(draft, _standing(draft, command), command.no_dice)


def take_gilded(draft: Draft, command: commands.TakeGilded) -> None:
    roll = _standing(draft, command)
    require(command.take or verdict(roll).traded, "No gilded die was traded for.")
    require(not (command.take and verdict(roll).traded), "The gilded die is already taken.")
    _trade(draft, roll)


def press_button(draft: Draft, _: commands.PressButton) -> None:
    roll = draft.rolls.get(draft.game.latest or 0)
    if not roll or roll.struck or roll.hidden or draft.live.tumbling or not draft.live.lit:
        return
    draft.roll_id = roll.id
    try:
        _trade(draft, roll)
    except IllegalMove:
        with suppress(IllegalMove):
            _switch(draft, roll, not roll.no_dice)


def note(draft: Draft, command: commands.NoteRoll) -> None:
    draft.keep(replace(draft.roll(command.roll_id), note=command.note))
    draft.summary = "The note was changed."


def reveal(draft: Draft, command: commands.RevealRoll) -> None:
    roll = draft.roll(command.roll_id)
    require(roll.hidden, "That roll is not hidden.")
    require(not roll.has_secret_dice, SECRET_DICE)
    post(draft, replace(roll, hidden=False))
    draft.game.latest, draft.live.lit = roll.id, True
    draft.summary = "The roll was revealed."


def delete(draft: Draft, command: commands.DeleteRoll) -> None:
    draft.erased = draft.roll(command.roll_id)
    draft.rolls.pop(command.roll_id, None)
    if draft.game.latest == command.roll_id:
        draft.game.latest = None
    draft.summary = f"Roll {command.roll_id} was deleted."


def _trade(draft: Draft, roll: Roll) -> None:
    outcome = word(check_trade(draft, roll).outcome, roll.rules).lower()
    traded = not verdict(roll).traded
    post(draft, replace(roll, traded=traded))
    draft.summary = f"The gilded die was {'taken' if traded else 'given up'}, for a {outcome}."


def _switch(draft: Draft, roll: Roll, no_dice: bool) -> None:
    require(not roll.pool, "A claimed roll is a no-dice roll when its pool is zero. Change the drive spent.")
    require(len(roll.counted) == 2 and not roll.candidates, "A no-dice roll is two dice, the lower counting.")
    post(draft, replace(roll, no_dice=no_dice, traded=False))
    draft.summary = "A no-dice roll: the lower counts." if no_dice else "Two dice: the higher counts."


def _standing(draft: Draft, command: commands.OnRoll) -> Roll:
    roll = draft.roll(command.roll_id, command.revision)
    require(not roll.struck, "That roll does not count. Restore it first.")
    return roll


def _die(roll: Roll, number: int) -> RolledDie:
    for die in roll.dice:
        if die.number == number:
            return die
    raise NotFound(f"Roll {roll.id} has no die {number}.")


def _open_die(roll: Roll, number: int) -> RolledDie:
    """One whose value may be written into the roll's story."""
    die = _die(roll, number)
    require(not die.secret, SECRET_DICE)
    return die


def _post_edit(draft: Draft, before: Roll, after: Roll) -> None:
    """Whoever corrects a settled roll has said what landed, and is not asked about its pool again."""
    if after.attempts[-1].pool and verdict(before).settled:
        if len(after.counted) != len(before.counted):
            after = accepted(draft, after, as_rolled=True)
        elif not verdict(after).settled:
            after = replace(
                after, attempts=(*after.attempts[:-1], replace(after.attempts[-1], accepted=True))
            )
    post(draft, after)
