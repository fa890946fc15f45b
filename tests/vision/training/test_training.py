import json
import math

import cv2
import numpy as np
import pytest
import torch
from click.testing import CliRunner

from vision.classifier import GLANCE_SIDE
from vision.finder import Finder
from vision.network import WEIGHTS, Network
from vision.render.dice import draw_die
from vision.render.markings import plain_typeface
from vision.render.props import tray_floor
from vision.training import (
    bodies,
    clutter,
    fitting,
    materials,
    networks,
    photos,
    reading,
    surfaces,
    typefaces,
)
from vision.training import scenes as drawing
from vision.training.__main__ import main
from vision.training.bodies import Seat
from vision.training.finding import PATCH, Finding
from vision.training.inheriting import inherit
from vision.training.marks import Picture, joined


@pytest.fixture(autouse=True)
def packages(monkeypatch):
    """OpenCV's lettering and drawn pictures stand in for Debian's fonts and photographs."""
    monkeypatch.setattr(clutter, "photographs", lambda: [tray_floor(320, 240)])
    monkeypatch.setattr(clutter, "cut_outs", lambda: [np.full((40, 60, 4), 200, np.uint8)])
    for module in (materials, typefaces):
        monkeypatch.setattr(module, "families", lambda held_out: [[plain_typeface]])
    for module in (bodies, materials, reading, surfaces):
        monkeypatch.setattr(module, "logos", lambda: [(plain_typeface, "@"), (plain_typeface, "#")])


def photo_set(folder, use, count=5):
    folder.mkdir(parents=True)
    images = []
    for n in range(count):
        picture = tray_floor(320, 240, seed=n)
        draw_die(picture, n % 6 + 1, 80, 80, 40)
        cv2.imwrite(str(folder / f"{n}.jpg"), picture)
        die = {"box": [50, 50, 60, 60], "value": n % 6 + 1, "face": "pips"}
        images.append({"file": f"{n}.jpg", "dice": [die], "ignore": []})
    (folder / "labels.json").write_text(json.dumps({"use": use, "images": images}))
    return folder


def test_only_sets_marked_for_training_are_used(tmp_path):
    allowed = photo_set(tmp_path / "a", "train")
    photo_set(tmp_path / "b", "check")
    assert photos.training_sets(tmp_path) == [allowed]


def test_held_out_photos_are_never_trained_on(tmp_path):
    folder = photo_set(tmp_path / "mixed-colours", "train", 10)
    trained, held = ({entry["file"] for entry in photos.entries(folder, out)} for out in (False, True))
    assert (len(trained), len(held), trained & held) == (8, 2, set())


def test_a_folder_without_training_photos_is_refused_in_one_line(tmp_path):
    result = CliRunner().invoke(main, [str(tmp_path), "--work", str(tmp_path / "work")])
    assert result.exit_code == 1
    assert result.output == f'Error: no folder in {tmp_path} has a labels.json with "use": "train"\n'


def test_the_same_seed_gives_the_same_weights(tmp_path):
    photo_set(tmp_path / "photos" / "mixed-colours", "train")
    made = []
    for work in (tmp_path / "first", tmp_path / "second"):
        result = CliRunner().invoke(
            main, [str(tmp_path / "photos"), "--work", str(work), "--effort", "0.0001"]
        )
        assert "mixed-colours, held out: 1 photos" in result.output, result.exception
        made.append({path.name: path.read_bytes() for path in work.glob("*/weights/*")})
    assert sorted(made[0]) == ["finder.onnx", "glance.onnx", "study.onnx"]
    assert made[0] == made[1]


def test_a_stopped_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "SAVE_EVERY", 2)
    scenes = [drawing.training_scene(np.random.default_rng(0), [])]

    def train(name, stop_after=None):
        torch.manual_seed(0)
        task = reading.Reading(networks.glance(), GLANCE_SIDE, scenes, [])
        loss, steps = task.loss, []

        def counted(rng):
            if len(steps) == stop_after:
                raise KeyboardInterrupt
            steps.append(rng)
            return loss(rng)

        task.loss = counted
        fitting.fit(task, 5, fitting.RATE, 0, tmp_path / name)
        return task.state_dict(), len(steps)

    with pytest.raises(KeyboardInterrupt):
        train("stopped.pt", stop_after=3)
    resumed, steps = train("stopped.pt")
    assert steps == 3
    torch.testing.assert_close(resumed, train("unbroken.pt")[0], rtol=0, atol=0)


def test_a_network_starts_out_reading_as_the_weights_that_it_inherits():
    scenes = [drawing.training_scene(np.random.default_rng(seed), []) for seed in range(3)]
    task, batches = reading.Reading(networks.glance(), GLANCE_SIDE, scenes, []), []
    task.network[0].register_forward_pre_hook(lambda _, inputs: batches.append(inputs[0]))
    inherit(task, WEIGHTS / "glance.onnx")
    features = task.network[:-3](batches[0])
    inherited = task.network[-3:].eval()(features).detach().numpy()
    shipped = Network(WEIGHTS / "glance.onnx")(batches[0].contiguous().numpy())
    assert np.abs(inherited - shipped).mean() < 0.03 * np.abs(shipped).mean()


def test_the_finder_is_shown_pictures_in_training_as_it_is_in_use(monkeypatch):
    picture = drawing.training_scene(np.random.default_rng(0), []).pixels[:PATCH, :PATCH].copy()
    picture[0, 0] = 255
    monkeypatch.setattr("vision.training.finding.recoloured", lambda *_: picture)
    task, trained_on, used_on = Finding(networks.finder(), [Picture(picture, joined([]))], []), [], []
    task.network[0].register_forward_pre_hook(lambda _, inputs: trained_on.append(inputs[0][0].numpy()))
    task.loss(np.random.default_rng(0))
    monkeypatch.setattr(
        Network, "__call__", lambda _, batch: used_on.append(batch[0]) or np.zeros((1, 4, 1, 1))
    )
    Finder(WEIGHTS).find(picture, PATCH)
    assert np.abs(trained_on[0] - used_on[0]).mean() < 0.01


def test_a_start_folder_without_weights_is_refused_in_one_line(tmp_path):
    result = CliRunner().invoke(main, [str(tmp_path), "--start", str(tmp_path)])
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert "finder.onnx" in result.output


def test_drawn_dice_touch_but_never_pass_through_each_other():
    square = Seat(0, 40, 0)
    assert not square.clashes(Seat(41, 40, 0))
    assert square.clashes(Seat(41, 40, math.pi / 4))


def test_opencv_runs_an_exported_network_as_pytorch_does(tmp_path):
    torch.manual_seed(0)
    network, batch = networks.glance(), torch.randn(3, 3, GLANCE_SIDE, GLANCE_SIDE)
    networks.export(network, GLANCE_SIDE, tmp_path / "glance.onnx")
    exported = Network(tmp_path / "glance.onnx")(batch.numpy())
    np.testing.assert_allclose(exported, network(batch).detach().numpy(), atol=1e-3)
