"""The files that a slicer opens."""

from pathlib import Path

import trimesh

from hardware.assembly import Part, parts
from hardware.solids import triangles
from hardware.tower import Tower


def mesh(part: Part) -> trimesh.Trimesh:
    # STL keeps only 32-bit corners, which would weld slivers thinner than this into open edges.
    return trimesh.Trimesh(*triangles(part.on_bed().as_original().simplify(0.005)), process=False)


def stl(part: Part) -> bytes:
    return bytes(trimesh.exchange.stl.export_stl(mesh(part)))


def write_downloads(t: Tower, folder: Path) -> None:
    for kind in ("stl", "3mf"):
        (folder / kind).mkdir(parents=True, exist_ok=True)
    for part in parts(t):
        (folder / "stl" / f"{part.name}.stl").write_bytes(stl(part))
        mesh(part).export(folder / "3mf" / f"{part.name}.3mf")
