"""The strategies of the `baseline` policy, which `full` is measured against.

Each is what one `use_*` setting gives when it is off. `roles` says what each method is for.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.deciding.plan import Await, Look, Travel
from agent_node.deciding.view_gain import Interests
from agent_node.objects.sightings import lead_position
from agent_node.objects.track import Track
from agent_node.resolving.binding import bind
from agent_node.resolving.choice import Choice, Option
from agent_node.resolving.unseen import BOX_HINT_STRENGTH, Hint, Unseen
from agent_node.routing import approach
from agent_node.routing.approach import Arrived, Route
from agent_node.routing.route_map import Terrain, away_from
from sightline.geometry import Array, Point, ahead, bearing
from sightline.instruction import Constraint, Phrase

if TYPE_CHECKING:
    from agent_node.deciding.budget import Spent
    from agent_node.deciding.ctx import Ctx
    from agent_node.deciding.moment import Moment
    from agent_node.deciding.situation import Situation

_LEAD_RANGE_SLACK_M = 1.0  # a lead's thing may be this much nearer than it seemed
_NEW_FLOOR_M = 1.0  # from every look so far
_AIM_SLACK_M = 1.2  # a place this near where a way or a lead points will do
_LEAD_VISITED_M = 1.5
_DRIVE_WEIGHT = 0.1  # metres of novelty that one metre of driving costs
_IN_GAP_M = 0.4


class KeepLastLook:
    """Only the last look is remembered, and the binding."""

    spans_legs = counts_misses = False

    def to_sight(self, later_leg: Constraint, asked: Collection[str]) -> Sequence[Phrase]:
        return [phrase for phrase in later_leg.phrases if phrase.is_thing]

    def before_answer(self, ctx: Ctx) -> None:
        binding = ctx.leg_state.binding
        ctx.memory.forget(but=binding.things if binding else ())

    def after_leg(self, ctx: Ctx) -> None:
        ctx.memory.forget()
        ctx.coverage.forget()

    def lead_hints(self, ctx: Ctx) -> list[Hint]:
        hints = []
        for lead in ctx.leads():
            if (box := lead.detection) and box.lift:
                beyond = box.lift.range - _LEAD_RANGE_SLACK_M
                hints.append(Hint(box.name, box.origin, box.bearing, beyond, BOX_HINT_STRENGTH))
        return hints

    def confirming_legs(self, track: Track) -> Collection[int]:
        return track.asked_in


class FirstClause:
    """One clause, judged on what is in hand."""

    def choose(self, ctx: Ctx, unseen: Unseen, constraint: Constraint) -> Choice:
        held = ctx.leg_state.binding if constraint is ctx.leg else None
        return bind(constraint, held, ctx.memory, unseen, ctx.settings.mission.relation_max_m)

    def has_inspected(self, now: Situation, thing: Track) -> bool:
        return now.trusted(thing) and thing in now.ctx.leg_state.approached


class Wander:
    """Follow the model's way on, else a lead, else go to floor far from any look."""

    def search(self, moment: Moment) -> Look | Travel | Await | None:
        ctx, terrain = moment.ctx, moment.now.terrain
        stops = moment.now.stops & away_from(moment.leg.fruitless, terrain.xy, _NEW_FLOOR_M)
        goal = wander(ctx, terrain, stops, ctx.settings.mission.way_max_m)
        if goal is None:
            return None
        place, reason = goal
        return ctx.strategies.schedule.pace(moment, Travel("explore", reason, terrain.route(place)))

    def try_again(self, moment: Moment) -> None:
        return None


class LookAtEveryStop:
    """Look all round after every way point. Only the cap on calls hurries a leg."""

    looks_at_every_stop = True

    def out_of_time(self, now: Situation, spent: Spent, best: Option | None) -> bool:
        return spent.calls >= now.ctx.settings.mission.max_model_calls

    def look_is_due(self, moment: Moment) -> bool:
        return moment.leg.look_due

    def look(self, moment: Moment) -> Look:
        return Look.all_round("a look all round")

    def look_for(self, moment: Moment, interests: Interests, reason: str) -> Look:
        return Look.all_round(reason)

    def pace(self, moment: Moment, travel: Travel) -> Travel:
        return travel.cut(moment.ctx.settings.mission.way_max_m)

    def still_looks(self, short_by: float) -> bool:
        return True


class NearestFloor:
    """Stop on the floor nearest a thing, whatever is between, and in the middle of a gap."""

    def watched_keep_outs(self, ctx: Ctx) -> tuple[Constraint, ...]:
        """Only in the last leg, since the sentence says them with it."""
        return () if ctx.later_legs else ctx.instruction.keep_outs

    def place_by(self, now: Situation, thing: Track, will_look: bool) -> int | None:
        return approach.approach_place(
            thing, now.terrain, now.reachable, own_side=False, will_look=will_look
        )

    def is_beside(self, now: Situation, thing: Track) -> bool:
        return True

    def through(self, now: Situation, things: Sequence[Track]) -> Route | Arrived | None:
        gate = approach.gate_place(things, now.terrain)
        if gate is None:
            return None
        in_gap = math.dist(now.terrain.xy[gate], now.pose.xy) < _IN_GAP_M
        return Arrived() if in_gap else Route(now.terrain.route(gate))


def wander(ctx: Ctx, terrain: Terrain, stops: Array, reach: float) -> tuple[int, str] | None:
    """The place that `Wander` goes to, and why."""
    looked = [visit.xy for visit in ctx.visited if visit.step == ctx.leg_number] or [terrain.start]
    novelty = cdist(terrain.xy, looked).min(axis=1)
    fresh = stops & (novelty > _NEW_FLOOR_M)
    if not fresh.any():
        return None

    def toward(aim: Point) -> int | None:
        distance = np.where(fresh, np.linalg.norm(terrain.xy - aim, axis=1), np.inf)
        return int(np.argmin(distance)) if distance.min() < _AIM_SLACK_M else None

    way = ctx.leg_state.way
    if way and (place := toward(ahead(way.origin, way.bearing, reach))) is not None:
        return place, "the model boxed a way on"
    for lead in ctx.leads():
        at = lead_position(lead)
        if at and min(math.dist(at, spot) for spot in looked) > _LEAD_VISITED_M:
            length = min(reach, math.dist(terrain.start, at))
            place = toward(ahead(terrain.start, bearing(terrain.start, at), length))
            if place is not None:
                return place, f"an earlier sighting leads this way: {lead.what}"
    appeal = np.where(fresh, np.minimum(novelty, reach) - _DRIVE_WEIGHT * terrain.cost, -np.inf)
    return int(np.argmax(appeal)), "this floor is far from every look so far"
