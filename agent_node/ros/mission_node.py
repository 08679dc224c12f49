"""Takes instructions, feeds a mission its events in order, and carries out what it decides."""

import dataclasses
import sys
import threading
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rclpy.node import Node
from std_msgs.msg import String
from std_srvs.srv import Trigger

from agent_node.deciding.challenge import refusal
from agent_node.recording.recorded_mission import RecordedMission, new_mission_id
from agent_node.ros.base import Ending, connect_base
from agent_node.ros.markers import Markers
from agent_node.ros.requests import Questions
from agent_node.ros.robot_state import Senses
from sightline import events, topics
from sightline.geometry import Pose
from sightline.records import GroundingRequest, ParseRequest, Status, Step
from sightline.ros.heartbeat import Heart
from sightline.ros.link import RANGING, Sender, listen
from sightline.ros.parameters import text_parameter
from sightline.ros.process import Part, every, run_node
from sightline.runtime import nodes
from sightline.runtime.liveness import Every
from sightline.settings import Settings

if TYPE_CHECKING:
    from agent_node.ros.keepout import KeepoutMask

RUN_DIR = "run_dir"  # a parameter: the first mission's folder, in place of one in `runs_dir`
MAP_PERIOD_S = 3.0

Verb = Literal["cancel", "pause", "resume"]
SERVICES: dict[Verb, str] = {"cancel": nodes.CANCEL, "pause": nodes.PAUSE, "resume": nodes.RESUME}


