"""What a leg has left to do: its needs, and its goal."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from agent_node.policy import looks
from agent_node.policy.actions import Await
from agent_node.policy.assessment import Assessment
from agent_node.policy.exploration.information_gain import GainField
from agent_node.policy.goals.goal import Arrived, Blocked, Goal
from agent_node.policy.goals.kinds import goal_of
from agent_node.policy.goals.thing import ThingGoal
from agent_node.policy.need import Need
from agent_node.policy.needs import needs_of


@dataclass(frozen=True)
class Agenda:
    now: Assessment
    needs: Sequence[Need]
    goal: Goal | None  # none for a count, or while nothing fits

    @classmethod
    def of(cls, now: Assessment, at_thing: type[ThingGoal]) -> "Agenda":
        return cls(now, needs_of(now), goal_of(now, now.best, at_thing) if now.best else None)

    @property
    def is_there(self) -> bool:
        """Whether the robot is as near to the goal as it can get."""
        return self.goal is None or isinstance(self.goal.progress, Arrived | Blocked)

    @cached_property
    def has_been_there(self) -> bool:
        """Until it has, the drive to the goal is the best way to the evidence."""
        if self.goal is None or self.is_there:
            return True
        tried, things = self.now.tried, self.goal.option.things
        whole = (
            drive for drive, end in tried.drives("goal") if not (drive.beyond or end.fell_short)
        )
        return any(drive.things == things for drive in whole) or any(map(tried.looks_for, things))

    @cached_property
    def evidence(self) -> GainField:
        """The things that need a look."""
        return looks.add_evidence(self.now.field(), self.now, self.needs)

    @property
    def lacks_a_look(self) -> bool:
        """Whether one needs a look that is not among those on their way to the model."""
        return bool(self.evidence.weights.any())

    def wait(self) -> Await:
        return Await(f"{self.now.summary}; waiting for the model", purpose="evidence")
