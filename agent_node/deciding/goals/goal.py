"""What the loop asks of a goal: a thing, a gap, a pose or a region.

A leg's constraint is resolved to options (`deciding.meaning`), and the best option becomes a goal
(`goals.goal_of`). The loop searches, looks and budgets alike for all of them. A goal keeps no state
of its own: what lasts is in `LegState`.
"""

from dataclasses import dataclass

from agent_node.deciding.moment import Moment
from agent_node.deciding.plan import Stand, Travel, Turn
from agent_node.resolving.choice import Option
from agent_node.routing.approach import Arrived, Blocked

Move = Travel | Turn | Stand


@dataclass(frozen=True)
class Goal:
    moment: Moment
    option: Option

    def next_move(self) -> Move | Arrived | Blocked:
        """What is still to be done from where the robot stands."""
        raise NotImplementedError

    def doubts(self) -> list[str]:
        """Once it has arrived: each reason, in words, why the leg is only `unsure`."""
        return []

    def notes(self) -> list[str]:
        """And what else its report should say."""
        return []
