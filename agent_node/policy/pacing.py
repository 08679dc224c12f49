"""How far a chosen drive goes before the next look, and what is pictured on the way.

The robot looks before it drives onto floor where a keep-out may hide, as just through a doorway.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from agent_node.mapping.grid import distances
from agent_node.planning.costmap import away_from, cut_route, route_length
from agent_node.policy import looks
from agent_node.policy.actions import Action, Await, Travel
from agent_node.policy.assessment import Assessment
from agent_node.policy.exploration.information_gain import GainField
from agent_node.policy.keep_out.risk import ACCEPTED_RISK
from agent_node.policy.need import Need, is_settled
from agent_node.reference_resolution.unseen import lattice
from sightline.geometry import Array

_LEAST_DRIVE_M = 0.7  # a base hardly moves for less
_LEAST_CUT_M = 0.3  # a route is not cut to save less
_AHEAD_M = 2.5  # how much of the route beyond the safe part a look is for
_WORTH_A_LOOK = 0.6 * ACCEPTED_RISK  # the least risk that a look must settle
_BEND_ALONG_M, _BEND_ASIDE_M = 4.0, 1.3  # past the safe part; and to each side
_NEARNESS_COST = 300.0  # in metres of driving, for a metre in reach of one hidden thing
_STEP_M = 1.2  # how much of the route a peek is for
_PEEK_M = (0.85, 2.5)  # how far it goes: to a new spot, though the base stops short
_PEEK_SPACING_M, _PEEK_COST = 0.4, 7.5  # of the spots tried; a metre in a doorway costs about 3
_WORTH_A_PEEK, _RISK_PER_M = 0.3 * ACCEPTED_RISK, 0.001  # what its look and its drive must settle
_MAY_HIDE = "a keep-out may be hidden ahead"


def pace(now: Assessment, needs: Sequence[Need], travel: Travel) -> Action:
    """The drive as far as it is safe, or else the look or the answer that it needs first."""
    ctx, settled = now.ctx, is_settled(needs)
    if settled and travel.things and not travel.is_exact and ctx.is_on_the_way:
        travel = replace(travel, facing=None)  # there is nothing to turn for
    if not ctx.uses.economy:
        return travel.cut(ctx.settings.mission.way_max_m)
    paced = with_caution(now, needs, replace(travel, then_look=not settled))
    return replace(paced, watch=_watch(now, needs, paced)) if isinstance(paced, Travel) else paced


def with_caution(now: Assessment, needs: Sequence[Need], travel: Travel) -> Action:
    awaited = now.ctx.pending.looks
    # A gap is a risk only once an end of it is known, and the first look may yet show one.
    if now.ctx.watched_keep_outs and awaited and len(now.ctx.track) == 1:
        return _wait(now, cut_route(travel.route, _AHEAD_M))
    safe = now.hazards.safe_length(travel.route)
    if safe < route_length(travel.route) and not travel.is_exact:
        travel = replace(travel, route=_wide_of_hiding_places(now, travel.route, safe))
        safe = now.hazards.safe_length(travel.route)
    if not (now.may_call or awaited) or route_length(travel.route) < safe + _LEAST_CUT_M:
        return travel
    risky = cut_route(travel.route, safe + _AHEAD_M)
    if safe < _LEAST_DRIVE_M and (first := _learn_first(now, needs, risky)):
        return first
    part = travel.cut(max(safe, _LEAST_DRIVE_M))
    return replace(part, then_look=part is travel and travel.then_look, risky_route=risky)


def _watch(now: Assessment, needs: Sequence[Need], travel: Travel) -> GainField | None:
    if travel.risky_route is None:
        if is_settled(needs) or now.over_budget:
            return None
        if travel.name != "explore" and travel.things and all(t.records for t in travel.things):
            return looks.add_evidence(now.field(), now, needs)  # the place has the rest of the way
    return looks.all_doubts(now, needs, travel.risky_route)


def _learn_first(now: Assessment, needs: Sequence[Need], risky: Array) -> Action | None:
    """Not even a step is safe: look from here, wait for an answer, or look from one side."""
    reason, hazards = f"{now.summary}; {_MAY_HIDE}", now.field().add(now.hazards.beside(risky))
    if hazards.by_bearing(now.pose.xy).sum() > _WORTH_A_LOOK and now.may_call:
        look = looks.look_at(now, reason, hazards, looks.all_doubts(now, needs, risky))
        return replace(look, purpose="keep_out", risky_route=risky)
    if now.ctx.pending.looks:
        return _wait(now, risky)
    if (peek := _peek(now, cut_route(risky, _STEP_M))) is None:
        return None
    return Travel(f"{reason}, and shows from one side", peek, purpose="keep_out", risky_route=risky)


def _wait(now: Assessment, risky: Array) -> Await:
    reason = f"{now.summary}; {_MAY_HIDE}; waiting for the model"
    return Await(reason, purpose="keep_out", risky_route=risky)


def _wide_of_hiding_places(now: Assessment, route: Array, safe: float) -> Array:
    """As through the far side of a doorway, and straight on until the wall behind it shows."""
    near = cut_route(route, safe + _BEND_ALONG_M)
    bent = now.costmap.bent(near, _NEARNESS_COST * now.hazards.nearness(near), _BEND_ASIDE_M)
    return np.vstack([bent, route[len(near) :]])


def _peek(now: Assessment, step: Array) -> Array | None:
    """The way to a look that would settle more of the step's risk than that way itself runs."""
    costmap, peeks = now.costmap, now.tried.drives("keep_out")
    if peeks and peeks[-1][1] is now.tried.last_drive:
        return None  # one for each step
    least, most = _PEEK_M
    near = now.stops & (distances(costmap.xy, costmap.start) < most)
    near &= away_from([costmap.start, *(peek.end for peek, _ in peeks)], costmap.xy, least)
    vertices = np.flatnonzero(near & (costmap.cost < _PEEK_COST))
    if not len(vertices):
        return None
    squares = lattice(costmap.xy[vertices], _PEEK_SPACING_M)
    vertices = vertices[np.unique(squares, return_index=True)[1]]
    hazards = now.field().add(now.hazards.beside(step))
    gains = hazards.visible_gain(costmap.xy[vertices]) @ hazards.weights
    best, most_gain = None, _WORTH_A_PEEK
    for index in np.argsort(-gains):
        if gains[index] <= most_gain:
            break
        route = costmap.route(int(vertices[index]))
        risk = now.hazards.risk_of(route) + _RISK_PER_M * route_length(route)
        if gains[index] - risk > most_gain:
            best, most_gain = route, gains[index] - risk
    return best
