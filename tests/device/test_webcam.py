import sys
import threading
from itertools import islice

import cv2
import numpy as np
import pytest

from device.cameras import usb
from device.cameras.camera import CameraError, frame_of
from device.cameras.choose import choose
from device.cameras.live import refuse_black
from device.cameras.usb import Webcam, webcam_nodes


class Sockets:
    """Linux's list of video devices, and OpenCV's view of the cameras in it."""

    def __init__(self, folder):
        self.folder = folder
        self.opened = []
        self.released = 0
        self.flowing = threading.Event()
        self.flowing.set()
        self.hung = threading.Event()

    def plug(self, node, socket="1-1", bus="usb", index=0):
        device = self.folder / "devices" / socket
        if not device.exists():
            device.mkdir(parents=True)
            (device / "subsystem").symlink_to(self.folder / "bus" / bus)
        (self.folder / node).mkdir()
        (self.folder / node / "device").symlink_to(device)
        (self.folder / node / "index").write_text(f"{index}\n")

    def unplug(self, node):
        (self.folder / node / "index").unlink()

    def capture(self, path, backend):
        self.opened.append(path)
        return Capture(self, self.folder / path.removeprefix("/dev/") / "index")


class Capture:
    def __init__(self, sockets, present):
        self.sockets = sockets
        self.isOpened = present.exists

    def set(self, name, value):
        return True

    def read(self):
        if not self.sockets.flowing.is_set():
            self.sockets.hung.set()
            self.sockets.flowing.wait()
        return (True, np.full((480, 640, 3), 90, np.uint8)) if self.isOpened() else (False, None)

    def release(self):
        self.sockets.released += 1


@pytest.fixture
def sockets(tmp_path, monkeypatch):
    sockets = Sockets(tmp_path)
    monkeypatch.setattr(usb, "sys", type("Linux", (), {"platform": "linux"}))
    monkeypatch.setattr(usb, "VIDEO_DEVICES", tmp_path)
    monkeypatch.setattr(cv2, "VideoCapture", sockets.capture)
    yield sockets
    sockets.flowing.set()


def test_webcams_are_counted_without_codecs_and_metadata_nodes(sockets):
    sockets.plug("video0", "csi", bus="platform")
    sockets.plug("video9", "1-1")
    sockets.plug("video10", "1-1", index=1)
    sockets.plug("video2", "1-2")
    assert webcam_nodes() == ["/dev/video9", "/dev/video2"]


def test_an_unplugged_webcam_is_a_fault_and_comes_back_under_another_node(sockets):
    sockets.plug("video0")
    camera = Webcam()
    with pytest.raises(CameraError, match="has stopped"), camera.open() as frames:
        before = next(frames)
        assert (before.small.shape, before.full().shape) == ((240, 320), (480, 640, 3))
        sockets.unplug("video0")
        list(frames)
    with pytest.raises(CameraError, match="No webcam usb:0"), camera.open():
        pass
    sockets.plug("video2")
    with camera.open() as frames:
        assert next(frames).seconds > before.seconds
    assert (sockets.opened, sockets.released) == (["/dev/video0", "/dev/video2"], 2)


def test_a_hung_webcam_is_a_fault_and_retries_pile_up_no_threads(sockets, monkeypatch):
    sockets.plug("video0")
    camera = Webcam()
    with pytest.raises(CameraError, match="no pictures"), camera.open() as frames:
        next(frames)
        monkeypatch.setattr(usb, "PATIENCE_SECONDS", 0.2)
        sockets.flowing.clear()
        assert sockets.hung.wait(60)
        list(frames)
    with pytest.raises(CameraError, match="has hung"), camera.open():
        pass
    assert len(sockets.opened) == 1


def test_on_a_pi_auto_is_never_the_demo_and_takes_a_webcam_plugged_in_later(sockets, on_a_pi, monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    camera = choose("auto")
    with pytest.raises(CameraError, match=r"picamera2.*No webcam"), camera.open():
        pass
    sockets.plug("video0")
    with camera.open() as frames:
        assert next(frames).small.mean() == 90
    assert camera.name == "webcam usb:0"


def filmed(*stretches):
    levels = [level for level, seconds in stretches for _ in range(seconds * 10)]
    return (frame_of(n / 10, np.full((24, 32), level, np.uint8)) for n, level in enumerate(levels))


def test_a_moment_of_black_is_passed_on():
    assert len(list(refuse_black(filmed((90, 1), (0, 2), (90, 1), (0, 2))))) == 60


def test_lasting_black_is_a_fault():
    with pytest.raises(CameraError, match="only black"):
        list(refuse_black(filmed((90, 1), (16, 4))))


def test_a_camera_that_opens_black_gives_no_frame_until_it_sees():
    assert [frame.seconds for frame in islice(refuse_black(filmed((0, 2), (90, 1))), 1)] == [2.0]
