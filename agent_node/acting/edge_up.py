"""Edge the challenge's base up to a thing where no way point can be put, and halt it there.

Sent far past the thing, the base veers along whatever is in its way, and each swerve may bring it
nearer. So it is sent at the thing again and again, and halted as it passes its nearest.
"""

import math

import shapely

from agent_node.acting.robot_io import Activity, Body
from agent_node.deciding.ctx import Ctx
from agent_node.deciding.plan import Travel
from agent_node.routing.leading import far_way_point
from agent_node.routing.reach import Reach
from sightline.geometry import Pose, bearing

_SWERVE_M, _SWERVE_S = 0.5, 5.0  # it keeps each way point for so long, as every turn takes time
_TRYING_S, _MOST_S = 12.0, 30.0  # after the first, it only waits to be as near as it has been
_AS_NEAR_M, _CHECK_EVERY_S = 0.04, 0.09
_STRAYED_M = 0.9  # further from the thing than at the start
_ZONE_MARGIN_M = 0.6


class EdgeUp:
    """As `Drive`."""

    def __init__(self, body: Body, ctx: Ctx, plan: Travel) -> None:
        self._body, self._ctx, self._thing = body, ctx, plan.edge_up_to

    def first_way_point(self) -> Pose:
        xy = self._body.pose.xy
        x, y = shapely.get_coordinates(shapely.shortest_line(self._thing, shapely.Point(xy)))[0]
        aim = far_way_point(xy, bearing(xy, (x, y)), self._body.terrain)
        return Pose(*aim, bearing(xy, aim))

    def run(self) -> Activity[str]:
        body, began = self._body, self._body.seconds
        near_enough, first = Reach.of(body.settings.robot).at, self._distance()
        nearest, last, sent_from, sent_at = first, first, body.pose.xy, -math.inf
        while near_enough < (distance := self._distance()) < first + _STRAYED_M:
            spent, nearest = body.seconds - began, min(nearest, distance)
            at_its_nearest = last <= distance < nearest + _AS_NEAR_M
            if (spent > _TRYING_S and at_its_nearest) or spent > _MOST_S or self._nears_a_zone():
                break
            if math.dist(body.pose.xy, sent_from) > _SWERVE_M or body.seconds > sent_at + _SWERVE_S:
                sent_from, sent_at = body.pose.xy, body.seconds
                body.goto(self.first_way_point())
            last = distance
            yield from body.wait(_CHECK_EVERY_S)
            if body.breach:
                return body.breach.reason
        body.halt("it has edged as near as it can")
        return ""

    def _distance(self) -> float:
        return float(shapely.distance(self._thing, shapely.Point(self._body.pose.xy)))

    def _nears_a_zone(self) -> bool:
        here = shapely.Point(self._body.pose.xy)
        return any(zone.region.distance(here) < _ZONE_MARGIN_M for zone in self._ctx.avoid)
