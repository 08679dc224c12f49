"""A drive, against a base that does exactly what each test says."""

import math

import numpy as np
import pytest
from support.beliefs import CAMERA, assess, build_wall, context, floor_seen, seen, show

from agent_node.challenge_base.base import ChallengeBase
from agent_node.execution.base import Nav2Base
from agent_node.execution.calls import Calls
from agent_node.execution.model_queries import Asker
from agent_node.execution.robot_interface import RobotInterface
from agent_node.policy.actions import Travel
from agent_node.policy.attempts import AttemptLog
from agent_node.policy.exploration.object_gain import ViewKind
from sightline.events import BaseResult, Capture, Goto, Halt
from sightline.geometry import Pose


class Rig:
    """Four metres along x, in an empty room."""

    def __init__(self, ctx=None, purpose="search", **plan):
        self.ctx = floor_seen(ctx or context("Go to the sofa."))
        self.body, self.news = RobotInterface(self.ctx.settings), None
        self.body.camera = CAMERA
        travel = Travel("", np.linspace((0, 0), (4, 0), 41), purpose=purpose, **plan)
        base = ChallengeBase() if self.ctx.settings.robot.kind == "panorama" else Nav2Base()
        asker = Asker(self.body, self.ctx, Calls(self.body), AttemptLog())
        self._run = base.follower(self.body, self.ctx, travel, asker).run()
        self.tick(0.0)

    def tick(self, seconds=0.1):
        self.body.seconds += seconds
        try:
            next(self._run)
        except StopIteration as end:
            self.news = end.value

    def roll_to(self, x):
        while self.body.pose.x < x - 0.01:
            self.body.pose = Pose(self.body.pose.x + 0.05, 0.0, 0.0)
            self.tick()

    def report(self, status):
        self.body.take_result(BaseResult(0.0, self.sent(Goto)[-1].goal, status))
        self.tick()

    def sent(self, kind):
        return [output for output in self.body.outbox if isinstance(output, kind)]


def test_the_next_way_point_goes_out_before_the_last_is_reached_and_the_end_faces_the_thing():
    rig = Rig(facing=1.0)
    rig.roll_to(0.8)
    assert len(rig.sent(Goto)) == 1
    rig.roll_to(1.2)
    assert len(rig.sent(Goto)) == 2  # before MPPI would slow for the first
    rig.roll_to(3.5)
    first, *_, last = (goto.pose for goto in rig.sent(Goto))
    assert 2.7 < first.x < 3 and last == pytest.approx((4, 0, 1))
    rig.roll_to(3.8)
    rig.report("succeeded")
    assert (rig.news, rig.sent(Halt), rig.ctx.failed_goals) == ("", [], [])


def test_a_base_that_stands_just_short_of_the_end_is_not_waited_for():
    rig = Rig()
    rig.roll_to(3.7)
    rig.tick(1.0)
    assert rig.news is None
    rig.tick(1.0)
    assert (rig.news, len(rig.sent(Halt)), rig.ctx.failed_goals) == ("", 1, [])


def test_a_success_far_from_the_end_is_a_failed_goal():
    rig = Rig()
    rig.roll_to(2.5)
    rig.report("succeeded")
    assert rig.news == "the base reported success 1.50 m from its way point"
    assert rig.ctx.failed_goals == [(4, 0)]


def test_a_stall_halts_the_base_and_marks_an_obstacle_ahead():
    rig = Rig()
    rig.tick(9.0)
    assert rig.news is None
    rig.tick(1.5)
    assert rig.news == "the base made no progress" == rig.sent(Halt)[0].reason
    assert rig.ctx.floor.occupied[rig.ctx.floor.grid.cells((0.5, 0.0))]


def test_a_prompt_abort_halts_the_base_and_marks_no_obstacle():
    rig = Rig()
    before = rig.ctx.floor.occupied.sum()
    rig.report("aborted")
    assert "gave up" in rig.news and rig.sent(Halt) and len(rig.ctx.failed_goals) == 1
    assert rig.ctx.floor.occupied.sum() == before


def test_a_rejected_goal_is_sent_again_after_a_wait():
    rig = Rig()
    rig.report("rejected")
    rig.tick(0.5)
    assert len(rig.sent(Goto)) == 1
    rig.tick(0.6)
    first, again = rig.sent(Goto)
    assert first.pose == again.pose and rig.news is None


def test_an_obstacle_that_turns_up_on_the_route_ends_the_drive():
    rig = Rig()
    build_wall(rig.ctx, (3, -1), (3, 1))
    rig.tick()
    assert rig.news == "the route turned out to be blocked" and rig.sent(Halt)


def test_a_base_that_reports_nothing_has_arrived_when_it_has_stood_still():
    rig = Rig(context("Go to the sofa.", **{"robot.kind": "panorama"}))
    rig.roll_to(3.7)
    rig.tick(0.5)
    assert rig.news is None
    rig.tick(0.4)
    assert rig.news == ""


@pytest.mark.parametrize(("bearing", "snaps"), [(0.3, True), (math.pi, False)])
def test_a_picture_is_taken_on_the_move_only_if_it_would_show_what_is_in_doubt(bearing, snaps):
    ctx = context("Go to the sofa.")
    show(ctx, seen("sofa", 3 * math.cos(bearing), 3 * math.sin(bearing), 0.9, origin=(0, -4)))
    watch = assess(ctx).field()
    watch.want(ctx.memory.of("sofa")[0], ViewKind.CLOSE, 1.0, used=())
    rig = Rig(ctx, watch=watch)
    rig.roll_to(1.2)
    assert bool(rig.sent(Capture)) == snaps


def challenge_robot():
    settings = {"robot.kind": "panorama", "robot.radius_m": 0.3, "way_max_m": 6}
    return context("Go to the sofa.", **settings)


def test_a_base_that_pushes_at_a_corner_is_backed_away_before_it_is_halted():
    ctx = challenge_robot()
    build_wall(ctx, (0.2, 0.25), (0.2, 1.0))
    rig = Rig(ctx)
    rig.tick(1.0)
    assert rig.sent(Goto)[-1].pose.x < -5 and not rig.sent(Halt)
    rig.body.pose = Pose(-0.5, 0.0, math.pi)
    rig.tick()
    assert rig.news == "the base made no progress" and rig.sent(Halt)


def test_a_base_that_stalls_in_the_open_is_not_backed_away():
    rig = Rig(challenge_robot())
    rig.tick(1.0)
    assert rig.news and all(goto.pose.x > 0 for goto in rig.sent(Goto))


@pytest.mark.parametrize(
    ("stop_x", "wall_y", "spent"), [(3.5, 0.35, True), (3.5, 2.0, False), (3.7, 0.35, False)]
)
def test_a_place_that_the_base_only_squeezed_past_is_not_tried_again(stop_x, wall_y, spent):
    ctx = challenge_robot()
    build_wall(ctx, (3.0, wall_y), (3.8, wall_y))
    rig = Rig(ctx, purpose="goal")
    rig.roll_to(stop_x)
    rig.tick(1.0)
    assert rig.news == "" and ctx.failed_goals == [(4.0, 0.0)] * spent


def test_beside_an_obstacle_the_base_keeps_its_way_point():
    def way_points_sent(wall_y):
        ctx = challenge_robot()
        build_wall(ctx, (-1, wall_y), (0.2, wall_y))
        rig = Rig(ctx)
        rig.roll_to(0.3)
        return len(rig.sent(Goto))

    assert way_points_sent(0.35) == 1 < way_points_sent(0.55)