class MissionNode(Part):
    def __init__(self, node: Node, settings: Settings) -> None:
        self._settings, self._log = settings, node.get_logger()
        self._mission: RecordedMission | None = None
        self._next_folder, self._folder = text_parameter(node, RUN_DIR), ""
        self._writers: list[threading.Thread] = []
        self._status = Status(mission="", instruction="", state="idle")
        self._problems: tuple[str, ...] = ("the mission node is starting",)
        self._closing = False
        self._new_map: events.Map | None = None
        self._map_rate = Every(MAP_PERIOD_S)
        self._base = connect_base(node, settings, self._on_base_result)
        self._mask = _keepout_mask(node, settings)
        self._senses = Senses(node, settings, self._on_pose, self._on_map)
        self._questions = Questions(node, self._deliver)
        self._markers = Markers(node, settings.graph.map_frame)
        self._heart = Heart(node, nodes.MISSION)
        self._sender = Sender(node, (topics.STEP, topics.STATUS))
        self._sender.send(self._status)
        listen(node, RANGING, self._on_sweep)
        node.create_subscription(String, nodes.INSTRUCTION, lambda m: self._start(m.data), 10)
        if settings.robot.kind == "panorama":
            self._question = ""
            node.create_subscription(String, settings.graph.question_topic, self._on_question, 1)
        for verb, name in SERVICES.items():
            node.create_service(Trigger, name, partial(self._on_service, verb))
        every(node, 0.1, self._check)

    def begin_closing(self) -> None:
        self._closing = True
        self._deliver(events.Control(0.0, "cancel", "the mission node was shut down"))
        self._halt()

    def may_close(self) -> bool:
        return not self._base.driving

    def close(self) -> None:
        if self._base.driving:
            self._log.error("The cancel was not confirmed: the robot may still be driving.")
        self._beat()
        for writer in self._writers:
            writer.join()

    def _start(self, text: str) -> None:
        if self._closing:
            return
        self._deliver(events.Control(0.0, "cancel", "a new instruction replaced it"))
        name = new_mission_id()
        folder = Path(self._next_folder or Path(self._settings.graph.runs_dir, name))
        folder = folder.expanduser().absolute()
        self._next_folder, self._folder = "", str(folder)
        self._log.info(f"Mission {name}: {text[:300]!r}, recorded in {folder}")
        self._mission = RecordedMission(self._settings, folder, self._complain)
        self._markers.show_step(None)
        self._beat()
        self._deliver(
            events.Start(0.0, name, text),
            events.Health(0.0, self._problems),
            *filter(None, [self._senses.map]),
            events.Tick(0.0, self._senses.fresh_pose()),
        )

    def _on_question(self, message: String) -> None:
        """The challenge repeats its question every second."""
        if message.data == self._question:
            return
        self._question = message.data
        if why := refusal(message.data):
            self._deliver(events.Control(0.0, "cancel", "a new question replaced it"))
            self._folder, names = "", {"mission": new_mission_id(), "instruction": message.data}
            self._report(Status(**names, state="ended", outcome="failed", reason=why))
        else:
            self._start(message.data)

    def _on_service(self, verb: Verb, _request: Any, response: Any) -> Any:
        response.success = self._mission is not None
        self._deliver(events.Control(0.0, verb, "asked by the operator"))
        status = self._status
        state = f"the mission is {status.outcome or status.state}"
        response.message = state if response.success else "no mission is running"
        return response

    def _on_pose(self, pose: Pose) -> None:
        self._deliver(events.Tick(0.0, pose))
        if self._mask:
            self._mask.set_robot(pose.xy)
        if self._mission:
            self._beat()  # a simulator waits for this before it runs ahead of real time

    def _on_map(self, grid: events.Map) -> None:
        self._new_map = grid
        if self._mask:
            self._mask.set_grid(grid)

    def _on_sweep(self, event: object) -> None:
        if isinstance(event, events.Scan | events.Cloud):
            self._deliver(event)

    def _on_base_result(self, goal: int, ending: Ending, error_code: int) -> None:
        self._tell_problems()  # first, so that a way point is not blamed for them
        self._deliver(events.BaseResult(0.0, goal, ending, error_code))

    def _check(self) -> None:
        self._base.check(self._senses.pose)
        self._tell_problems()
        if self._senses.fresh_pose() is None:  # otherwise the clock ticks with each pose
            self._deliver(events.Tick(0.0, None))
        if self._new_map and self._map_rate.take(time.monotonic()):
            grid, self._new_map = self._new_map, None
            self._deliver(grid)
        self._questions.repeat()
        self._beat()

    def _tell_problems(self) -> None:
        problems = self._senses.problems()
        if not self._settings.mission.dry_run:
            problems += self._base.problems()
        if problems != self._problems:
            self._problems = problems
            self._deliver(events.Health(0.0, problems))

    def _deliver(self, *inputs: events.Input) -> None:
        """Every input is dated here, by one clock, in the order in which the bag will hold it."""
        if self._mission is None:
            return
        dated = [dataclasses.replace(event, time=self._senses.now()) for event in inputs]
        outputs = [output for event in dated for output in self._mission.handle(event)]
        statuses = [output for output in outputs if isinstance(output, Status)]
        for output in outputs:
            self._obey(output)
        if statuses:
            self._report(statuses[-1])

    def _obey(self, output: events.Output) -> None:
        match output:
            case events.Goto():
                self._base.goto(output)
                self._markers.show_way_point(output.pose)
            case events.Halt():
                self._halt()
                self._markers.show_way_point(None)
            case events.Capture() | GroundingRequest() | ParseRequest():
                self._questions.ask(output)
            case events.KeepOuts() if self._mask:
                self._mask.set_zones(output)
            case Step():
                self._log.info(f"Leg {output.leg}, {output.action}: {output.reason}")
                self._sender.send(output)
                self._markers.show_step(output)

    def _halt(self) -> None:
        if self._base.driving:  # if not, any goal is somebody else's
            self._base.halt()

    def _report(self, status: Status) -> None:
        if (status.state, status.reason) != (
            self._status.state,
            self._status.reason,
        ) or status.outcome:
            self._log.info(f"{status.outcome or status.state}: {status.reason}".rstrip(": "))
        self._status = status
        self._sender.send(status)
        if status.outcome and self._mission:
            self._questions.forget()
            self._writers = [*filter(threading.Thread.is_alive, self._writers)]
            self._writers.append(self._mission.finish(status))
            self._mission = None

    def _complain(self, problem: str) -> None:
        self._log.error(problem)

    def _beat(self) -> None:
        may_drive = self._mission is not None and not self._settings.mission.dry_run
        self._heart.beat(
            self._problems,
            f"{self._status.outcome or self._status.state}: {self._status.reason}".rstrip(": "),
            driving=may_drive or self._base.driving,
            time=self._senses.pose_stamp,
            mission=self._status.mission,
            run_dir=self._folder,
        )


def _keepout_mask(node: Node, settings: Settings) -> "KeepoutMask | None":
    if settings.robot.kind != "rgbd" or settings.mission.dry_run:
        return None
    from agent_node.ros.keepout import KeepoutMask  # the challenge's robot has no nav2_msgs

    return KeepoutMask(node, settings)


def main() -> int:
    return run_node(nodes.MISSION, MissionNode, own=[RUN_DIR])


if __name__ == "__main__":
    sys.exit(main())
