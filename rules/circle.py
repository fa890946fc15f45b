"""The circle: its assignments, game sessions, Illumination and resources.

A move that touches the investigators too takes and returns a `Party`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from rules.errors import IllegalMove, require
from rules.names import HARMS, RESISTANCES, RESOURCES, Resource
from rules.sheet import MAX_NAME, MAX_TEXT, Gauge, Sheet

KeysFulfilled = Literal["none", "some", "all"]

MAX_SESSIONS = 3
QUESTIONS = 3
MAX_TRACK = 99
KEY_ILLUMINATION: Mapping[KeysFulfilled, int] = {"none": 0, "some": 2, "all": 4}


@dataclass(frozen=True)
class Assignment:
    name: str = ""
    sessions: int = 0  # game sessions begun


@dataclass(frozen=True)
class Circle:
    name: str = ""
    abilities: str = ""
    abilities_due: int = 0
    illumination: int = 0
    track_length: int = 24
    milestones: tuple[int, ...] = (7, 14, 21)
    resources_spent: Mapping[Resource, int] = field(default_factory=lambda: dict.fromkeys(RESOURCES, 0))
    assignment: Assignment | None = None
    in_session: bool = False

    def __post_init__(self) -> None:
        names = (self.name, self.assignment.name if self.assignment else "")
        require(max(map(len, names)) <= MAX_NAME, f"A name is {MAX_NAME} characters at most.")
        require(len(self.abilities) <= MAX_TEXT, f"A circle's abilities are {MAX_TEXT} characters at most.")
        require(1 <= self.track_length <= MAX_TRACK, f"The Illumination track is 1 to {MAX_TRACK} long.")
        require(
            0 <= self.illumination < self.track_length,
            f"Illumination is 0 to {self.track_length - 1}: a full track is cleared.",
        )
        require(
            all(1 <= milestone <= self.track_length for milestone in self.milestones),
            f"Milestones lie on the track, from 1 to {self.track_length}.",
        )
        require(min(self.resources_spent.values()) >= 0, "A resource never exceeds the members plus one.")


@dataclass(frozen=True)
class Party:
    circle: Circle
    sheets: Mapping[str, Sheet]  # by investigator id

    def resource(self, resource: Resource) -> Gauge:
        most = sum(not sheet.retired for sheet in self.sheets.values()) + 1
        return Gauge(max(0, most - self.circle.resources_spent[resource]), most)

    def changed(self, circle: Circle, change: Callable[[Sheet], Sheet]) -> "Party":
        """This party with another circle, and every investigator still in play changed."""
        return Party(circle, {id_: s if s.retired else change(s) for id_, s in self.sheets.items()})


def start_assignment(party: Party, name: str = "") -> Party:
    """A game session already under way counts as the assignment's first."""
    require(not party.circle.assignment, "One assignment ends before the next begins.")
    circle = replace(party.circle, assignment=Assignment(name.strip(), int(party.circle.in_session)))
    return replace(party, circle=circle)


def start_session(party: Party) -> Party:
    require(not party.circle.in_session, "A game session is already under way.")
    assignment = party.circle.assignment
    if assignment:
        require(assignment.sessions < MAX_SESSIONS, "An assignment lasts three game sessions at most.")
        assignment = replace(assignment, sessions=assignment.sessions + 1)
    return party.changed(replace(party.circle, assignment=assignment, in_session=True), _train_ready)


def end_session(party: Party) -> Party:
    """Train dice that were not rolled are lost."""
    require(party.circle.in_session, "No game session is under way.")
    return party.changed(replace(party.circle, in_session=False), lambda sheet: replace(sheet, train_dice=0))


def illumination_earned(yes_answers: int, keys: KeysFulfilled) -> int:
    require(0 <= yes_answers <= QUESTIONS, "There are three Illumination questions.")
    return yes_answers + KEY_ILLUMINATION[keys]


def end_assignment(party: Party, yes_answers: int, keys: KeysFulfilled) -> Party:
    """Award Illumination and hand back gear. A full track brings advancement and refills the resources."""
    circle = party.circle
    require(circle.assignment, "No assignment is under way.")
    filled, rest = divmod(circle.illumination + illumination_earned(yes_answers, keys), circle.track_length)
    circle = replace(circle, assignment=None, illumination=rest, abilities_due=circle.abilities_due + filled)
    if filled:
        circle = replace(circle, resources_spent=dict.fromkeys(RESOURCES, 0))
    return party.changed(circle, lambda s: replace(s, gear=(), advancements_due=s.advancements_due + filled))


def take_circle_ability(circle: Circle, ability: str) -> Circle:
    require(circle.abilities_due, "The circle takes an ability when it fills its Illumination track.")
    require(ability.strip(), "An ability needs a line of text.")
    abilities = f"{circle.abilities}\n{ability.strip()}".strip()
    return replace(circle, abilities=abilities, abilities_due=circle.abilities_due - 1)


def spend_resource(party: Party, resource: Resource, investigator: str) -> Party:
    circle, sheet = party.circle, party.sheets[investigator]
    require(not circle.assignment, "Resources are spent between assignments.")
    require(not sheet.retired, f"{sheet.name} has retired.")
    require(party.resource(resource).available, f"The circle has no {resource.title()} left.")
    helped = _apply(resource, sheet)
    if helped == sheet:
        raise IllegalMove(f"{resource.title()} would change nothing for {sheet.name}, so it was not spent.")
    spent = {**circle.resources_spent, resource: circle.resources_spent[resource] + 1}
    return Party(replace(circle, resources_spent=spent), {**party.sheets, investigator: helped})


def _apply(resource: Resource, sheet: Sheet) -> Sheet:
    match resource:
        case "stitch":
            return replace(sheet, marks=dict.fromkeys(HARMS, 0))
        case "refresh":
            drives = {drive: Gauge(gauge.maximum, gauge.maximum) for drive, gauge in sheet.drives.items()}
            return replace(sheet, drives=drives, resisted=dict.fromkeys(RESISTANCES, 0))
        case "train":
            return replace(sheet, train_waiting=sheet.train_waiting + 1)


def _train_ready(sheet: Sheet) -> Sheet:
    return replace(sheet, train_dice=sheet.train_dice + sheet.train_waiting, train_waiting=0)
