"""How a leg ends: `done`, `unsure` with its doubts, or `missed`."""

from typing import Literal

import shapely

from agent_node.deciding import grounds, searched
from agent_node.deciding.goals.goal import Goal
from agent_node.deciding.moment import Moment
from agent_node.deciding.plan import CloseLeg
from agent_node.objects.track import Reading
from agent_node.resolving.choice import Option
from agent_node.resolving.instead import found_instead
from agent_node.resolving.room_words import is_about_a_room, kind_of, rooms_found
from sightline.records import LegReport, Pictured

_HOPELESS = 0.15  # a confidence too low to call the leg driven
DONE_CONFIDENCE = 0.8
_DONE_FIT = 0.3
_CUT_SHARE = 0.5  # a box at the picture's edge shows a person as much as a whole one of this size


def missed(moment: Moment, reason: str) -> CloseLeg:
    return _close(moment, "missed", reason)


def not_found(moment: Moment) -> CloseLeg:
    what = "nothing like it was seen"
    if moment.ctx.leg.kind == "leave_room":
        what = "no way out of the room was found"
    elif is_about_a_room(moment.ctx.leg):
        what = f"no such room was seen ({rooms_found(moment.ctx.layout())})"
    return missed(moment, f"{what}, and {searched.account(moment)}")


def blocked(moment: Moment, option: Option, why: str) -> CloseLeg:
    """The robot can get no nearer to what it took the leg to mean."""
    if option.is_false:
        return missed(moment, _poor_guess(moment, option))
    line = shapely.LineString([moment.now.pose.xy, option.position[:2]])
    zones = (zone for zone in moment.ctx.avoid if zone.firm and zone.region.intersects(line))
    if zone := next(zones, None):
        why += f", as {zone.name} is in the way"
    return missed(moment, why + searched.too_narrow(moment, option.position[:2]))


def is_hopeless(option: Option) -> bool:
    """Whether a leg that ends at it would be `missed`."""
    return option.confidence < _HOPELESS or option.is_false


def reached(goal: Goal) -> CloseLeg:
    """The robot has arrived at what it took the leg to mean."""
    moment, option = goal.moment, goal.option
    if is_hopeless(option):
        return missed(moment, _poor_guess(moment, option))
    doubts = {
        "it may not be the one meant": option.confidence < DONE_CONFIDENCE,
        "it fits the words poorly": option.fit < _DONE_FIT,
    }
    why = [doubt for doubt, holds in doubts.items() if holds]
    why += [lack.doubt for lack in moment.lacks(option)]
    if why and (cause := searched.cut_short(moment)):
        why.append(f"the robot stopped looking when {cause}")
    why += grounds.unjudged(moment.now, [*option.things, *grounds.landmarks(moment.now)])
    why += goal.doubts()
    reason = "; ".join([moment.summary(), *why, *goal.notes()])
    return _close(moment, "unsure" if why else "done", reason)


def _poor_guess(moment: Moment, option: Option) -> str:
    found = [found_instead(phrase, moment.ctx.memory) for phrase in moment.ctx.leg.phrases]
    if any(map(kind_of, moment.ctx.leg.walk())):
        found = [rooms_found(moment.ctx.layout())]
    if option.things and option.is_false and any(found):
        instead = "; ".join(dict.fromkeys(filter(None, found)))
        return f"nothing that was seen fits the words: {instead}; {searched.account(moment)}"
    return f"went to a poor guess: {moment.summary()}"


def pictures_of(option: Option | None) -> tuple[Pictured, ...]:
    """The clearest box of each of its things. One that is only remembered has none."""

    def clarity(reading: Reading) -> tuple[bool, float]:
        return reading.close, reading.pixels * (_CUT_SHARE if reading.detection.cut else 1.0)

    pictures = []
    for thing in option.things if option else ():
        if reading := max(thing.views, key=clarity, default=None):
            (look, index), box = reading.picture, reading.detection.box
            pictures.append(Pictured(name=thing.name, look=look, image_index=index, box=box))
    return tuple(pictures)


def _close(moment: Moment, state: Literal["done", "unsure", "missed"], reason: str) -> CloseLeg:
    leg, taken = moment.ctx.leg, moment.leg.binding
    report = LegReport(
        kind=leg.kind,
        text=leg.text,
        state=state,
        reason=reason,
        position=taken.position if taken else None,
        confidence=round(taken.confidence, 3) if taken else None,
        pictures=pictures_of(taken),
    )
    return CloseLeg(report)
