"""Can each part be printed, as it lies in its file, without supports?"""

import io
import math
from collections.abc import Iterator

import numpy as np
import trimesh
from manifold3d import CrossSection, Manifold

from hardware.assembly import Part
from hardware.checks import Finding
from hardware.downloads import stl

BED = 220.0
LONGEST_BRIDGE = 20.0
LEDGE = 2.0  # how far a layer may stand out from the one this far below it: 45 degrees, or one short ledge
STRIDE = 0.5


def findings(part: Part) -> Iterator[Finding]:
    solid = part.on_bed()
    yield Finding("Open edges in the STL file", part.name, open_edges(stl(part)), at_most=0)
    yield Finding("Separate bodies", part.name, len(solid.decompose()), at_most=1)
    yield Finding("Longest side", part.name, max(solid.bounding_box()[3:]), "mm", at_most=BED)
    yield Finding("Area on the bed", part.name, solid.slice(0.1).area(), "mm²", at_least=500)
    yield Finding("Longest bridge", part.name, longest_bridge(solid), "mm", at_most=LONGEST_BRIDGE)


def open_edges(file: bytes) -> int:
    """Edges that do not join exactly two triangles, once a slicer has welded the corners."""
    mesh = trimesh.load_mesh(io.BytesIO(file), file_type="stl")
    _, uses = np.unique(mesh.edges_sorted, axis=0, return_counts=True)
    return int((uses != 2).sum())


def longest_bridge(solid: Manifold) -> float:
    """Infinite where something overhangs by more than 45 degrees and is not held at both ends."""
    heights = np.arange(0.1, solid.bounding_box()[5], LEDGE / 2)
    layers = [solid.slice(height) for height in heights]
    longest = 0.0
    for index, layer in enumerate(layers):
        held = layers[max(0, index - 2)].offset(LEDGE * 1.05)
        hanging = layer - held
        if hanging.area() > 0.1:
            longest = max(longest, _span(hanging, held) + 2 * LEDGE)
    return longest


def _span(hanging: CrossSection, support: CrossSection) -> float:
    """Over all that hangs, the longest of each point's shortest straight ways from support to support."""
    slab = Manifold.extrude(hanging, 1).refine_to_length(2)
    points = np.unique(slab.to_mesh64().vert_properties[:, :2], axis=0)
    reaches = np.arange(1, 4 * LONGEST_BRIDGE / STRIDE) * STRIDE
    spans = np.full(len(points), math.inf)
    for turn in np.radians((0, 45, 90, 135)):
        span = np.zeros(len(points))
        for side in (-1, 1):
            probes = points[:, None] + side * reaches[:, None] * (math.cos(turn), math.sin(turn))
            held = np.reshape(support.winding_number(probes.reshape(-1, 2)), probes.shape[:2]) != 0
            span += np.where(held.any(axis=1), reaches[held.argmax(axis=1)], math.inf)
        spans = np.minimum(spans, span)
    return float(spans.max())
