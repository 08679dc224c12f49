import math

import pytest

from agent_node.execution.look import turn_by, turn_news, turn_notes
from agent_node.execution.robot_interface import RobotInterface
from sightline.events import BaseResult, Goto
from sightline.geometry import Pose, wrap
from sightline.settings import Settings


class Base:
    """It turns at 1 rad/s until it is within its tolerance, and its pose may be told late."""

    def __init__(self, tolerance, late_s=0.0):
        self.body, self.goals = RobotInterface(Settings()), 0
        self._tolerance, self._yaws = tolerance, [0.0] * (1 + round(late_s / 0.05))

    def turn(self, angle):
        """How far it ends from the heading that was wanted."""
        body, goal, start = self.body, None, self._yaws[-1]
        for _ in turn_by(body, angle):
            goal = next((out for out in body.outbox if isinstance(out, Goto)), goal)
            self.goals, body.outbox = goal.goal, []
            error = wrap(goal.pose.yaw - self._yaws[-1])
            arrived = abs(error) <= self._tolerance
            step = 0.0 if arrived else math.copysign(0.05, error)
            self._yaws = [*self._yaws[1:], wrap(self._yaws[-1] + step)]
            body.seconds, body.pose = body.seconds + 0.05, Pose(0, 0, self._yaws[0])
            if arrived:
                body.take_result(BaseResult(0.0, goal.goal, "succeeded", 0))
        # A picture follows, which waits for the pose.
        self._yaws = [self._yaws[-1]] * len(self._yaws)
        body.pose = Pose(0, 0, self._yaws[-1])
        return abs(wrap(self._yaws[-1] - start - angle))


@pytest.mark.parametrize("late_s", [0.0, 0.7])
@pytest.mark.parametrize("tolerance", [0.05, 0.25, 0.5, 1.0, 1.6, 2.0])
def test_a_loose_tolerance_is_learnt_and_allowed_for(tolerance, late_s):
    base = Base(tolerance, late_s)
    assert max(base.turn(angle) for angle in (0.5, 1.0, -3.1, 0.9, -0.5)) < 0.36
    goals = base.goals
    assert base.turn(0.9) < 0.2 and base.goals == goals + 1
    assert base.goals == 6 or tolerance > 0.25
    assert not turn_news(base.body) and not turn_notes(base.body)


def test_a_base_that_ignores_headings_is_reported():
    base = Base(math.tau)
    base.turn(1.0)
    assert "did not make its turn" in turn_news(base.body)
    base.body.new_look()
    assert not turn_news(base.body)
    goals = base.goals
    base.turn(1.0)
    assert base.goals == goals + 1 and "did not turn in 2 looks" in turn_notes(base.body)[0]
