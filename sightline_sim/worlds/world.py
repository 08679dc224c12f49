"""A world of solid boxes, and the body that the simulated robots share."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sightline.errors import InputError
from sightline.geometry import Array, Point
from sightline.truth.scene import Box, find_file, read_boxes

RADIUS_M = 0.2
HEIGHT_M = 1.0
STEP_M = 0.1  # the robot clears anything lower

MAX_BOXES = 4000
MAX_REACH_M = 60.0  # from the origin, along either axis
STRUCTURE = frozenset({"wall", "floor", "ceiling"})


class World:
    """The boxes as arrays. A box's index is its place in `boxes`, which is not its id."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self.boxes = tuple(boxes)
        centres = np.array([box.center for box in boxes], np.float32).reshape(-1, 3)
        halves = np.array([box.size for box in boxes], np.float32).reshape(-1, 3) / 2
        yaws = np.array([box.yaw for box in boxes], np.float32)
        self.centre, self.half = centres[:, :2], halves[:, :2]
        self.bottom, self.top = centres[:, 2] - halves[:, 2], centres[:, 2] + halves[:, 2]
        self.cos, self.sin = np.cos(yaws), np.sin(yaws)
        self.obstacles = np.flatnonzero((self.top > STEP_M) & (self.bottom < HEIGHT_M))

    def local(self, point: Point, which: Array) -> tuple[Array, Array]:
        """A point's x and y in the frames of the boxes `which`."""
        dx, dy = point[0] - self.centre[which, 0], point[1] - self.centre[which, 1]
        cos, sin = self.cos[which], self.sin[which]
        return dx * cos + dy * sin, dy * cos - dx * sin

    def distances(self, point: Point, which: Array) -> Array:
        """From a point to the footprint of each of the boxes `which`; 0 inside one."""
        x, y = self.local(point, which)
        beyond_x, beyond_y = np.abs(x) - self.half[which, 0], np.abs(y) - self.half[which, 1]
        return np.asarray(np.hypot(np.maximum(beyond_x, 0), np.maximum(beyond_y, 0)))

    def clearance(self, point: Point) -> float:
        """The distance to the nearest thing that the robot would touch."""
        return float(self.distances(point, self.obstacles).min(initial=math.inf))

    def bounds(self, margin: float) -> tuple[Point, Point]:
        """The lower and upper corners of everything, the start included."""
        points = np.vstack([(0.0, 0.0), *(box.corners for box in self.boxes)])
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        return (float(low[0]), float(low[1])), (float(high[0]), float(high[1]))


def load_world(scene_dir: Path) -> World:
    """Read a scene's `world.txt`, and refuse one that the robot cannot start in."""
    if not scene_dir.is_dir():
        raise InputError(f"{scene_dir}: no such scene folder")
    path = find_file(scene_dir, "world.txt")
    if path is None:
        raise InputError(f"{scene_dir / 'world.txt'}: no such file, so it cannot be simulated")
    boxes = read_boxes(path)
    if len(boxes) > MAX_BOXES:
        raise InputError(f"{path}: {len(boxes)} boxes, and the simulator takes {MAX_BOXES}")
    for box in boxes:
        if max(map(abs, box.center)) > MAX_REACH_M or max(box.size) > 2 * MAX_REACH_M:
            raise InputError(
                f"{path}: box {box.id} reaches over {MAX_REACH_M:g} m from the origin; "
                "lengths are in metres"
            )
    world = World(boxes)
    touching = world.obstacles[world.distances((0.0, 0.0), world.obstacles) < RADIUS_M]
    if touching.size:
        box = boxes[touching[0]]
        raise InputError(f"{path}: the robot starts at the origin, in box {box.id} ({box.label})")
    return world
