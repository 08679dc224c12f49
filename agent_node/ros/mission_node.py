"""Connects the supervisor to ROS: topics and services in, way points and requests out."""

import importlib.util
import socket
import sys
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rclpy.node import Node
from std_msgs.msg import String
from std_srvs.srv import Trigger

from agent_node.hosting import HaltAny
from agent_node.place.keeper import Keeper
from agent_node.recording.recorded_mission import RunFolders
from agent_node.recording.state_files import StateFiles, state_folder
from agent_node.ros.base import connect_base
from agent_node.ros.challenge_answers import Answers
from agent_node.ros.goal_results import Ending
from agent_node.ros.markers import Markers
from agent_node.ros.requests import Questions
from agent_node.ros.robot_state import Senses
from agent_node.supervisor import Supervisor, Verb
from sightline import events, topics
from sightline.errors import InputError
from sightline.geometry import Pose
from sightline.grammar.stop_words import has_stop_word
from sightline.records import Found, GroundingRequest, ParseRequest, Status, Step
from sightline.ros.heartbeat import Heart, Peer
from sightline.ros.link import RANGING, Sender, listen
from sightline.ros.parameters import text_parameter
from sightline.ros.process import NodeComponent, every, run_node
from sightline.ros.qos import latched
from sightline.runtime import nodes
from sightline.runtime.following import Command
from sightline.runtime.liveness import BACKLOG, LEASE_S, Every, Leases
from sightline.runtime.queue_state import QueueState
from sightline.runtime.receipt import Receipt
from sightline.settings import Settings

if TYPE_CHECKING:
    from agent_node.ros.action_server import InstructionServer
    from agent_node.ros.keepout import KeepoutMask

RUN_DIR = "run_dir"  # a parameter: the first mission's folder, in place of one in `runs_dir`
MAP_PERIOD_S = 3.0
CHECK_PERIOD_S, IDLE_CHECK_PERIOD_S = 0.1, 0.25
DISK_PERIOD_S, DISK_LOG_PERIOD_S = 5.0, 300.0

SERVICES: dict[Verb, str] = {"cancel": nodes.CANCEL, "pause": nodes.PAUSE, "resume": nodes.RESUME}


