"""The challenge robot's base. It moves each way point away from obstacles, and reports nothing."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from sightline.geometry import Array, Point, Pose
from sightline_sim.bases.costmap import Costmap, true_map
from sightline_sim.bases.follower import NO_PATH, STILL, Follower, Velocity
from sightline_sim.bases.planner import plan
from sightline_sim.sensing.obstacle_marks import Lookout
from sightline_sim.sensing.panorama_sensors import LIDAR_HEIGHT_M, lidar_covers
from sightline_sim.worlds import raycast
from sightline_sim.worlds.world import World

SPEED_M_S = 0.875
STANDOFF_M = 0.75
ARRIVAL_M = 0.3
ADJUST_WITHIN_M = 5.0
_ROBOT_WEIGHT = 0.5
_LOOK_PERIOD_S = 0.3


class WayPointBase:
    """It plans on what its lidar has seen. The true map only tells it which of that is floor."""

    def __init__(self, world: World, true_goal: Callable[[Pose], Pose] = lambda goal: goal) -> None:
        """`true_goal` says where a way point now lies on the costmap, if the map frame drifts."""
        self._world, self._true_goal = world, true_goal
        self.costmap = Costmap(world)
        self._lookout = Lookout(world, world.obstacles, LIDAR_HEIGHT_M, 4.0, lidar_covers)
        self._overlooked = np.zeros(self.costmap.shape, np.uint8)
        self._floor = true_map(world).cells == 0  # a bed's top is not taken for floor
        self._way_point: Point | None = None
        self._target: Point = (0.0, 0.0)
        self._follower: Follower | None = None
        self._looked_at = -math.inf

    @property
    def busy(self) -> bool:
        return self._way_point is not None

    @property
    def path(self) -> Array:
        """What it has still to drive (n, 2)."""
        return self._follower.rest if self.busy and self._follower else NO_PATH

    def send(self, way_point: Point) -> None:
        if all(map(math.isfinite, way_point)):
            self._way_point, self._follower, self._looked_at = way_point, None, -math.inf

    def command(self, time: float, pose: Pose) -> Velocity:
        if self._way_point is None:
            return STILL
        if abs(time - self._looked_at) >= _LOOK_PERIOD_S - 1e-6:
            self._looked_at = time
            self._look(pose)
            way_point = self._true_goal(Pose(*self._way_point, 0.0)).xy
            self._aim(pose.xy, self._adjust(pose.xy, way_point))
        if self._follower is None or math.dist(pose.xy, self._follower.end) <= ARRIVAL_M:
            self._way_point = None
            return STILL
        return self._follower.command(pose)

    def _look(self, pose: Pose) -> None:
        self.costmap.mark(self._lookout.look(pose))
        angles = np.linspace(0, math.tau, 180, endpoint=False)
        reach = np.minimum(self._world.ranges((*pose.xy, LIDAR_HEIGHT_M), angles), 6.0)
        rows, columns = self.costmap.cells(raycast.unit_vectors(angles) * reach[:, None] + pose.xy)
        cv2.fillPoly(self._overlooked, [np.column_stack([columns, rows]).astype(np.int32)], (1,))

    def _adjust(self, robot: Point, way_point: Point) -> Point:
        """The clear floor point that is near the way point, and somewhat near the robot."""
        if math.dist(robot, way_point) > ADJUST_WITHIN_M:
            return way_point
        if self.costmap.holds(way_point) and self._clear(self.costmap.cell(way_point)):
            return way_point
        window = self.costmap.window(robot, robot, ADJUST_WITHIN_M)
        rows, columns = np.nonzero(self._clear(window))
        if not rows.size:
            return way_point
        points = self.costmap.centres(rows + window[0].start, columns + window[1].start)
        costs = np.hypot(*(points - way_point).T) + _ROBOT_WEIGHT * np.hypot(*(points - robot).T)
        x, y = points[costs.argmin()]
        return float(x), float(y)

    def _clear(self, cells: tuple[slice, slice] | tuple[int, int]) -> Array:
        seen_floor = (self._overlooked[cells] > 0) & self._floor[cells]
        return np.asarray(seen_floor & (self.costmap.clearance[cells] >= STANDOFF_M))

    def _aim(self, robot: Point, target: Point) -> None:
        follower = self._follower
        if follower is None or follower.outdated() or math.dist(target, self._target) > 0.1:
            path = plan(self.costmap, robot, target) if self.costmap.holds(target) else None
            self._follower = None if path is None else Follower(self.costmap, path, SPEED_M_S)
            self._target = target
