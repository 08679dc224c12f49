"""The challenge's base, as the executive sees it."""

from agent_node.belief.ctx import Ctx
from agent_node.challenge_base.edge_up import EdgeUp, Edging
from agent_node.challenge_base.lead import Lead
from agent_node.challenge_base.thing_goal import ChallengeThingGoal
from agent_node.execution.base import Nav2Base, RouteFollower
from agent_node.execution.model_queries import Asker
from agent_node.execution.robot_interface import RobotInterface
from agent_node.policy.actions import Travel


class ChallengeBase(Nav2Base):
    thing_goal = ChallengeThingGoal

    def follower(
        self, robot: RobotInterface, ctx: Ctx, travel: Travel, asker: Asker
    ) -> RouteFollower:
        if isinstance(travel, Edging) and travel.is_exact:
            return EdgeUp(robot, ctx, travel)
        return Lead(robot, ctx, travel)
