import json
import math

import cv2
import numpy as np
import pytest
import torch
from click.testing import CliRunner

from vision import crops
from vision.classifier import FACES, GLANCE_SIDE, PLACE, SKEW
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
    recipe,
    surfaces,
    typefaces,
)
from vision.training import scenes as drawing
from vision.training.__main__ import main
from vision.training.album import Album, Rows, Views, axes, draw, sheets
from vision.training.bodies import Seat
from vision.training.finding import Finding
from vision.training.inheriting import inherit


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


@pytest.fixture
def train(tmp_path, monkeypatch):
    """Six steps, on more scenes than fit in hand."""
    photo_set(tmp_path / "photos" / "mixed-colours", "train")
    sizes = {"STEPS": 6000, "SHARDS": 6000, "SHARD": 2, "SHARDS_IN_HAND": 2, "SAVE_EVERY": 2}
    for name, size in sizes.items():
        monkeypatch.setattr(recipe, name, size)

    def run(work, *words):
        words = [str(tmp_path / "photos"), "--work", str(tmp_path / work), "--effort", "0.001", *words]
        result = CliRunner().invoke(main, words)
        return result, {path.name: path.read_bytes() for path in tmp_path.glob(f"{work}/*/weights/*")}

    return run


def test_the_seed_decides_the_weights(train):
    result, weights = train("first")
    assert "mixed-colours, held out: 1 photos" in result.output, result.exception
    assert sorted(weights) == ["finder.onnx", "glance.onnx", "study.onnx"]
    assert train("second")[1] == weights
    assert train("third", "--seed", "1")[1] != weights


def test_a_stopped_run_ends_where_an_unbroken_one_does(train, tmp_path, monkeypatch):
    learn, steps = fitting.Learner.learn, []

    def stopping(learner, step, total):
        steps.append(step)
        if steps.count(5) == 1 and step == 5:
            raise KeyboardInterrupt
        learn(learner, step, total)

    unbroken = train("unbroken")[1]
    monkeypatch.setattr(fitting.Learner, "learn", stopping)
    assert train("stopped")[1] == {}
    assert train("stopped")[1] == unbroken
    assert steps[steps.index(5) + 1] == 4
    assert len(list(tmp_path.glob("stopped/*/scenes/*"))) == 2


def album_of(*scenes):
    album = Album([scenes[:1]], len(scenes), bodies.SIDE, torch.device("cpu"))
    album.add_scenes(0, sheets(scenes))
    return album


@pytest.mark.parametrize(("span", "degrees"), [(40, 0), (64, 20), (150, -50), (400, 0)])
def test_training_cuts_a_crop_as_reading_does(span, degrees):
    scene = drawing.training_scene(np.random.default_rng(0), [])
    turned = axes(*torch.tensor([[span / 64], [math.radians(degrees)], [1]]))
    learnt, _ = album_of(scene).cut(Views(torch.tensor([1]), torch.tensor([[100.3, 200.2]]), turned), 64)
    read = crops.cut(scene.pixels, crops.placing(100.3, 200.2, span, 64, degrees), 64)
    planes = torch.from_numpy(read).permute(2, 0, 1)[None].float()
    assert (learnt - planes).abs().mean() < 0.5  # one is rounded to bytes
    np.testing.assert_allclose(reading.normalised(planes), crops.normalised([read]), atol=1e-4)


def test_the_shipped_networks_agree_with_the_labels_of_turned_and_mirrored_examples():
    torch.manual_seed(0)
    scenes = [drawing.unseen_scene(np.random.default_rng(seed)) for seed in range(4)]
    album = album_of(*scenes)
    task = reading.Reading(networks.glance(), GLANCE_SIDE, album, 0)
    cut, wanted = task.examples(draw(Rows(*album.marks).usable, 100))
    found = torch.from_numpy(Network(WEIGHTS / "glance.onnx")(reading.normalised(cut).contiguous().numpy()))
    assert (found[:, FACES].argmax(1) == wanted.face).float().mean() > 0.85
    for part, label in ((PLACE, wanted.place), (SKEW, wanted.skew)):
        assert (found[:, part] - label).abs().mean() < 0.6 * label.abs().mean()

    patches, heat, geometry, _ = Finding(networks.finder(), album, 20).examples()
    finder = Network(WEIGHTS / "finder.onnx")
    cells = np.concatenate([finder((patch[None] / 255 - 0.5).contiguous().numpy()) for patch in patches])
    hot = cells.transpose(0, 2, 3, 1)[heat > 0.99]
    assert (hot[:, 0] > 0).mean() > 0.7
    assert np.median(np.abs(hot[:, 1:] - geometry.permute(0, 2, 3, 1)[heat > 0.99].numpy())) < 0.15


def test_a_network_starts_out_reading_as_the_weights_that_it_inherits():
    album = album_of(*(drawing.training_scene(np.random.default_rng(seed), []) for seed in range(3)))
    task, batches = reading.Reading(networks.glance(), GLANCE_SIDE, album, 128), []
    task.network[0].register_forward_pre_hook(lambda _, inputs: batches.append(inputs[0]))
    inherit(task, WEIGHTS / "glance.onnx")
    features = task.network[:-3](batches[0])
    inherited = task.network[-3:].eval()(features).detach().numpy()
    shipped = Network(WEIGHTS / "glance.onnx")(batches[0].contiguous().numpy())
    assert np.abs(inherited - shipped).mean() < 0.03 * np.abs(shipped).mean()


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
