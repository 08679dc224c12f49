"""Goals that are a spot on the floor: a named place, a way back, or the middle of a gap."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from agent_node.mapping.grid import distances
from agent_node.planning import approach
from agent_node.planning.costmap import UNKNOWN_COST, route_length
from agent_node.planning.fit import turns_on_the_spot
from agent_node.policy.actions import Travel, Turn
from agent_node.policy.assessment import LEAST_DRIVE_M
from agent_node.policy.goals.goal import Arrived, Blocked, Goal, Progress
from agent_node.policy.need import Need
from agent_node.reference_resolution.moves import Course
from sightline.geometry import Point, wrap

FACING_RAD = 0.15  # off a heading, where no more turning is needed
_MOST_TURNS = 3
_NEAR_ENOUGH_M = 1.0  # where the spot itself is taken; from further, the leg is missed
_BEYOND_THE_MAP_COST = 1.5 * UNKNOWN_COST  # a metre in a straight line, since walls may be there


class PoseGoal(Goal):
    @property
    def course(self) -> Course:
        assert self.now.ctx.leg_state.course is not None
        return self.now.ctx.leg_state.course

    @property
    def spot(self) -> Point:
        return self.option.position[:2]

    @property
    def heading(self) -> float | None:
        """To face at the end, if any."""
        faces = self.now.ctx.leg.kind != "pass_near"
        return self.option.pose.yaw if self.option.pose and faces else None

    def next_move(self) -> Progress:
        now = self.now
        if zone := now.no_go_over(shapely.Point(self.spot).buffer(now.costmap.reach.arrived)):
            return Blocked(f"{now.summary}; it is in {zone.name}", "no_go")
        if self.distance > now.costmap.reach.arrived and (vertex := self._vertex()) is not None:
            reason = f"{self.now.summary}; driving there"
            drive = Travel(reason, now.costmap.route(vertex), self.heading)
            if now.costmap.fine[vertex]:
                return drive
            # A far vertex stands for a whole block, so the drive is planned again from nearer.
            speed = now.ctx.settings.robot.speed_m_s
            return replace(drive, review_s=route_length(drive.route) / speed / 2)
        if self.distance > _NEAR_ENOUGH_M:
            why = f"no way nearer than {self.distance:.1f} m was found"
            return Blocked(f"{self.now.summary}; {why}")
        return self.face(self.heading) or Arrived()

    def doubts(self) -> Iterator[Need]:
        if self.distance > self.costmap.reach.arrived:
            yield Need("too_far", f"the robot got no nearer than {self.distance:.1f} m")

    def face(self, heading: float | None) -> Turn | None:
        """The turn to a heading, if one is needed and can be made."""
        now = self.now
        if heading is None or not turns_on_the_spot(now.ctx.settings.robot):
            return None
        angle = wrap(heading - now.pose.yaw)
        turns = sum(isinstance(one.action, Turn) for one in now.tried.finished("goal"))
        if abs(angle) <= FACING_RAD or turns >= _MOST_TURNS:
            return None
        return Turn(f"{now.summary}; turning to face the right way", angle)

    @property
    def distance(self) -> float:
        return math.dist(self.now.pose.xy, self.spot)

    def _vertex(self) -> int | None:
        """The vertex nearest the spot, or the best edge of the map if the spot lies beyond it."""
        now, costmap = self.now, self.costmap
        vertices = np.flatnonzero(now.reachable)
        if not len(vertices):
            return None
        apart = distances(costmap.xy[vertices], self.spot)
        vertex, unknown = vertices[apart.argmin()], ~now.stops[vertices]
        if apart.min() > _NEAR_ENOUGH_M and unknown.any() and not self._barred():
            guess = costmap.cost[vertices] + _BEYOND_THE_MAP_COST * apart
            vertex = vertices[unknown][guess[unknown].argmin()]
        return int(vertex) if math.dist(costmap.xy[vertex], now.pose.xy) > LEAST_DRIVE_M else None

    def _barred(self) -> bool:
        """Whether a keep-out covers the spot, so that no other way to it is worth seeking."""
        return any(
            zone.firm and shapely.contains_xy(zone.region, *self.spot)
            for zone in self.now.keep_outs
        )


class WayBackGoal(PoseGoal):
    def doubts(self) -> Iterator[Need]:
        ctx = self.now.ctx
        yield from super().doubts()
        if self.course.way_back(ctx.leg, ctx.errand_start) is None:
            yield Need("unknown_start", "no earlier errand is known")
        if self.course.jumped:
            yield Need("unknown_start", "localisation has jumped since it was there")


class BetweenGoal(PoseGoal):
    """On the line between two things, where there is most room."""

    @property
    def spot(self) -> Point:
        costmap = self.costmap
        gate = approach.gate_vertex(self.option.things, costmap)
        return super().spot if gate is None else tuple(costmap.xy[gate].tolist())
