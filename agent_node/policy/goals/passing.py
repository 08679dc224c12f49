"""Goals that lie beyond what a leg names: through a gap or a doorway, or past a thing."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from agent_node.mapping.grid import distances
from agent_node.planning import approach
from agent_node.planning.openings import vertex_beyond
from agent_node.policy.actions import Travel
from agent_node.policy.goals.goal import Arrived, Blocked, Goal, Progress
from agent_node.policy.goals.thing import ThingGoal

_MOST_PASSES = 3
_THROUGH_M = 0.35  # beyond a doorway, where it has been passed
_IN_DOORWAY_M = 0.8  # from its middle
_LEAST_DRIVE_M = 0.5
_PAST_M = 0.4  # beyond a thing's middle, where to aim
_PER_METRE_SHORT = 4.0  # metres of driving


class GapGoal(Goal):
    def next_move(self) -> Progress:
        now, costmap, things = self.now, self.costmap, self.option.things
        if approach.has_crossed(things, now.ctx.leg_state.trail):
            return Arrived()
        passes = sum(a.whole_passage and not b.fell_short for a, b in now.tried.drives("passage"))
        if passes >= (1 if now.over_budget else _MOST_PASSES):
            return Blocked("the track does not show that it went through the gap")
        route = None
        if now.ctx.uses.routes:
            route = approach.passage(things, costmap, now.reachable)
        elif (gate := approach.gate_vertex(things, costmap)) is not None:
            if math.dist(costmap.xy[gate], now.pose.xy) < costmap.reach.arrived:
                return Arrived()  # the baseline stops in the gap
            route = costmap.route(gate)
        if route is None:
            return Blocked("no way through the gap was found")
        reason = f"{now.summary}; driving through the gap"
        return Travel(reason, route, whole_passage=True, purpose="passage")


@dataclass(frozen=True)
class DoorwayGoal(Goal):
    at_door: ThingGoal

    def next_move(self) -> Progress:
        now, costmap, gate = self.now, self.costmap, self.option.pose
        shut = Blocked(f"{now.summary}; no way through it was found")
        if gate is None:  # a door was boxed, and the map may show its opening from close by
            return move if isinstance(move := self.at_door.next_move(), Travel) else shut
        normal = np.array([math.cos(gate.yaw), math.sin(gate.yaw)])
        trail = np.subtract([*now.ctx.leg_state.trail, now.pose.xy], gate.xy)
        if trail[-1] @ normal > _THROUGH_M and np.hypot(*trail.T).min() < _IN_DOORWAY_M:
            return Arrived()
        if (end := vertex_beyond(gate, costmap, now.reachable)) is None:
            return shut
        route = costmap.route(end)
        if distances(route, gate.xy).min() > _IN_DOORWAY_M:  # by another way
            route = costmap.route(int(distances(costmap.xy, gate.xy).argmin()), end)
        reason = f"{now.summary}; driving through it"
        return Travel(reason, route, gate.yaw, whole_passage=True, purpose="passage")


@dataclass(frozen=True)
class PastGoal(ThingGoal):
    """Level with a thing, or a little beyond, for a pass that no other place carries on from."""

    at_thing: ThingGoal

    def next_move(self) -> Progress:
        now, costmap, thing = self.now, self.costmap, self.thing
        way = np.subtract(thing.centre, now.ctx.leg_state.trail[0])
        way /= max(np.hypot(*way), 1e-6)
        apart = distances(costmap.xy, thing.centre)
        near = np.flatnonzero(now.stops & (apart < thing.radius + costmap.reach.done))
        points = shapely.points(costmap.xy[near])
        near = near[shapely.dwithin(thing.footprint, points, costmap.reach.at)]
        near = near[approach.on_its_side(thing, costmap, costmap.xy[near])]
        if not len(near):
            return self.at_thing.next_move()
        short = np.maximum(_PAST_M - (costmap.xy[near] - thing.centre) @ way, 0.0)
        cost = costmap.cost[near] + costmap.cell_cost[near] + _PER_METRE_SHORT * short
        vertex = int(near[cost.argmin()])
        if math.dist(costmap.xy[vertex], now.pose.xy) < _LEAST_DRIVE_M:
            return self.at_thing.next_move()
        return Travel(f"{now.summary}; driving past it", costmap.route(vertex), purpose="passage")
