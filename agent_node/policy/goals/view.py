"""A goal from which to take a photo: of a thing, of a room, or from a spot."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from agent_node.mapping.grid import distances
from agent_node.objects.track import BELIEVED
from agent_node.planning import framing
from agent_node.planning.costmap import away_from
from agent_node.planning.framing import Framing, Frustum
from agent_node.policy import shots
from agent_node.policy.actions import Action, Travel
from agent_node.policy.assessment import LEAST_DRIVE_M
from agent_node.policy.goals.goal import Arrived, Goal, Progress
from agent_node.policy.need import Need
from sightline.geometry import Array, Point

_FURTHEST_M = 3.5  # from a thing's rim
_MOST_SPOTS, _MOST_ROOM_SPOTS = 700, 120
_NEW_SPOT_M = 0.7  # from a photo that would not do; it aims further, as a base stops short
# The cost of a spot, in metres of driving.
_NO_VIEW_COST, _UNKNOWN_STOP_COST = 16.0, 3.0
_GOOD_ENOUGH = 0.8  # of the worth of the spot that it would drive to
_MOST_DRIVES = 3  # for each photo


@dataclass(frozen=True)
class ViewGoal(Goal):
    there: Goal  # how the robot would get to it, if it were only to go there

    def next_move(self) -> Progress:
        now, things = self.now, self.option.things
        if not shots.wants_a_shot(now, things):
            return Arrived()
        if (vertex := self._best_vertex) is None:
            return Arrived() if self._taken or self._is_in_view else self.there.next_move()
        worth, headings = self._framing
        tired = self.moves_made >= _MOST_DRIVES * (len(self._taken) + 1)
        is_near = math.dist(self.costmap.xy[self._vertices[vertex]], now.pose.xy) < LEAST_DRIVE_M
        if is_near or (self._is_in_view and (tired or worth[-1] >= _GOOD_ENOUGH * worth[vertex])):
            return Arrived()
        route = self.costmap.route(int(self._vertices[vertex]))
        return Travel(f"{now.summary}; driving to a good view", route, float(headings[vertex]))

    def deed(self) -> Action | None:
        now, things = self.now, self.option.things
        if not shots.wants_a_shot(now, things):
            return None
        if things and not away_from(self._taken, np.array([now.pose.xy]), _NEW_SPOT_M)[0]:
            return None  # no other spot was found
        doing = f'asking "{now.ctx.leg.question}"' if now.ctx.leg.question else "taking a photo"
        return shots.photograph(now, things, self._heading, doing)

    def doubts(self) -> Iterator[Need]:
        yield from () if self.option.things else self.there.doubts()
        yield from shots.doubts(self.now, self.option.things)

    def notes(self) -> list[str]:
        shot = shots.best_shot(self.now, self.option.things)
        if not (shot and shot.judgement and shot.yes is not None):
            return []
        return [f'the model said {"yes" if shot.yes else "no"}: "{shot.judgement.seen}"']

    @property
    def _is_framed(self) -> bool:
        """A question about a room is asked of photos all round, from well inside it."""
        return bool(self.option.things or (self.option.region and not self.now.ctx.leg.question))

    @property
    def _heading(self) -> float | None:
        leg = self.now.ctx.leg
        if self._is_framed:
            return float(self._framing.headings[-1])
        name = self.now.ctx.recall.named(leg.phrases[0]) if self._is_a_name else None
        if leg.question or (name and name.yaw is None):
            return None
        return self.now.pose.yaw + self.now.camera.offset

    @property
    def _is_a_name(self) -> bool:
        return any(phrase.is_named for phrase in self.now.ctx.leg.phrases)

    @cached_property
    def _taken(self) -> list[Point]:
        """Where its photos were taken. One whose call failed may be taken again."""
        taken = shots.shots_of(self.now, self.option.things)
        return [shot.xy for shot in taken if shot.judgement or not shot.shows_it]

    @cached_property
    def _vertices(self) -> Array:
        """Those that are weighed."""
        xy, reachable, option = self.costmap.xy, self.now.reachable, self.option
        if option.things:
            thing = option.things[0]
            near, most = distances(xy, thing.centre) < thing.radius + _FURTHEST_M, _MOST_SPOTS
        else:
            near, most = (
                self.now.stops & shapely.contains_xy(option.region, *xy.T),
                _MOST_ROOM_SPOTS,
            )
        vertices = np.flatnonzero(reachable & near)
        return vertices[:: 1 + len(vertices) // most]

    @cached_property
    def _framing(self) -> Framing:
        """From each of those, and lastly from where the robot stands."""
        now, costmap, option = self.now, self.costmap, self.option
        spots = np.vstack([costmap.xy[self._vertices], now.pose.xy])
        camera = Frustum(now.camera.field, now.camera.slopes, now.camera.height)
        if option.region:
            known = (t for name in now.ctx.asked for t in now.ctx.memory.of(name))
            things = [thing for thing in known if thing.belief > BELIEVED]
            worth, headings = framing.of_room(option.region, things, costmap, camera, spots)
            worth[-1] *= shapely.contains_xy(option.region, *now.pose.xy)
        else:
            thing = option.things[0]
            worth, headings = framing.of_thing(thing, costmap, camera, spots)
            worth[-1] *= math.dist(thing.centre, now.pose.xy) < thing.radius + _FURTHEST_M
        is_new = away_from(self._taken, spots, _NEW_SPOT_M + LEAST_DRIVE_M)
        is_new[-1:] = away_from(self._taken, spots[-1:], _NEW_SPOT_M)
        return Framing(worth * is_new / max(worth.max(), 1e-9), headings)

    @property
    def _is_in_view(self) -> bool:
        return self._is_framed and bool(self._framing.worth[-1])

    @cached_property
    def _best_vertex(self) -> int | None:
        """Its place among `_vertices`."""
        if not (self._is_framed and self._framing.worth[:-1].any()):
            return None
        vertices, worth = self._vertices, self._framing.worth[:-1]
        cost = self.costmap.cost[vertices] + self.costmap.cell_cost[vertices]
        cost += _NO_VIEW_COST * (1 - worth) + _UNKNOWN_STOP_COST * ~self.now.stops[vertices]
        return int(np.where(worth > 0, cost, np.inf).argmin())
