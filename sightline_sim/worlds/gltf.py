"""Reads `world.glb`: binary glTF in which each top-level node is one object, named `ID label`."""

import io
import json
import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from PIL import Image, UnidentifiedImageError
from trimesh.visual.color import to_float

from sightline.errors import InputError
from sightline.geometry import Array

MAX_MEGABYTES = 512
MAX_TRIANGLES = 3_000_000

_NAME = re.compile(r"\s*(\d{1,9})[ _]+(\S.*)")
_MAP_FROM_GLTF = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
_COMPRESSIONS = ("draco", "meshopt", "basisu", "quantization")
_PLAIN_GREY = 0.8  # for a mesh with no material


@dataclass(frozen=True, eq=False)
class MeshPrimitive:
    """Triangles of one object that share a material."""

    id: int
    label: str
    vertices: Array  # float32 (n, 3), in the map frame
    faces: Array  # (m, 3)
    colours: Array  # float32 (n, 4): red, green, blue and alpha, which multiply the texture's
    uv: Array  # float32 (n, 2), from the texture's top left
    texture: Array | None  # uint8 RGBA; parts that share one hold the same array


def read_parts(path: Path) -> list[MeshPrimitive]:
    """Every part in the file, in the order of the objects' ids."""
    try:
        scene = trimesh.load_scene(io.BytesIO(_read_bytes(path)), "glb", process=False)
        parts = _parts(scene)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Exception as error:  # trimesh lets out whatever a damaged file happens to cause
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise InputError(f"{path}: the glTF is damaged or cut off ({cause})") from None
    if not parts:
        raise InputError(f"{path}: the file holds no triangles")
    return sorted(parts, key=lambda part: part.id)


def _read_bytes(path: Path) -> bytes:
    """Refuses what trimesh would read wrongly, or without its textures, and say nothing of."""
    try:
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise InputError(f"the file is over the limit of {MAX_MEGABYTES} MB")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(str(error.strerror)) from None
    if not data.startswith(b"glTF"):
        raise InputError("not binary glTF; export the scene as .glb, with its textures inside")
    header_end = 20 + int.from_bytes(data[12:16], "little")
    if len(data) < int.from_bytes(data[8:12], "little"):
        raise InputError("the file is cut off")
    header = json.loads(data[20:header_end])
    for extension in header.get("extensionsRequired", ()):
        if any(word in extension for word in _COMPRESSIONS):
            raise InputError(f"it needs {extension}; export it without compression")
    for item in (*header.get("buffers", ()), *header.get("images", ())):
        if not item.get("uri", "data:").startswith("data:"):
            raise InputError(f"it refers to the file {item['uri']!r}; export it with that inside")
    for number, image in enumerate(header.get("images", ())):
        if "bufferView" in image:
            view = header["bufferViews"][image["bufferView"]]
            start = header_end + 8 + view.get("byteOffset", 0)
            try:
                Image.open(io.BytesIO(data[start : start + view["byteLength"]]))
            except UnidentifiedImageError:
                raise InputError(f"image {number} cannot be read; use PNG or JPEG") from None
    names = [node.get("name", "") for node in header.get("nodes", ())]
    tops = header.get("scenes", [{}])[header.get("scene", 0)].get("nodes", ())
    ids = sorted(int(found[1]) for top in tops if (found := _NAME.match(names[top])))
    for first, second in pairwise(ids):
        if first == second:
            raise InputError(f"id {first} is used twice")
    return data


def _parts(scene: Any) -> list[MeshPrimitive]:
    parts, textures, triangles = [], dict[int, Array](), 0
    for node in scene.graph.nodes_geometry:
        transform, name = scene.graph[node]
        mesh = scene.geometry[name]
        if not isinstance(mesh, trimesh.Trimesh) or not len(mesh.faces):
            continue  # points and lines have no surface
        triangles += len(mesh.faces)
        if triangles > MAX_TRIANGLES:
            raise InputError(f"the scene is over the limit of {MAX_TRIANGLES:,} triangles")
        number, label = _owner(scene.graph, node)
        vertices = trimesh.transform_points(mesh.vertices, _MAP_FROM_GLTF @ transform)
        faces, finite = np.array(mesh.faces), np.abs(vertices) < np.finfo(np.float32).max
        if not finite.all() or faces.min() < 0 or faces.max() >= len(vertices):
            raise InputError(
                f"object {number} ({label}) has a corner that is missing or not finite"
            )
        looks = _looks(mesh, textures)
        parts.append(MeshPrimitive(number, label, np.array(vertices, np.float32), faces, *looks))
    return parts


def _owner(graph: Any, node: str) -> tuple[int, str]:
    """The outermost node that is named as an object, since exporters may add a root above it."""
    line = [node]
    while (parent := graph.transforms.parents.get(line[0])) not in (None, graph.base_frame):
        line.insert(0, parent)
    for name in line:
        if found := _NAME.match(name):
            return int(found[1]), " ".join(found[2].replace("_", " ").split())
    raise InputError(f"the node {line[0]!r} is not named 'ID label', as in '7 dining table'")


def _looks(mesh: Any, textures: dict[int, Array]) -> tuple[Array, Array, Array | None]:
    """A part's colours, texture coordinates and texture."""
    visual, count = mesh.visual, len(mesh.vertices)
    colours, uv = np.ones((count, 4), np.float32), np.zeros((count, 2), np.float32)
    if visual.kind != "texture":
        colours[:, :3] = to_float(visual.vertex_colors)[:, :3] if visual.kind else _PLAIN_GREY
        return colours, uv, None
    material, texture = visual.material, None
    if (painted := visual.vertex_attributes.get("color")) is not None:
        colours[:, : painted.shape[1]] = to_float(painted)
    if material.baseColorFactor is not None:
        colours *= to_float(material.baseColorFactor)
    opaque = material.alphaMode in (None, "OPAQUE")
    if opaque:
        colours[:, 3] = 1
    if (image := material.baseColorTexture) is not None and visual.uv is not None:
        uv[:] = np.nan_to_num(visual.uv * (1, -1) + (0, 1), posinf=0, neginf=0)
        key = hash((id(image), material.alphaMode, material.alphaCutoff))
        if key not in textures:
            textures[key] = np.array(image.convert("RGBA"))
            if opaque:
                textures[key][..., 3] = 255
            elif material.alphaMode == "MASK":
                cutoff = 0.5 if material.alphaCutoff is None else material.alphaCutoff
                textures[key][..., 3] = 255 * (textures[key][..., 3] >= 255 * cutoff)
        texture = textures[key]
    return colours, uv, texture
