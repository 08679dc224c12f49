"""A leg that visits every instance. The loop pursues one at a time, as it would for a `goto`."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from agent_node.deciding import searched
from agent_node.deciding.plan import CloseLeg, Stand
from agent_node.objects.track import BELIEVED, Track
from agent_node.resolving.choice import Choice, Option
from agent_node.routing.route_map import Terrain
from sightline.records import LegReport

if TYPE_CHECKING:
    from agent_node.deciding.moment import Moment

_WORTH_A_VISIT = 0.4  # the probability that it is one of them
_SAME_THING_M = 0.25
_STAY_S = 1.0


def still_to_visit(every: Choice, visits: dict[Track, LegReport], terrain: Terrain) -> Choice:
    """The nearest instance that is left. With none, all that remains is to search."""

    def is_left(option: Option) -> bool:
        thing = option.things[0]
        apart = (math.dist(thing.centre, other.centre) for other in visits)
        return option.confidence > _WORTH_A_VISIT and min(apart, default=math.inf) > _SAME_THING_M

    def cost(option: Option) -> float:
        apart = np.linalg.norm(terrain.xy - option.things[0].front, axis=1)
        return float(terrain.cost[apart.argmin()] + apart.min())

    stakes = {thing: stake for thing, stake in every.stakes.items() if thing not in visits}
    if nearest := min(filter(is_left, every.options), key=cost, default=None):
        return Choice([nearest], stakes=stakes)
    return replace(every, options=[], stakes=stakes)


def after_visit(moment: Moment, close: CloseLeg) -> Stand | CloseLeg:
    """Take the loop's verdict on one instance, and go on, or close the leg with the count."""
    leg, wanted = moment.leg, moment.ctx.leg.phrases[0].count
    if leg.binding:
        leg.visits[leg.binding.things[0]] = close.report
        if not leg.hurried and len(_reached(moment)) != wanted:
            return Stand(close.reason, _STAY_S)
    return CloseLeg(_report(moment))


def _reached(moment: Moment) -> list[Track]:
    visits = moment.leg.visits
    return [t for t, visit in visits.items() if t.belief > BELIEVED and visit.state != "missed"]


def _report(moment: Moment) -> LegReport:
    leg, visits, reached = moment.ctx.leg, moment.leg.visits, _reached(moment)
    phrase, found = leg.phrases[0], [thing for thing in visits if thing.belief > BELIEVED]
    counted = len(reached) == phrase.count
    faults = {
        "none was seen": not found,
        f"{len(found) - len(reached)} could not be reached": len(reached) < len(found),
        f"{phrase.count} were asked for": len(reached) < (phrase.count or 0),
        searched.cut_short(moment): moment.leg.hurried and not counted,
    }
    # Boxes with no depth are placed where their bearings cross, as those of two things may.
    unsure = sum(visits[t].state == "unsure" or t.latest.lift.inferred for t in reached)
    missed = [fault for fault, holds in faults.items() if holds]
    why = [f"{unsure} of them in doubt"] if unsure else []
    why += [] if counted else searched.doubts(moment)
    places = ", ".join(f"({thing.centre[0]:.1f}, {thing.centre[1]:.1f})" for thing in reached)
    count = f'visited {len(reached)} of the {len(found)} found for "{phrase.name}"'
    return LegReport(
        kind=leg.kind,
        text=leg.text,
        state="missed" if missed else "unsure" if why else "done",
        reason="; ".join([f"{count}, at {places}" if places else count, *missed, *why]),
        position=visits[reached[-1]].position if reached else None,
    )
