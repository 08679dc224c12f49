"""The offers of a tour. Its plan has weighed each stop, so they are taken as they come."""

import math
from collections.abc import Iterator

import numpy as np

from agent_node.policy.actions import Action, Look, Travel
from agent_node.policy.agenda import Agenda
from agent_node.policy.arbiter import Offer
from agent_node.policy.assessment import LEAST_DRIVE_M
from agent_node.policy.exploration.information_gain import BEARINGS
from agent_node.policy.tour.so_far import AT_A_STOP_M

_WORTH_A_PICTURE_M2 = 0.3
_REVIEW_S = 4.0  # the scan opens doorways as the robot drives, with no word from the model


def offers(agenda: Agenda) -> Iterator[Offer]:
    now = agenda.now
    if now.over_budget:
        return
    if any(need.remedy == "tour" for need in agenda.needs):
        yield Offer.free(_next_stop(agenda))
    elif now.in_hand and now.may_call:  # the plan has counted on them
        reason = f"{now.summary}; sending the last pictures"
        yield Offer.free(Look(reason, np.zeros(len(BEARINGS)), purpose="search"))


def _next_stop(agenda: Agenda) -> Action:
    """At a stop, one more picture costs far less than one more stop, so the look is thorough."""
    now, vertex, last = agenda.now, agenda.now.tour.stops[0], agenda.now.tried.last
    drove_there = last and isinstance(last.action, Travel) and not last.interrupted
    near_enough = AT_A_STOP_M if drove_there else LEAST_DRIVE_M
    if math.dist(now.costmap.xy[vertex], now.pose.xy) > near_enough:
        return Travel(now.summary, now.costmap.route(vertex), purpose="search", review_s=_REVIEW_S)
    gains = now.tour.samples.by_bearing(now.pose.xy)
    return Look(now.summary, gains, _WORTH_A_PICTURE_M2, whole=True, purpose="search")
