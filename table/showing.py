"""From the state to the snapshot."""

from dataclasses import dataclass

from rules.circle import Party
from rules.names import DRIVES, HARMS, RESOURCES
from rules.odds import odds
from rules.wording import describe_dice
from table.openings import is_open
from table.roll import Declaration
from table.snapshot import DeclarationView, InvestigatorView, Light, Lights, RollView, Snapshot
from table.state import State
from table.verdict import status
from table.views import roll_line, roll_view

RECENT_LINES = 8

_OUTCOME_LIGHTS: dict[str | None, dict[str, Light]] = {
    "critical-failure": {"red": "slow"},
    "failure": {"red": "steady"},
    "mixed": {"amber": "steady"},
    "full": {"green": "steady"},
    "critical": {"green": "slow"},
}


@dataclass(frozen=True)
class Health:
    storage_fault: str | None
    unsaved: int
    lost: int
    saved_revision: int
    wants_time: bool


def snapshot(state: State, health: Health, version: int, *, gm: bool) -> Snapshot:
    game, live = state.game, state.live
    rolls = [roll for roll in state.rolls.values() if gm or not roll.hidden][::-1]
    views = {
        roll.id: roll_view(state, roll, saved=roll.revision <= health.saved_revision)
        for roll in rolls
        if roll.id == game.latest
        or (roll.hidden and not roll.struck)
        or (roll.investigator_id and is_open(state, roll))
        or (roll.id > game.closed_through and status(roll) == "asking")
    }
    latest = views.get(game.latest or 0)
    open_rolls = {view.investigator_id: view.id for view in views.values() if view.open}
    queue = tuple(_declaration(state, declaration) for declaration in game.queue)
    armed = next((declaration for declaration in queue if declaration.pool), None)
    party = Party(state.circle, state.sheets)
    return Snapshot(
        version=version,
        revision=game.revision,
        lights=_lights(state, health, latest),
        tumbling=live.tumbling,
        paused=live.paused,
        hide_next=game.hide_next,
        camera_fault=live.camera_fault,
        storage_fault=health.storage_fault,
        unsaved=health.unsaved,
        lost=health.lost,
        damage=game.damage if gm else None,
        wants_time=health.wants_time,
        latest=latest,
        latest_hidden=any(roll.hidden and roll.id == game.latest for roll in state.rolls.values()),
        open_rolls=tuple(view for view in views.values() if view.open or view.question or view.hidden),
        recent=tuple(roll_line(roll) for roll in rolls[:RECENT_LINES]),
        armed=armed,
        queue=queue,
        investigators=tuple(_investigator(state, id_, open_rolls.get(id_)) for id_ in state.sheets),
        circle=state.circle,
        resources={resource: party.resource(resource) for resource in RESOURCES},
        rules=game.rules,
        session=live.session,
    )


def has_secrets(state: State) -> bool:
    """Whether the GM's snapshot differs from everyone's."""
    return bool(state.game.damage) or any(roll.hidden for roll in state.rolls.values())


def _lights(state: State, health: Health, latest: RollView | None) -> Lights:
    lights: dict[str, Light] = {"blue": "off" if state.live.paused else "steady"}
    if latest and state.live.lit and not (state.live.tumbling or latest.hidden):
        lights |= _OUTCOME_LIGHTS.get(latest.outcome, {})
        if latest.gilded_taken or latest.trade:
            lights["gold"] = "steady" if latest.gilded_taken else "slow"
        if latest.question:
            lights["blue"] = "slow"
    if state.live.camera_fault or health.storage_fault:
        lights["blue"] = "fast"
    return Lights(**lights)


def _declaration(state: State, declaration: Declaration) -> DeclarationView:
    pool = declaration.pool
    rules = state.rolls[declaration.resists].rules if declaration.resists else state.game.rules
    chances = odds(pool.size, rules, raised=pool.adjustments.raise_tier) if pool else {}
    return DeclarationView(
        id=declaration.id,
        investigator_id=declaration.investigator_id,
        investigator=state.sheets[declaration.investigator_id].name,
        action=pool.action if pool else None,
        called=declaration.called,
        stakes=declaration.stakes,
        risk=declaration.risk,
        pool=pool,
        dice=pool.dice if pool else {},
        dice_text=describe_dice(pool.dice) if pool else "",
        odds={outcome: float(chance) for outcome, chance in chances.items()},
        refused_helpers=declaration.refused_helpers,
        resists=declaration.resists,
    )


def _investigator(state: State, investigator_id: str, roll_id: int | None) -> InvestigatorView:
    sheet, prefix = state.sheets[investigator_id], f"{investigator_id}."
    sources = HARMS if state.game.rules.resistance_by_harm else DRIVES
    return InvestigatorView(
        id=investigator_id,
        name=sheet.name,
        drives=dict(sheet.drives),
        resistances={source: sheet.resistance(source) for source in sources},
        marks=dict(sheet.marks),
        incapacitated=sheet.incapacitated,
        retired=sheet.retired,
        revision=max((at for key, at in state.game.changed.items() if key.startswith(prefix)), default=0),
        roll_id=roll_id,
        sheet=sheet,
    )
