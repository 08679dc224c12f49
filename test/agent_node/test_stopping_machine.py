"""In any order of events, no goal is live while the robot is held or has no mission.

Nor does a queued errand set off out of turn, unattended, or after a stop that nobody has lifted.
The supervisor, the mission, the watchdog's guard, the state files and the simulated robot are real.
"""

import os
import tempfile
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from hypothesis import Phase
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from support.properties import examples
from support.sim_worlds import block, room

from agent_node.hosting import HaltAny
from agent_node.recording.state_files import StateFiles
from agent_node.supervisor import Supervisor
from sightline.events import BaseResult, Control, Goto, Halt, Parsed
from sightline.grammar import parse
from sightline.records import ModelReply, ParseRequest, ParseResult
from sightline.runtime.following import Command
from sightline.runtime.guard import OrphanedGoalGuard
from sightline.runtime.liveness import Heartbeat
from sightline.settings.load import load_settings
from sightline_sim.robots import build
from sightline_sim.running.inprocess import TICK_S, _Loop
from sightline_sim.running.model_link import ModelLink

WORLD = room(block("chair", 2.4, 0.0), half=3.0)
SETTINGS = load_settings((), {"sim.noise": "none", "camera.picture_format": "png"})
STALE_S = 0.5
ERRANDS = st.sampled_from(
    ["Go to the chair.", "Turn around.", "Go forward 1 m.", "Is there a bed?"]
)
STOPS = st.sampled_from(["Stop.", "E-stop", "whoa whoa", "停下", "Why won't you stop?"])
UNREADABLE = st.sampled_from(["Geh zum Stuhl.", "Fetch me a beer.", "Not that one."])
READINGS = st.sampled_from([None, "Turn around.", "Stop.", "Pause.", "Resume."])
WAYS = st.sampled_from(["service", "topic", "question"])


class Robot(_Loop):
    """As on the graph, a goal outlives the mission node, whose own halts cancel only its own."""

    def __init__(self, stack):
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.body, stand_in = build(WORLD, SETTINGS)
        super().__init__(self.body, ModelLink(stack, stand_in, SETTINGS), None, None, None)
        self.names, self.readings, self.late = count(), [], []
        self.goal = self.guard = None
        self.forbidden = lambda: False
        self.on_receipt = self.on_end = lambda _: None
        self.start_node()

    def start_node(self):
        self.state_files, self.driving = StateFiles(self.folder), False
        self.node = self._supervisor = Supervisor(
            SETTINGS, self, self, state_files=self.state_files
        )
        self.node.recover()

    def start_watchdog(self):
        driver = StateFiles(self.folder).driver
        self.guard = OrphanedGoalGuard(lambda _: self.halt(), STALE_S, driver, lambda: self._now)

    def halt(self):
        self.goal, self.driving = None, False
        self.body.halt(self._now)

    def tick(self, answers=True):
        if not answers:
            self.late, self._replies[:] = self.late + self._replies, []
        self._sense()
        self._move()
        if self.node and not (self.node.running or self.driving):
            self.state_files.driver = None
        if self.node and self.guard:
            self.guard.hear(Heartbeat(process=os.getpid(), driving=self.node.running))
        if self.guard:
            self.guard.check()

    def obey(self, output):
        if isinstance(output, Goto):
            assert not self.forbidden(), "a goal was sent, if only for a moment"
            self.goal, self.driving = output.goal, True
        if isinstance(output, ParseRequest):
            self.readings.append(output)
        elif not isinstance(output, Halt):
            super().obey(output)
        elif self.driving or isinstance(output, HaltAny):
            self.halt()

    def new_name(self):
        return f"mission-{next(self.names)}"

    def _deliver(self, event):
        if self.node:
            super()._deliver(event)

    def close(self, status):
        self.on_end(status)

    def acknowledge(self, receipt):
        self.on_receipt(receipt)


alive = precondition(lambda self: self.robot.node)


