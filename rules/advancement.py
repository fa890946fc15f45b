"""What an investigator gains when the circle fills its Illumination track."""

from dataclasses import dataclass, replace

from rules.errors import require
from rules.names import Action, Drive
from rules.pool import MAX_RATING
from rules.sheet import MAX_DRIVE, Gauge, Sheet


@dataclass(frozen=True)
class Advancement:
    """A player's picks. Exactly two of the four are set."""

    action_point: Action | None = None
    drive_points: tuple[Drive, Drive] | None = None  # one point each; the same drive may be named twice
    ability: str | None = None
    gild: Action | None = None


def advance(sheet: Sheet, picks: Advancement) -> Sheet:
    require(sheet.advancements_due, "Advancement comes when the circle fills its Illumination track.")
    ability = (picks.ability or "").strip()
    taken = sum(map(bool, (picks.action_point, picks.drive_points, ability, picks.gild)))
    require(taken == 2, f"Each player takes two different advancements, not {taken}.")
    if action := picks.action_point:
        require(sheet.ratings[action] < MAX_RATING, f"{action.title()} is at 3, the highest rating.")
        sheet = replace(sheet, ratings={**sheet.ratings, action: sheet.ratings[action] + 1})
    for drive in picks.drive_points or ():
        gauge = sheet.drives[drive]
        require(gauge.maximum < MAX_DRIVE, f"{drive.title()} cannot grow past a maximum of 9.")
        sheet = replace(sheet, drives={**sheet.drives, drive: Gauge(gauge.available + 1, gauge.maximum + 1)})
    if ability:
        sheet = replace(sheet, abilities=f"{sheet.abilities}\n{ability}".strip())
    if picks.gild:
        require(picks.gild not in sheet.gilded, f"{picks.gild.title()} is already gilded.")
        sheet = replace(sheet, gilded=(*sheet.gilded, picks.gild))
    return replace(sheet, advancements_due=sheet.advancements_due - 1)
