"""Offers of more knowledge: from the drive to the goal, an answer, a viewpoint or the sender."""

from collections.abc import Iterator
from dataclasses import replace

from agent_node.planning.costmap import away_from, route_length
from agent_node.planning.fit import turns_on_the_spot
from agent_node.policy import baseline, looks
from agent_node.policy.actions import Action, Travel
from agent_node.policy.agenda import Agenda
from agent_node.policy.arbiter import FADE, STICKINESS, Offer
from agent_node.policy.assessment import Assessment
from agent_node.policy.exploration.information_gain import GainField
from agent_node.policy.exploration.next_best_view import Pace, Viewpoint, best_viewpoint
from agent_node.policy.need import is_settled
from agent_node.policy.proposers import asking
from agent_node.policy.refusals import chance_of_getting_there
from agent_node.reference_resolution.choice import is_fair

_NEW_VIEWPOINT_M = 0.6
_AWAITED_SHARE = 0.15  # of what the awaited answers should settle: for less, wait for them first


def offers(agenda: Agenda) -> Iterator[Offer]:
    if not agenda.now.over_budget:
        yield from _approach(agenda)
        yield from _wait_for_evidence(agenda)
        yield from _next_view(agenda)
        yield from asking.offers(agenda)


def _approach(agenda: Agenda) -> Iterator[Offer]:
    """A close look may settle everything, and only a drive to the wrong one is wasted."""
    now, goal = agenda.now, agenda.goal
    if goal and isinstance(travel := goal.progress, Travel) and not agenda.has_been_there:
        wanted = any(need.remedy and need.thing in travel.things for need in agenda.needs)
        if wanted or not now.ctx.uses.clauses:
            wasted_s = (1 - goal.option.confidence) * _drive_seconds(now, travel)
            yield Offer(travel, looks.claim_worth(now), wasted_s + looks.look_seconds(now))


def _wait_for_evidence(agenda: Agenda) -> Iterator[Offer]:
    """At the goal, for an answer that may call for another look from close by."""
    now, goal = agenda.now, agenda.goal
    if goal and agenda.is_there and not (is_settled(agenda.needs) or agenda.lacks_a_look):
        cropped = now.ctx.pending.has_crop_of(goal.option.things)
        if cropped or agenda.evidence.awaited_gain:
            yield Offer(agenda.wait(), looks.claim_worth(now), now.spent.call_seconds)


def _next_view(agenda: Agenda) -> Iterator[Offer]:
    """One look serves both the search and the evidence."""
    now, field = agenda.now, agenda.now.field()
    searches = any(need.remedy == "search" for need in agenda.needs)
    if searches and now.ctx.uses.frontiers:
        looks.add_search(field, now)
    elif searches and (travel := baseline.wander(now)):
        doubt = 1 - now.best.confidence if now.best else 1.0
        yield Offer(travel, doubt**2, _drive_seconds(now, travel) + looks.look_seconds(now))
    if agenda.has_been_there:
        looks.add_evidence(field, now, agenda.needs, FADE)
    if field.weights.any():
        view = _best_viewpoint(agenda, field)
        must_return = agenda.goal and agenda.has_been_there and not now.ctx.is_on_the_way
        seconds = looks.look_seconds(now) + view.drive_s * (2 if must_return else 1)
        yield Offer(_go_and_look(agenda, field, view), view.gain, seconds)


def _best_viewpoint(agenda: Agenda, field: GainField) -> Viewpoint:
    now, costmap, robot = agenda.now, agenda.now.costmap, agenda.now.ctx.settings.robot
    used = now.tried.since_recovery().viewpoints
    stops = now.stops & away_from(used, costmap.xy, _NEW_VIEWPOINT_M)
    yaw = now.pose.yaw if now.ctx.uses.overlap and turns_on_the_spot(robot) else None
    favoured, drive = {}, now.tried.under_way
    if drive and drive.name == "explore":
        favoured[int(costmap.vertex_at(drive.beyond or drive.end))] = STICKINESS
    exact = agenda.has_been_there and agenda.lacks_a_look
    pace = Pace(robot.speed_m_s, looks.look_seconds(now), yaw)
    plans_ahead = field.is_a_long_way and not is_fair(now.best)
    chances = stops * chance_of_getting_there(costmap, now.ctx.failed_goals)
    return best_viewpoint(field, costmap, chances, pace, favoured, exact, plans_ahead)


def _go_and_look(agenda: Agenda, field: GainField, view: Viewpoint) -> Action:
    now = agenda.now
    if view.gain < _AWAITED_SHARE * field.awaited_gain:
        return agenda.wait()
    action: Action
    if view.vertex is None:
        spot = now.pose.xy
        action = looks.look_at(now, "", field, looks.all_doubts(now, agenda.needs, None))
    else:
        action = Travel("", now.costmap.route(view.vertex))
        spot = action.end
    things = tuple(field.shown_from(spot))
    wanted = [need.text for need in agenda.needs if need.remedy and need.thing in things]
    settles = f"a look would settle about {min(view.gain, 1.0):.0%} of it"
    reason = "; ".join(filter(None, [now.summary, *wanted[:1], settles]))
    return replace(action, reason=reason, purpose="evidence" if things else "search", things=things)


def _drive_seconds(now: Assessment, travel: Travel) -> float:
    return route_length(travel.route) / now.ctx.settings.robot.speed_m_s
