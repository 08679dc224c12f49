"""How a leg ends: `done` if it has arrived with no need unmet, else `unsure` or `missed`."""

from collections.abc import Iterable, Sequence
from typing import Literal

from agent_node.objects.track import Observation
from agent_node.policy import completeness
from agent_node.policy.assessment import Assessment
from agent_node.policy.goals.goal import Blocked, Goal
from agent_node.policy.in_the_way import no_go_in_the_way, zone_in_the_way
from agent_node.policy.need import Need, codes_of, doubts_in
from agent_node.reference_resolution.choice import Option
from agent_node.reference_resolution.explanations import found_instead
from agent_node.reference_resolution.room_words import is_about_a_room, kind_of, rooms_found
from sightline.records import Doubt, LegReport, Pictured

_HOPELESS = 0.15  # a confidence too low to call the leg driven
_CUT_SHARE = 0.5  # a box at the picture's edge shows a person as much as a whole one of this size


def is_hopeless(option: Option) -> bool:
    """Whether a leg that ends at it would be `missed`."""
    return option.confidence < _HOPELESS or option.is_false


def not_found(now: Assessment) -> LegReport:
    what = "nothing like it was seen"
    if now.ctx.leg.kind == "leave_room":
        what = "no way out of the room was found"
    elif is_about_a_room(now.ctx.leg):
        what = f"no such room was seen ({rooms_found(now.ctx.layout())})"
    return _report(now, "missed", f"{what}, and {completeness.account(now)}", ["not_found"])


def is_elsewhere(now: Assessment) -> bool:
    """Whether the leg is about where the last one should have ended, and that one was missed."""
    return now.ctx.leg.there and any(leg.state == "missed" for leg in now.ctx.done[-1:])


def not_there(now: Assessment) -> LegReport:
    reason = "the robot did not get to the place that this is about"
    leg = now.ctx.leg
    return LegReport(
        kind=leg.kind, text=leg.text, state="missed", reason=reason, doubts=("unknown_start",)
    )


def blocked(goal: Goal, end: Blocked) -> LegReport:
    """The robot can get no nearer to what it took the leg to mean."""
    now, there, why = goal.now, goal.option.position[:2], end.reason
    if goal.option.is_false:
        return _poor_guess(now, goal.option)
    if end.code == "no_go":
        return _report(now, "missed", why, [end.code])
    codes = list[Doubt]([end.code])
    if zone := zone_in_the_way(now, there):
        why += f", as {zone.name} is in the way"
        if zone.standing:
            codes.append("no_go")
    return _report(now, "missed", why + completeness.too_narrow(now, there), codes)


def reached(goal: Goal, needs: Sequence[Need]) -> LegReport:
    """The robot has arrived at what it took the leg to mean."""
    now = goal.now
    if is_hopeless(goal.option):
        return _poor_guess(now, goal.option)
    if any(need.code and need.remedy for need in needs) and (cause := completeness.cut_short(now)):
        needs = [*needs, Need("cut_short", f"the robot stopped looking when {cause}")]
    needs = [*needs, *goal.doubts()]
    if "too_far" in codes_of(needs) and (zone := no_go_in_the_way(now, goal.option.position[:2])):
        needs.append(Need("no_go", f"{zone.name} is in the way"))
    codes = codes_of(needs)
    reason = "; ".join([now.summary, *doubts_in(needs), *goal.notes()])
    return _report(now, "unsure" if codes else "done", reason, codes)


def pictures_of(option: Option | None) -> tuple[Pictured, ...]:
    """The clearest box of each of its things. One that is only remembered has none."""

    def clarity(reading: Observation) -> tuple[bool, float]:
        return reading.close, reading.pixels * (_CUT_SHARE if reading.detection.cut else 1.0)

    pictures = []
    for thing in option.things if option else ():
        if reading := max(thing.views, key=clarity, default=None):
            (look, index), box = reading.picture, reading.detection.box
            pictures.append(Pictured(name=thing.name, look=look, image_index=index, box=box))
    return tuple(pictures)


def _poor_guess(now: Assessment, option: Option) -> LegReport:
    ctx, reason = now.ctx, f"went to a poor guess: {now.summary}"
    found = [found_instead(phrase, ctx.memory) for phrase in ctx.leg.phrases]
    if any(map(kind_of, ctx.leg.walk())):
        found = [rooms_found(ctx.layout())]
    if option.things and option.is_false and any(found):
        instead = "; ".join(dict.fromkeys(filter(None, found)))
        reason = f"nothing that was seen fits the words: {instead}; {completeness.account(now)}"
    return _report(now, "missed", reason, ["false_clause" if option.is_false else "poor_guess"])


def _report(
    now: Assessment, state: Literal["done", "unsure", "missed"], reason: str, codes: Iterable[Doubt]
) -> LegReport:
    leg, taken = now.ctx.leg, now.ctx.leg_state.binding
    return LegReport(
        kind=leg.kind,
        text=leg.text,
        state=state,
        reason=reason,
        doubts=tuple(codes),
        position=taken.position if taken else None,
        confidence=round(taken.confidence, 3) if taken else None,
        pictures=pictures_of(taken),
    )
