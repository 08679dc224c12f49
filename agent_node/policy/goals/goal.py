"""What the policy asks of a goal: a thing, a gap, a pose or a region.

A leg's words are resolved to options, and the best option becomes a goal. The policy searches,
looks and budgets alike for all of them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from agent_node.planning.costmap import CostMap
from agent_node.policy.actions import Action, Stand, Travel, Turn
from agent_node.policy.assessment import Assessment
from agent_node.policy.need import Need
from agent_node.policy.refusals import will_not_set_off
from agent_node.reference_resolution.choice import Option
from sightline.records import Doubt

_MOST_MOVES, _RECOVERY_MOVES = 16, 4


@dataclass(frozen=True)
class Arrived:
    """The robot is at the thing, or through the gap."""


@dataclass(frozen=True)
class Blocked:
    """It is not, and can get no further."""

    reason: str
    code: Doubt = "blocked"


Move = Travel | Turn | Stand
Progress = Move | Arrived | Blocked


@dataclass(frozen=True)
class Goal:
    now: Assessment
    option: Option

    @property
    def costmap(self) -> CostMap:
        return self.now.costmap

    @cached_property
    def progress(self) -> Progress:
        """What is still to be done from where the robot stands."""
        if isinstance(move := self.next_move(), Arrived | Blocked):
            return move
        if self.moves_made >= _MOST_MOVES + _RECOVERY_MOVES * self.now.tried.recovering:
            return Blocked("the base kept stopping short of it")
        if will_not_set_off(self.now.tried):
            return Blocked("the base would not set off for it")
        return replace(move, things=self.option.things)

    @property
    def moves_made(self) -> int:
        moves = self.now.tried.finished("goal", "passage")
        return sum(one.action.things == self.option.things for one in moves)

    def next_move(self) -> Progress:
        raise NotImplementedError

    def deed(self) -> Action | None:
        """Once it has arrived, and no more looking is worth its time: what it came to do."""
        return None

    def doubts(self) -> Iterator[Need]:
        """Once it has arrived: each reason why the leg is only `unsure`."""
        yield from ()

    def notes(self) -> list[str]:
        """And what else its report should say."""
        return []
