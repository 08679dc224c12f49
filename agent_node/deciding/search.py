"""Where to look from next: the next best view, by expected information gain for its time.

    best = argmax over viewpoints v of  gain(v) / (seconds to drive to v + seconds for a look)

`view_gain` defines the gain. A viewpoint is also tried as the first of two, so that a drive to a
room with much to see is not charged to one look alone.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.deciding.plan import Await, Look, Travel
from agent_node.deciding.view_gain import Interests, is_fair
from agent_node.resolving.choice import Option
from agent_node.resolving.unseen import lattice
from agent_node.routing.challenge_base import has_challenge_base
from agent_node.routing.route_map import Terrain, away_from
from sightline.geometry import Array, Point

if TYPE_CHECKING:
    from agent_node.deciding.moment import Moment

# What a look must be expected to settle, as a share of the answer.
WORTH_A_LOOK = 0.012
_IN_VAIN_FACTOR, _MOST_IN_VAIN = 2.0, 3  # for each viewpoint in a row that was not worth a picture
_WORTH_A_SECOND = 0.0015  # for each second that the look and the drive to it take
_SURENESS, _HASTE_FACTORS = (0.65, 0.8), (1.0, 2.5)  # times that, with an answer in hand
_AWAITED_SHARE = 0.15  # of what the awaited answers should settle: for less, wait for them first
_WELL_SEARCHED = 0.85  # with none, and less than this share searched, any drive is worth its time

# Candidate viewpoints.
_SPACING_M = 0.7
_LEAST_MOVE_M = 0.95
_MOST_VIEWPOINTS = 500  # those with the most stake round them, for the drive
_AROUND_M = 4.0
_FRUITLESS_M = 0.6  # none this near one that had nothing to show
_STOPS_SHORT_M = 0.3  # Nav2's goal tolerance, in whole cells
_SPOILT_SHARE = 0.25  # what is left of a look that fails from there, as not every base stops short

# Their cost in time.
_PICTURES_S = 5.0  # a look, on top of its call
_QUICK_CALL_S = 7.0  # this much of a call counts in full, or looks would be spent too freely
_START_S = 2.0  # a drive that sets off at a right angle, on top of its length
_TURN_S_PER_RAD = 1.0
_LONG_DRIVE_S, _WAY_BACK_SHARE = 12.0, 0.7  # a longer drive may have to be driven back
_HELD_FACTOR = 1.3  # how much better than the one that it is heading for another must be

# Lines of sight are traced for so many at a time, those by a frontier early.
_BATCH, _BATCHES = 50, 4  # and for more, while none is worth a look
_FRONTIER_PRIORITY = 3
_PAIR_FACTOR = 1.5  # a viewpoint may do so much better with a second one than alone


@dataclass(frozen=True)
class Viewpoint:
    place: int | None  # None is where the robot stands
    gain: float  # the share of the answer that a look from there is expected to settle
    seconds: float


def next_best_view(
    moment: Moment, interests: Interests, reason: str, exact: bool = False
) -> Look | Travel | Await | None:
    """Look from here, or drive to a better place. None if no look is worth its time.

    An `exact` look is one that a thing needs. Haste does not skip it, and a base that stops short
    can spoil it.
    """
    now, held, schedule = moment.now, moment.leg.binding, moment.ctx.strategies.schedule
    stops = now.stops & away_from(moment.leg.fruitless, now.terrain.xy, _FRUITLESS_M)
    speed, look_s = moment.ctx.settings.robot.speed_m_s, _look_seconds(moment)
    counts_turns = moment.ctx.strategies.overlaps and not has_challenge_base(now.ctx.settings.robot)
    heading_for, yaw = moment.leg.heading_for, now.pose.yaw if counts_turns else None
    view = best_viewpoint(interests, now.terrain, stops, speed, look_s, heading_for, yaw, exact)
    if is_fair(held):
        in_haste = moment.ctx.settings.mission.ask_while_driving and not exact
        least_rate = _WORTH_A_SECOND * (_haste(held) if held and in_haste else 1.0)
    else:
        least_rate = _WORTH_A_SECOND * (interests.searched_share >= _WELL_SEARCHED)
    been_there = held is not None and moment.leg.approached.intersection(held.things)
    way_back_s = view.seconds - look_s if been_there and not moment.ctx.is_on_the_way else 0.0
    least_gain = WORTH_A_LOOK * _IN_VAIN_FACTOR ** min(moment.leg.in_vain, _MOST_IN_VAIN)
    if view.gain < max(least_gain, least_rate * (view.seconds + way_back_s)):
        return None
    if view.gain < _AWAITED_SHARE * interests.awaited_gain:
        return moment.wait()
    reason = f"{reason}; a look would settle about {min(view.gain, 1.0):.0%} of it"
    if view.place is None:
        return schedule.look_for(moment, interests, reason)
    return schedule.pace(moment, Travel("explore", reason, now.terrain.route(view.place)))


def _haste(answer: Option) -> float:
    """How much more a second of search must gain. Time is not saved on a doubtful answer."""
    sureness = min([answer.confidence, *(thing.belief for thing in answer.things)])
    return float(np.interp(sureness, _SURENESS, _HASTE_FACTORS))


def _look_seconds(moment: Moment) -> float:
    """A slow call holds the robot up for only a part of its time, if others go beside it."""
    call_s, ctx = moment.spent.call_seconds, moment.ctx
    at_once = ctx.settings.model.calls_at_once if ctx.strategies.overlaps else 1
    return _PICTURES_S + max(min(call_s, _QUICK_CALL_S), call_s / at_once)


def best_viewpoint(
    interests: Interests,
    terrain: Terrain,
    stops: Array,
    speed: float,
    look_seconds: float,
    heading_for: Point | None = None,
    yaw: float | None = None,
    exact: bool = False,
) -> Viewpoint:
    """The look that gains most for its time, from where the robot stands or a place in `stops`.

    The viewpoint that the robot is `heading_for` is kept unless another is clearly better.
    """
    moved = np.linalg.norm(terrain.xy - terrain.start, axis=1) > _LEAST_MOVE_M
    places = np.flatnonzero(stops & moved)
    if len(places):  # the roomiest in each square of a lattice
        places = places[np.argsort(terrain.cell_cost[places].round(1), kind="stable")]
        places = places[np.unique(lattice(terrain.xy[places], _SPACING_M), return_index=True)[1]]
    if len(places) > _MOST_VIEWPOINTS:
        places = _most_promising(places, interests, terrain, speed, look_seconds)
    held = int(terrain.place_at(heading_for)) if heading_for else -1
    if is_held := held >= 0 and bool(stops[held]):
        places = np.append(places, held)
    origins = np.vstack([terrain.start, terrain.xy[places]])
    stopped = _stopped_short(terrain, places) if exact else None
    travel = np.concatenate([[0.0], _START_S + terrain.seconds(places, speed)])
    if yaw is not None:
        ways = np.arctan2(*(origins[1:] - terrain.start).T[::-1])
        travel[1:] += _TURN_S_PER_RAD * (np.arccos(np.cos(ways - yaw)) - math.pi / 2)
    seconds = look_seconds + travel + _WAY_BACK_SHARE * np.maximum(travel - _LONG_DRIVE_S, 0.0)
    if is_held:
        seconds[-1] = (seconds[-1] - _START_S) / _HELD_FACTOR
    weights, frontier = interests.weights, interests.frontier_gain(origins)
    frontier[0] = 0.0
    # Branch and bound: lines of sight are slow, so trace only those whose bound could still win.
    bound = np.maximum(interests.gain_bound(origins), frontier) @ weights / seconds
    priority = bound + _FRONTIER_PRIORITY * frontier @ weights / seconds
    waiting, gain = np.argsort(-priority, kind="stable"), np.zeros(len(origins))
    settles = np.zeros((len(origins), len(weights)))
    for batches in count(1):
        batch, waiting = waiting[:_BATCH], waiting[_BATCH:]
        shares = interests.fresh_gain(origins[batch], interests.visible_gain(origins[batch]))
        if stopped is not None:
            short = interests.fresh_gain(stopped[batch], interests.gain_bound(stopped[batch]))
            shares = np.clip(short, _SPOILT_SHARE * shares, shares)
        settles[batch] = np.maximum(shares, frontier[batch])
        gain[batch] = settles[batch] @ weights
        waiting = waiting[bound[waiting] * _PAIR_FACTOR > (gain / seconds).max()]
        if not len(waiting) or (batches >= _BATCHES and gain.max() > WORTH_A_LOOK):
            break
    rate = gain / seconds
    if len(useful := np.flatnonzero(gain > WORTH_A_LOOK)):
        more, onward_s = _second_looks(
            origins[useful], settles[useful], weights, travel[useful], speed
        )
        pairs = (gain[useful, None] + more) / (seconds[useful, None] + onward_s + look_seconds)
        rate[useful] = np.maximum(rate[useful], pairs.max(axis=1))
    best = int(np.argmax(rate))
    place = int(places[best - 1]) if best else None
    return Viewpoint(place, float(gain[best]), look_seconds + float(travel[best]))


def _stopped_short(terrain: Terrain, places: Array) -> Array:
    """Where the robot stands, and then where it may come to rest on the way to each place."""
    return np.vstack([terrain.start, terrain.xy[terrain.short_of(places, _STOPS_SHORT_M)]])


def _second_looks(
    origins: Array, settles: Array, weights: Array, travel_s: Array, speed: float
) -> tuple[Array, Array]:
    """(first, second): what a look from a nearby second viewpoint adds, and the seconds to it."""
    apart = cdist(origins, origins)
    more = ((1 - settles) * weights) @ settles.T * ((apart > _LEAST_MOVE_M) & (apart < _AROUND_M))
    # Two that are much further apart by route than by line have a wall between them.
    return more, _START_S + np.maximum(apart / speed, abs(travel_s - travel_s[:, None]))


def _most_promising(
    places: Array, interests: Interests, terrain: Terrain, speed: float, look_seconds: float
) -> Array:
    xy, points = terrain.xy[places], interests.xy
    if not len(points):
        return places[:0]
    inside = ((xy > points.min(axis=0) - _AROUND_M) & (xy < points.max(axis=0) + _AROUND_M)).all(1)
    places = places[inside]
    stake = (cdist(xy[inside], points) < _AROUND_M) @ interests.weights
    promise = stake / (look_seconds + terrain.seconds(places, speed))
    return np.sort(places[np.argsort(-promise, kind="stable")[:_MOST_VIEWPOINTS]])
