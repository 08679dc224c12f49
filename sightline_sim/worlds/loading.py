"""Reads a scene's world, of boxes or of meshes, and checks that a robot can start in it."""

import logging
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from sightline.errors import InputError, SightlineError
from sightline.formats.text_files import version
from sightline.truth.scene import find_file, find_world, read_boxes
from sightline_sim.worlds.world import RADIUS_M, World

MAX_BOXES = 4000
MAX_REACH_M = 60.0  # from the origin, along either axis


def load_world(scene_dir: Path) -> World:
    """Read a scene's `world.glb`, or else its `world.txt`. The robot must be able to start."""
    if not scene_dir.is_dir():
        raise InputError(f"{scene_dir}: no such scene folder")
    path = find_world(scene_dir)
    if path is None:
        raise InputError(
            f"{scene_dir / 'world.txt'}: no such file, and no world.glb, so it cannot be simulated"
        )
    meshes = path.suffix.lower() == ".glb"
    if meshes and not find_spec("embreex") and (boxes := find_file(scene_dir, "world.txt")):
        # Embree has no wheel for ARM Linux, and the sample flat must run there too.
        logging.warning("%s: meshes need embreex, so the boxes of world.txt are used", path)
        path, meshes = boxes, False
    world = _read_meshes(path, version(path)) if meshes else World(read_boxes(path))
    one, many = ("object", "objects") if meshes else ("box", "boxes")
    if len(world.boxes) > MAX_BOXES:
        raise InputError(f"{path}: {len(world.boxes)} {many}, and the simulator takes {MAX_BOXES}")
    for box in world.boxes:
        if max(map(abs, box.center)) > MAX_REACH_M or max(box.size) > 2 * MAX_REACH_M:
            raise InputError(
                f"{path}: {one} {box.id} reaches over {MAX_REACH_M:g} m from the origin; "
                "lengths are in metres"
            )
    if met := world.touched_at((0.0, 0.0), RADIUS_M):
        raise InputError(f"{path}: the robot starts at the origin, in {one} {met.id} ({met.label})")
    if not world.supports(np.zeros((1, 2)))[0]:
        raise InputError(f"{path}: the robot starts at the origin, where z = 0 has no floor")
    return world


@lru_cache(maxsize=1)
def _read_meshes(path: Path, _version: object) -> World:
    """The last one is kept for a scene's next mission. Box worlds never import the libraries."""
    from sightline_sim.worlds.gltf import read_parts

    try:
        from sightline_sim.worlds.mesh_world import MeshWorld
    except ImportError as error:
        raise SightlineError(f"{path}: meshes need embreex, which is missing ({error})") from None
    return MeshWorld(read_parts(path))
