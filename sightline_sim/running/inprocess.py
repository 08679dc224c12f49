"""One mission in one process, on a simulated clock. The same seed gives the same run."""

import dataclasses
import logging
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from agent_node.mission import Mission
from agent_node.place.keeper import Keeper
from agent_node.recording.recorder import Recorder
from agent_node.supervisor import Host, Missions, Supervisor
from grounding_node.camera.capture import CaptureServer
from grounding_node.request_queue import Request, RequestQueue
from sightline import events
from sightline.appearance import Like
from sightline.bags.run_folder import RunInfo, create_run_folder
from sightline.events import Input, Output
from sightline.findings import Pick, Question
from sightline.geometry import Pose
from sightline.records import GroundingRequest, ParseRequest, Status
from sightline.runtime.following import Command
from sightline.runtime.receipt import Receipt
from sightline.runtime.signals import caught_signals
from sightline.settings import Settings
from sightline.spatial.sensor_events import plan_event, terrain_event
from sightline.views import View
from sightline_sim.bodies.panorama_robot import PanoramaRobot
from sightline_sim.bodies.rgbd_robot import RgbdRobot
from sightline_sim.robots import Robot, build, with_picture_format
from sightline_sim.running.model_link import ModelLink
from sightline_sim.running.runs import OnOutput, SimulatedRun, finish_run
from sightline_sim.worlds.loading import load_world

TICK_S = 0.1
_TICKS_PER_SWEEP = 5
_OVERRUN_S = 30.0  # a mission that outlives its own time limit by this much is failed
_SETTLE_TICKS = 100  # the challenge's base can roll on after its last way point
_REPLY_S = 5.0  # that a simulated user takes

User = Callable[[Question], Pick]


def run_mission(
    scene_dir: Path,
    text: str,
    settings: Settings,
    out: Path | None,
    on_output: OnOutput | None = None,
    *,
    like: Like | None = None,
    user: User | None = None,
    start: Pose | None = None,
) -> SimulatedRun:
    """Drive an instruction to its outcome. `out` gets a run folder; None records nothing.

    With a `user` and a place, the robot may ask which of two things is meant. `start` is where
    in the world its body is put, if not at the origin.
    """
    world = load_world(scene_dir)
    settings = with_picture_format(world, settings)
    robot, stand_in = build(world, settings)
    if start:
        robot.body.put_at(start)
    with ExitStack() as stack:
        keeper = None
        if folder := settings.graph.place_dir:
            keeper = stack.enter_context(closing(Keeper(folder, logging.warning)))
        link = ModelLink(stack, stand_in, settings)
        recorder = None
        if out is not None:
            recorder = stack.enter_context(Recorder(create_run_folder(out), link.settings))
        loop = _Loop(robot, link, recorder, on_output, keeper)
        status = loop.run(text, stack.enter_context(caught_signals()), like, user)
    info = RunInfo.from_status(
        status,
        link.settings,
        graph="inprocess",
        sim="embedded",
        model=link.settings.model.name,
        collisions=robot.body.collisions,
        scene_dir=str(scene_dir),
        recording_error=recorder.error if recorder else "",
    )
    return finish_run(out, info, loop.path)


class _Taped(Mission):
    """A mission whose inputs and outputs go to a recorder, if there is one."""

    def __init__(self, settings: Settings, recorder: Recorder | None) -> None:
        super().__init__(settings)
        self._recorder = recorder

    def handle(self, event: Input) -> list[Output]:
        if self._recorder is None:
            return super().handle(event)
        self._recorder.write(event)
        outputs = super().handle(event)
        for output in outputs:
            self._recorder.write(output)
        return outputs


