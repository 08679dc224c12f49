"""Writes the sample flat's `world.glb`: a piece of furniture in each box of its `world.txt`.

python scripts/furnish_flat.py
"""

import io
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import trimesh
from furniture import accessories, cabinets, pictures, seats_and_tables
from furniture.shapes import Piece, block, joined
from furniture.textures import Texture, paint
from PIL import Image
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from sightline.truth.scene import Box, read_boxes

FLAT = Path(__file__).parents[1] / "sightline_sim" / "sample" / "flat"
# By id, the quarter turns to the left that bring a piece's front from its box's -y to the room.
QUARTER_TURNS = {
    **dict.fromkeys((0, 6, 23, 24, 25, 26), 1),
    **dict.fromkeys((2, 3, 4, 12, 13, 14, 15, 16, 17, 20, 31), 2),
    **dict.fromkeys((22, 32), 3),
}
GLTF_FROM_MAP = np.array([(1, 0, 0), (0, 0, 1), (0, -1, 0)])  # glTF has y up


def furnish(boxes: Sequence[Box]) -> bytes:
    scene = trimesh.Scene()
    for box in boxes:
        name = f"{box.id} {box.label}"
        scene.graph.update(name)
        by_texture: dict[Texture, list[Piece]] = defaultdict(list)
        for part in _placed(box, boxes):
            by_texture[part.texture].append(part)
        for number, parts in enumerate(by_texture.values()):
            part_name = f"part {box.id}.{number}"
            scene.add_geometry(_mesh(joined(parts)), part_name, part_name, name)
    return bytes(scene.export(file_type="glb", include_normals=True))


def _maker(box: Box, boxes: Sequence[Box]) -> Callable[[float, float, float], list[Piece]]:
    """The function that is named after the label."""
    for module in (seats_and_tables, cabinets, accessories):
        if maker := getattr(module, box.label.replace(" ", "_"), None):
            return maker  # type: ignore[no-any-return]
    surface = {
        "wall": pictures.plaster,
        "floor": lambda: pictures.floorboards(box, boxes),
        "ceiling": lambda: paint((250, 249, 246)),
    }[box.label]()
    return lambda w, d, h: [block((0, w), (0, d), (0, h), surface)]


def _placed(box: Box, boxes: Sequence[Box]) -> list[Piece]:
    """The piece, stretched the last few millimetres so that the box bounds it exactly."""
    turns = QUARTER_TURNS.get(box.id, 0)
    x, y, height = box.size
    size = (y, x, height) if turns % 2 else (x, y, height)
    parts = _maker(box, boxes)(*size)
    points = np.vstack([part.vertices for part in parts])
    middle, scale = (points.min(axis=0) + points.max(axis=0)) / 2, size / np.ptp(points, axis=0)
    fitted = (replace(part, vertices=(part.vertices - middle) * scale) for part in parts)
    heading = 90 * turns + math.degrees(box.yaw)
    return [part.turned("z", heading).moved(*box.center) for part in fitted]


def _mesh(part: Piece) -> trimesh.Trimesh:
    image = Image.open(io.BytesIO(part.texture.jpeg))
    material = PBRMaterial(baseColorTexture=image, metallicFactor=0.0, roughnessFactor=0.9)
    visual = TextureVisuals(uv=part.uv, material=material)
    vertices = (part.vertices @ GLTF_FROM_MAP.T).round(5)
    mesh = trimesh.Trimesh(vertices, part.faces, visual=visual, process=False)
    mesh.update_faces(mesh.nondegenerate_faces())  # a turned part has slivers on its axis
    return mesh


if __name__ == "__main__":
    (FLAT / "world.glb").write_bytes(furnish(read_boxes(FLAT / "world.txt")))
