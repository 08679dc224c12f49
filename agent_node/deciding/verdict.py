"""How a leg ends: `done`, `unsure` with its doubts, or `missed`."""

from typing import Literal

from agent_node.deciding.moment import Moment
from agent_node.deciding.plan import CloseLeg
from agent_node.resolving.choice import Option
from agent_node.routing.approach import distance_from
from sightline.records import LegReport

_HOPELESS = 0.15  # a confidence too low to call the leg driven
_DONE_CONFIDENCE = 0.8
_DONE_FIT = 0.15


def missed(moment: Moment, reason: str) -> CloseLeg:
    return _close(moment, "missed", reason)


def reached(moment: Moment, option: Option) -> CloseLeg:
    """The robot is at the thing, or through the gap, that it took the leg to mean."""
    if option.confidence < _HOPELESS:
        return missed(moment, f"went to a poor guess: {moment.summary()}")
    doubts = {
        "it had no close look": not all(map(moment.now.trusted, option.things)),
        "it may not be the one meant": option.confidence < _DONE_CONFIDENCE,
        "it fits the words poorly": option.fit < _DONE_FIT,
    }
    if not option.is_gap:
        now, (thing,) = moment.now, option.things
        distance = distance_from(thing, now.pose.xy)
        doubts[f"the robot got no nearer than {distance:.1f} m"] = distance > now.terrain.reach.done
        doubts["a wall may be in the way"] = not now.ctx.strategies.router.is_beside(now, thing)
        least_belief = now.ctx.settings.sensor.done_belief
        belief, said = thing.belief, thing.evidence.verdict
        doubts[f"it is only {belief:.0%} likely to be a {thing.name}"] = belief < least_belief
        doubts["the model was not shown a crop of it"] = bool(moment.unchecked(option))
        if said and not said.fits:
            doubts[f'shown a crop of it, the model saw "{said.what or "something else"}"'] = True
    why = [doubt for doubt, holds in doubts.items() if holds]
    reason = "; ".join([moment.summary(), *why, *_unjudged(moment)])
    return _close(moment, "unsure" if why else "done", reason)


def _unjudged(moment: Moment) -> list[str]:
    """A note for each phrase with words, such as "red", that the model said nothing about."""
    memory = moment.ctx.memory
    return [
        f'the model did not judge "{phrase.name}", so any {phrase.noun} would do'
        for phrase in dict.fromkeys(moment.ctx.leg.walk())
        if phrase.name != phrase.noun and not any(t.judged for t in memory.of(phrase.name))
    ]


def _close(moment: Moment, state: Literal["done", "unsure", "missed"], reason: str) -> CloseLeg:
    leg, taken = moment.ctx.leg, moment.leg.binding
    position = taken.position if taken else None
    return CloseLeg(
        LegReport(kind=leg.kind, text=leg.text, state=state, reason=reason, position=position)
    )
