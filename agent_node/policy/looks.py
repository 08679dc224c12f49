"""From a leg's needs to what a picture would settle, and from that to a look."""

from collections.abc import Sequence

import numpy as np

from agent_node.policy.actions import Look
from agent_node.policy.arbiter import FADE
from agent_node.policy.assessment import Assessment
from agent_node.policy.exploration.information_gain import LEAST_GAIN, GainField
from agent_node.policy.exploration.object_gain import ViewKind
from agent_node.policy.need import Need
from agent_node.reference_resolution.choice import is_fair
from sightline.geometry import Array

_VIEW_FOR = {
    "close look": ViewKind.CLOSE,
    "crop": ViewKind.CLOSE,
    "clear look": ViewKind.CLEAR,
    "other side": ViewKind.NEW_SIDE,
}
_UNCLAIMED_WORTH = 0.5  # of a need that no claim waits on

# What other doubts count for beside this leg's.
_LATER_WEIGHT, _LATER_LEGS = 0.8, 3
_KEEP_OUT_WEIGHT = 1.8  # a crossing cannot be undone
_HAZARD_WEIGHT = 3.0  # on top of that, for one beside the route
_OTHER_SAMPLES = 90

# The posterior is too modest, so a search changes a fairly sure answer less often than it expects.
_SURENESS, _LEAST_SEARCH_WORTH = (0.65, 0.8), 0.4

_PICTURES_S = 5.0  # a look, on top of its call
_QUICK_CALL_S = 7.0  # this much of a call counts in full, or looks would be spent too freely
# What each picture after the first must gain, and each radian of the turn to it, in a large look.
_PICTURE_GAIN, _RADIAN_GAIN, _LARGE_GAIN = 0.025, 0.02, 0.15


def claim_worth(now: Assessment) -> float:
    """Of the evidence for the best option: its share of the answer, if the looks bear it out."""
    return now.best.confidence**2 if now.best else 1.0


def search_worth(now: Assessment) -> float:
    best = now.best
    if not (best and is_fair(best) and now.ctx.settings.mission.ask_while_driving):
        return 1.0
    sureness = min([best.confidence, *(thing.belief for thing in best.things)])
    return float(np.interp(sureness, _SURENESS, (1.0, _LEAST_SEARCH_WORTH)))


def look_seconds(now: Assessment) -> float:
    """A slow call holds the robot up for only a part of its time, if others go beside it."""
    call_s, ctx = now.spent.call_seconds, now.ctx
    at_once = ctx.settings.model.calls_at_once if ctx.uses.overlap else 1
    return _PICTURES_S + max(min(call_s, _QUICK_CALL_S), call_s / at_once)


def add_evidence(
    field: GainField, now: Assessment, needs: Sequence[Need], fade: float = 1.0
) -> GainField:
    """The things that need a look. Each is worth `fade` times as much for each that it has had."""
    for need in needs:
        if need.thing and need.remedy and (need.code or need.remedy != "crop"):
            tries = now.tried.looks_for(need.thing)
            stake = claim_worth(now) * fade ** len(tries) * (1.0 if need.code else _UNCLAIMED_WORTH)
            used = [one.ended_at for one in tries if isinstance(one.action, Look)]
            if stake > LEAST_GAIN:
                field.want(need.thing, _VIEW_FOR[need.remedy], stake, used)
    return field


def add_search(field: GainField, now: Assessment) -> GainField:
    """Later legs help to steer it until there is an answer. After that they would hold it up."""
    worth = search_worth(now) * FADE**now.tried.drives_in_vain
    field.seek(now.choice(), worth)
    if not is_fair(now.best):
        _add_later_legs(field, now, worth * _LATER_WEIGHT / 2)
    return field


def all_doubts(now: Assessment, needs: Sequence[Need], risky_route: Array | None) -> GainField:
    """Everything that a picture could settle, for a look that is being taken anyway."""
    field = now.field().seek(now.choice())
    for constraint in now.ctx.watched_keep_outs:
        field.add(now.choice(constraint), _KEEP_OUT_WEIGHT, _OTHER_SAMPLES)
    if risky_route is not None:
        field.add(now.hazards.beside(risky_route), _HAZARD_WEIGHT, _OTHER_SAMPLES)
    _add_later_legs(field, now, _LATER_WEIGHT)
    return add_evidence(field, now, needs)


def is_thorough(now: Assessment) -> bool:
    """Whether any picture is worth taking: with no haste, or with nowhere else left to look."""
    return now.ctx.uses.every_picture or now.tried.recovering


def look_at(now: Assessment, reason: str, *fields: GainField) -> Look:
    """A look from here. The baseline always looks all round."""
    if not now.ctx.uses.economy:
        return Look.all_round(reason)
    gains = np.sum([field.by_bearing(now.pose.xy, now.in_hand) for field in fields], axis=0)
    if is_thorough(now):
        return Look(
            reason, gains, watch=None if now.tried.recovering else fields[-1], purpose="search"
        )
    scale = min(float(gains.sum()) / _LARGE_GAIN, 1.0)  # or a small look would take many calls
    least = max(scale * _PICTURE_GAIN, LEAST_GAIN)
    return Look(reason, gains, least, scale * _RADIAN_GAIN, watch=fields[-1], purpose="search")


def _add_later_legs(field: GainField, now: Assessment, weight: float) -> None:
    """If what a picture shows of them is asked about, and kept."""
    if now.ctx.uses.sightings and now.ctx.uses.memory:
        for leg in now.ctx.later_legs[:_LATER_LEGS]:
            field.seek(now.choice(leg), weight, _OTHER_SAMPLES)
