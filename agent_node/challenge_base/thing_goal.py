"""Getting the challenge's base up to a thing. It keeps off furniture, and stops short of goals."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from agent_node.challenge_base.edge_up import Edging
from agent_node.challenge_base.model import is_pressed, predict_rests
from agent_node.challenge_base.way_points import can_lead_far
from agent_node.planning import approach
from agent_node.planning.costmap import away_from
from agent_node.policy.actions import Travel
from agent_node.policy.assessment import LEAST_DRIVE_M
from agent_node.policy.goals.goal import Arrived, Progress
from agent_node.policy.goals.thing import ThingGoal
from agent_node.policy.need import Need
from sightline.geometry import ahead, bearing

_MOST_SIDLES, _MOST_SQUEEZES, _MOST_EDGINGS = 4, 3, 2
_FAILED_DRIVES, _EDGE_FROM_M, _EDGE_POINTS = 3, 2.6, 16
_WORTH_A_SQUEEZE_M = 0.15
_SIDLE_M = 2.5  # the longest drive to edge nearer
_SIDLE_DRIVE_WEIGHT = 0.02  # metres from the thing, for each metre of it
_SIDLE_GAIN_M = 0.03  # at least


class Sidle(Travel):
    """To a target at one side, since falling short of that costs little distance."""


class Squeeze(Travel):
    """To a nearer spot with no room for a way point. The base is led past it, and halted."""


class ChallengeThingGoal(ThingGoal):
    def next_move(self) -> Progress:
        now, ctx = self.now, self.now.ctx
        if self._need_not_go and now.trusted(self.thing):
            return Arrived()
        # Each new start beside furniture takes this base nearer to it.
        hemmed_in = is_pressed(now.pose.xy, ctx.floor, ctx.settings.robot) and self.is_on_its_side
        return Arrived() if hemmed_in and not self._is_well_short else super().next_move()

    def close_in(self, vertex: int | None) -> Travel | None:
        move = None
        if vertex is not None:
            is_near = math.dist(self.costmap.xy[vertex], self.now.pose.xy) < LEAST_DRIVE_M
            move = self._sidle() if is_near or self._is_no_nearer(vertex) else self.drive_to(vertex)
        if (move is None or self.detours >= _FAILED_DRIVES) and (edge := self._edge_up(most=1)):
            return edge
        if move is None and self._is_well_short:
            return self._squeeze() or self._edge_up(_MOST_EDGINGS)
        return move

    def doubts(self) -> Iterator[Need]:
        yield from () if self._need_not_go else super().doubts()

    @property
    def _need_not_go(self) -> bool:
        """The challenge marks a `find` by its box alone."""
        return self.now.ctx.leg.kind == "find"

    @property
    def _is_well_short(self) -> bool:
        return self.distance > self.costmap.reach.at + _WORTH_A_SQUEEZE_M

    def _made(self, kind: type[Travel]) -> int:
        drives = (travel for travel, _ in self.now.tried.drives("goal"))
        return sum(isinstance(one, kind) and one.things == self.option.things for one in drives)

    def _is_no_nearer(self, vertex: int) -> bool:
        there = approach.distance_from(self.thing, self.costmap.xy[vertex])
        return there > self.distance and self.is_on_its_side

    def _sidle(self) -> Travel | None:
        costmap = self.costmap
        near = np.flatnonzero(self.now.reachable & (costmap.cost < _SIDLE_M))
        # Each edging earns one more, to win back what a swerve may lose.
        if not len(near) or self._made(Sidle) >= _MOST_SIDLES + self._made(Edging):
            return None
        rests = predict_rests(costmap.xy[near], costmap.start)
        gap = shapely.distance(self.thing.footprint, shapely.points(rests))
        gap += _SIDLE_DRIVE_WEIGHT * costmap.cost[near]
        gap += ~approach.on_its_side(self.thing, costmap, rests)
        gains = gap.min() < self.distance - _SIDLE_GAIN_M
        return self.drive_to(int(near[gap.argmin()]), Sidle) if gains else None

    def _squeeze(self) -> Travel | None:
        ctx, costmap = self.now.ctx, self.costmap
        if self._made(Squeeze) >= _MOST_SQUEEZES or not can_lead_far(ctx.settings):
            return None
        stops = costmap.outside_zones & costmap.at(costmap.known)
        stops &= away_from(ctx.failed_goals, costmap.xy, LEAST_DRIVE_M)
        vertex = approach.approach_vertex(self.thing, costmap, stops, True, will_look=False)
        if vertex is None or self._is_no_nearer(vertex):
            return None
        return self.drive_to(vertex, Squeeze)

    def _edge_up(self, most: int) -> Travel | None:
        """Straight at it, from close by. The base's own planner keeps it off what is between."""
        now, thing, xy = self.now, self.thing, self.now.pose.xy
        may = self._made(Edging) < most and not now.over_budget and can_lead_far(now.ctx.settings)
        if not (may and self.distance < _EDGE_FROM_M and self.is_on_its_side):
            return None
        end = ahead(xy, bearing(xy, thing.centre), self.distance - self.costmap.reach.at)
        route = np.linspace(xy, end, _EDGE_POINTS)
        return Edging(f"{now.summary}; edging up to it", route, footprint=thing.footprint)
