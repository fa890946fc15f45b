import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from device.cameras.camera import CameraError, frame_of, shrink
from device.cameras.choose import choose, is_demo
from device.cameras.video import VideoFile, paced


def film(path, frames=12, fps=15, size=(640, 360)):
    writer = cv2.VideoWriter(str(path.with_name("take.avi")), cv2.VideoWriter.fourcc(*"MJPG"), fps, size)
    for n in range(frames):
        writer.write(np.full((*size[::-1], 3), 20 * n, np.uint8))
    writer.release()
    return path.with_name("take.avi").rename(path)


def test_a_file_gives_every_frame_in_order_at_its_own_times(tmp_path):
    with VideoFile(film(tmp_path / "roll.avi"), real_time=False).open() as frames:
        seen = list(frames)
    assert [frame.seconds for frame in seen] == pytest.approx([n / 15 for n in range(12)], abs=0.002)
    assert [frame.small.mean() for frame in seen] == pytest.approx(range(0, 240, 20), abs=4)
    assert (seen[0].small.shape, seen[0].full().shape) == ((180, 320), (360, 640, 3))


@pytest.mark.parametrize("name", ["20:15.avi", "dés jetés.avi", "100%d.avi"])
def test_any_file_name_is_just_a_name(tmp_path, monkeypatch, name):
    film(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    with VideoFile(Path(name), real_time=False).open() as frames:
        assert len(list(frames)) == 12


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.mp4", b""),
        ("notes.mp4", b"not a video\n"),
        ("notes.txt", b"not a video\n" * 5000),
        ("photo.jpg", cv2.imencode(".jpg", np.zeros((64, 64, 3), np.uint8))[1].tobytes()),
    ],
    ids=["empty", "text", "long text", "photo"],
)
def test_a_file_that_is_no_video_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CameraError, match=f"{name} is not a video"):
        choose(str(tmp_path / name))


def test_a_video_too_narrow_to_watch_is_refused(tmp_path):
    with pytest.raises(CameraError, match="too small or narrow to show dice, at 1280×32 pixels"):
        VideoFile(film(tmp_path / "strip.avi", size=(1280, 32)), real_time=False)


def test_opencv_and_ffmpeg_add_nothing_to_the_refusal(tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    script = """if True:
        import sys
        from device.cameras.choose import CameraError, choose
        try:
            choose(sys.argv[1])
        except CameraError:
            print("refused")
    """
    result = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "notes.mp4"], capture_output=True, text=True
    )
    assert (result.stdout, result.stderr) == ("refused\n", "")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CameraError, match=r"gone\.mp4: No such file"):
        choose(str(tmp_path / "gone.mp4"))


@pytest.mark.parametrize("choice", ["usb", "usb:", "usb:-1", "usb:one", "usb:" + "9" * 5000], ids=len)
def test_a_mistyped_webcam_is_refused(choice):
    with pytest.raises(CameraError, match="usb:0"):
        choose(choice)


def test_off_a_pi_auto_is_the_demo(off_a_pi):
    assert is_demo("auto")
    assert not is_demo("usb:0")


def test_on_a_pi_only_asking_gives_the_demo(on_a_pi):
    assert is_demo("demo")
    assert not is_demo("auto")


def test_real_time_waits_for_each_frame_and_catches_up_without_dropping_any():
    now = 100.0

    def sleep(seconds):
        nonlocal now
        now += seconds

    shown = []
    for _ in paced((frame_of(5 + n / 10, np.zeros((2, 2), np.uint8)) for n in range(6)), lambda: now, sleep):
        shown.append(now)
        sleep(0.25 if len(shown) == 2 else 0)
    assert shown == pytest.approx([100, 100.1, 100.35, 100.35, 100.4, 100.5])


@pytest.mark.parametrize(("full", "small"), [((2224, 1080), (320, 155)), ((120, 160), (120, 160))])
def test_the_small_view_keeps_its_shape_and_is_never_enlarged(full, small):
    assert shrink(np.zeros((*full, 3), np.uint8)).shape == small
