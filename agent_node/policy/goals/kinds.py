"""Which kind of goal a leg has."""

from agent_node.policy.assessment import Assessment
from agent_node.policy.goals.facing import FacingGoal
from agent_node.policy.goals.goal import Goal
from agent_node.policy.goals.moves import MoveGoal, TurnGoal, WaitGoal
from agent_node.policy.goals.passing import DoorwayGoal, GapGoal, PastGoal
from agent_node.policy.goals.pose import BetweenGoal, PoseGoal, WayBackGoal
from agent_node.policy.goals.region import RegionGoal
from agent_node.policy.goals.thing import ThingGoal
from agent_node.policy.goals.tour import TourGoal
from agent_node.policy.goals.view import ViewGoal
from agent_node.reference_resolution.choice import Option
from sightline.instruction import SIGHTS

_BY_KIND: dict[str, type[Goal]] = {
    "turn": TurnGoal,
    "move": MoveGoal,
    "wait": WaitGoal,
    "go_back": WayBackGoal,
    "explore": TourGoal,
    "patrol": TourGoal,
    "stop_between": BetweenGoal,
}


def goal_of(now: Assessment, option: Option, at_thing: type[ThingGoal]) -> Goal:
    """`at_thing` is the base's own way of getting up to a thing."""
    if now.ctx.leg.kind == "face":
        return FacingGoal(now, option)
    there = _way_to(now, option, at_thing)
    return ViewGoal(now, option, there) if now.ctx.leg.kind in SIGHTS else there


def _way_to(now: Assessment, option: Option, at_thing: type[ThingGoal]) -> Goal:
    leg, later = now.ctx.leg, now.ctx.later_legs
    if option.region:
        return RegionGoal(now, option)
    if leg.kind in _BY_KIND:
        return _BY_KIND[leg.kind](now, option)
    if leg.through and leg.phrases[0].is_doorway:
        return DoorwayGoal(now, option, at_thing(now, option))
    if option.pose:
        return PoseGoal(now, option)
    if option.is_gap:
        return GapGoal(now, option)
    if leg.kind == "pass_near" and (not later or later[0].kind in ("turn", "move", "wait")):
        return PastGoal(now, option, at_thing(now, option))
    return at_thing(now, option)
