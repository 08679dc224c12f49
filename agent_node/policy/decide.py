"""The next action, as a function of what is believed and what was tried."""

import math

from agent_node.policy import leg_report
from agent_node.policy.actions import Action, CloseLeg, Look, Travel
from agent_node.policy.agenda import Agenda
from agent_node.policy.arbiter import pick
from agent_node.policy.assessment import Assessment
from agent_node.policy.goals.goal import Arrived, Blocked, Goal
from agent_node.policy.goals.thing import ThingGoal
from agent_node.policy.need import is_settled
from agent_node.policy.pacing import pace
from agent_node.policy.proposers import further, on_the_spot, standing, touring
from agent_node.policy.questions import answers, sights
from agent_node.policy.questions.tally import Tally
from agent_node.policy.recovery import recover
from agent_node.policy.telling import questions as telling
from agent_node.policy.visit_each import after_visit
from sightline.geometry import Point, bearing
from sightline.instruction import SIGHTS
from sightline.records import LegReport

_BEYOND = {"face": standing, "explore": touring, "patrol": touring}  # in place of a search
_SHUT_OUT_M = 2.0  # from a thing: a door, and not furniture, may be what keeps the robot there
_WORTH_A_WAIT = 0.04  # the share of a settled answer that pictures on their way could change
_GO_ON_CONFIDENCE = 0.7  # with less, the answers seldom end the search


def decide(now: Assessment, at_thing: type[ThingGoal]) -> Action:
    if leg_report.is_elsewhere(now):
        return CloseLeg.of(leg_report.not_there(now))
    if from_here := telling.step(now):
        return from_here
    agenda = Agenda.of(now, at_thing)
    beyond = _BEYOND.get(now.ctx.leg.kind, further)
    action = pick(now, on_the_spot.offers(agenda)) or pick(now, beyond.offers(agenda))
    action = action or (_finish_count(agenda) if now.is_a_count else _finish(agenda))
    return pace(now, agenda.needs, action) if isinstance(action, Travel) else action


def may_go_on(now: Assessment, at_thing: type[ThingGoal]) -> bool:
    """Whether the robot has arrived, and the answers that it awaits are likely to bear it out."""
    ctx, agenda = now.ctx, Agenda.of(now, at_thing)
    if ctx.left_open or not (ctx.is_on_the_way and ctx.pending.up_to(ctx.leg_number)):
        return False
    if agenda.goal is None or agenda.goal.option.confidence < _GO_ON_CONFIDENCE:
        return False
    return isinstance(agenda.goal.progress, Arrived) and not agenda.lacks_a_look


def _finish_count(agenda: Agenda) -> Action:
    waits = agenda.now.ctx.pending.asked and not Tally(agenda.now).proof
    return agenda.wait() if waits else answers.close_a_count(agenda.now, agenda.needs)


def _finish(agenda: Agenda) -> Action:
    """No more knowledge is worth its time, so go to the best answer, and report."""
    now, goal = agenda.now, agenda.goal
    in_vain = not now.tried.visits and (goal is None or leg_report.is_hopeless(goal.option))
    if now.ctx.pending.asked and (goal is None or (in_vain and not now.over_budget)):
        return agenda.wait()
    if in_vain and (again := recover(now)):
        return again
    return _pursue(agenda, goal) if goal else _close(now, leg_report.not_found(now))


def _pursue(agenda: Agenda, goal: Goal) -> Action:
    now, progress = agenda.now, goal.progress
    if not isinstance(progress, Arrived | Blocked):
        still_shut = isinstance(progress, Travel) and _is_shut_out(goal, progress.end)
        return (recover(now) if still_shut and now.tried.recovering else None) or progress
    if isinstance(progress, Arrived) and (look := _last_look(goal)):
        return look
    if _awaits_news(agenda, goal):
        return agenda.wait()
    if isinstance(progress, Arrived):
        deed = None if leg_report.is_hopeless(goal.option) else goal.deed()
        return deed or _close(now, leg_report.reached(goal, agenda.needs))
    may_open = progress.code != "no_go" and _is_shut_out(goal, now.pose.xy)
    again = recover(now) if may_open else None
    return again or _close(now, leg_report.blocked(goal, progress))


def _last_look(goal: Goal) -> Look | None:
    """Face a thing that has only been boxed from afar. If it does not show, it is doubted."""
    now, things = goal.now, goal.option.things
    if len(things) != 1 or things[0].confirmed_in or things[0].sought or now.over_budget:
        return None
    tried = any(one.action.things == things for one in now.tried.finished("last_look"))
    if now.ctx.leg.kind == "face":  # it is not beside the thing
        return None
    if tried or now.ctx.pending.looks or not now.ctx.settings.sensor.unconfirmed_log_odds:
        return None
    reason = f"the {things[0].name} has been boxed only from afar"
    return Look.toward(reason, bearing(now.pose.xy, things[0].centre), things)


def _awaits_news(agenda: Agenda, goal: Goal) -> bool:
    """Whether an answer is on its way that could change how this leg ends."""
    now, pending = agenda.now, agenda.now.ctx.pending
    awaited = bool(pending.up_to(now.ctx.leg_number))
    if now.ctx.left_open or not (awaited and is_settled(agenda.needs)):
        return awaited
    cropped = pending.has_crop_of([*goal.option.things, *now.choice().stakes])
    return cropped or now.field().add(now.choice()).awaited_gain > _WORTH_A_WAIT


def _is_shut_out(goal: Goal, xy: Point) -> bool:
    return goal.option.pose is None and math.dist(xy, goal.option.position[:2]) > _SHUT_OUT_M


def _close(now: Assessment, report: LegReport) -> Action:
    if now.ctx.leg.kind in SIGHTS:
        return sights.close(now, report)
    if now.ctx.leg.kind == "find":
        return telling.after_a_search(now, answers.close_a_find(now, report))
    return after_visit(now, report) if now.ctx.leg.kind == "visit_each" else CloseLeg.of(report)
