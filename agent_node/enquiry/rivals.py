"""The other things that a leg's words may mean."""

import numpy as np

from agent_node.objects.track import BELIEVED, Track
from agent_node.policy import evidence
from agent_node.policy.assessment import Assessment
from agent_node.policy.evidence import DONE_CONFIDENCE
from agent_node.policy.need import Need
from agent_node.reference_resolution.choice import Option
from agent_node.reference_resolution.relation_model import Pairs, Sites

_RIVAL_SHARE = 0.2  # of the confidence in the best
_SHOWN = 3


def rival_doubts(now: Assessment, best: Option, is_exact: bool) -> list[Need]:
    """With `is_exact`, positions have no error, so the least lead wins a superlative."""
    options = now.choice().options
    others = [option for option in options if option.things and option.things != best.things]
    if best.confidence < DONE_CONFIDENCE:
        return _close_rivals(best, others)
    if is_exact or not others or best.is_gap or not _is_a_tie(now, best, others[0]):
        return []
    text = f"the one at {_spot(others[0])} suits the words as well, within the map's error"
    return [Need("rival", text)]


def _close_rivals(best: Option, others: list[Option]) -> list[Need]:
    close = [other for other in others if other.confidence > _RIVAL_SHARE * best.confidence]
    if not close:
        return []
    spots = " or ".join(map(_spot, close[:_SHOWN]))
    more = f", or {len(close) - _SHOWN} more" if len(close) > _SHOWN else ""
    return [Need("rival", f"it may instead be the one at {spots}{more}")]


def _is_a_tie(now: Assessment, best: Option, second: Option) -> bool:
    """A mission's superlative takes each position as exact, as it will look again from close by."""
    things = [best.things[0], second.things[0]]
    ranked = [r.anchors[0] for r in now.ctx.leg.phrases[0].relations if r.is_superlative]
    anchors = [t for t in evidence.landmarks(now) if t.name in {p.name for p in ranked}]
    if not anchors or anchors[0] in things or things[1].belief < BELIEVED or second.is_false:
        return False
    one, other = Pairs(_sites(things), _sites(anchors[:1]), now.costmap).distance[:, 0]
    return bool(abs(one - other) < np.hypot(things[0].sigma, things[1].sigma))


def _sites(things: list[Track]) -> Sites:
    return Sites(things, np.array([thing.centre for thing in things]), 0.0)


def _spot(option: Option) -> str:
    return "({:.1f}, {:.1f})".format(*option.position)
