"""The camera, as the set-up page sees it."""

import io
import threading

from pydantic import BaseModel

from gilded_tower.photos import cropped_photo
from table import commands
from table.table import Table
from vision import advice
from vision.frame import Frame, Outline, Pixels
from vision.pictures import PictureError, load_picture, shrink, to_jpeg
from vision.tracker import Read, Tracker
from web.ports import Declined, PhotoDie, PhotoReading

LIVE_SIDE = 960
PHOTO_SIDE = 2000  # a phone's photo is decoded no larger than it needs to be
FRAME_PATIENCE_SECONDS = 1.0
SHIFT_CHECK_SECONDS = 5.0
SHIFT_CHECKS = 2  # in a row, so that a passing arm is no shift


class Tray(BaseModel):
    outline: Outline
    landmark: str


class Viewfinder:
    def __init__(self, table: Table, tracker: Tracker, read: Read) -> None:
        self._table = table
        self._tracker = tracker
        self._read = read
        self._decoding = threading.Lock()
        self._handover = threading.Condition()
        self._wanted = False
        self._picture: Pixels | None = None
        self._next_check = 0.0
        self._times_shifted = 0
        self._recall_tray()

    def offer(self, frame: Frame) -> None:
        """From the capture loop, which alone may take a frame's full picture, and does so only on request."""
        if self._wanted:
            picture = frame.full().copy()
            with self._handover:
                self._picture, self._wanted = picture, False
                self._handover.notify_all()
        if not 0 < self._next_check - frame.seconds <= SHIFT_CHECK_SECONDS:
            self._next_check = frame.seconds + SHIFT_CHECK_SECONDS
            tray = self._recall_tray()  # a restored backup may have brought another
            shifted = tray is not None and advice.has_shifted(tray.landmark, frame.small)
            self._times_shifted = self._times_shifted + 1 if shifted else 0

    def picture(self) -> Pixels | None:
        with self._handover:
            self._wanted = True
            taken = self._handover.wait_for(lambda: not self._wanted, FRAME_PATIENCE_SECONDS)
            return self._picture if taken else None

    def live_view(self) -> bytes | None:
        picture = self.picture()
        return None if picture is None else to_jpeg(shrink(picture, LIVE_SIDE))

    def outline(self) -> Outline | None:
        return self._tracker.outline

    def set_outline(self, outline: Outline | None) -> None:
        stored = None
        if outline:
            if (picture := self.picture()) is None:
                raise Declined("The camera gives no picture to draw the tray's outline on.")
            stored = Tray(outline=outline, landmark=advice.landmark(picture)).model_dump(mode="json")
        self._table.submit(commands.Remember(key="tray", value=stored))
        self._recall_tray()
        self._times_shifted = 0

    def advice(self) -> list[str] | None:
        if (picture := self.picture()) is None:
            return None
        return [each.text for each in advice.advise(picture, self.outline(), self._read(picture))]

    def has_shifted(self) -> bool:
        return self._times_shifted >= SHIFT_CHECKS

    def read_photo(self, picture: bytes) -> PhotoReading:
        try:
            with self._decoding:  # one at a time, to bound memory
                pixels = load_picture(io.BytesIO(picture), PHOTO_SIDE)
        except PictureError as error:
            raise Declined(f"That photo cannot be read: {error}.") from error
        if not (dice := self._read(pixels)):
            raise Declined("No dice were found. Try again from straight above, with every die in view.")
        photo = cropped_photo(pixels, dice)
        scale = photo.scale
        return PhotoReading(
            photo.jpeg,
            round(photo.width * scale),
            round(photo.height * scale),
            [
                PhotoDie(
                    (die.x - photo.left) * scale,
                    (die.y - photo.top) * scale,
                    die.size * scale,
                    die.value,
                    die.kind,
                    die.sure,
                )
                for die in dice
            ],
        )

    def _recall_tray(self) -> Tray | None:
        stored = self._table.remembered("tray")
        tray = Tray.model_validate(stored) if stored else None
        if (outline := tray.outline if tray else None) != self._tracker.outline:
            self._tracker.outline = outline
        return tray
