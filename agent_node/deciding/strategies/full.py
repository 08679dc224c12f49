"""The strategies of the `full` policy. `roles` says what each method is for."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from agent_node.deciding.caution import with_caution
from agent_node.deciding.plan import Await, Look, Stand, Travel
from agent_node.deciding.remembering import is_recalled
from agent_node.deciding.search import WORTH_A_LOOK, next_best_view
from agent_node.deciding.second_try import second_try
from agent_node.deciding.view_gain import Interests, is_fair
from agent_node.objects.track import Track
from agent_node.resolving.choice import Choice, Option
from agent_node.resolving.clauses import Clauses
from agent_node.resolving.room_words import to_box
from agent_node.resolving.unseen import Hint, Unseen
from agent_node.routing import approach
from agent_node.routing.approach import Route
from sightline.geometry import Array
from sightline.instruction import Constraint, Phrase

if TYPE_CHECKING:
    from agent_node.deciding.budget import Spent
    from agent_node.deciding.ctx import Ctx
    from agent_node.deciding.moment import Moment
    from agent_node.deciding.situation import Situation

_WALL_M = 0.5  # in from a barred room's edge, so that what is next door is not barred with it
_SPARE_PICTURES = 2  # with no more room than this left in a call, stop and ask
_AT_VIEWPOINT_M = 1.0
_MOST_DETOURS = 6
_SPECKS_M = 1.0  # so much unknown floor on a route is no guess
_LATER_WEIGHT = 0.4  # what a later leg's doubt counts for, in where to search
# Shares of the answer.
_WORTH_A_STOP = 0.15
_WORTH_A_CALL, _WORTH_A_PICTURE, _WORTH_A_RADIAN = 0.04, 0.025, 0.02


class KeepEverything:
    """Every look of every leg is fused into one memory."""

    spans_legs = counts_misses = True

    def to_sight(self, later_leg: Constraint, asked: Collection[str]) -> Sequence[Phrase]:
        # One box serves every leg that names the thing.
        return [phrase for phrase in to_box(later_leg) if phrase.name not in asked]

    def before_answer(self, ctx: Ctx) -> None:
        pass

    def after_leg(self, ctx: Ctx) -> None:
        pass

    def lead_hints(self, ctx: Ctx) -> list[Hint]:
        return []

    def confirming_legs(self, track: Track) -> Collection[int]:
        return track.confirmed_in


class Posterior:
    """Nested clauses, weighed over what is remembered and what may be unseen."""

    def choose(self, ctx: Ctx, unseen: Unseen, constraint: Constraint) -> Choice:
        is_leg = constraint in ctx.instruction.legs
        barred = [zone.core for zone in ctx.avoid if zone.firm and is_leg and len(zone.things) == 1]
        barred += [z.core.buffer(-_WALL_M) for z in ctx.avoid if z.firm and is_leg and z.way_out]
        start = ctx.leg_state.trail[0]
        return Clauses(ctx.memory, unseen, start, barred, ctx.layout).choose(constraint)

    def has_inspected(self, now: Situation, thing: Track) -> bool:
        return now.trusted(thing)


class NextBestView:
    """Go where a look settles most of this leg's doubt for its time, and of the later legs'."""

    def search(self, moment: Moment) -> Look | Travel | Await | None:
        interests = moment.now.interests().add(moment.now.choice(moment.ctx.leg))
        if not is_fair(moment.leg.binding):  # or else they would only hold this leg up
            moment.now.add_later_legs(interests, _LATER_WEIGHT)
        return next_best_view(moment, interests, moment.summary())

    def try_again(self, moment: Moment) -> Stand | Look | Travel | Await | None:
        return second_try(moment)


class LookWhenUseful:
    """Look only where there is something to learn, also on the move, and budget each leg."""

    looks_at_every_stop = False

    def out_of_time(self, now: Situation, spent: Spent, best: Option | None) -> bool:
        ctx, travel_s = now.ctx, 0.0
        if best:
            there = best.things[0].front if best.things else best.position[:2]
            nearest = np.linalg.norm(now.terrain.xy - there, axis=1).argmin()
            travel_s = float(now.terrain.seconds(nearest, ctx.settings.robot.speed_m_s))
        seconds, calls = now.in_hand(spent)
        return seconds < travel_s or calls <= 0

    def look_is_due(self, moment: Moment) -> bool:
        leg = moment.leg
        if leg.risky_route is None and (leg.hurried or moment.settled):
            return False
        if leg.look_due or _has_enough_in_hand(moment):
            return True
        # A drive that was cut short may have come far enough to show what it was for.
        return (
            leg.cut_short is not None
            and not moment.settled
            and _gains(moment).sum() > _WORTH_A_STOP
        )

    def look(self, moment: Moment) -> Look | None:
        doubts, in_hand = moment.doubts(), moment.in_hand
        gains = doubts.by_bearing(moment.now.pose.xy, in_hand)
        # With no fair answer, the search has driven here for as little as `WORTH_A_LOOK`.
        choosy = is_fair(moment.leg.binding) and not _is_thorough(moment)
        least = _WORTH_A_CALL if choosy else WORTH_A_LOOK
        sent_anyway = bool(in_hand) if _is_thorough(moment) else _has_enough_in_hand(moment)
        worth_it = sent_anyway or gains.sum() + doubts.gain_of(in_hand) > least
        return _priced(moment, moment.summary(), gains) if worth_it else None

    def look_for(self, moment: Moment, interests: Interests, reason: str) -> Look:
        xy, in_hand = moment.now.pose.xy, moment.in_hand
        gains = moment.doubts().by_bearing(xy, in_hand) + interests.by_bearing(xy, in_hand)
        return _priced(moment, reason, gains)

    def pace(self, moment: Moment, travel: Travel) -> Travel | Look | Await:
        """Stop before floor that may hold a keep-out, and take pictures on the way."""
        moment.leg.risky_route = None
        paced = with_caution(moment, replace(travel, then_look=not moment.settled))
        wary = moment.leg.risky_route is not None
        if not isinstance(paced, Travel) or not (
            wary or (paced.then_look and not moment.leg.hurried)
        ):
            return paced
        if not wary and travel.action != "explore" and is_recalled(moment.leg.binding):
            return replace(paced, watch=moment.add_binding(moment.now.interests()))
        return replace(paced, watch=moment.doubts())

    def still_looks(self, short_by: float) -> bool:
        return short_by <= _AT_VIEWPOINT_M


def _has_enough_in_hand(moment: Moment) -> bool:
    return len(moment.in_hand) >= max(moment.ctx.settings.sensor.most_pictures - _SPARE_PICTURES, 1)


def _is_thorough(moment: Moment) -> bool:
    """Whether any picture is worth taking: with no haste, or with nowhere else left to look."""
    return moment.ctx.strategies.thorough or moment.leg.second_try_at is not None


def _priced(moment: Moment, reason: str, gains: Array) -> Look:
    """Each picture after the first must be worth its own time, and that of the turn to it."""
    if _is_thorough(moment):
        return Look(reason, gains)
    scale = min(float(gains.sum()) / _WORTH_A_STOP, 1.0)  # or a small look would take many calls
    return Look(reason, gains, max(scale * _WORTH_A_PICTURE, WORTH_A_LOOK), scale * _WORTH_A_RADIAN)


def _gains(moment: Moment) -> Array:
    return moment.doubts().by_bearing(moment.now.pose.xy, moment.in_hand)


class OwnSide:
    """Stop on the thing's side of the wall, drive out beyond a gap, and watch every keep-out."""

    def watched_keep_outs(self, ctx: Ctx) -> tuple[Constraint, ...]:
        return ctx.instruction.keep_outs

    def place_by(self, now: Situation, thing: Track, will_look: bool) -> int | None:
        stops, terrain = now.reachable, now.terrain
        if now.ctx.leg_state.detours >= _MOST_DETOURS:  # no more guesses at a way round
            stops = now.stops & (terrain.guessed_metres() < _SPECKS_M)
        return approach.approach_place(thing, terrain, stops, own_side=True, will_look=will_look)

    def is_beside(self, now: Situation, thing: Track) -> bool:
        return bool(approach.on_its_side(thing, now.terrain, np.array([now.pose.xy]))[0])

    def through(self, now: Situation, things: Sequence[Track]) -> Route | None:
        points = approach.passage(things, now.terrain, now.reachable)
        return None if points is None else Route(points)
