"""The lift and the floor fit on frames from real depth cameras. `lift.py --real` runs this.

A frame is NAME.json, with `depth` (a 16-bit file in mm), `intrinsics`, `map_from_camera`, an
optional `floor_polygon` in pixels, and `objects`, each with `box_xyxy` and `truth.points`.
"""

import dataclasses
import itertools
import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import shapely
from scipy.spatial.transform import Rotation

from grounding_node.camera.floor import levelled
from grounding_node.lifting.lift import lift_box
from sightline.geometry import Array, Pose
from sightline.records import PixelBox
from sightline.settings import Settings
from sightline.views import Pinhole, View

GOOD_M = 0.5
LEAK_M = 1.0
JITTERS = (0.0, 0.05, 0.10)  # each edge's standard deviation, as a share of the side
DRAWS = 10
OBSTACLE_M, OBSTACLE_REACH_M = 0.12, 3.5

Frame = tuple[dict[str, Any], View]


def read_frames(folder: Path) -> list[Frame]:
    """Depth ends at `camera.max_depth_m`, as it does on a robot."""
    frames = []
    for file in sorted(folder.glob("*.json")):
        fields = json.loads(file.read_text())
        depth = cv2.imread(str(folder / fields["depth"]), cv2.IMREAD_UNCHANGED)
        depth[depth > 1000 * Settings().camera.max_depth_m] = 0
        camera, pose = Pinhole(**fields["intrinsics"]), np.array(fields["map_from_camera"])
        frames.append((fields, View("", 0, 0, b"", "png", depth, camera, pose, Pose(0, 0, 0))))
    if not frames:
        raise SystemExit(f"{folder} holds no frame")
    return frames


def lifted(view: View, box: PixelBox) -> Array | None:
    """The position, then the outline's corners."""
    lift = lift_box(view, box)
    return lift and np.array([lift.position[:2], *lift.outline])


def percentile(view: View, box: PixelBox) -> Array | None:
    """The baseline: the box's centre, at the 25th percentile of its depth."""
    left, top, right, bottom = (max(0, round(edge)) for edge in box)
    depth = view.depth_mm[top:bottom, left:right]
    if not depth.any():
        return None
    u, v = np.array([(left + right - 1) / 2]), np.array([(top + bottom - 1) / 2])
    return view.to_map(u, v, np.percentile(depth[depth > 0], 25) / 1000)[:, :2]


def errors(
    frames: list[Frame], place: Callable[[View, PixelBox], Array | None], jitter: float, seed: int
) -> Array:
    """For each box, how far the position and the outline's worst corner are from the truth."""
    random, rows = np.random.default_rng(seed), []
    for fields, view in frames:
        for thing in fields["objects"]:
            if not (points := (thing.get("truth") or {}).get("points")):
                continue
            truth = shapely.MultiPoint(np.array(points)[:, :2]).convex_hull
            box = np.array(thing["box_xyxy"], float)
            for _ in range(DRAWS if jitter else 1):
                off = jitter * np.tile(box[2:] - box[:2], 2) * random.standard_normal(4)
                placed = place(view, tuple(box + off))
                away = [math.nan] if placed is None else truth.distance(shapely.points(placed))
                rows.append((away[0], max(away)))
    return np.array(rows)


def report_lift(frames: list[Frame], seed: int) -> None:
    print("| Box error | Method | Boxes | Within 0.5 m | Within 0.25 m | No lift | Leaks |")
    print("|---" * 7 + "|")
    for jitter in JITTERS:
        for name, place in (("lift", lifted), ("25th percentile", percentile)):
            position, outline = errors(frames, place, jitter, seed).T
            leaks = f"{np.mean(outline > LEAK_M):.1%}" if place is lifted else ""
            print(
                f"| {jitter:.0%} | {name} | {len(position)} | {np.mean(position <= GOOD_M):.1%} "
                f"| {np.mean(position <= GOOD_M / 2):.1%} | {np.isnan(position).mean():.1%} "
                f"| {leaks} |"
            )
    print(f"\nAn outline leaks if a corner is over {LEAK_M:g} m from the truth's hull.\n")


def floor_as_obstacle(view: View, polygon: list[list[int]]) -> Array:
    """For each pixel of the labelled floor within reach, whether it seems to be an obstacle."""
    floor = cv2.fillPoly(np.zeros(view.depth_mm.shape, np.uint8), [np.array(polygon, np.int32)], 1)
    v, u = np.nonzero(floor & (view.depth_mm > 0))
    points = view.to_map(u, v, view.depth_mm[v, u] / 1000)
    near = np.linalg.norm(points[:, :2] - view.origin, axis=1) < OBSTACLE_REACH_M
    return points[near, 2] > OBSTACLE_M


def pitched(view: View, degrees: float) -> View:
    pose = view.map_from_camera.copy()
    pose[:3, :3] = pose[:3, :3] @ Rotation.from_euler("x", degrees, degrees=True).as_matrix()
    return dataclasses.replace(view, map_from_camera=pose)


def report_floor(frames: list[Frame]) -> None:
    print("| Pitch error | Floor fit | Floor as obstacle | Mean of the frames | Frames over 5% |")
    print("|---" * 5 + "|")
    for degrees, fit in itertools.product((-2, 0, 2), (False, True)):
        wrong = [(pitched(view, degrees), fields.get("floor_polygon")) for fields, view in frames]
        marked = [
            floor_as_obstacle(levelled(v) if fit else v, floor) for v, floor in wrong if floor
        ]
        shares = np.array([pixels.mean() for pixels in marked if len(pixels)])
        print(
            f"| {degrees:+d} degrees | {'on' if fit else 'off'} "
            f"| {np.concatenate(marked).mean():.1%} | {shares.mean():.1%} "
            f"| {np.sum(shares > 0.05)} of {len(shares)} |"
        )
