"""The challenge robot's base. It moves each way point away from obstacles, and reports nothing."""

import math
from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from sightline.geometry import Array, Point, Pose, bearing, wrap
from sightline_sim.bases.arcs import choose_arc
from sightline_sim.bases.body import TURN_RAD_S
from sightline_sim.bases.costmap import Costmap
from sightline_sim.bases.follower import NO_PATH, STILL, Velocity
from sightline_sim.sensing.terrain_map import TerrainMap
from sightline_sim.worlds.world import World

SPEED_M_S = 0.875
RADIUS_M = 0.25  # the vehicle is 0.5 m across
STANDOFF_M = 0.75
ARRIVAL_M = 0.3
ADJUST_WITHIN_M = 5.0
_ROBOT_WEIGHT = 0.5
_PERIOD_S, _IDLE_PERIOD_S = 0.2, 0.6
_CARROT_M, _TURN_FIRST_RAD = 0.5, 0.35


class WayPointBase:
    """It has a local planner alone, and knows only what its terrain map holds."""

    def __init__(self, world: World, true_goal: Callable[[Pose], Pose]) -> None:
        """`true_goal` says where a way point now truly lies, if the map frame drifts."""
        self._true_goal = true_goal
        self._wider_m = max(world.radius_m - RADIUS_M, 0.0)  # than the challenge's vehicle
        self.terrain = TerrainMap(world)
        self.costmap = Costmap(world)  # the person's grid; the base plans on none
        self._way_point: Point | None = None
        self._target: Point = (0.0, 0.0)
        self._arc: Array | None = None
        self._sensed_at = self._planned_at = -math.inf

    @property
    def busy(self) -> bool:
        return self._way_point is not None

    @property
    def path(self) -> Array:
        """What it has still to drive (n, 2)."""
        return self._arc if self.busy and self._arc is not None else NO_PATH

    def send(self, way_point: Point) -> None:
        if all(map(math.isfinite, way_point)):
            self._way_point, self._planned_at = way_point, -math.inf

    def command(self, time: float, pose: Pose) -> Velocity:
        if abs(time - self._sensed_at) >= (_PERIOD_S if self.busy else _IDLE_PERIOD_S) - 1e-6:
            self._sensed_at = time
            self.terrain.update(time, pose)
        if self._way_point is None:
            return STILL
        way_point = self._true_goal(Pose(*self._way_point, 0.0)).xy
        # Arrival is tested first at the way point as it was sent, which is what lets it be halted.
        if math.dist(pose.xy, way_point) > ARRIVAL_M and self._planned_at != self._sensed_at:
            self._planned_at, self._target = self._sensed_at, self._adjust(pose.xy, way_point)
            self._arc = choose_arc(pose.xy, self._target, self.terrain.obstacles, self._wider_m)
        if min(math.dist(pose.xy, way_point), math.dist(pose.xy, self._target)) <= ARRIVAL_M:
            self._way_point = None
            return STILL
        return STILL if self._arc is None else _follow(self._arc, pose)

    def _adjust(self, robot: Point, way_point: Point) -> Point:
        """The clear floor point that is near the way point, and somewhat near the robot."""
        floor = self.terrain.floor
        if math.dist(robot, way_point) > ADJUST_WITHIN_M or not len(floor):
            return way_point
        to_way_point = np.hypot(*(floor - way_point).T)
        costs = to_way_point + _ROBOT_WEIGHT * np.hypot(*(floor - robot).T)
        obstacles = KDTree(self.terrain.obstacles, balanced_tree=False)
        for some in np.array_split(np.argsort(costs), [50, 500]):
            room, _ = obstacles.query(floor[some], distance_upper_bound=STANDOFF_M)
            if len(clear := some[np.isinf(room)]):
                x, y = floor[clear[0]]
                return float(x), float(y)
        return way_point


def _follow(arc: Array, pose: Pose) -> Velocity:
    """Pure pursuit."""
    beyond = np.flatnonzero(np.hypot(*(arc - pose.xy).T) > _CARROT_M)
    x, y = arc[beyond[0] if len(beyond) else -1]
    error = wrap(bearing(pose.xy, (x, y)) - pose.yaw)
    if abs(error) > _TURN_FIRST_RAD:
        return 0.0, math.copysign(TURN_RAD_S, error)
    curvature = 4 * math.sin(error) / _CARROT_M
    speed = min(SPEED_M_S, TURN_RAD_S / max(abs(curvature), 1e-6))
    return speed, speed * curvature
