"""Stand-ins for the camera and the machine, which remember what they were asked."""

import io

from PIL import Image, ImageDraw

from web.ports import Declined, Finding, Hotspot, Lesson, PhotoDie, PhotoReading, Teaching

WIDTH, HEIGHT, DIE_SIZE = 640, 480, 56


def spot(number):
    """Where the die with this number lies in `tray_jpeg`."""
    return 140 + 175 * (number % 3), 120 + 120 * (number // 3 % 3) + 20 * (number % 2)


def tray_jpeg(dice=0):
    picture = Image.new("RGB", (WIDTH, HEIGHT), "#1f3d2d")
    for x, y in map(spot, range(dice)):
        half = DIE_SIZE / 2
        ImageDraw.Draw(picture).rounded_rectangle((x - half, y - half, x + half, y + half), 8, "#ddd")
    file = io.BytesIO()
    picture.save(file, "JPEG")
    return file.getvalue()


class FakeCamera:
    def __init__(self):
        self.view = tray_jpeg()
        self.corners = None
        self.says = []
        self.shifted = False

    def live_view(self):
        return self.view

    def outline(self):
        return self.corners

    def set_outline(self, outline):
        self.corners, self.shifted = outline, False

    def advice(self):
        return self.says

    def has_shifted(self):
        return self.shifted

    def read_photo(self, picture):
        if not picture.startswith(b"\xff\xd8"):
            raise Declined("That is not a picture.")
        dice = [
            PhotoDie(*spot(0), DIE_SIZE, 6, "standard", True),
            PhotoDie(*spot(1), DIE_SIZE, 4, "gilded", True),
            PhotoDie(*spot(2), DIE_SIZE, 2, "standard", False),
        ]
        return PhotoReading(tray_jpeg(3), WIDTH, HEIGHT, dice)


class FakeTeacher:
    def __init__(self):
        self.kinds, self.owner, self.report = [], None, ""
        self.taught = []

    def teach(self, kinds, owner):
        self.kinds, self.owner = list(kinds), owner

    def throw(self, look):
        self.taught.append(Lesson(str(len(self.taught)), look, self.kinds.pop(0), owner=self.owner))
        self.report = f"Learned {look}."

    def teaching(self):
        return Teaching(self.kinds[0] if self.kinds else None, self.owner, self.report)

    def lessons(self):
        return self.taught

    def forget(self, lesson):
        self.taught = [each for each in self.taught if each.id != lesson]


class FakeMachine:
    def __init__(self):
        self.url = "http://127.0.0.1"
        self.wifi = {"Home": "correct horse"}
        self.off = False

    def address(self):
        return self.url

    def findings(self):
        return [
            Finding("Camera", True, "30 frames a second."),
            Finding("Power", False, "Low.", "Use a 3 A supply."),
        ]

    def networks(self):
        return None if self.wifi is None else list(self.wifi)

    def add_network(self, name, password):
        self.wifi[name] = password

    def hotspot(self):
        return None if self.wifi is None else Hotspot("Gilded Tower", "lamplight-42", "http://10.42.0.1:8066")

    def can_shut_down(self):
        return self.wifi is not None

    def shut_down(self):
        self.off = True
