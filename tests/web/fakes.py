"""Stand-ins for the camera and the machine, which remember what they were asked."""

import io
from collections.abc import Sequence

from PIL import Image, ImageDraw

from web.ports import Declined, Finding, Hotspot, Kind, Lesson, Outline, PhotoDie, PhotoReading, Teaching

WIDTH, HEIGHT, DIE_SIZE = 640, 480, 56


def spot(number: int) -> tuple[int, int]:
    """Where the die with this number lies in `tray_jpeg`."""
    return 140 + 175 * (number % 3), 120 + 120 * (number // 3 % 3) + 20 * (number % 2)


def tray_jpeg(dice: int = 0) -> bytes:
    picture = Image.new("RGB", (WIDTH, HEIGHT), "#1f3d2d")
    for x, y in map(spot, range(dice)):
        half = DIE_SIZE / 2
        ImageDraw.Draw(picture).rounded_rectangle((x - half, y - half, x + half, y + half), 8, "#ddd")
    file = io.BytesIO()
    picture.save(file, "JPEG")
    return file.getvalue()


class FakeCamera:
    def __init__(self) -> None:
        self.view: bytes | None = tray_jpeg()
        self.corners: Outline | None = None
        self.says: list[str] = []
        self.shifted = False

    def live_view(self) -> bytes | None:
        return self.view

    def outline(self) -> Outline | None:
        return self.corners

    def set_outline(self, outline: Outline | None) -> None:
        self.corners, self.shifted = outline, False

    def advice(self) -> list[str]:
        return self.says

    def has_shifted(self) -> bool:
        return self.shifted

    def read_photo(self, picture: bytes) -> PhotoReading:
        if not picture.startswith(b"\xff\xd8"):
            raise Declined("That is not a picture.")
        dice = [
            PhotoDie(*spot(0), DIE_SIZE, 6, "standard", True),
            PhotoDie(*spot(1), DIE_SIZE, 4, "gilded", True),
            PhotoDie(*spot(2), DIE_SIZE, 2, "standard", False),
        ]
        return PhotoReading(tray_jpeg(3), WIDTH, HEIGHT, dice)


class FakeTeacher:
    def __init__(self) -> None:
        self.kinds: list[Kind] = []
        self.owner: str | None = None
        self.report = ""
        self.taught: list[Lesson] = []

    def teach(self, kinds: Sequence[Kind], owner: str | None) -> None:
        self.kinds, self.owner = list(kinds), owner

    def throw(self, look: str) -> None:
        self.taught.append(Lesson(str(len(self.taught)), look, self.kinds.pop(0), owner=self.owner))
        self.report = f"Learned {look}."

    def teaching(self) -> Teaching:
        return Teaching(self.kinds[0] if self.kinds else None, self.owner, self.report)

    def lessons(self) -> list[Lesson]:
        return self.taught

    def warnings(self) -> list[str]:
        return []

    def forget(self, lesson: str) -> None:
        self.taught = [each for each in self.taught if each.id != lesson]


class FakeMachine:
    def __init__(self) -> None:
        self.url = "http://127.0.0.1"
        self.wifi: dict[str, str] | None = {"Home": "correct horse"}
        self.off = False

    def address(self) -> str:
        return self.url

    def findings(self) -> list[Finding]:
        return [
            Finding("Camera", True, "30 frames a second."),
            Finding("Power", False, "Low.", "Use a 3 A supply."),
        ]

    def networks(self) -> list[str] | None:
        return None if self.wifi is None else list(self.wifi)

    def add_network(self, name: str, password: str) -> None:
        self.wifi = {**(self.wifi or {}), name: password}

    def hotspot(self) -> Hotspot | None:
        return None if self.wifi is None else Hotspot("Gilded Tower", "lamplight-42", "http://10.42.0.1:8066")

    def can_shut_down(self) -> bool:
        return self.wifi is not None

    def shut_down(self) -> None:
        self.off = True
