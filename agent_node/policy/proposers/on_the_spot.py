"""Offers that driving off would forfeit, and that are therefore weighed first."""

import math
from collections.abc import Iterator

from agent_node.mapping.grid import distances
from agent_node.planning.costmap import route_length
from agent_node.policy import evidence, looks
from agent_node.policy.actions import Check, Look, Travel, Wait
from agent_node.policy.agenda import Agenda
from agent_node.policy.arbiter import Offer
from agent_node.policy.assessment import Assessment
from agent_node.policy.need import Need, is_settled
from agent_node.policy.refusals import is_due_a_look_round
from agent_node.reference_resolution.choice import LIKELY

_LONGEST_WAIT_S = 30.0  # for a way to clear
_WORTH_A_DETOUR_S = 12.0  # a way round that costs less than this is taken at once
_SPARE_PICTURES = 2  # with no more room than this left in a call, stop and ask
_AT_VIEWPOINT_M = 1.0


def offers(agenda: Agenda) -> Iterator[Offer]:
    yield from _wait_for_the_way(agenda.now)
    if agenda.now.may_call:
        yield from _look_round_when_stuck(agenda.now)
        yield from _crop_check(agenda)
    if agenda.now.may_call and agenda.now.ctx.names_things:
        yield from _look_that_is_due(agenda)


def _wait_for_the_way(now: Assessment) -> Iterator[Offer]:
    """People stand in doorways, and then move on. So wait, unless a way round is quick."""
    costmap, last = now.costmap, now.tried.last
    if not (last and last.fell_short and isinstance(last.action, Travel)):
        return
    route = last.action.route
    ahead = route[distances(route, costmap.start).argmin() :]
    blocked = ahead[now.ctx.floor.dynamic_obstacles.block(ahead)]
    vertex = int(costmap.vertex_at(ahead[-1]))
    # The cost, and not the length: a way round over unknown floor is only a guess.
    way_round = float(costmap.cost[vertex]) if vertex >= 0 else math.inf
    detour_s = (way_round - route_length(ahead)) / now.ctx.settings.robot.speed_m_s
    if len(blocked) and (detour_s >= _WORTH_A_DETOUR_S or now.ctx.leg.kind == "pass_between"):
        x, y = blocked[len(blocked) // 2]
        reason = f"something has come into the way at ({x:.1f}, {y:.1f})"
        yield Offer.free(Wait(reason, blocked, _LONGEST_WAIT_S, purpose="blocked_way"))


def _look_round_when_stuck(now: Assessment) -> Iterator[Offer]:
    if now.ctx.names_things and is_due_a_look_round(now.tried):
        yield Offer.free(Look.all_round("the base will not set off; looking round", "blocked_way"))


def _crop_check(agenda: Agenda) -> Iterator[Offer]:
    now, wanted = agenda.now, (need for need in agenda.needs if need.remedy == "crop")
    things = [
        n.thing for n in wanted if n.thing and (_is_worth_it_early(now, n) or agenda.is_there)
    ]
    if now.ctx.uses.spares_calls and now.ctx.pending.asked and not agenda.is_there:
        return  # an answer may bring a better crop, or more things to ask about in the same call
    # Each crop may need a whole view of its own.
    if chosen := tuple(dict.fromkeys(things))[: now.ctx.settings.sensor.most_pictures // 2]:
        names = " and the ".join(dict.fromkeys(thing.name for thing in chosen))
        reason = f"{now.summary}; asking what a crop of the {names} shows"
        yield Offer.free(Check(reason, purpose="evidence", things=chosen))


def _is_worth_it_early(now: Assessment, need: Need) -> bool:
    """Before the drive, a claim's crop is asked about only if that is likely, and plain to see."""
    best, thing = now.best, need.thing
    if now.over_budget or not (need.code and best and thing):
        return not now.over_budget
    is_plain = thing not in best.things or evidence.has_crop_of(now, thing, clear=True)
    return best.confidence >= LIKELY and is_plain


def _look_that_is_due(agenda: Agenda) -> Iterator[Offer]:
    """The one that a drive was made for, or that sends the pictures taken on the way."""
    now, risky = agenda.now, agenda.now.tried.risky_route
    if not now.ctx.uses.economy:
        yield from [Offer.free(Look.all_round("a look all round"))] * _stands_to_look(now)
        return
    is_full = len(now.in_hand) >= max(now.ctx.settings.sensor.most_pictures - _SPARE_PICTURES, 1)
    if now.ctx.is_touring and risky is None:  # its plan says where to look
        return
    could_help = risky is not None or not (now.over_budget or is_settled(agenda.needs))
    if could_help and (is_full or _stands_to_look(now)):
        doubts = looks.all_doubts(now, agenda.needs, risky)
        look = looks.look_at(now, now.summary, doubts)
        gain = float(look.gains.sum()) + doubts.gain_of(now.in_hand)
        if is_full or looks.is_thorough(now):
            yield Offer.free(look) if now.in_hand else Offer(look, gain, 0.0)
        else:
            yield Offer(look, gain * looks.search_worth(now), looks.look_seconds(now))


def _stands_to_look(now: Assessment) -> bool:
    last, uses = now.tried.last, now.ctx.uses
    if last is None:  # a new leg, which may know nothing from the last
        return not (uses.economy and uses.memory)
    if isinstance(last.action, Travel):
        is_near = last.short_by <= _AT_VIEWPOINT_M or not uses.economy
        return last.action.then_look and is_near and not last.interrupted
    return isinstance(last.action, Look) and last.interrupted
