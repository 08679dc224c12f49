"""Keep the challenge's base off furniture, and lead it out of a tight spot before it must turn.

It sets off before it has quite turned onto its arc, and so lurches to one side. Beside furniture,
each change of course takes it a little nearer, until it touches.
"""

import math

import numpy as np
import shapely
from scipy.spatial import KDTree

from agent_node.belief.ctx import Ctx
from agent_node.challenge_base.model import obstacles_of, roomy_floor
from agent_node.challenge_base.way_points import can_lead_far, far_way_point
from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.execution.stillness import Stillness
from sightline.geometry import Array, Point, Pose, ahead, bearing

_TIGHT_M, _CLEAR_M = 0.15, 0.22  # from the robot's rim to an obstacle
_TOUCHING_M = 0.05  # a cell of the terrain map
_BRAKING_M, _CLOSING_M, _DRIVEN_M = 0.15, 0.01, 0.02
SETS_OFF_RAD = 0.35  # off its arc
_LURCH_M = 0.13  # that it drives before it has turned the rest
_WAY_OUT_M = np.linspace(0.0, 0.6, 7)  # after the lurch
_NEAREST_M, _FURTHEST_M = 0.5, 3.0  # of roomy floor to send it to
_ALL_ROUND = np.array([ahead((0, 0), math.radians(turn), 1.0) for turn in range(0, 360, 10)])
_STILL_S, _MOST_S = 0.8, 6.0


def is_tight(robot: RobotInterface) -> bool:
    return _gap(robot) < _TIGHT_M


class Brake:
    """Its own planner lets it edge nearer to an obstacle with each new arc, so it is watched."""

    def __init__(self, robot: RobotInterface) -> None:
        self._robot, self._last = robot, robot.pose.xy

    def is_needed(self) -> bool:
        """Whether it has just driven, and is about to touch something. Ask at each input."""
        robot, pose = self._robot, self._robot.pose
        if math.dist(self._last, pose.xy) < _DRIVEN_M:
            return False
        self._last = pose.xy
        further = _gap(robot, ahead(pose.xy, pose.yaw, _BRAKING_M))
        return further < min(_TOUCHING_M, _gap(robot) - _CLOSING_M)


def swerve(robot: RobotInterface) -> Pose | None:
    """A way point that steers it off an obstacle with no stop, unless it is too late for that."""
    xy, yaw = robot.pose.xy, robot.pose.yaw
    is_too_late = _gap(robot, ahead(xy, yaw, _BRAKING_M)) < _TOUCHING_M / 2
    if is_too_late or not can_lead_far(robot.settings):
        return None
    headings = (yaw - SETS_OFF_RAD, yaw + SETS_OFF_RAD)
    heading = max(headings, key=lambda one: _gap(robot, ahead(xy, one, 2 * _BRAKING_M)))
    return Pose(*far_way_point(xy, heading, robot.terrain), heading)


def step_clear(robot: RobotInterface, ctx: Ctx) -> Activity[bool]:
    """Returns whether there was a way out. A base that takes it is left driving, not halted."""
    if (spot := _way_out(robot, ctx)) is None:
        return False
    robot.goto(Pose(*spot, bearing(robot.pose.xy, spot)))
    still, brake, deadline = Stillness(robot), Brake(robot), robot.seconds + _MOST_S
    while not robot.breach and _gap(robot) <= _CLEAR_M:
        if brake.is_needed() or still.seconds() > _STILL_S or robot.seconds > deadline:
            robot.halt("the base did not take the way out")
            break
        yield
    return True


def _gap(robot: RobotInterface, xy: Point | None = None) -> float:
    obstacles = obstacles_of(robot.terrain) if robot.terrain else np.empty((0, 2))
    nearest = np.hypot(*(obstacles - (xy or robot.pose.xy)).T).min(initial=math.inf)
    return float(nearest - robot.settings.robot.radius_m)


def _way_out(robot: RobotInterface, ctx: Ctx) -> Point | None:
    """Roomy floor, since the base keeps such a goal as it is sent. Failing that, a bearing."""
    if robot.terrain is None:
        return None
    xy, spots = np.array(robot.pose.xy), roomy_floor(robot.terrain)
    away = np.hypot(*(spots - xy).T)
    spots = spots[(away > _NEAREST_M) & (away < min(_FURTHEST_M, robot.settings.mission.way_max_m))]
    obstacles = KDTree(obstacles_of(robot.terrain))
    if spot := _easiest(spots, robot, ctx, obstacles):
        return spot
    if can_lead_far(robot.settings) and (spot := _easiest(xy + _ALL_ROUND, robot, ctx, obstacles)):
        return far_way_point(robot.pose.xy, bearing(robot.pose.xy, spot), robot.terrain)
    return None


def _easiest(spots: Array, robot: RobotInterface, ctx: Ctx, obstacles: KDTree) -> Point | None:
    """The one that it can set off for with most to spare."""
    xy = np.array(robot.pose.xy)
    lines = shapely.linestrings(np.stack(np.broadcast_arrays(xy, spots), axis=1))
    allowed = np.ones(len(spots), bool)
    for zone in (zone for zone in ctx.avoid if zone.firm):
        allowed &= ~shapely.intersects(zone.barred(robot.pose.xy), lines)
    # Only to a spot that a straight line reaches can the base be relied on to drive straight.
    further = xy + np.linspace(0.0, 1.0, 20)[1:, None, None] * (spots - xy)
    least = robot.settings.robot.radius_m + min(_gap(robot), _TIGHT_M) / 2
    spots = spots[allowed & (obstacles.query(further)[0].min(axis=0, initial=math.inf) > least)]
    if not len(spots):
        return None
    room = obstacles.query(_set_offs(robot.pose, spots))[0]
    x, y = spots[np.argmax(room.min(axis=0) + room.mean(axis=0))].tolist()
    return x, y


def _set_offs(pose: Pose, spots: Array) -> Array:
    """The points (step, spot, 2) that the base passes first on its way to each spot."""
    wanted = np.arctan2(*(spots - pose.xy).T[::-1])
    turn = (pose.yaw - wanted + math.pi) % math.tau - math.pi
    first = wanted + np.clip(turn, -SETS_OFF_RAD, SETS_OFF_RAD)
    lurched = pose.xy + _LURCH_M * np.column_stack([np.cos(first), np.sin(first)])
    onward = np.column_stack([np.cos(wanted), np.sin(wanted)])
    return np.asarray(lurched + _WAY_OUT_M[:, None, None] * onward)
