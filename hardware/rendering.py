"""Draws pieces and dice with MuJoCo's renderer, which needs OpenGL but no screen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import mujoco
import numpy as np
from manifold3d import Manifold

from hardware.assembly import Piece
from hardware.optics import View
from hardware.solids import Array, Vector
from vision.frame import Pixels

METRES = 0.001


@dataclass(frozen=True)
class Finish:
    rgb: Vector
    shine: float = 0.15
    glow: float = 0.0


FINISHES = {
    "dark": Finish((0.17, 0.27, 0.29)),
    "brass": Finish((0.86, 0.65, 0.27), 0.45),
    "felt": Finish((0.36, 0.08, 0.12), 0),
    "white": Finish((0.94, 0.93, 0.88)),
    "black": Finish((0.1, 0.1, 0.11), 0.4),
    "steel": Finish((0.72, 0.74, 0.77), 0.6),
    "screw": Finish((0.95, 0.25, 0.5), 0.2, 0.3),
    "cut": Finish((0.85, 0.8, 0.7), 0),
    "board": Finish((0.1, 0.5, 0.25)),
    "wire": Finish((0.8, 0.3, 0.2)),
    "table": Finish((0.3, 0.2, 0.13), 0),
    "red": Finish((0.9, 0.1, 0.1), 0.4, 0.4),
    "amber": Finish((1, 0.5, 0.05), 0.4, 0.4),
    "green": Finish((0.1, 0.8, 0.3), 0.4, 0.4),
    "gold": Finish((1, 0.9, 0.3), 0.4, 0.4),
    "blue": Finish((0.2, 0.4, 1), 0.4, 0.4),
    "ivory die": Finish((0.92, 0.89, 0.8), 0.5),
    "black die": Finish((0.07, 0.07, 0.08), 0.5),
    "blue die": Finish((0.12, 0.25, 0.65), 0.5),
    "green die": Finish((0.1, 0.45, 0.25), 0.5),
    "gold die": Finish((0.85, 0.65, 0.15), 0.7),
}


@dataclass(frozen=True)
class Light:
    position: Vector | Array
    target: Vector | Array
    rgb: Vector
    half_angle: float = 30


def render(
    pieces: Sequence[Piece], view: View, lights: Sequence[Light], ambient: float, oversample: int = 1
) -> tuple[Pixels, Pixels]:
    """The colours in B, G, R, and each pixel's depth in millimetres, which is infinite where nothing is."""
    width, height = (side * oversample for side in view.pixels)
    spec = mujoco.MjSpec()
    spec.visual.global_.offwidth, spec.visual.global_.offheight = width, height
    spec.visual.quality.offsamples = 0
    spec.visual.headlight.ambient = [ambient] * 3
    spec.visual.headlight.diffuse = [ambient * 0.6] * 3
    spec.visual.headlight.specular = [0] * 3
    spec.stat.extent = 1
    spec.visual.map.znear, spec.visual.map.zfar, spec.visual.map.shadowscale = 0.02, 4, 1
    for name, finish in FINISHES.items():
        spec.add_material(
            name=name, rgba=(*finish.rgb, 1), specular=finish.shine, emission=finish.glow, shininess=0.4
        )
    for index, piece in enumerate(pieces):
        _add(spec, str(index), piece.solid, piece.colour)
    for light in lights:
        spec.worldbody.add_light(
            pos=np.multiply(light.position, METRES),
            dir=np.subtract(light.target, light.position),
            diffuse=light.rgb,
            specular=light.rgb,
            cutoff=light.half_angle,
            exponent=1,
        )
    fovy = 2 * math.degrees(math.atan2(view.pixels[1] / 2, view.focal_px))
    spec.worldbody.add_camera(name="eye", pos=view.eye * METRES, xyaxes=view.axes[:2].ravel(), fovy=fovy)
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    with mujoco.Renderer(model, height, width) as renderer:
        renderer.update_scene(data, "eye")
        colours = cv2.cvtColor(renderer.render(), cv2.COLOR_RGB2BGR)
        renderer.enable_depth_rendering()
        depth = renderer.render()
    return colours, np.where(depth < 3.9, depth / METRES, np.inf)


def _add(spec: mujoco.MjSpec, name: str, solid: Manifold, finish: str) -> None:
    # Light is worked out at the corners of triangles, so large ones are split.
    mesh = solid.refine_to_length(25).calculate_normals(35).to_mesh64()
    spec.add_mesh(
        name=name,
        uservert=mesh.vert_properties[:, :3].ravel() * METRES,
        usernormal=mesh.vert_properties[:, 3:6].ravel(),
        userface=mesh.tri_verts.ravel().astype(int),
        inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL,
    )
    spec.worldbody.add_geom(
        type=mujoco.mjtGeom.mjGEOM_MESH, meshname=name, material=finish, contype=0, conaffinity=0
    )
