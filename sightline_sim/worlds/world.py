"""A world of solid boxes, the body that the simulated robots share, and a scene's loading."""

import copy
import logging
import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from sightline.errors import InputError, SightlineError
from sightline.formats.text_files import version
from sightline.geometry import Array, Point, Point3
from sightline.settings.mission import RobotSettings
from sightline.truth.scene import Box, find_file, find_world, read_boxes
from sightline_sim.worlds import raycast

RADIUS_M = 0.2
HEIGHT_M = 1.0
STEP_M = 0.1  # the robot clears anything lower, and falls down anything deeper
_CRACK_M = 0.02  # a wheel rolls over a seam in the floor that is no wider

MAX_BOXES = 4000
MAX_REACH_M = 60.0  # from the origin, along either axis
STRUCTURE = frozenset({"wall", "floor", "ceiling"})

OUTLINE_SPACING_M = 0.05
_SKIN_M = 0.003  # an outline stands this far off its box, or the box would hide it


class World:
    """The boxes as arrays. A box's index is its place in `boxes`, which is not its id.

    Sensors and bases use only the methods from `cast` down, which `MeshWorld` has too.
    """

    textured = False  # whether `photograph` gives a picture
    revision = 0  # goes up when anything in the world moves
    radius_m, height_m = RADIUS_M, HEIGHT_M  # of the robot that meets it

    def __init__(self, boxes: Sequence[Box]) -> None:
        self.boxes = tuple(boxes)
        centres = np.array([box.center for box in boxes], np.float32).reshape(-1, 3)
        halves = np.array([box.size for box in boxes], np.float32).reshape(-1, 3) / 2
        yaws = np.array([box.yaw for box in boxes], np.float32)
        self.centre, self.half = centres[:, :2], halves[:, :2]
        self.bottom, self.top = centres[:, 2] - halves[:, 2], centres[:, 2] + halves[:, 2]
        self.cos, self.sin = np.cos(yaws), np.sin(yaws)

    def for_robot(self, robot: RobotSettings) -> "World":
        """The same world, as a robot of that size meets it. The robot must be able to start."""
        world, size = self, (robot.radius_m, robot.height_m)
        if size != (self.radius_m, self.height_m):
            world = copy.copy(self) if robot.height_m == self.height_m else self._afresh()
            world.radius_m, world.height_m = size
        if met := world.touched_at((0.0, 0.0), robot.radius_m):
            raise InputError(
                f"a robot of radius {robot.radius_m:g} m and height {robot.height_m:g} m would "
                f"start at the origin in object {met.id} ({met.label})"
            )
        return world

    @cached_property
    def obstacles(self) -> Array:
        """The boxes that the robot can touch."""
        return np.flatnonzero((self.top > STEP_M) & (self.bottom < self.height_m))

    def supports(self, points: Array) -> Array:
        """Whether there is floor under each of the points (n, 2)."""
        held = self._floor_under(points)
        for offset in _CRACK_M * np.array([(1, 0), (-1, 0), (0, 1), (0, -1)]):
            if not held.all():
                held[~held] = self._floor_under(points[~held] + offset)
        return held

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

    def crossing(self, height_m: float) -> Array:
        """The boxes that a level scan at this height can meet."""
        return np.flatnonzero((self.bottom <= height_m) & (self.top >= height_m))

    def cast(self, eye: Point3, directions: Array, slopes: Array) -> raycast.Hits:
        """The first hit of each ray (*directions[column], slopes[row])."""
        return raycast.render(self, eye, directions, slopes)

    def photograph(
        self, eye: Point3, directions: Array, slopes: Array
    ) -> tuple[raycast.Hits, Array | None]:
        """As `cast`, with the BGR picture if the world has colours of its own. Boxes have none."""
        return self.cast(eye, directions, slopes), None

    def ranges(self, eye: Point3, angles: Array) -> Array:
        """The distance along each level ray; inf for none."""
        return raycast.ranges(self, self.crossing(eye[2]), eye[:2], angles)

    def in_sight(self, eye: Point3, points: Array) -> Array:
        """Whether nothing stands between the eye and each of an outline's `points` (n, 3)."""
        low = np.flatnonzero((self.top > STEP_M) & (self.bottom < self.height_m + 0.1))
        furthest = np.hypot(*(points[:, :2] - eye[:2]).T).max(initial=0.0)
        return raycast.in_sight(self, low[self.distances(eye[:2], low) <= furthest], eye, points)

    def outline(self, which: Array) -> Array:
        """Points (n, 3) round the boxes `which`, at the top and bottom of what could be touched."""
        return np.vstack([np.empty((0, 3)), *(_edge_points(self, box) for box in which)])

    def passing_outline(self) -> Array:
        """As `outline`, for whatever is here only until the next revision."""
        return np.empty((0, 3))

    def footprints(self) -> tuple[list[Array], Array]:
        """What the obstacles cover, as polygons and as points (n, 2) a map's cell apart."""
        return [self.boxes[index].corners for index in self.obstacles], np.empty((0, 2))

    def touched_at(self, point: Point, radius_m: float) -> Box | None:
        """Something that a robot standing here would touch."""
        touching = self.obstacles[self.distances(point, self.obstacles) < radius_m]
        return self.boxes[touching[0]] if touching.size else None

    def clearance(self, point: Point) -> float:
        """The distance to the nearest thing that the robot would touch."""
        return float(self.distances(point, self.obstacles).min(initial=math.inf))

    def bounds(self, margin: float) -> tuple[Point, Point]:
        """The lower and upper corners of everything, the start included."""
        points = np.vstack([(0.0, 0.0), *(box.corners for box in self.boxes)])
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        return (float(low[0]), float(low[1])), (float(high[0]), float(high[1]))

    def _floor_under(self, points: Array) -> Array:
        level = np.flatnonzero((self.top >= -STEP_M) & (self.bottom <= 0))
        held = np.zeros(len(points), bool)
        for box in level[np.argsort(-self.half[level].prod(axis=1))]:  # floors come first
            x, y = self.local(tuple(points[~held].T), box)
            held[~held] = (abs(x) <= self.half[box, 0]) & (abs(y) <= self.half[box, 1])
            if held.all():
                break
        return held

    def _afresh(self) -> "World":
        """With nothing yet worked out from the robot's height."""
        return World(self.boxes)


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


def _edge_points(world: World, box: int) -> Array:
    half_x, half_y = world.half[box] + _SKIN_M
    xs = np.linspace(-half_x, half_x, int(2 * half_x / OUTLINE_SPACING_M) + 2)
    ys = np.linspace(-half_y, half_y, int(2 * half_y / OUTLINE_SPACING_M) + 2)
    x = np.concatenate([xs, xs, np.full_like(ys, -half_x), np.full_like(ys, half_x)])
    y = np.concatenate([np.full_like(xs, -half_y), np.full_like(xs, half_y), ys, ys])
    cos, sin = world.cos[box], world.sin[box]
    outline = np.stack([x * cos - y * sin, x * sin + y * cos], axis=-1) + world.centre[box]
    heights = (min(world.top[box], world.height_m) + _SKIN_M, max(world.bottom[box], STEP_M))
    return np.vstack([np.column_stack([outline, np.full(len(x), z)]) for z in heights])
