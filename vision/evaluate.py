"""How a reading compares with its labels."""

from collections.abc import Sequence
from dataclasses import dataclass

from vision.die import Die
from vision.frame import Pixels
from vision.labels import LabelledDie, LabelledPicture, centre, sides_apart
from vision.marking import tile

SAME_PLACE = 0.6  # of the label's longer side


@dataclass(frozen=True)
class Match:
    """A label and the die read there. A missed die has no `die`, and a phantom no `label`."""

    label: LabelledDie | None
    die: Die | None

    @property
    def right(self) -> bool:
        return self.label is not None and self.die is not None and self.label.value == self.die.value

    @property
    def unsure(self) -> bool:
        return self.die is not None and not self.die.sure

    def picture(self, pixels: Pixels, file: str) -> Pixels:
        truth = self.label.value if self.label else "no die"
        verdict = f"is {truth}, read {self.die.label if self.die else 'none'}"
        caption = (verdict, file[-20:].encode("ascii", "replace").decode())
        if self.label:
            return tile(pixels, *centre(self.label.box), max(self.label.box[2:]), caption)
        assert self.die
        return tile(pixels, self.die.x, self.die.y, self.die.size, caption)


def compare(picture: LabelledPicture, dice: Sequence[Die]) -> list[Match]:
    labels, spare, matches = list(picture.dice), list(dice), []
    candidates = [
        (label, die) for label in labels for die in spare if sides_apart(label.box, die) <= SAME_PLACE
    ]
    for label, die in sorted(candidates, key=lambda pair: sides_apart(pair[0].box, pair[1])):
        if label in labels and die in spare:
            labels.remove(label)
            spare.remove(die)
            matches.append(Match(label, die))
    phantoms = [die for die in spare if not _excused(picture, die)]
    return [*matches, *(Match(label, None) for label in labels), *(Match(None, die) for die in phantoms)]


def _excused(picture: LabelledPicture, die: Die) -> bool:
    """Asking about a decoy is no error; being sure of one is."""
    boxes = picture.ignore if die.sure else [*picture.ignore, *picture.decoys]
    return any(sides_apart(box, die) <= SAME_PLACE for box in boxes)


def figures(pictures: Sequence[Sequence[Match]]) -> dict[str, int]:
    matches = [match for picture in pictures for match in picture]
    return {
        "photos": len(pictures),
        "whole": sum(all(match.right for match in picture) for picture in pictures),
        "dice": len(matches),
        "right": sum(match.right for match in matches),
        "missed": sum(match.die is None for match in matches),
        "phantom": sum(match.label is None for match in matches),
        "unsure": sum(match.unsure for match in matches),
        "silent": sum(not match.right and not match.unsure for match in matches),
    }
