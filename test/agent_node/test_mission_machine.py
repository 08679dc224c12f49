"""`Mission.handle` in any order of pauses, faults, bad poses and lost, late or repeated answers."""

import math
from contextlib import ExitStack
from dataclasses import replace

from hypothesis import Phase
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from support.properties import examples
from support.sim_worlds import block, room

from agent_node.mission import Mission
from sightline.events import Answer, BaseResult, Control, Goto, Health, Tick
from sightline.settings.load import load_settings
from sightline_sim.robots import build
from sightline_sim.running.inprocess import TICK_S, _Loop
from sightline_sim.running.model_link import ModelLink

WORLD = room(block("chair", 2.2, 0.0, (0.5, 0.5, 0.9)), block("sofa", -2.2, 1.0), half=3.0)
SETTINGS = load_settings((), {"sim.noise": "none", "camera.picture_format": "png"})
WAIT, WAIT_S = "Wait 6 seconds.", 6.0
ERRANDS = [WAIT, "Go to the chair, then go to the sofa.", "How many chairs are there?"]


class Robot(_Loop):
    """It keeps every input and output of its one mission."""

    def __init__(self, stack):
        self.body, stand_in = build(WORLD, SETTINGS)
        super().__init__(self.body, ModelLink(stack, stand_in, SETTINGS), None, None, None)
        self.inputs, self.outputs, self.held_back = [], [], []
        self.paused = self.faulty = self.holds_answers = False
        self.shift = 0.0

    def open(self, name):
        mission = super().open(name)
        handle = mission.handle

        def taped(event):
            self.inputs.append(event)
            self.outputs += (outputs := handle(event))
            return outputs

        mission.handle = taped
        return mission

    def obey(self, output):
        if isinstance(output, Goto):
            assert not (self.paused or self.faulty or self._ended)
            reach = math.dist(output.pose.xy, self._mission._robot.pose.xy)
            assert reach <= SETTINGS.mission.way_max_m
        super().obey(output)

    def _deliver(self, event):
        if isinstance(event, Answer) and self.holds_answers:
            self.held_back.append(event)
        elif isinstance(event, Tick):
            super()._deliver(Tick(event.time, event.pose._replace(x=event.pose.x + self.shift)))
        else:
            super()._deliver(event)

    def tell(self, event):
        _Loop._deliver(self, event)

    def run_for(self, seconds):
        for _ in range(round(seconds / TICK_S)):
            self._sense()
            self._move()


class Errand(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.robot, self.text = Robot(self.stack), None

    @initialize(text=st.sampled_from(ERRANDS))
    def start(self, text):
        self.text = text
        self.robot._supervisor.set_problems(())
        self.robot._supervisor.start(text)
        self.robot.run_for(0.3)

    @rule(seconds=st.sampled_from([0.1, 0.7, 3.0, 8.0]))
    def time_passes(self, seconds):
        self.robot.run_for(seconds)

    @rule()
    def pause_or_resume(self):
        robot = self.robot
        robot.paused = not robot.paused
        robot.tell(Control(robot._now, "pause" if robot.paused else "resume"))

    @rule()
    def a_fault_comes_or_goes(self):
        robot = self.robot
        robot.faulty = not robot.faulty
        robot.tell(Health(robot._now, ("the camera is silent",) * robot.faulty))

    @rule(seconds=st.sampled_from([0.1, 1.0]))
    def the_pose_is_wrong_for_a_while(self, seconds):
        self.robot.shift = 1.5
        self.robot.run_for(seconds)
        self.robot.shift = 0.0

    @rule(times=st.integers(0, 2))
    def answers_are_held_back_and_then_lost_or_sent(self, times):
        robot = self.robot
        robot.holds_answers = not robot.holds_answers
        late, robot.held_back = robot.held_back, []
        for answer in late[::-1] * times:
            robot.tell(replace(answer, time=robot._now))

    @rule(status=st.sampled_from(["succeeded", "aborted", "cancelled"]), back=st.integers(0, 2))
    def the_base_reports(self, status, back):
        goals = [out.goal for out in self.robot.outputs if isinstance(out, Goto)]
        self.robot.tell(BaseResult(self.robot._now, max(goals, default=0) - back, status))

    @invariant()
    def it_is_sound(self):
        if self.text:
            status = self.robot._mission.status
            assert "internal error" not in status.reason and "boxed in" not in status.reason
            assert all(
                bool(leg.doubts) == (leg.state in ("unsure", "missed")) for leg in closed(status)
            )
            if self.text == WAIT and status.success:
                assert status.mission_seconds >= WAIT_S

    def teardown(self):
        robot = self.robot
        with self.stack:
            if self.text == WAIT:
                self.it_ends_on_time()
            again = Mission(robot._link.settings)
            replayed = [output for event in robot.inputs for output in again.handle(event)]
            assert list(map(repr, replayed)) == list(map(repr, robot.outputs))

    def it_ends_on_time(self):
        robot = self.robot
        left_s = max(WAIT_S - robot._mission.status.mission_seconds, 0.0)
        robot.paused = robot.faulty = False
        robot.tell(Control(robot._now, "resume"))
        robot.tell(Health(robot._now, ()))
        robot.run_for(left_s + 2.0)
        status = robot._mission.status
        assert status.success or "localisation" in status.reason


def closed(status):
    return [leg for leg in status.legs if leg.state not in ("pending", "active")]


TestErrand = Errand.TestCase
TestErrand.settings = examples(25, stateful_step_count=20, phases=[Phase.generate])
