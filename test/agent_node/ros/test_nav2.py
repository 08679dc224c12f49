"""The adapter over real DDS, against each habit that was observed of Nav2."""

import math
from types import SimpleNamespace

import pytest
from support.live import FakeNav2, until

from agent_node.ros.nav2 import Nav2
from sightline.events import Goto
from sightline.geometry import Pose
from sightline.ros.convert import planar_pose
from sightline.ros.process import every
from sightline.settings.graph import GraphSettings
from sightline_sim.ros.live_graph import private_graph


class Rig:
    def __init__(self, client, stale_s):
        self.wait, self.results = client.wait, []
        self.server = FakeNav2(client.node)
        settings = GraphSettings(stale_s=stale_s)
        tell = self.results.append
        self.base = Nav2(client.node, settings, lambda *end: tell(end), lambda: tell("recovery"))
        every(client.node, 0.05, lambda: self.base.check(None))
        until(self, lambda: not self.base.problems())

    def drive(self, goal):
        """Returns when the server holds the goal."""
        count = len(self.server.goals)
        self.base.goto(Goto(goal, Pose(goal, 2.0, math.pi / 2)))
        until(self, lambda: len(self.server.goals) > count)

    def result(self):
        until(self, lambda: self.results)
        return self.results.pop(0)


@pytest.fixture
def rig(request):
    with private_graph() as (client, _):
        yield Rig(client, getattr(request, "param", 30.0))


def test_a_goal_is_in_the_map_frame_and_its_result_comes_back(rig):
    rig.drive(1)
    (goal,) = rig.server.goals
    assert goal.header.frame_id == "map"
    assert planar_pose(goal.pose) == pytest.approx((1.0, 2.0, math.pi / 2))
    rig.server.end("succeed")
    assert rig.result() == (1, "succeeded", 0)


def test_a_second_goal_takes_over_with_no_cancel_and_is_not_given_the_firsts_abort(rig):
    rig.drive(1)
    rig.drive(2)
    rig.server.end("succeed")
    assert rig.result() == (2, "succeeded", 0)
    assert (rig.results, rig.server.cancels, rig.server.controller_cancels) == ([], 0, 0)


@pytest.mark.parametrize("code", [0, 104, 204, 208])
def test_an_abort_keeps_its_code_and_stops_a_controller_that_drives_on(rig, code):
    rig.drive(1)
    rig.server.end("abort", code)
    assert rig.result() == (1, "aborted", code)
    until(rig, lambda: rig.server.controller_cancels)


def test_each_recovery_is_told_of_once(rig):
    rig.drive(1)
    rig.wait(lambda: False, 0.2)  # feedback that overtakes the acceptance is dropped
    for count in (0, 1, 1, 2):
        rig.server.feedback(number_of_recoveries=count)
    until(rig, lambda: len(rig.results) == 2)
    rig.server.end("succeed")
    until(rig, lambda: len(rig.results) > 2)
    assert rig.results == ["recovery", "recovery", (1, "succeeded", 0)]


def test_a_navigator_that_is_not_active_is_a_problem_that_passes(rig):
    rig.server.active = False
    rig.base.goto(Goto(1, Pose(1, 0, 0)))
    assert rig.result() == (1, "rejected", 0)
    assert "not active" in rig.base.problems()[0]
    rig.server.active = True
    until(rig, lambda: not rig.base.problems())
    rig.drive(2)


def test_a_halt_cancels_once_and_reports_no_result(rig):
    rig.drive(1)
    rig.base.halt()
    assert rig.base.driving
    until(rig, lambda: not rig.base.driving)
    assert (rig.server.cancels, rig.server.held, rig.results) == (1, None, [])


def test_a_halt_before_the_goal_is_accepted_still_cancels_it(rig):
    rig.base.goto(Goto(1, Pose(1, 0, 0)))
    rig.base.halt()
    until(rig, lambda: rig.server.cancels and not rig.base.driving)


def test_a_goal_straight_after_a_halt_is_not_cancelled_with_the_old_one(rig):
    rig.drive(1)
    rig.base.halt()
    rig.drive(2)
    rig.server.end("succeed")
    assert rig.result() == (2, "succeeded", 0)
    assert rig.server.cancels == 1


def test_somebody_elses_cancel_is_reported(rig):
    rig.drive(1)
    Nav2(rig.server.node, GraphSettings(), None).halt()
    assert rig.result() == (1, "cancelled", 0)


@pytest.mark.parametrize("rig", [2.0], indirect=True)
def test_a_server_whose_feedback_stops_has_timed_out(rig):
    rig.drive(1)
    beats = every(rig.server.node, 0.02, rig.server.feedback)
    assert not rig.wait(lambda: rig.results, 2.5)
    beats.cancel()
    assert rig.result() == (1, "timed_out", 0)
    assert rig.base.problems() == ("Nav2 does not answer",)


@pytest.mark.parametrize("rig", [0.5], indirect=True)
def test_a_goal_for_a_dead_server_times_out_and_the_halt_waits_for_its_return(rig):
    rig.server.die()
    until(rig, rig.base.problems)
    rig.base.goto(Goto(1, Pose(1, 0, 0)))
    assert rig.result() == (1, "timed_out", 0)
    rig.base.halt()
    assert not rig.wait(lambda: not rig.base.driving, 0.3)
    rig.server = FakeNav2(rig.server.node)
    until(rig, lambda: not rig.base.driving)


def test_humbles_result_has_no_error_code(rig):
    rig.drive(1)
    humble = SimpleNamespace(status=6, result=SimpleNamespace(result=None))
    rig.base._on_end(rig.base._goal, SimpleNamespace(result=lambda: humble))
    assert rig.result() == (1, "aborted", 0)