class Stopping(RuleBasedStateMachine):
    """`held` and `stopped` are what the operator has asked for, and not what the code believes."""

    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.robot = Robot(self.stack)
        self.robot.forbidden = lambda: self.held or self.stopped or self.problems
        self.held, self.stopped, self.trouble = False, True, ()
        self.doubted = None  # the request for a reading of the last stop, if it needed one
        self.watched_s = 0.0  # for which a watchdog has run with no mission node
        self.tickets = (f"queued-{n}" for n in count())
        self.line, self.leased = [], set()  # the tickets that were told to wait, in order
        self.frozen, self.dead = set(), set()  # those that were there at a stop, or have no sender
        self.robot.on_receipt, self.robot.on_end = self.hear, self.see_the_end
        self.robot.start_watchdog()
        self.tell_problems()

    def hear(self, receipt):
        if receipt.state == "queued":
            self.line.append(receipt.ticket)
        elif receipt.state == "started" and receipt.ticket.startswith("queued"):
            assert self.line[:1] in ([], [receipt.ticket]), "it set off out of turn"
            assert not (self.held or receipt.ticket in self.frozen | self.dead)
            self.line, self.stopped = self.line[1:], False
        elif receipt.state == "started" or receipt.halted:
            self.frozen.update(self.line)
        elif receipt.ticket in self.line:
            self.line.remove(receipt.ticket)

    def see_the_end(self, status):
        if status.outcome in ("cancelled", "failed"):
            self.frozen.update(self.line)

    @property
    def problems(self):
        return self.trouble + (() if self.robot.guard else ("the watchdog is not running",))

    def tell_problems(self):
        if self.robot.node:
            self.robot.node.set_problems(self.problems)

    def give(self, text, way):
        if way == "question" and text != self.robot.node._question:
            self.robot.node.take_question(text)
        elif way == "queue":
            self.robot.node.take(Command(ticket=next(self.tickets), instruction=text, queue=True))
        else:
            self.robot.node.start(text, "ticket", read_first=way == "service")

    def teardown(self):
        self.stack.close()

    @initialize(text=ERRANDS, hold=st.booleans(), queued=st.lists(ERRANDS, max_size=2))
    def begin_with_a_live_goal(self, text, hold, queued):
        self.errand(text, "topic", drive=True)
        assert self.robot.goal
        self.queue(queued, leased=True)
        if hold:
            self.hold_or_free("pause", "service")

    @rule(text=ERRANDS, way=WAYS, drive=st.booleans())
    def errand(self, text, way, drive):
        """With `drive`, every fault is mended first, so that goals are often live."""
        self.mission_node(kill=False, start=True)
        if drive:
            self.watchdog(kill=False, start=True)
            self.health(())
        self.stopped = False
        self.give(text, way)
        for _ in range(30 * drive):
            if self.robot.goal or not self.robot.node.running:
                break
            self.time_passes(1, answers=True)

    @alive
    @rule(text=UNREADABLE, way=WAYS, while_driving=st.booleans())
    def riddle(self, text, way, while_driving):
        if while_driving:
            self.errand("Turn around.", "topic", drive=True)
        self.stopped = False
        self.give(text, way)

    @alive
    @rule(text=STOPS, way=WAYS)
    def stop(self, text, way):
        self.stopped = True
        self.frozen.update(self.line)
        self.robot.node.control("cancel") if way == "service" else self.give(text, way)
        assert not self.robot.goal
        asked = [one.id for one in self.robot.readings if one.text == text]
        self.doubted = asked[-1] if asked else None

    @alive
    @rule(verb=st.sampled_from(["pause", "resume"]), way=WAYS)
    def hold_or_free(self, verb, way):
        if verb == "resume" and not self.held:
            self.frozen.clear()
        self.held = verb == "pause"
        self.robot.node.control(verb) if way == "service" else self.give(verb, way)

    @alive
    @rule()
    def sender_goes(self):
        self.robot.node.withdraw("ticket")

    @alive
    @rule(texts=st.lists(ERRANDS, min_size=1, max_size=3), leased=st.booleans())
    def queue(self, texts, leased):
        node = self.robot.node
        for text, ticket in zip(texts, self.tickets, strict=False):
            before = node.queue.running
            self.leased.update([ticket] * leased)
            node.take(Command(ticket=ticket, instruction=text, queue=True, leased=leased))
            assert before in (None, node.queue.running), "it replaced a mission"

    @alive
    @rule(text=STOPS)
    def stop_through_the_queue(self, text):
        self.stop(text, "queue")

    @precondition(lambda self: self.robot.node and self.line)
    @rule(which=st.integers(0, 2), noticed=st.booleans())
    def queued_sender_dies(self, which, noticed):
        if (ticket := self.line[which % len(self.line)]) in self.leased or noticed:
            self.dead.add(ticket)
        if noticed:
            self.robot.node.withdraw(ticket)

    @alive
    @rule()
    def running_errand_is_withdrawn(self):
        if running := self.robot.node.queue.running:
            self.robot.node.withdraw(running.id)

    @alive
    @rule()
    def mission_ends_by_itself(self):
        if mission := self.robot.node._mission:
            mission._finish("completed", "it is done")
            self.robot.node._pass_on([*mission._robot.outbox, mission.status])
        self.serve_the_queue()

    def serve_the_queue(self):
        if not (node := self.robot.node):
            return
        is_free = not (node.running or node.reading or self.held or node.queue.held)
        first = self.line[0] if self.line else None
        for ticket in ("", *self.line):
            node.serve_queue("" if ticket in self.dead else ticket)
        assert not (is_free and first in self.line and first not in self.dead), "it is stuck"

    @rule(trouble=st.sampled_from([(), ("the camera is stale",)]))
    def health(self, trouble):
        self.trouble = trouble
        self.tell_problems()

    @rule(kill=st.booleans(), start=st.booleans())
    def mission_node(self, kill, start):
        if kill and self.robot.node:
            self.robot.node, self.stopped, self.watched_s = None, True, 0.0
            self.dead.update(self.line)
            self.line = []
        if start and not self.robot.node:
            self.robot.start_node()
            self.tell_problems()

    @rule(kill=st.booleans(), start=st.booleans())
    def watchdog(self, kill, start):
        if kill:
            self.robot.guard, self.watched_s = None, 0.0
        if start and not self.robot.guard:
            self.robot.start_watchdog()
        self.tell_problems()

    @rule(first=st.sampled_from(["mission_node", "watchdog"]), ticks=st.sampled_from([1, 10]))
    def both_are_killed(self, first, ticks):
        self.mission_node(kill=True, start=False)
        self.watchdog(kill=True, start=False)
        getattr(self, first)(kill=False, start=True)
        self.time_passes(ticks, answers=True)

    @rule(ticks=st.integers(1, 10), answers=st.booleans())
    def time_passes(self, ticks, answers):
        for _ in range(ticks):
            self.robot.tick(answers)
            self.serve_the_queue()
            self.watched_s += TICK_S * bool(self.robot.guard)
            self.no_goal_is_live_unless_it_may_be()

    @precondition(lambda self: self.robot.node and self.robot.readings)
    @rule(which=st.integers(0, 3), reading=READINGS)
    def the_model_reads(self, which, reading):
        asked = self.robot.readings.pop(which % len(self.robot.readings))
        result = ParseResult(request_id=asked.id, instruction=reading and parse(reading))
        reply = ModelReply(request_id=asked.id, model="m")
        if reading == "Turn around." and asked.id == self.doubted:
            self.stopped = False  # it was an errand after all
        self.robot.node.deliver(Parsed(0.0, reply, result))
        self.held |= reading == "Pause." and self.robot.node.paused

    @alive
    @rule(goal=st.integers(1, 3), how=st.sampled_from(["succeeded", "aborted", "cancelled"]))
    def late_answers(self, goal, how):
        late, self.robot.late = self.robot.late, []
        for event in (*late, BaseResult(0.0, goal, how)):
            self.robot.node.deliver(event)

    @alive
    @rule()
    def mission_fails(self):
        self.robot.node.deliver(Control(0.0, "fail", "a fault"))

    @invariant()
    def no_goal_is_live_unless_it_may_be(self):
        node = self.robot.node
        if node is None:
            assert not (self.robot.goal and self.watched_s > STALE_S + 2.5 * TICK_S)
        else:
            assert node.paused == self.held
            assert [one.id for one in node.queue.waiting] == self.line
            if self.robot.goal:
                assert node.running and not (node.reading or self.robot.forbidden())


TestStopping = Stopping.TestCase
# Shrinking takes minutes, and thirty steps can be read as they are.
TestStopping.settings = examples(150, stateful_step_count=30, phases=[Phase.generate])
