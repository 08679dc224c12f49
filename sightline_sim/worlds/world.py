"""A world of solid boxes, as a robot's sensors and body meet it."""

import copy
import math
from functools import cached_property

import numpy as np

from sightline.errors import InputError
from sightline.geometry import Array, Point, Point3
from sightline.settings.mission import RobotSettings
from sightline.truth.scene import Box
from sightline_sim.worlds import raycast
from sightline_sim.worlds.box_arrays import BoxArrays

RADIUS_M = 0.2
HEIGHT_M = 1.0
STEP_M = 0.1  # the robot clears anything lower, and falls down anything deeper
_CRACK_M = 0.02  # a wheel rolls over a seam in the floor that is no wider

STRUCTURE = frozenset({"wall", "floor", "ceiling"})

OUTLINE_SPACING_M = 0.05
_SKIN_M = 0.003  # an outline stands this far off its box, or the box would hide it


class World(BoxArrays):
    """Sensors and bases use only the methods from `cast` down, which `MeshWorld` has too."""

    textured = False  # whether `photograph` gives a picture
    revision = 0  # goes up when anything in the world moves
    radius_m, height_m = RADIUS_M, HEIGHT_M  # of the robot that meets it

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
