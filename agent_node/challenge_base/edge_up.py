"""Edge the challenge's base up to a thing where no way point can be put, and halt it there.

Sent far past the thing, the base veers along whatever is in its way, and each swerve may bring it
nearer. So it is sent at the thing again and again, and halted as it passes its nearest.
"""

import math
from dataclasses import dataclass, field

import shapely
from shapely.geometry.base import BaseGeometry

from agent_node.belief.ctx import Ctx
from agent_node.challenge_base.tight_spots import Brake, is_tight, step_clear
from agent_node.challenge_base.way_points import far_way_point
from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.planning.reach import Reach
from agent_node.policy.actions import Travel
from sightline.geometry import Pose, bearing

_SWERVE_M, _SWERVE_S = 0.5, 5.0  # it keeps each way point for so long, as every turn takes time
_TRYING_S, _MOST_S = 12.0, 30.0  # after the first, it only waits to be as near as it has been
_AS_NEAR_M, _CHECK_EVERY_S = 0.04, 0.09
_STRAYED_M = 0.9  # further from the thing than at the start
_ZONE_MARGIN_M = 0.6


@dataclass(frozen=True, eq=False)
class Edging(Travel):
    """Straight at a thing. If caution cuts it short, it is an ordinary drive along its route."""

    footprint: BaseGeometry = field(kw_only=True)

    @property
    def is_exact(self) -> bool:
        return self.beyond is None


class EdgeUp:
    def __init__(self, robot: RobotInterface, ctx: Ctx, travel: Edging) -> None:
        self._robot, self._ctx, self._thing = robot, ctx, travel.footprint

    def first_way_point(self) -> Pose:
        xy = self._robot.pose.xy
        x, y = shapely.get_coordinates(shapely.shortest_line(self._thing, shapely.Point(xy)))[0]
        aim = far_way_point(xy, bearing(xy, (x, y)), self._robot.terrain)
        return Pose(*aim, bearing(xy, aim))

    def run(self) -> Activity[str]:
        robot = self._robot
        if is_tight(robot):
            yield from step_clear(robot, self._ctx)
            if robot.breach:
                return robot.breach.reason
        began, brake = robot.seconds, Brake(robot)
        near_enough, first = Reach.of(robot.settings.robot).at, self._distance()
        nearest, last, sent_from, sent_at = first, first, robot.pose.xy, -math.inf
        while near_enough < (distance := self._distance()) < first + _STRAYED_M:
            spent, nearest = robot.seconds - began, min(nearest, distance)
            at_its_nearest = last <= distance < nearest + _AS_NEAR_M
            if (spent > _TRYING_S and at_its_nearest) or spent > _MOST_S or self._nears_a_zone():
                break
            if brake.is_needed():
                break
            if (
                math.dist(robot.pose.xy, sent_from) > _SWERVE_M
                or robot.seconds > sent_at + _SWERVE_S
            ):
                sent_from, sent_at = robot.pose.xy, robot.seconds
                robot.goto(self.first_way_point())
            last = distance
            yield from robot.wait(_CHECK_EVERY_S)
            if robot.breach:
                return robot.breach.reason
        robot.halt("it has edged as near as it can")
        return ""

    def _distance(self) -> float:
        return float(shapely.distance(self._thing, shapely.Point(self._robot.pose.xy)))

    def _nears_a_zone(self) -> bool:
        here = shapely.Point(self._robot.pose.xy)
        return any(zone.region.distance(here) < _ZONE_MARGIN_M for zone in self._ctx.avoid)
