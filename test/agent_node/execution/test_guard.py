"""A base that knows nothing of zones is stopped before it enters one."""

import numpy as np
import pytest
import shapely
from support.beliefs import context, floor_seen
from support.missions import Trial
from support.sim_worlds import block, room

from agent_node.execution.guard import Guard
from agent_node.execution.robot_interface import RobotInterface
from agent_node.planning.keep_outs import KeepOut
from sightline.errors import SightlineError
from sightline.events import BasePlan, BaseRecovery, Goto, Halt, Tick
from sightline.geometry import Pose
from sightline.place import Name

LAB = shapely.box(1.0, 0.6, 3.0, 3.0)


class Rig:
    def __init__(self, barred=True, seen=True):
        self.ctx = context("Go to the sofa, avoiding the lab.")
        if seen:
            floor_seen(self.ctx)
        self.body = RobotInterface(self.ctx.settings)
        self.guard = Guard(self.body, self.ctx)
        if barred:
            self.bar()
        self.body.goto(Pose(3.0, 0.0, 0.0))

    def bar(self):
        (constraint,) = self.ctx.instruction.keep_outs
        self.ctx.avoid = [KeepOut.of_room(constraint, LAB, 1.0, [(0.0, 0.0)], 0.2)]

    def plan(self, *points):
        self.body.take_plan(plan := BasePlan(0.0, points))
        self.guard.check(plan)

    def follow(self, points):
        for x, y in points:
            if not self.halted:
                self.body.pose, self.body.seconds = Pose(x, y, 0.0), self.body.seconds + 0.1
                self.guard.check(Tick(0.0, self.body.pose))

    @property
    def halted(self):
        return any(isinstance(output, Halt) for output in self.body.outbox)


@pytest.mark.parametrize(("through", "halted"), [((2.0, 0.1), False), ((2.0, 0.5), True)])
def test_a_plan_that_would_bring_the_body_into_a_zone_is_cancelled(through, halted):
    rig = Rig()
    rig.plan((0.0, 0.0), through, (3.0, 0.0))
    assert rig.halted == halted


def test_a_base_that_creeps_up_to_a_no_go_zone_between_halts_fails_the_mission():
    rig = Rig(barred=False)
    rig.ctx.recall.zones = (Name(name="lab", region=LAB.exterior.coords[:-1], no_go=True),)
    rig.ctx.heed_zones()

    def set_off_from(y):
        rig.body.outbox.clear()
        rig.body.goto(Pose(2.0, -2.0, 0.0))
        rig.follow((2.0, y + 0.04 * tick) for tick in range(20))
        return rig.halted

    assert set_off_from(-0.5) and set_off_from(-0.5)  # from as far off, it gets no nearer
    with pytest.raises(SightlineError):
        set_off_from(0.1)


def test_the_last_plan_is_checked_again_when_a_zone_appears():
    rig = Rig(barred=False)
    rig.plan((0.0, 0.0), (2.0, 1.0), (3.0, 0.0))
    assert not rig.halted
    rig.bar()
    rig.follow([(0.0, 0.0)])
    assert rig.halted and "avoiding the lab" in rig.body.breach.reason


@pytest.mark.parametrize(("at", "halted"), [((-1.0, 0.0), False), ((2.0, 0.1), True)])
def test_a_recovery_is_cancelled_only_beside_a_zone(at, halted):
    rig = Rig()
    rig.follow([at])
    rig.guard.check(BaseRecovery(0.0))
    assert rig.halted == halted


def test_a_base_that_leaves_its_plan_is_stopped_with_its_body_outside():
    rig = Rig()
    rig.follow(np.linspace((2.0, -1.0), (2.0, 1.0), 41))
    assert rig.halted and LAB.distance(shapely.Point(rig.body.pose.xy)) > 0.4


def test_driving_along_a_zone_is_let_be():
    rig = Rig()
    rig.follow(np.linspace((0.0, 0.22), (4.0, 0.22), 81))
    assert not rig.halted


def test_a_correction_to_the_pose_is_not_taken_for_driving_onto_unseen_floor():
    rig = Rig(barred=False, seen=False)
    rig.follow([(0.0, 0.0)] * 6 + [(0.2, 0.0)] * 6)
    assert not rig.halted
    rig.follow(np.linspace((0.2, 0.0), (0.45, 0.0), 6))
    assert rig.body.breach.unseen


def test_a_keep_out_holds_when_the_base_goes_round_something_that_only_it_can_see():
    """Its way round is through the zone."""
    world = room(block("sofa", 4.2, 0, (0.8, 1.6, 0.8)), block("potted plant", 2.0, 2.0))

    def glass(trial, event):
        if isinstance(event, Tick) and event.time == 0:
            trial.robot.navigator.costmap.mark(np.linspace((2.0, -2.5), (2.0, 0.6), 80))
        return [event]

    trial = Trial(world, "Go to the sofa, avoiding the potted plant.", glass)
    assert any("plan crossed" in halt.reason for halt in trial.sent(Halt))
    assert trial.passed_within(1) > 1.25 and trial.status.keep_outs[0].state == "kept"
    assert trial.stopped_from(0) < 1.0
    for time, output in trial.outputs:
        if isinstance(output, Halt) and "plan crossed" in output.reason:
            assert not trial.sent(Goto, time, time + 0.4), "it was sent on before it could stop"
