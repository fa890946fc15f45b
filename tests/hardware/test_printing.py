import math

import pytest
import trimesh
from manifold3d import Manifold, Mesh

from hardware import manual
from hardware.assembly import Part, parts
from hardware.checks import printing
from hardware.downloads import stl
from hardware.solids import box, facing, polygon
from hardware.tower import Tower

PARTS = {part.name: part for part in parts(Tower())}


def failures(part):
    return {finding.check for finding in printing.findings(part) if not finding.passed}


@pytest.mark.parametrize("name", PARTS)
def test_every_part_is_watertight_fits_the_bed_and_needs_no_support(name):
    assert failures(PARTS[name]) == set()


@pytest.mark.parametrize("kind", ["stl", "3mf"])
def test_the_downloads_are_the_model_as_it_is_now(kind):
    files = {path.stem: path for path in (manual.DOWNLOADS / kind).iterdir()}
    assert files.keys() == PARTS.keys()
    for name, path in files.items():
        saved, model = trimesh.load_mesh(path), PARTS[name].on_bed()
        assert saved.is_watertight, name
        solid = Manifold(Mesh(saved.vertices.astype("float32"), saved.faces.astype("uint32")))
        assert (solid - model).volume() + (model - solid).volume() < 2, (
            f"{name}: run python -m hardware build"
        )


def test_a_missing_triangle_is_found():
    whole = stl(Part("cube", Manifold.cube(), "dark"))
    holed = whole[:80] + (11).to_bytes(4, "little") + whole[84:-50]
    assert (printing.open_edges(whole), printing.open_edges(holed)) == (0, 3)


def test_a_deeper_tray_does_not_fit_the_bed():
    base = next(part for part in parts(Tower(tray_depth=110)) if part.name == "base")
    assert failures(base) == {"Longest side"}


def test_the_shaft_would_need_support_the_right_way_up():
    assert "Longest bridge" in failures(Part("shaft", PARTS["shaft"].solid, "dark"))


def test_loose_crumbs_and_a_small_footing_are_found():
    crumbs = box((0, 5), (0, 5), (0, 5)) + box((9, 14), (0, 5), (0, 5))
    assert failures(Part("crumbs", crumbs, "dark")) == {"Separate bodies", "Area on the bed"}


@pytest.mark.parametrize(("degrees", "span"), [(44, 0), (50, math.inf), (80, math.inf)])
def test_an_overhang_passes_up_to_45_degrees(degrees, span):
    reach = 10 * math.tan(math.radians(degrees))
    bracket = facing(polygon([(0, 0), (10, 0), (10 + reach, 10), (0, 10)]), (0, 20))
    assert printing.longest_bridge(bracket) == span


@pytest.mark.parametrize("gap", [12, 30])
def test_a_bridge_is_measured(gap):
    arch = box((-5, gap + 5), (0, 10), (0, 15)) - box((0, gap), (-1, 11), (-1, 10))
    assert printing.longest_bridge(arch) == pytest.approx(gap, abs=1.1)
