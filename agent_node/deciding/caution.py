"""Look before driving onto floor where a keep-out may be hiding, as just through a doorway."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from agent_node.deciding.hazards import ACCEPTED_RISK
from agent_node.deciding.plan import Await, Look, Travel
from agent_node.resolving.unseen import lattice
from agent_node.routing.route_map import away_from, cut_route, route_length
from sightline.geometry import Array

if TYPE_CHECKING:
    from agent_node.deciding.moment import Moment
    from agent_node.deciding.situation import Situation

_LEAST_DRIVE_M = 0.7  # a base hardly moves for less
_LEAST_CUT_M = 0.3  # a route is not cut to save less
_AHEAD_M = 2.5  # how much of the route beyond the safe part a look is for
_WORTH_A_LOOK = 0.6 * ACCEPTED_RISK  # the least risk that a look must settle
_BEND_ALONG_M, _BEND_ASIDE_M = 4.0, 1.3  # past the safe part; and to each side
_NEARNESS_COST = 300.0  # in metres of driving, for a metre in reach of one hidden thing
_STEP_M = 1.2  # how much of the route a peek is for
_PEEK_M = (0.85, 2.5)  # how far it goes: to a new spot, though the base stops short
_PEEK_SPACING_M, _PEEK_COST = 0.4, 7.5  # of the places tried; a metre in a doorway costs about 3
_WORTH_A_PEEK, _RISK_PER_M = 0.3 * ACCEPTED_RISK, 0.001  # what its look and its drive must settle


def with_caution(moment: Moment, travel: Travel) -> Travel | Look | Await:
    """The drive as far as it is safe, or else the look or the answer that it needs first."""
    now, leg, ctx = moment.now, moment.leg, moment.ctx
    reason = f"{moment.summary()}; a keep-out may be hidden ahead"
    # A gap is a risk only once an end of it is known, and the first look may yet show one.
    if ctx.watched_keep_outs and ctx.awaited.looks and len(ctx.track) == 1:
        leg.risky_route = cut_route(travel.route, _AHEAD_M)
        return Await(f"{reason}; waiting for the model")
    safe = now.hazards.safe_length(travel.route)
    if safe < route_length(travel.route) and not travel.is_exact:
        travel = replace(travel, route=_wide_of_hiding_places(now, travel.route, safe))
        safe = now.hazards.safe_length(travel.route)
    can_learn = moment.may_call or ctx.awaited.looks
    if not can_learn or route_length(travel.route) < safe + _LEAST_CUT_M:
        return travel
    leg.risky_route = cut_route(travel.route, safe + _AHEAD_M)
    if safe >= _LEAST_DRIVE_M:
        return _in_part(moment, travel, safe)
    hazards = now.interests().add(now.hazards.beside(leg.risky_route))
    gain = hazards.by_bearing(now.pose.xy).sum()
    if gain > _WORTH_A_LOOK and moment.may_call:
        return ctx.strategies.schedule.look_for(moment, hazards, reason)
    if ctx.awaited.looks:
        return Await(f"{reason}; waiting for the model")
    peek = None if leg.peeked else _peek(moment, cut_route(travel.route, _STEP_M))
    leg.peeked = peek is not None
    if peek is None:
        return _in_part(moment, travel, _LEAST_DRIVE_M)
    leg.peeked_from.append(tuple(peek[-1].tolist()))
    return Travel("explore", f"{reason}, and shows from one side", peek)


def resumed(moment: Moment) -> Travel | None:
    """The rest of a drive that was made in part. With nothing new seen, the plan still stands."""
    travel, terrain = moment.leg.unfinished, moment.now.terrain
    place = int(terrain.place_at(travel.route[-1])) if travel else -1
    if travel is None or place < 0 or moment.leg.cut_short is not None:
        return None
    return replace(travel, route=terrain.route(place))


def _wide_of_hiding_places(now: Situation, route: Array, safe: float) -> Array:
    """As through the far side of a doorway, and straight on until the wall behind it shows."""
    near = cut_route(route, safe + _BEND_ALONG_M)
    bent = now.terrain.bent(near, _NEARNESS_COST * now.hazards.nearness(near), _BEND_ASIDE_M)
    return np.vstack([bent, route[len(near) :]])


def _peek(moment: Moment, step: Array) -> Array | None:
    """The way to a look that would settle more of the step's risk than that way itself runs."""
    now, terrain = moment.now, moment.now.terrain
    least, most = _PEEK_M
    near = now.stops & (np.linalg.norm(terrain.xy - terrain.start, axis=1) < most)
    near &= away_from([terrain.start, *moment.leg.peeked_from], terrain.xy, least)
    places = np.flatnonzero(near & (terrain.cost < _PEEK_COST))
    if not len(places):
        return None
    places = places[np.unique(lattice(terrain.xy[places], _PEEK_SPACING_M), return_index=True)[1]]
    hazards = now.interests().add(now.hazards.beside(step))
    gains = hazards.visible_gain(terrain.xy[places]) @ hazards.weights
    best, most_gain = None, _WORTH_A_PEEK
    for index in np.argsort(-gains):
        if gains[index] <= most_gain:
            break
        route = terrain.route(int(places[index]))
        risk = now.hazards.risk_of(route) + _RISK_PER_M * route_length(route)
        if gains[index] - risk > most_gain:
            best, most_gain = route, gains[index] - risk
    return best


def _in_part(moment: Moment, travel: Travel, length: float) -> Travel:
    if (part := travel.cut(length)) is travel:
        return travel  # with nothing left over, it would be resumed for ever
    if travel.action == "explore":  # any other goal is chosen again as it was
        moment.leg.unfinished = travel
    return replace(part, then_look=False)