class MissionNode(NodeComponent):
    """The supervisor's `Host`."""

    def __init__(self, node: Node, settings: Settings) -> None:
        self._settings, self._log = settings, node.get_logger()
        self._folders = RunFolders(settings, self._log.error, text_parameter(node, RUN_DIR))
        self._keeper = Keeper(settings.graph.place_dir, self._log.error)
        folder = state_folder(node.context.get_domain_id(), node.get_namespace())
        self._state_files = StateFiles(folder, self._log.error)
        self._supervisor = Supervisor(
            settings, self, self._folders, self._keeper, self._state_files
        )
        self._leases = Leases(max(LEASE_S, settings.graph.stale_s))
        self._watchdog = Peer(node, nodes.WATCHDOG, settings.graph.stale_s)
        self._logged = self._mission = self._disk_warning = ""
        self._disk_rate = Every(DISK_PERIOD_S)
        self._new_map: events.Map | None = None
        self._map_rate = Every(MAP_PERIOD_S)
        self._base = connect_base(node, settings, self._on_base_result, self._on_recovery)
        self._mask = _keepout_mask(node, settings)
        self._senses = Senses(node, settings, self._on_pose, self._on_map)
        self._questions = Questions(node, self._supervisor.deliver)
        self._markers = Markers(node, settings.graph.map_frame)
        self._heart, self._whereabouts = Heart(node, nodes.MISSION), _whereabouts(settings)
        self._sender = Sender(node, (topics.STEP, topics.STATUS))
        self._sender.send(self._supervisor.status)
        self._receipts = node.create_publisher(String, nodes.RECEIPT, latched(BACKLOG))
        self._queue = node.create_publisher(String, nodes.QUEUE, latched())
        self._shown_queue: QueueState | None = None
        listen(node, RANGING, self._on_sweep)
        node.create_subscription(String, nodes.INSTRUCTION, self._on_instruction, 10)
        node.create_subscription(String, nodes.COMMAND, self._on_command, BACKLOG)
        node.create_subscription(String, nodes.LEASE, self._on_lease, BACKLOG)
        self._action = self._serve_action(node)
        self._answers: Answers | None = None
        if settings.robot.kind == "panorama":
            self._answers = Answers(node, settings.graph, self._supervisor, self._senses)
            self._senses.follow_terrain(self._supervisor.deliver)
        else:
            self._senses.follow_plan(self._supervisor.deliver)
        for verb, name in SERVICES.items():
            node.create_service(Trigger, name, partial(self._on_service, verb))
        self._checks = every(node, CHECK_PERIOD_S, self._check)
        self._supervisor.recover()
        if place := settings.graph.place_dir:  # a mistyped folder is a new place, with none
            self._log.info(f"The place {place} has {len(self._keeper.zones)} no-go zone(s).")
        if self._supervisor.paused:
            self._log.warning(f"The robot is still held: call {nodes.RESUME} to free it.")

    def begin_closing(self) -> None:
        self._supervisor.shut_down()
        self._halt()

    def may_close(self) -> bool:
        return not (self._base.driving or (self._action and self._action.is_busy))

    def close(self) -> None:
        if self._base.driving:
            self._log.error("The cancel was not confirmed: the robot may still be driving.")
        self._beat()
        self._folders.wait()
        self._keeper.close()

    def now(self) -> float:
        return self._senses.now()

    def prepare(self, mission: str, text: str) -> list[events.Input]:
        self._log.info(f"Mission {mission}: {text[:300]!r}, recorded in {self._folders.newest}")
        self._mission = mission
        self._markers.show_step(None)
        self._beat()  # the watchdog must know of the mission before the robot can move
        return [*filter(None, [self._senses.map]), self._senses.tick(self._senses.fresh_pose())]

    def obey(self, output: events.Output) -> None:
        match output:
            case events.Goto():
                self._base.goto(output)
                self._markers.show_way_point(output.pose)
            case HaltAny():
                self._base.halt()
                self._log.info(f"Stopping the base: {output.reason}")
            case events.Halt():
                self._halt()
                self._markers.show_way_point(None)
            case events.Capture() | GroundingRequest() | ParseRequest():
                self._questions.ask(output)
            case events.KeepOuts() if self._mask:
                self._mask.set_zones(output)
            case Step():
                self._log.info(f"Leg {output.leg}, {output.action}: {output.reason}")
                self._tell(output.model_copy(update={"mission": self._mission}))
                self._markers.show_step(output)

    def report(self, status: Status) -> None:
        summary = _summary(status)
        if summary != self._logged or status.outcome:
            self._log.info(summary)
        self._logged = summary
        self._tell(status)
        if isinstance(status.answer, Found):
            self._markers.show_answer(status.answer.object)
        if self._answers:
            self._answers.report(status)
        if status.outcome and not self._supervisor.reading:
            self._questions.forget()

    def acknowledge(self, receipt: Receipt) -> None:
        if receipt.reason:
            self._log.info(f"{receipt.instruction[:300]!r}: {receipt.state}: {receipt.reason}")
        if receipt.state == "started":
            receipt = receipt.model_copy(update={"run_dir": self._folders.newest})
        self._tell(receipt)

    def _tell(self, record: Receipt | Step | Status) -> None:
        if isinstance(record, Receipt):
            self._receipts.publish(String(data=record.model_dump_json()))
        else:
            self._sender.send(record)
        if self._action:
            self._action.take(record)

    def _show_queue(self) -> None:
        if (queue := self._supervisor.queue) != self._shown_queue:
            self._shown_queue = queue
            self._queue.publish(String(data=queue.model_dump_json()))

    def _serve_action(self, node: Node) -> "InstructionServer | None":
        if importlib.util.find_spec("sightline_msgs") is None:
            self._log.info(f"{nodes.FOLLOW_INSTRUCTION} is not served: sightline_msgs is not built")
            return None
        from agent_node.ros.action_server import InstructionServer

        frame, folders = self._settings.graph.map_frame, self._folders
        return InstructionServer(
            node, self._supervisor, frame, lambda m: m in folders.recording, self._leases
        )

    def _on_command(self, message: String) -> None:
        try:
            command = Command.from_json(message.data)
        except InputError as error:
            self._log.warning(f"{nodes.COMMAND}: {error}")
            if has_stop_word(message.data):
                self._supervisor.control("cancel")
            return
        if command.verb == "cancel":
            self._supervisor.withdraw(command.ticket)
        elif command.verb == "answer":
            self._supervisor.answer(command.ticket, command.question, command.choice)
        else:
            if command.leased:
                self._leases.grant(command.ticket)
            self._supervisor.take(command)
        self._show_queue()

    def _on_lease(self, message: String) -> None:
        self._leases.renew(message.data)
        self._supervisor.serve_queue(heard_from=message.data)

    def _on_instruction(self, message: String) -> None:
        self._supervisor.start(message.data)

    def _on_service(self, verb: Verb, _request: Any, response: Any) -> Any:
        response.success, response.message = self._supervisor.control(verb)
        self._show_queue()
        return response

    def _on_pose(self, pose: Pose) -> None:
        self._supervisor.deliver(self._senses.tick(pose))
        if self._mask:
            self._mask.set_robot(pose.xy)
        if self._supervisor.running:
            self._beat()  # a simulator waits for this before it runs ahead of real time

    def _on_map(self, grid: events.Map) -> None:
        self._new_map = grid
        if self._mask:
            self._mask.set_grid(grid)

    def _on_sweep(self, event: object) -> None:
        if isinstance(event, events.Scan | events.Cloud):
            self._supervisor.deliver(event)

    def _on_base_result(self, goal: int, ending: Ending, error_code: int) -> None:
        self._tell_problems()  # first, so that a way point is not blamed for them
        self._supervisor.deliver(events.BaseResult(0.0, goal, ending, error_code))

    def _on_recovery(self) -> None:
        self._supervisor.deliver(events.BaseRecovery(0.0))

    def _check(self) -> None:
        self._base.check(self._senses.pose)
        for ticket in self._leases.lapsed():
            self._supervisor.withdraw(ticket, "its sender has gone")
        self._tell_problems()
        self._supervisor.serve_queue()
        self._show_queue()
        if self._senses.fresh_pose() is None:  # otherwise the clock ticks with each pose
            self._supervisor.deliver(events.Tick(0.0, None))
        if self._new_map and self._map_rate.take(time.monotonic()):
            grid, self._new_map = self._new_map, None
            self._supervisor.deliver(grid)
        self._questions.repeat()
        if self._answers:
            self._answers.check()
        if self._action:
            self._action.check()
        if self._disk_rate.take(time.monotonic()):
            self._check_disk()
        self._beat()
        busy = self._supervisor.running or self._folders.recording or not self.may_close()
        self._checks.timer_period_ns = int(1e9 * (CHECK_PERIOD_S if busy else IDLE_CHECK_PERIOD_S))

    def _check_disk(self) -> None:
        self._disk_warning = self._folders.warning()
        if self._disk_warning:
            self._log.warning(self._disk_warning, throttle_duration_sec=DISK_LOG_PERIOD_S)

    def _tell_problems(self) -> None:
        problems = self._senses.problems()
        if not self._settings.mission.dry_run:
            problems += self._base.problems() + self._watchdog.problems()
        self._supervisor.set_problems(tuple(dict.fromkeys(problems)))

    def _halt(self) -> None:
        if self._base.driving:  # if not, any goal is somebody else's
            self._base.halt()

    def _beat(self) -> None:
        supervisor = self._supervisor
        may_drive = supervisor.running and not self._settings.mission.dry_run
        if not (may_drive or self._base.driving):
            self._state_files.driver = None
        self._heart.beat(
            supervisor.problems,
            _summary(supervisor.status),
            driving=may_drive or self._base.driving,
            time=self._senses.pose_stamp,
            mission=supervisor.status.mission,
            run_dir=self._folders.newest,
            recording=self._folders.recording,
            warnings=[*filter(None, [self._disk_warning])],
            **self._whereabouts,
        )


def _whereabouts(settings: Settings) -> dict[str, str]:
    """Where the place and the runs are, so that a console need not be told."""
    folders = {"place_dir": settings.graph.place_dir, "runs_dir": settings.graph.runs_dir}
    whole = {name: str(Path(one).expanduser().absolute()) for name, one in folders.items() if one}
    return {"computer": socket.gethostname(), **whole}


def _summary(status: Status) -> str:
    return status.account if status.outcome else f"{status.state}: {status.reason}".rstrip(": ")


def _keepout_mask(node: Node, settings: Settings) -> "KeepoutMask | None":
    if settings.robot.kind != "rgbd" or settings.mission.dry_run:
        return None
    from agent_node.ros.keepout import KeepoutMask  # the challenge's robot has no nav2_msgs

    return KeepoutMask(node, settings)


def main() -> int:
    return run_node(nodes.MISSION, MissionNode, own=[RUN_DIR])


if __name__ == "__main__":
    sys.exit(main())
