"""Several readings of the same resting dice, made into one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from vision.die import Die, Doubt
from vision.tracking.view import Patch

SAME_PLACE = 0.35  # die edges


@dataclass(frozen=True, eq=False)
class Seen:
    die: Die
    patch: Patch


Reading = Sequence[Seen]


def at_place(patch: Patch, reading: Reading) -> Seen | None:
    return next((seen for seen in reading if patch.edges_from(seen.patch) < SAME_PLACE), None)


def agree(first: Reading, second: Reading) -> bool:
    twins = [at_place(seen.patch, first) for seen in second]
    return len(first) == len(second) and all(
        twin and twin.die.value == seen.die.value for twin, seen in zip(twins, second, strict=True)
    )


def consensus(readings: Sequence[Reading]) -> list[Seen]:
    """The dice in most readings. A value is sure if most are sure of it, or one is and all agree."""
    places: list[Seen] = []
    for reading in reversed(readings):
        places += [seen for seen in reading if not at_place(seen.patch, places)]
    dice = []
    for place in places:
        votes = [seen for reading in reversed(readings) if (seen := at_place(place.patch, reading))]
        if 2 * len(votes) > len(readings):
            dice.append(_verdict(votes))
    return dice


def _verdict(newest_first: Sequence[Seen]) -> Seen:
    sure = [seen for seen in newest_first if seen.die.doubt is None]
    values = [seen.die.value for seen in newest_first]
    most_are_sure = 2 * len(sure) > len(newest_first) and len({seen.die.value for seen in sure}) == 1
    lies_flat = all(seen.die.doubt in (None, "unreadable") for seen in newest_first)
    if most_are_sure or (sure and lies_flat and len(set(values)) == 1):
        return sure[0]
    likeliest = max(sure or newest_first, key=lambda seen: values.count(seen.die.value))
    doubt: Doubt = next((seen.die.doubt for seen in newest_first if seen.die.doubt), "unreadable")
    return Seen(replace(likeliest.die, doubt=doubt), likeliest.patch)
