"""Marks, scars, incapacity and retirement."""

from dataclasses import replace

from rules.errors import IllegalMove, require
from rules.names import Action, Harm
from rules.pool import MAX_RATING
from rules.sheet import MAX_MARKS, Scar, Sheet


def take_mark(sheet: Sheet, harm: Harm) -> Sheet:
    """One more mark. On a full track it clears the track, incapacitates, and leaves a scar to describe."""
    require(not sheet.retired, f"{sheet.name} has retired.")
    if sheet.marks[harm] < MAX_MARKS:
        return replace(sheet, marks={**sheet.marks, harm: sheet.marks[harm] + 1})
    return replace(
        sheet, marks={**sheet.marks, harm: 0}, incapacitated=True, scars=(*sheet.scars, Scar(harm))
    )


def clear_mark(sheet: Sheet, harm: Harm) -> Sheet:
    require(sheet.marks[harm], f"{sheet.name} has no such mark to clear.")
    return replace(sheet, marks={**sheet.marks, harm: sheet.marks[harm] - 1})


def describe_scar(sheet: Sheet, text: str, lowered: Action, raised: Action) -> Sheet:
    """Give the waiting scar its line of text, and move one point from one action to another."""
    index = sheet.open_scar
    if index is None:
        raise IllegalMove(f"{sheet.name} has no new scar to describe.")
    require(text.strip(), "A scar needs a line of text.")
    require(lowered != raised, "A scar moves a point from one action to a different one.")
    require(sheet.ratings[lowered], f"A scar cannot take a point from {lowered.title()}, which has none.")
    require(sheet.ratings[raised] < MAX_RATING, f"{raised.title()} is at 3, the highest rating.")
    scars = list(sheet.scars)
    scars[index] = Scar(scars[index].harm, text.strip(), lowered, raised)
    ratings = {**sheet.ratings, lowered: sheet.ratings[lowered] - 1, raised: sheet.ratings[raised] + 1}
    return replace(sheet, scars=tuple(scars), ratings=ratings)


def bring_to_safety(sheet: Sheet) -> Sheet:
    require(sheet.incapacitated, f"{sheet.name} is not incapacitated.")
    return replace(sheet, incapacitated=False)


def retire(sheet: Sheet) -> Sheet:
    require(sheet.may_retire, "It takes a fourth scar to retire an investigator.")
    return replace(sheet, retired=True)
