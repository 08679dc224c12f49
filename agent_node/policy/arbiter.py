"""The one choice: of the offers that are worth their time, the one that is worth most for it.

A value is a share of the leg's answer, and the price of time is such a share for each second.
Against dithering, what the robot is in the middle of counts for more, and what it has already tried
counts for less each time.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from agent_node.policy import completeness
from agent_node.policy.actions import Action, Travel
from agent_node.policy.assessment import Assessment
from agent_node.policy.exploration.information_gain import LEAST_GAIN
from agent_node.policy.need import codes_of
from agent_node.reference_resolution.choice import is_fair

_PRICE = 0.0015
_RIVAL_MARKUP = 2.0
AMPLE_S = 60.0  # with less left of the leg's budget, the price rises
_WELL_SEARCHED = 0.85
STICKINESS = 1.3
FADE = 0.65  # for each try


@dataclass(frozen=True)
class Offer:
    action: Action
    value: float
    seconds: float  # that it would add to the mission

    @classmethod
    def free(cls, action: Action) -> "Offer":
        """One that adds no time, or less than anything else would."""
        return cls(action, 1.0, 0.0)


def price_of_time(now: Assessment) -> float:
    """Time is free while there is no answer to settle for, and much is still to be searched."""
    if now.over_budget:
        return math.inf
    names = (name for name, stakes in now.choice().unseen.items() if stakes.any())
    searched = min(map(now.unseen.searched_share, names), default=1.0)
    if not now.ctx.uses.economy or (searched < _WELL_SEARCHED and not is_fair(now.best)):
        return 0.0
    if now.ctx.leg.visits_each and "search_incomplete" in codes_of(completeness.needs(now)):
        return 0.0  # in a large building, a small share of the floor may still hide one
    return _PRICE * max(AMPLE_S / max(now.budget.seconds, 1.0), 1.0)


def pick(now: Assessment, offers: Iterable[Offer]) -> Action | None:
    """Of those that take no time, the first."""
    price, under_way = price_of_time(now), now.tried.under_way
    best, best_rate = None, price
    for offer in (offer for offer in offers if offer.value > LEAST_GAIN):
        if not offer.seconds:
            return offer.action
        goes_on = under_way is not None and under_way.name == offer.action.name
        rate = offer.value / offer.seconds * (STICKINESS if goes_on else 1.0)
        if rate > max(best_rate, price * _markup(now, offer.action)):
            best, best_rate = offer.action, rate
    return best


def _markup(now: Assessment, action: Action) -> float:
    """The last corners of a search for a rival take a call each, and seldom change the answer."""
    is_a_search = isinstance(action, Travel) and action.purpose == "search"
    is_in_haste = now.ctx.uses.overlap and now.ctx.uses.spares_calls
    return _RIVAL_MARKUP if is_a_search and is_in_haste and is_fair(now.best) else 1.0
