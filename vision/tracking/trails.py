"""Follows a die that slides on its face, by its markings. One that tumbles is lost."""

from dataclasses import dataclass

from vision.tracking.view import Patch, View, best_match

LIKENESS = 0.7  # the correlation from which a place still shows its die
PORTRAIT, SEARCHED = 1.2, 2.4  # die edges
BLINK = 0.11  # seconds for which a sliding die may be blurred or hidden


@dataclass(frozen=True)
class Trail:
    patch: Patch
    view: View

    def followed(self, view: View) -> "Trail | None":
        place, picture = self.patch.of(view.detail, SEARCHED), self.patch.of(self.view.detail, PORTRAIT)
        likeness, (right, down) = best_match(place, picture)
        if likeness >= LIKENESS:
            return Trail(Patch(self.patch.x + right, self.patch.y + down, self.patch.edge), view)
        return self if view.seconds - self.view.seconds < BLINK else None
