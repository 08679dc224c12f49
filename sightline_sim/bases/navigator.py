"""A stand-in for Nav2's NavigateToPose: goals in, velocities and results out.

It knows only its costmap and the poses that it is given, so it drives the embedded body and
Gazebo's alike. It keeps the habits that were observed of the real Nav2, awkward ones included.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from sightline.events import BaseResult
from sightline.geometry import Array, Point, Pose, ahead, wrap
from sightline_sim.bases.body import SPEED_M_S, TURN_RAD_S
from sightline_sim.bases.costmap import Costmap
from sightline_sim.bases.follower import NO_PATH, STILL, Follower, Velocity
from sightline_sim.bases.planner import plan

XY_TOLERANCE_M = 0.25
YAW_TOLERANCE_RAD = 0.25
PATIENCE_EXCEEDED, FAILED_TO_MAKE_PROGRESS = 104, 105
GOAL_OUTSIDE_MAP, NO_VALID_PATH = 204, 208

_PROGRESS_M, _PROGRESS_S = 0.5, 10.0
_ZONE_MARGIN_M = 0.4
_SHIFT_M, _SHIFT_SHARE = 0.02, 0.1  # it plans again if its goal shifts this much, or of the way
_PAUSE, _SPIN = (STILL, 2.0), ((0.0, TURN_RAD_S), 1.57)
# Each is a velocity and how long it lasts: 18 s in all.
_RECOVERIES = (_PAUSE, _SPIN, (STILL, 5.0), ((-0.05, 0.0), 6.0), _PAUSE, _SPIN)


@dataclass
class Faults:
    """Ways in which a real Nav2 misbehaves. All are off by default, and can be set at any time."""

    inactive: bool = False  # configured but not yet active, so goals are rejected
    spurious_aborts: int = 0  # this many goals end ABORTED 0 at once, while the robot drives on
    zones_not_inflated: bool = False  # no inflation layer follows the keep-out filter


@dataclass
class _NavigationGoal:
    id: int | None  # None once its result has been reported
    pose: Pose
    progress: tuple[float, Point] | None = None  # when and where it last made some
    follower: Follower | None = None
    planned_to: Point = (0.0, 0.0)
    arrived: bool = False
    recoveries: int = 0
    recovering_until: float = -math.inf


class Navigator:
    def __init__(
        self, costmap: Costmap, true_goal: Callable[[Pose], Pose] = lambda goal: goal
    ) -> None:
        """`true_goal` says where a goal now lies on the costmap, if the map frame drifts."""
        self.costmap, self._true_goal = costmap, true_goal
        self.faults = Faults()
        self._goal: _NavigationGoal | None = None
        self._results: list[BaseResult] = []
        self._new_plan: Array | None = None
        self.recoveries = 0  # begun so far, over all its goals

    @property
    def busy(self) -> bool:
        return self._goal is not None

    @property
    def feedback(self) -> tuple[float, int]:
        """The distance remaining, which is 0 until there is a path, and the recoveries so far."""
        goal = self._goal
        if goal is None:
            return 0.0, 0
        return goal.follower.remaining_m() if goal.follower else 0.0, goal.recoveries

    @property
    def path(self) -> Array:
        """What it has still to drive (n, 2)."""
        goal = self._goal
        return goal.follower.rest if goal and goal.follower and not goal.arrived else NO_PATH

    def send(self, time: float, goal: int, pose: Pose, frame: str = "map") -> bool:
        """Take over from the goal before. False if it is rejected."""
        if self.faults.inactive:
            self._results.append(BaseResult(time, goal, "rejected"))
            return False
        self._end(time, "aborted")
        self._goal = _NavigationGoal(goal, pose)
        if frame != "map" or not all(map(math.isfinite, pose)):
            self._end(time, "aborted")
        elif not self.costmap.holds(pose.xy):
            self._end(time, "aborted", GOAL_OUTSIDE_MAP)
        elif self.faults.spurious_aborts:
            self.faults.spurious_aborts -= 1
            self._end(time, "aborted")
            self._goal = _NavigationGoal(None, pose)
        return True

    def cancel(self, time: float) -> bool:
        """False, and refused, if no goal is active: even if the robot is still driving."""
        if self._goal is None or self._goal.id is None:
            return False
        self._end(time, "cancelled")
        return True

    def take_results(self) -> list[BaseResult]:
        results, self._results = self._results, []
        return results

    def take_plan(self) -> Array | None:
        """The path (n, 2), if it has planned one since the last call. Nav2 publishes each."""
        path, self._new_plan = self._new_plan, None
        return path

    def command(self, time: float, pose: Pose) -> Velocity:
        """The velocity for now. Call it at least ten times a second."""
        goal = self._goal
        if goal is None:
            return STILL
        if time < goal.recovering_until:
            return self._recovery_velocity(goal, pose)
        target = self._true_goal(goal.pose)
        if not self.costmap.holds(target.xy):
            target = goal.pose
        distance = math.dist(pose.xy, target.xy)
        goal.arrived |= distance <= XY_TOLERANCE_M
        if not goal.arrived:
            shifted = math.dist(target.xy, goal.planned_to) > max(_SHIFT_M, _SHIFT_SHARE * distance)
            if goal.follower is None or shifted or goal.follower.outdated():
                goal.follower, goal.planned_to = self._plan(pose, target), target.xy
            if goal.follower is None:
                return self._recover(time, goal, NO_VALID_PATH)
            if math.dist(pose.xy, goal.follower.end) > XY_TOLERANCE_M:
                return self._follow(time, goal, goal.follower, pose)
            goal.arrived = True
        error = wrap(target.yaw - pose.yaw)
        if abs(error) > YAW_TOLERANCE_RAD:
            return 0.0, math.copysign(TURN_RAD_S, error)
        self._end(time, "succeeded")
        return STILL

    def _plan(self, pose: Pose, goal: Pose) -> Follower | None:
        margin = 0.0 if self.faults.zones_not_inflated else _ZONE_MARGIN_M
        path = plan(self.costmap, pose.xy, goal.xy, margin)
        if path is None:
            return None
        self._new_plan = path
        return Follower(self.costmap, path, SPEED_M_S)

    def _follow(
        self, time: float, goal: _NavigationGoal, follower: Follower, pose: Pose
    ) -> Velocity:
        if goal.progress is None or math.dist(pose.xy, goal.progress[1]) >= _PROGRESS_M:
            goal.progress = time, pose.xy
        if time - goal.progress[0] > _PROGRESS_S:
            return self._recover(time, goal, FAILED_TO_MAKE_PROGRESS)
        # The path hugs a zone that is not inflated, and the controller finds the body in it.
        body = self.costmap.window(pose.xy, pose.xy, self.costmap.lethal_m)
        if self.faults.zones_not_inflated and self.costmap.keep_out[body].any():
            return self._recover(time, goal, PATIENCE_EXCEEDED)
        return follower.command(pose)

    def _recover(self, time: float, goal: _NavigationGoal, error_code: int) -> Velocity:
        """Start the next recovery, after which it plans again; or give up."""
        if goal.recoveries == len(_RECOVERIES):
            self._end(time, "aborted", error_code)
        else:
            goal.recovering_until = time + _RECOVERIES[goal.recoveries][1]
            goal.recoveries += 1
            self.recoveries += 1
            goal.follower = goal.progress = None
        return STILL

    def _recovery_velocity(self, goal: _NavigationGoal, pose: Pose) -> Velocity:
        velocity = _RECOVERIES[goal.recoveries - 1][0]
        behind = self.costmap.clearance_at(ahead(pose.xy, pose.yaw, -0.1))
        return STILL if velocity[0] < 0 and behind < self.costmap.lethal_m + 0.05 else velocity

    def _end(
        self, time: float, status: Literal["succeeded", "aborted", "cancelled"], error_code: int = 0
    ) -> None:
        if self._goal is not None and self._goal.id is not None:
            self._results.append(BaseResult(time, self._goal.id, status, error_code))
        self._goal = None
