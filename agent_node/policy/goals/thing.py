"""A goal beside a thing."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from agent_node.objects.track import Track
from agent_node.planning import approach
from agent_node.planning.costmap import SPECKS_M
from agent_node.policy.actions import Travel
from agent_node.policy.goals.goal import Arrived, Blocked, Goal, Progress
from agent_node.policy.need import Need
from sightline.geometry import bearing

_LEAST_DRIVE_M = 0.32  # Nav2 takes a nearer goal as reached
_MOST_DETOURS = 6


class ThingGoal(Goal):
    """As for a base that goes where it is sent. One that does not has its own `close_in`."""

    @property
    def thing(self) -> Track:
        return self.option.things[0]

    @property
    def distance(self) -> float:
        return approach.distance_from(self.thing, self.now.pose.xy)

    @property
    def is_on_its_side(self) -> bool:
        """Whether no wall is between. The baseline does not ask."""
        here = np.array([self.now.pose.xy])
        return (
            not self.now.ctx.uses.routes or approach.on_its_side(self.thing, self.costmap, here)[0]
        )

    @property
    def detours(self) -> int:
        """How many of the leg's drives up to a thing were cut short."""
        return sum(attempt.fell_short for _, attempt in self.now.tried.drives("goal"))

    @property
    def has_been_there(self) -> bool:
        """During this leg, as before it went off to look at a rival."""
        now, thing, trail = self.now, self.thing, np.array(self.now.ctx.leg_state.trail)
        if not (now.ctx.is_on_the_way and now.trusted(thing)):
            return False
        near = trail[shapely.dwithin(thing.footprint, shapely.points(trail), now.costmap.reach.at)]
        return bool(approach.on_its_side(thing, now.costmap, near).any())

    def next_move(self) -> Progress:
        now, costmap, routes = self.now, self.costmap, self.now.ctx.uses.routes
        if (self.distance <= costmap.reach.at and self.is_on_its_side) or self.has_been_there:
            return Arrived()
        if zone := now.no_go_over(self.thing.footprint.buffer(costmap.reach.near_enough)):
            return Blocked(f"{now.summary}; it is in {zone.name}", "no_go")
        stops = now.reachable
        if routes and self.detours >= _MOST_DETOURS:  # no more guesses at a way round
            stops = now.stops & (costmap.guessed_metres() < SPECKS_M)
        will_look = not (now.trusted(self.thing) or now.over_budget)
        if move := self.close_in(
            approach.approach_vertex(self.thing, costmap, stops, routes, will_look)
        ):
            return move
        if self.distance < costmap.reach.near_enough:
            return Arrived()
        return Blocked(f"no way nearer than {self.distance:.1f} m was found")

    def close_in(self, vertex: int | None) -> Travel | None:
        """A drive that gets nearer, given the best vertex to stop at."""
        if vertex is None or math.dist(self.costmap.xy[vertex], self.now.pose.xy) < _LEAST_DRIVE_M:
            return None
        return self.drive_to(vertex)

    def drive_to(self, vertex: int, kind: type[Travel] = Travel) -> Travel:
        route = self.costmap.route(vertex)
        facing = bearing(tuple(route[-1]), self.thing.centre)
        return kind(f"{self.now.summary}; driving up to it", route, facing)

    def doubts(self) -> Iterator[Need]:
        if self.has_been_there:
            return
        if self.distance > self.costmap.reach.done:
            yield Need("too_far", f"the robot got no nearer than {self.distance:.1f} m")
        if not self.is_on_its_side:
            yield Need("wall_between", "a wall may be in the way")

    def notes(self) -> list[str]:
        has_left = self.distance > self.costmap.reach.done
        return ["the robot was beside it earlier in this leg"] * (has_left and self.has_been_there)
