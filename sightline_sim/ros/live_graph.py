"""The robot's nodes beside a simulator, each in a process of its own."""

import contextlib
import math
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

from geometry_msgs.msg import PoseStamped
from std_msgs.msg import String, UInt32

from sightline import topics
from sightline.errors import SightlineError
from sightline.events import Output
from sightline.geometry import Pose
from sightline.ros.convert import planar_pose
from sightline.ros.operator import Client, Operator, joined
from sightline.ros.qos import latched
from sightline.runtime import nodes
from sightline.runtime.nodes import NodeSpec
from sightline.settings import Settings
from sightline.settings.load import flatten
from sightline.spatial.sensor_events import stamp_of
from sightline_sim.processes import LOOPBACK, Processes, private_domain

START_S = 120.0


@contextlib.contextmanager
def private_graph(namespace: str = "") -> Iterator[tuple[Client, Processes]]:
    """An empty graph on loopback: our own node in it, and the means to start others."""
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="sightline-"))
        domain = stack.enter_context(private_domain())
        with patch.dict(os.environ, LOOPBACK, ROS_LOG_DIR=folder):  # rclpy reads them only there
            client = stack.enter_context(joined("sightline_run", namespace, domain))
        yield client, stack.enter_context(contextlib.closing(Processes(Path(folder), domain)))


def as_parameters(settings: Settings) -> dict[str, object]:
    """Every setting, as ROS takes it. Profiles have been applied, and need not be found again."""
    values = flatten(settings).items()
    return {name: str(value) for name, value in values if not name.endswith(".profile")}


@dataclass
class LiveGraph:
    client: Client
    processes: Processes
    settings: Settings
    own: Mapping[NodeSpec, Mapping[str, object]]  # the nodes, with parameters that are not settings
    on_output: Callable[[Output], None] | None = None
    poses: list[Pose] = field(default_factory=list)
    collisions: int = 0
    _stamp: float = 0.0
    true_poses: list[Pose] = field(default_factory=list)  # only the embedded simulator gives them

    def __post_init__(self) -> None:
        node = self.client.node
        self.operator = Operator(self.client, self.on_output)
        node.create_subscription(PoseStamped, topics.relative(topics.POSE), self._on_pose, 1000)
        node.create_subscription(PoseStamped, nodes.TRUE_POSE, self._on_true_pose, 1000)
        self._faults = node.create_publisher(String, nodes.FAULT, 10)
        node.create_subscription(UInt32, nodes.COLLISIONS, self._on_collisions, latched())

    def start(self, *specs: NodeSpec) -> None:
        namespace = self.client.node.get_namespace().strip("/")
        for spec in specs:
            parameters = as_parameters(self.settings) | {"use_sim_time": spec.needs_clock}
            self.processes.start(spec, {**parameters, **self.own[spec]}, namespace)

    def wait(self, condition: Callable[[], object], limit_s: float) -> bool:
        """As the client's, but a node that exits is an error."""
        met = self.client.wait(lambda: condition() or self.processes.casualty(), limit_s)
        if casualty := self.processes.casualty():
            raise SightlineError(casualty)
        return met

    def wait_until_ready(self, interrupted: Callable[[], object] = lambda: False) -> None:
        mission_node, problems = self.operator.mission_node, self.operator.mission_node.problems

        def ready() -> bool:
            beat, process = mission_node.last, self.processes.running[nodes.MISSION]
            return bool(self.poses and beat and beat.process == process.pid and not problems())

        if not self.wait(lambda: interrupted() or ready(), START_S):
            raise SightlineError(f"the graph did not start: {'; '.join(problems())}")

    def settle(self, limit_s: float) -> bool:
        """Whether the robot is at rest within the limit. We may be behind with its poses."""
        mission_node = self.operator.mission_node
        self.wait(lambda: not mission_node.last or self._stamp >= mission_node.last.time, limit_s)
        enough = len(self.poses) + 4

        def still() -> bool:
            return len(self.poses) >= enough and math.dist(self.poses[-4], self.poses[-1]) < 0.005

        return self.wait(still, limit_s)

    def inject(self, fault: str) -> None:
        """One of the embedded simulator's faults, such as "camera off"."""
        self.wait(self._faults.get_subscription_count, START_S)
        self._faults.publish(String(data=fault))

    def close(self) -> None:
        """The mission node first, while there is still a base to hear its cancel."""
        self.processes.stop(nodes.MISSION)
        self.processes.close()

    def _on_pose(self, message: PoseStamped) -> None:
        self._stamp = stamp_of(message)
        self.poses.append(planar_pose(message.pose))

    def _on_true_pose(self, message: PoseStamped) -> None:
        self.true_poses.append(planar_pose(message.pose))

    def _on_collisions(self, message: UInt32) -> None:
        self.collisions = message.data


@contextlib.contextmanager
def running(
    settings: Settings,
    own: Mapping[NodeSpec, Mapping[str, object]],
    on_output: Callable[[Output], None] | None = None,
    namespace: str = "",
) -> Iterator[LiveGraph]:
    """The robot's nodes and any others in `own`, started but perhaps not yet ready."""
    own = {**{spec: {} for spec in nodes.ROBOT_NODES}, **own}
    with (
        private_graph(namespace) as (client, processes),
        contextlib.closing(LiveGraph(client, processes, settings, own, on_output)) as live,
    ):
        live.start(*own)
        yield live
