"""What differs from one kind of base to another: how it is driven, and how it gets up to things."""

from typing import Protocol

from agent_node.belief.ctx import Ctx
from agent_node.execution.drive import Drive
from agent_node.execution.model_queries import Asker
from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.policy.actions import Travel
from agent_node.policy.goals.thing import ThingGoal
from sightline.geometry import Pose


class RouteFollower(Protocol):
    def first_way_point(self) -> Pose | None: ...

    def run(self) -> Activity[str]:
        """Returns what went wrong, in words for the next step's reason. There may be none."""


class Nav2Base:
    """One that goes where it is sent, and says when it has."""

    thing_goal = ThingGoal

    def follower(
        self, robot: RobotInterface, ctx: Ctx, travel: Travel, asker: Asker
    ) -> RouteFollower:
        return Drive(robot, ctx, travel, asker)
