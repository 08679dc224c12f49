"""What a phrase means among the things and rooms that were seen, and how far off each is."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from agent_node.mapping.grid import distances
from agent_node.planning.costmap import SPECKS_M, route_length
from agent_node.policy.assessment import Assessment
from agent_node.policy.need import Need
from agent_node.policy.resolver_dispatch import choose
from agent_node.reference_resolution.choice import Choice, Option
from agent_node.reference_resolution.gazetteer import Gazetteer
from agent_node.reference_resolution.seen_only import only_the_seen
from agent_node.rooms.layout import front_of
from sightline.geometry import Array
from sightline.instruction import Constraint, Phrase
from sightline.language.prose import metres

_IN_REACH_M = 2.0  # from the nearest floor of its room that the robot can get to
_BESIDE_M = 0.5


@dataclass(frozen=True)
class Distance:
    metres: float
    is_route: bool  # or else it is a straight line
    is_guessed: bool = False  # it crosses floor that was never seen

    def __str__(self) -> str:
        return f"{metres(self.metres)} away{'' if self.is_route else ' in a straight line'}"


class Known:
    def __init__(self, now: Assessment) -> None:
        ctx = now.ctx
        self.now, self._choices = now, dict[Phrase, Choice]()
        names = ctx.recall.names if ctx.recall.is_at_home else ()  # or else they are of another map
        done_belief = ctx.settings.sensor.done_belief
        self.words = Gazetteer(ctx.memory, ctx.layout(), now.costmap, names, done_belief)

    def choice(self, phrase: Phrase) -> Choice:
        """No search for a rival will follow, so none that is unseen is weighed."""
        if phrase not in self._choices:
            ctx, constraint = self.now.ctx, Constraint(kind="goto", phrases=(phrase,), text="")
            seen = only_the_seen(self.now.costmap, ctx.coverage)
            self._choices[phrase] = choose(ctx, seen, constraint, self.now.tried)
        return self._choices[phrase]

    def meanings(self, phrase: Phrase) -> list[Option]:
        """Those that suit the words, the nearest first. A sure thing hides the doubtful ones."""
        options = self.candidates(phrase)
        if not phrase.is_thing:  # its words have put them in order: "the big bedroom"
            return options
        return sorted([one for one in options if not self.doubts(one)] or options, key=self._cost)

    def candidates(self, phrase: Phrase) -> list[Option]:
        least = self.words.least_belief
        return [
            option
            for option in self.choice(phrase).options
            if option.fit > least and not option.is_false
            if all(thing.belief > least for thing in option.things)
        ]

    def doubts(self, option: Option) -> list[Need]:
        """Of the thing itself."""
        done_belief = self.now.ctx.settings.sensor.done_belief
        return [
            Need("low_belief", f"the {thing.name} is only {thing.belief:.0%} likely to be one")
            for thing in option.things
            if thing.belief < done_belief
        ]

    def way_to(self, option: Option) -> Distance:
        costmap, (vertex, beyond) = self.now.costmap, self._end(option)
        if vertex is None:
            return Distance(math.dist(costmap.start, option.position[:2]), is_route=False)
        route, floor = costmap.route(vertex), self.now.ctx.floor
        guessed = np.linalg.norm(np.diff(route, axis=0), axis=1) @ ~floor.known_at(route[1:])
        return Distance(route_length(route) + beyond, True, bool(guessed > SPECKS_M))

    def _cost(self, option: Option) -> tuple[bool, float]:
        costmap, (vertex, beyond) = self.now.costmap, self._end(option)
        if vertex is None:
            return True, math.dist(costmap.start, option.position[:2])
        return False, float(costmap.cost[vertex]) + beyond

    def _end(self, option: Option) -> tuple[int | None, float]:
        """The vertex at which a route to it ends, if any, and how far off it is from there."""
        costmap = self.now.costmap
        if option.region:
            inside = np.flatnonzero(self._floor & shapely.contains_xy(option.region, *costmap.xy.T))
            return (int(inside[costmap.cost[inside].argmin()]) if len(inside) else None), 0.0
        middle, thing = option.position[:2], next(iter(option.things), None)
        room = self.now.ctx.layout().plan.at(front_of(thing) if thing else middle)
        vertices = np.flatnonzero(self._floor & ((self._rooms == room) | (room == 0)))
        apart = distances(costmap.xy[vertices], middle) - (thing.radius if thing else 0.0)
        if (least := max(apart.min(initial=math.inf), 0.0)) > _IN_REACH_M:
            return None, 0.0
        beside = vertices[apart <= least + _BESIDE_M]  # on any side, as a table has several
        vertex = int(beside[costmap.cost[beside].argmin()])
        shape = thing.footprint if thing else shapely.Point(middle)
        return vertex, float(shape.distance(shapely.Point(costmap.xy[vertex])))

    @cached_property
    def _floor(self) -> Array:
        """The vertices that are known floor."""
        return self.now.costmap.at(self.now.costmap.known)

    @cached_property
    def _rooms(self) -> Array:
        return self.now.ctx.layout().plan.under(self.now.costmap.xy)
