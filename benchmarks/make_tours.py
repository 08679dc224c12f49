"""Render a tour with exact truth, in the layout that `sightline learn` and `tours.py` read.

    python benchmarks/make_flats.py FLATS --furniture DIR --seed 1
    python benchmarks/make_tours.py FLATS/flat_1 TOUR --frames 100 --carrier head

The camera walks from room to room of a scene with a `world.glb`, and looks round each. A longer
tour takes in more rooms. Depth has the simulator's noise, and the poses are exact.
The same seed gives the same tour.
"""

import argparse
import json
import math
from collections import Counter
from pathlib import Path
from random import Random

import cv2
import numpy as np
from flats.tour_truth import truth_of
from flats.tour_walk import CARRIERS, walk

from sightline.errors import InputError
from sightline.geometry import Array
from sightline.spatial.rotations import quaternion_from_matrix
from sightline.truth.scene import find_file, read_boxes
from sightline.views import Pinhole
from sightline_sim.sensing.depth_gaps import DepthGaps
from sightline_sim.sensing.sensors import Rendering, photograph
from sightline_sim.worlds.loading import load_world
from sightline_sim.worlds.noise import LEVELS, SensorNoise
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.world import World

CAMERA = Pinhole(640, 480, 460.0, 460.0, 319.5, 239.5)  # 70 degrees, as most depth cameras have
FRAME_S = 0.5
# An object shows well in a frame with this many pixels of it, this near.
WELL_PX, WELL_M = 600, 5.0


def render(world: World, palette: Palette, pose: Array) -> tuple[Rendering, Array]:
    """What a camera with any pitch and roll sees, and each pixel's point in the map.

    The simulator's camera is level, so this one's pixels are picked from a wider, level picture.
    """
    v, u = np.mgrid[: CAMERA.height, : CAMERA.width]
    optical = np.dstack([(u - CAMERA.cx) / CAMERA.fx, (v - CAMERA.cy) / CAMERA.fy, np.ones_like(u)])
    rays, ahead = optical @ pose[:3, :3].T, pose[:2, 2] / math.hypot(*pose[:2, 2])
    right = np.array([ahead[1], -ahead[0]])
    forward = rays[..., :2] @ ahead
    x, y = rays[..., :2] @ right / forward * CAMERA.fx, -rays[..., 2] / forward * CAMERA.fy
    columns, rows = (np.arange(math.floor(one.min()), math.ceil(one.max()) + 1) for one in (x, y))
    directions = ahead + right * columns[:, None] / CAMERA.fx
    level = photograph(world, palette, tuple(pose[:3, 3]), directions, -rows / CAMERA.fy)
    seen = level.resampled((x - columns[0]).astype("f"), (y - rows[0]).astype("f"))
    seen.depth_m[:] /= forward
    return seen, rays * seen.depth_m[..., None] + pose[:3, 3]


def write_tour(scene: Path, out: Path, frames: int, carrier: str, noise: str, seed: int) -> None:
    world, random = load_world(scene), Random(seed)
    if not world.textured:
        raise InputError(f"{scene}: it has no world.glb")
    palette, sensor = Palette(world), SensorNoise(LEVELS[noise], seed)
    gaps, poses = DepthGaps(world, LEVELS[noise], seed), walk(world, frames, carrier, random)
    (out / "color").mkdir(parents=True)
    (out / "depth").mkdir()
    shown: Counter[int] = Counter()  # by object id, the frames that show it well
    for number, pose in enumerate(poses):
        seen, points = render(world, palette, pose)
        objects = seen.objects
        pixels = np.bincount(objects[(objects >= 0) & (seen.depth_m < WELL_M)])
        shown.update({world.boxes[n].id: 0 for n in np.unique(objects[objects >= 0])})
        shown.update(world.boxes[n].id for n in np.flatnonzero(pixels >= WELL_PX))
        depth_mm, dark = sensor.depth_mm(seen.depth_m), gaps.affects(objects)
        depth_mm[dark] *= ~gaps.missing(objects[dark], points[dark])
        cv2.imwrite(str(out / "color" / f"{number:06d}.jpg"), seen.bgr)
        cv2.imwrite(str(out / "depth" / f"{number:06d}.png"), depth_mm)
    times = FRAME_S * np.arange(1, frames + 1)
    table = np.column_stack([times, poses[:, :3, 3], quaternion_from_matrix(poses)])
    np.savetxt(out / "poses.txt", table, fmt="%.5f")
    about = {
        "name": out.name,
        "frames": frames,
        "intrinsics": CAMERA._asdict(),
        "source": f"Rendered from {scene.name}: carrier {carrier}, noise {noise}, seed {seed}",
        "licence": "That of the scene's furniture",
    }
    annotation = find_file(scene, "object_list.txt")  # its boxes turn with their objects
    truth = truth_of(read_boxes(annotation) if annotation else world.boxes, shown, random)
    for name, content in (("tour.json", about), ("objects.json", truth)):
        (out / name).write_text(json.dumps(content, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scene", type=Path, help="a folder with a world.glb")
    parser.add_argument("out", type=Path, help="a folder that does not exist yet")
    parser.add_argument("--frames", type=int, default=100)
    parser.add_argument("--carrier", choices=CARRIERS, default="head")
    parser.add_argument("--noise", choices=LEVELS, default="typical", help="of the depth")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if given.out.exists():
        parser.error(f"{given.out} already exists")
    if given.frames < 1 or given.seed < 0:
        parser.error("--frames must be at least 1, and --seed at least 0")
    try:
        write_tour(given.scene, given.out, given.frames, given.carrier, given.noise, given.seed)
    except InputError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
