"""The circle, game sessions, house rules, switches and the passing of time."""

from dataclasses import replace
from typing import Any

from rules import circle
from rules.house import SWITCHES
from table import commands
from table.errors import Stale
from table.play import queue
from table.play.draft import Draft
from table.roll import Declaration
from table.state import CIRCLE, Game, State

LAPSE_SECONDS = 120.0
SHORT_POOL_SECONDS = 10.0


def edit_circle(draft: Draft, command: commands.EditCircle) -> None:
    changes: dict[str, Any] = command.model_dump(exclude={"request_id", "revision"}, exclude_none=True)
    changes["resources_spent"] = {**draft.circle.resources_spent, **(command.resources_spent or {})}
    draft.put(CIRCLE, replace(draft.circle, **changes))
    draft.summary = "The circle was edited."


def take_circle_ability(draft: Draft, command: commands.TakeCircleAbility) -> None:
    draft.put(CIRCLE, circle.take_circle_ability(draft.circle, command.ability))
    draft.summary = "The circle took an ability."


def spend_resource(draft: Draft, command: commands.SpendResource) -> None:
    name = draft.sheet(command.investigator_id).name
    draft.put_party(circle.spend_resource(draft.party, command.resource, command.investigator_id))
    draft.summary = f"{command.resource.title()} was spent on {name}."


def start_assignment(draft: Draft, command: commands.StartAssignment) -> None:
    draft.put_party(circle.start_assignment(draft.party, command.name))
    draft.label_session()
    draft.summary = "An assignment began."


def end_assignment(draft: Draft, command: commands.EndAssignment) -> None:
    draft.put_party(circle.end_assignment(draft.party, command.yes_answers, command.keys))
    earned = circle.illumination_earned(command.yes_answers, command.keys)
    draft.summary = f"The assignment ended, with {earned} Illumination."


def start_session(draft: Draft, command: commands.StartSession) -> None:
    draft.put_party(circle.start_session(draft.party))
    _close_stretch(draft)
    draft.game.session_name = command.name
    draft.begin_session()
    draft.summary = "A game session began."


def end_session(draft: Draft, _: commands.EndSession) -> None:
    if draft.circle.in_session or draft.live.session:
        playing = replace(draft.circle, in_session=True)  # also where it began by itself
        draft.put_party(circle.end_session(replace(draft.party, circle=playing)))
    _close_stretch(draft)
    draft.game.queue, draft.game.hide_next, draft.live.lit = (), False, False
    draft.summary = "The game session ended."


def _close_stretch(draft: Draft) -> None:
    draft.ended = draft.live.session.id if draft.live.session else None
    draft.game.closed_through = draft.game.last_roll
    draft.live.session = draft.live.tray = None


def set_rules(draft: Draft, command: commands.SetRules) -> None:
    if draft.changed_since(command.revision, CIRCLE, "rules"):
        raise Stale("The house rules have just been changed. Look again before you change them.")
    draft.game.rules = command.rules
    draft.touch(CIRCLE, "rules")
    on = [switch.replace("_", " ") for switch in SWITCHES if getattr(command.rules, switch)]
    draft.summary = f"House rules: {', '.join(on) or 'none'}."


def pause(draft: Draft, command: commands.Pause) -> None:
    draft.live.paused = command.paused
    draft.live.tumbling, draft.live.tray = False, None
    draft.summary = "Logging was paused." if command.paused else "Logging was resumed."


def hide_next(draft: Draft, command: commands.HideNext) -> None:
    draft.game.hide_next = command.hide
    draft.summary = f"The next roll will be {'hidden' if command.hide else 'shown'}."


def set_time(draft: Draft, command: commands.SetTime) -> None:
    """Rolls since the start were dated by a clock that did not know the date, so they move too."""
    if not draft.now.wants_time:
        return
    seconds, first = command.now - draft.now.wall, draft.live.first_session
    draft.live.phone_offset = command.now - draft.now.monotonic
    draft.now = replace(draft.now, wall=command.now)
    if first:
        draft.retimed = first, seconds
        for roll in list(draft.rolls.values()):
            if roll.session_id >= first:
                draft.keep(replace(roll, at=roll.at + seconds))
    if session := draft.live.session:
        draft.live.session = session.model_copy(update={"started": session.started + seconds})
    draft.summary = "The time was taken from a phone."


def dismiss_damage(draft: Draft, _: commands.DismissDamage) -> None:
    draft.game.damage = None
    draft.summary = "The damaged log was left aside."


def remember(draft: Draft, command: commands.Remember) -> None:
    draft.remembered[command.key] = command.value
    draft.summary = f"The setting {command.key} was changed."


def watch(draft: Draft, command: commands.Tumbling | commands.Calmed) -> None:
    draft.live.tumbling = isinstance(command, commands.Tumbling) and not draft.live.paused


def camera_state(draft: Draft, command: commands.CameraFault | commands.CameraRecovered) -> None:
    fault = command.message if isinstance(command, commands.CameraFault) else None
    if fault != draft.live.camera_fault:
        # Track numbers and the camera's clock may begin again.
        draft.live.camera_fault, draft.live.tumbling, draft.live.tray = fault, False, None
        draft.live.hidden_dice = None


def next_to_lapse(game: Game) -> Declaration | None:
    return game.armed or next(iter(game.queue), None)


def overdue(state: State, monotonic: float) -> bool:
    """Whether `elapse` has anything to do."""
    live = state.live
    patience = SHORT_POOL_SECONDS if live.awaiting_dice else LAPSE_SECONDS
    if live.tray and monotonic - live.tray.at >= patience:
        return True
    return bool(state.game.queue) and monotonic - live.queue_touched >= LAPSE_SECONDS and not live.tumbling


def elapse(draft: Draft, _: commands.Elapse) -> None:
    live, now = draft.live, draft.now.monotonic
    if live.tray and now - live.tray.at >= SHORT_POOL_SECONDS:
        live.awaiting_dice = False
        if now - live.tray.at >= LAPSE_SECONDS:
            live.tray = None
    declaration = next_to_lapse(draft.game)
    if declaration and now - live.queue_touched >= LAPSE_SECONDS and not live.tumbling:
        queue.take_out(draft, declaration)
        draft.summary = f"{draft.sheets[declaration.investigator_id].name}’s declaration lapsed."