class _Loop(Host, Missions):
    """Stands in for the graph: it joins the three nodes' logic to the robot and the model."""

    waiting_for = "the time of the picture"

    def __init__(
        self,
        robot: Robot,
        link: ModelLink,
        recorder: Recorder | None,
        on_output: OnOutput | None,
        keeper: Keeper | None,
    ) -> None:
        self._robot, self._link, self._recorder = robot, link, recorder
        self._on_output = on_output or (lambda _: None)
        self._supervisor = Supervisor(link.settings, self, self, keeper)
        self._camera = CaptureServer(self, self._take_views, lambda: self._now)
        self._replies: list[events.Answer | events.Parsed | events.Chosen] = []
        self._user: User | None = None
        self._asked = ""  # the newest question's id
        self._requests = RequestQueue(self._ask, self._replies.append, lambda: self._now)
        self._ticks, self._recoveries, self._begun = 0, 0, False
        self._clock = 0.0  # the time of the newest input
        self._captures: list[events.Capture] = []  # on their way to the camera, for one tick
        self._results: list[events.BaseResult] = []
        self._mission: Mission | None = None
        self._ended: Status | None = None
        self.path = [robot.body.pose.xy]

    @property
    def _now(self) -> float:
        return round(self._ticks * TICK_S, 3)

    def run(
        self, text: str, signals: list[int], like: Like | None = None, user: User | None = None
    ) -> Status:
        """Ctrl-C or SIGTERM, once it is in `signals`, cancels the mission."""
        self._supervisor.set_problems(())
        command = Command(ticket="", instruction=text, read_first=False, like=like)
        self._supervisor.take(command.model_copy(update={"may_ask": user is not None}))
        self._user = user
        self._begun = True
        while self._ended is None:
            self._sense()
            if signals:
                self._deliver(events.Control(self._now, "cancel", "interrupted"))
            elif self._mission and self._now > self._mission.time_limit_s + _OVERRUN_S:
                self._deliver(events.Control(self._now, "fail", "it overran its time limit"))
            self._move()
        for _ in range(_SETTLE_TICKS):
            self._deliver(self._tick())
            if not self._robot.moving:
                break
            self._move()
        return self._ended

    def open(self, name: str) -> Mission:
        self._mission = _Taped(self._link.settings, self._recorder)
        return self._mission

    def close(self, status: Status) -> None:
        self._ended = status

    def now(self) -> float:
        return self._clock

    def prepare(self, mission: str, text: str) -> list[Input]:
        return [self._robot.given_map] if self._robot.given_map else []

    def report(self, status: Status) -> None:
        if (question := status.question) and self._user and question.id != self._asked:
            self._asked, choice = question.id, self._user(question)
            self._replies.append(events.Chosen(self._now + _REPLY_S, question.id, choice))
        if self._begun or status.state != "waiting":  # not for the first pose, which is no news
            self._on_output(status)

    def acknowledge(self, receipt: Receipt) -> None:
        if receipt.state == "refused" and self._mission is None:
            self._ended = receipt.as_status()
        elif receipt.is_obeyed:
            said = receipt.model_dump(include={"mission", "instruction", "reason"})
            self._ended = Status(**said, state="ended", outcome="cancelled")

    def obey(self, output: Output) -> None:
        self._on_output(output)
        match output:
            case events.Goto():
                self._robot.goto(self._now, output)
            case events.Halt():
                self._robot.halt(self._now)
            case events.KeepOuts():
                self._robot.keep_out(output)
            case events.Capture():
                self._captures.append(output)
            case GroundingRequest() | ParseRequest():
                self._requests.add_request(output)

    def capture(self, request: events.Capture) -> tuple[View, ...] | None:
        due = request.after <= self._now + 1e-6
        return self._robot.capture(self._now, request) if due else None

    def _move(self) -> None:
        if self._ended is None:
            self._link.pace(self._now, TICK_S)
        self._results = self._robot.step(self._now, TICK_S)
        self._ticks += 1
        self.path.append(self._robot.body.pose.xy)

    def _tick(self) -> events.Tick:
        odom = self._robot.odom if isinstance(self._robot, RgbdRobot) else None
        return events.Tick(self._now, self._robot.body.told, odom)

    def _sense(self) -> None:
        now = self._now
        due, self._captures = self._captures, []
        self._deliver(self._tick())
        for result in self._results:
            self._deliver(dataclasses.replace(result, time=now))
        if isinstance(self._robot, RgbdRobot):
            self._hear_nav2(self._robot)
        if self._ticks % _TICKS_PER_SWEEP == 0:
            self._deliver(self._robot.sweep(now))
            if isinstance(robot := self._robot, PanoramaRobot):
                points = robot.terrain_points()[:, [0, 1, 3]]
                self._deliver(terrain_event(points, robot.body.told.xy, now))
        for capture in due:
            self._camera.ask(capture)
        self._camera.serve()
        self._requests.check()
        for reply in [reply for reply in self._replies if reply.time <= now + 1e-6]:
            self._replies.remove(reply)
            self._deliver(dataclasses.replace(reply, time=now))

    def _hear_nav2(self, robot: RgbdRobot) -> None:
        if (path := robot.plan()) is not None:
            self._deliver(plan_event(path, self._now))
        if self._recoveries != robot.navigator.recoveries:
            self._recoveries = robot.navigator.recoveries
            self._deliver(events.BaseRecovery(self._now))

    def _take_views(self, captured: events.Captured) -> None:
        self._requests.add_views(captured.views)
        self._deliver(captured)

    def _deliver(self, event: Input) -> None:
        self._clock = event.time
        if self._ended and self._recorder:
            self._recorder.write(event)  # for the path
        self._supervisor.deliver(event)

    def _ask(self, request: Request, views: list[View]) -> None:
        # A second Ctrl-C drops a real model's call, and the first still cancels cleanly.
        with suppress(KeyboardInterrupt):
            if isinstance(request, ParseRequest):
                self._replies.append(self._link.parse(self._now, request))
            else:
                self._replies.append(self._link.ground(self._now, request, views))
