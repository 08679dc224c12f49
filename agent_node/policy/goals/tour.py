"""The end of a tour: the way back to where it began."""

from collections.abc import Iterator

from agent_node.policy import tour_report
from agent_node.policy.goals.pose import PoseGoal
from agent_node.policy.need import Need


class TourGoal(PoseGoal):
    @property
    def heading(self) -> float | None:
        return None if self.now.ctx.later_legs else super().heading

    def doubts(self) -> Iterator[Need]:
        yield from super().doubts()
        yield from tour_report.doubts(self.now)
        if self.course.jumped_in_leg:
            yield Need("unknown_start", "localisation has jumped since the tour began")

    def notes(self) -> list[str]:
        return tour_report.notes(self.now)
