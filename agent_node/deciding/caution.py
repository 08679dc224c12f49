"""Look before driving onto floor where a keep-out may be hiding, as just through a doorway."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from agent_node.deciding.hazards import ACCEPTED_RISK
from agent_node.deciding.plan import Await, Look, Travel
from agent_node.routing.route_map import away_from, cut_route, route_length
from sightline.geometry import Array

if TYPE_CHECKING:
    from agent_node.deciding.moment import Moment

_LEAST_DRIVE_M = 0.7  # a base hardly moves for less
_LEAST_CUT_M = 0.3  # a route is not cut to save less
_AHEAD_M = 2.5  # how much of the route beyond the safe part a look is for
_WORTH_A_LOOK = 0.6 * ACCEPTED_RISK  # the least risk that a look must settle
_PEEK_M, _PEEK_PLACES = 2.5, 40  # how far the robot goes to see round a corner; places tried
_SAME_PLACE_M = 0.7
_PEEK_FACTOR = 2.0  # how much more it must see from there


def with_caution(moment: Moment, travel: Travel) -> Travel | Look | Await:
    """The drive as far as it is safe, or else the look or the answer that it needs first."""
    now, leg = moment.now, moment.leg
    leg.shunned = [place for place in leg.shunned if now.hazards.chance_at(place) > _WORTH_A_LOOK]
    safe = now.hazards.safe_length(travel.route)
    can_learn = moment.may_call or moment.ctx.awaited.looks
    if not can_learn or route_length(travel.route) < safe + _LEAST_CUT_M:
        return travel
    leg.risky_route = cut_route(travel.route, safe + _AHEAD_M)
    if safe >= _LEAST_DRIVE_M:
        return _in_part(moment, travel, safe)
    reason = f"{moment.summary()}; a keep-out may be hidden ahead"
    hazards = now.interests().add(now.hazards.beside(leg.risky_route))
    gain = hazards.by_bearing(now.pose.xy).sum()
    if gain > _WORTH_A_LOOK and moment.may_call:
        return moment.ctx.strategies.schedule.look_for(moment, hazards, reason)
    if moment.ctx.awaited.looks:
        return Await(f"{reason}; waiting for the model")
    if not leg.peeked:
        places = _nearby_places(moment)
        gains = hazards.visible_gain(now.terrain.xy[places]) @ hazards.weights
        for index in np.argsort(-gains):
            if gains[index] < _PEEK_FACTOR * _WORTH_A_LOOK:
                break
            route = now.terrain.route(int(places[index]))
            if now.hazards.safe_length(route) > route_length(route):
                leg.peeked = True
                leg.peeked_from.append(tuple(route[-1].tolist()))
                return Travel("explore", f"{reason}, and shows from one side", route)
    if _shun_a_place(moment, cut_route(travel.route, 2 * _LEAST_DRIVE_M)):
        return Await(f"{reason}, where no look shows it; trying for a way round")
    leg.peeked = False
    return _in_part(moment, travel, _LEAST_DRIVE_M)


def resumed(moment: Moment) -> Travel | None:
    """The rest of a drive that was made in part. With nothing new seen, the plan still stands."""
    travel, terrain = moment.leg.unfinished, moment.now.terrain
    place = int(terrain.place_at(travel.route[-1])) if travel else -1
    if travel is None or place < 0 or moment.leg.cut_short is not None:
        return None
    return replace(travel, route=terrain.route(place))


def _shun_a_place(moment: Moment, route: Array) -> bool:
    """Make later routes keep wide of where the risk lies, if they can. False if they do already."""
    hazards, shunned = moment.now.hazards, moment.leg.shunned
    place = hazards.likeliest_on(route)
    if place is None or hazards.chance_at(place) <= _WORTH_A_LOOK:
        return False
    if any(math.dist(place.middle, other.middle) < _SAME_PLACE_M for other in shunned):
        return False
    shunned.append(place)
    return True


def _in_part(moment: Moment, travel: Travel, length: float) -> Travel:
    if (part := travel.cut(length)) is travel:
        return travel  # with nothing left over, it would be resumed for ever
    if travel.action == "explore":  # any other goal is chosen again as it was
        moment.leg.unfinished = travel
    return replace(part, then_look=False)


def _nearby_places(moment: Moment) -> Array:
    terrain = moment.now.terrain
    new = away_from([terrain.start, *moment.leg.peeked_from], terrain.xy, _LEAST_DRIVE_M)
    places = np.flatnonzero(moment.now.stops & (terrain.cost < _PEEK_M) & new)
    return places[:: 1 + len(places) // _PEEK_PLACES]
