"""A goal inside a region of floor: a room, or an area that a user has named."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from agent_node.mapping.grid import distances
from agent_node.policy.actions import Travel
from agent_node.policy.assessment import LEAST_DRIVE_M
from agent_node.policy.goals.goal import Arrived, Blocked, Goal, Progress
from agent_node.policy.need import Need
from agent_node.reference_resolution.asked_room import SURE_FIT
from agent_node.reference_resolution.room_words import says_which
from sightline.geometry import Array, bearing

# How far inside its edge the robot aims to stop. A narrow region has its middle.
_DEPTH_M, _LEAVING_DEPTH_M = 1.3, 0.9
_DEEPEST_SHARE = 0.8  # of the deepest point that there is
_ARRIVED_SHARE = 0.6  # of the depth aimed at, since a base stops short
_PASSING_M = 1.2  # a robot that comes this near a region has passed it
_MOST_VERTICES = 1500
_UNKNOWN_STOP_COST = 3.0  # metres of driving


class RegionGoal(Goal):
    @cached_property
    def region(self) -> BaseGeometry:
        region, leg = self.option.region, self.now.ctx.leg
        assert region is not None
        return region.buffer(_PASSING_M) if leg.kind == "pass_near" and not leg.through else region

    def next_move(self) -> Progress:
        now, costmap = self.now, self.costmap
        if zone := now.no_go_over(self.region):
            return Blocked(f"{now.summary}; it is in {zone.name}", "no_go")
        vertices = np.flatnonzero(now.reachable)
        vertices = vertices[shapely.contains_xy(self.region, *costmap.xy[vertices].T)]
        vertices = vertices[:: 1 + len(vertices) // _MOST_VERTICES]
        inside = bool(shapely.contains_xy(self.region, *now.pose.xy))
        if not len(vertices):
            return Arrived() if inside else self._nearer()
        depths = self._depths(costmap.xy[vertices])
        aim = min(self._wanted_depth(), _DEEPEST_SHARE * depths.max())
        if inside and self._depths(np.array(now.pose.xy)) >= _ARRIVED_SHARE * aim:
            return Arrived()
        vertices = vertices[depths >= aim]
        cost = costmap.cost[vertices] + costmap.cell_cost[vertices]
        vertex = int(vertices[np.argmin(cost + _UNKNOWN_STOP_COST * ~now.stops[vertices])])
        if inside and math.dist(costmap.xy[vertex], now.pose.xy) < LEAST_DRIVE_M:
            return Arrived()
        route = costmap.route(vertex)
        facing = bearing(tuple(route[-1]), self.option.position[:2])
        return Travel(f"{now.summary}; driving into it", route, facing)

    def doubts(self) -> Iterator[Need]:
        """Where there are two bedrooms, "the bedroom" is in doubt."""
        leg = self.now.ctx.leg
        rivals = [o for o in self.now.choice().options[1:] if o.fit > SURE_FIT]
        if rivals and not any(map(says_which, leg.phrases)):
            yield Need("rival", f"it may instead be {rivals[0].label}")

    def _wanted_depth(self) -> float:
        leg = self.now.ctx.leg
        if leg.kind == "pass_near":
            return math.inf if leg.through else _PASSING_M / 2
        return _LEAVING_DEPTH_M if leg.kind == "leave_room" else _DEPTH_M

    def _depths(self, points: Array) -> Array:
        return np.asarray(shapely.distance(self.region.boundary, shapely.points(points)))

    def _nearer(self) -> Travel | Blocked:
        """No floor in it can be reached yet, but the floor on the way may open."""
        now, costmap = self.now, self.costmap
        vertices = np.flatnonzero(now.reachable)
        apart = distances(costmap.xy[vertices], self.option.position[:2])
        if len(vertices):
            vertex = int(vertices[apart.argmin()])
            if math.dist(costmap.xy[vertex], now.pose.xy) > LEAST_DRIVE_M:
                reason = f"{self.now.summary}; driving towards it"
                return Travel(reason, costmap.route(vertex))
        return Blocked(f"no way into {self.option.label} was found")
