"""A goal that is a heading: towards a thing, a room or a named spot. The robot only turns."""

from collections.abc import Iterator

from agent_node.planning.fit import turns_on_the_spot
from agent_node.policy.goals.goal import Arrived, Blocked, Progress
from agent_node.policy.goals.pose import FACING_RAD, PoseGoal
from agent_node.policy.need import Need
from sightline.geometry import bearing, wrap


class FacingGoal(PoseGoal):
    @property
    def heading(self) -> float:
        return bearing(self.now.pose.xy, self.spot)

    def next_move(self) -> Progress:
        if abs(wrap(self.heading - self.now.pose.yaw)) <= FACING_RAD:
            return Arrived()
        if not turns_on_the_spot(self.now.ctx.settings.robot):
            return Blocked("this base cannot turn on the spot", "cannot_turn")
        return self.face(self.heading) or Blocked("the base did not make its turn")

    def doubts(self) -> Iterator[Need]:
        yield from ()
