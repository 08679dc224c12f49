"""The operator's client for a running graph: give an instruction, follow it, stop it."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from typing import Any

from geometry_msgs.msg import PoseStamped
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_srvs.srv import Trigger

from sightline import topics
from sightline.errors import InputError, SightlineError
from sightline.events import Cloud, Scan
from sightline.findings import Pick
from sightline.geometry import Pose
from sightline.records import Status, Step
from sightline.ros.convert import planar_pose
from sightline.ros.link import RANGING, listen
from sightline.ros.mission_link import GONE_S, MissionLink
from sightline.runtime import nodes
from sightline.runtime.following import Followed
from sightline.runtime.queue_state import QueueState
from sightline.runtime.receipt import Receipt

ANSWER_S = 20.0
_STATUS_S, _BACKLOG_S = 2.0, 0.3


class Client:
    """A node with a context of its own. It spins only inside `wait`, and leaves signals alone."""

    def __init__(self, name: str, namespace: str, domain: int | None) -> None:
        self._context = Context()
        self._context.init(args=[], domain_id=domain)
        try:
            name = f"{name}_{os.getpid()}"
            self.node = Node(name, namespace=namespace, context=self._context)
        except Exception as error:  # rclpy has several kinds, with no base of their own
            self._context.try_shutdown()
            raise InputError(f"cannot join the ROS graph: {str(error).splitlines()[0]}") from None
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)

    def wait(self, condition: Callable[[], object], limit_s: float) -> bool:
        """Spin until the condition holds. False if the time ran out."""
        deadline = time.monotonic() + limit_s
        while not condition():
            if time.monotonic() > deadline:
                return False
            self._executor.spin_once(timeout_sec=0.05)
        return True

    def close(self) -> None:
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.try_shutdown()


@contextlib.contextmanager
def joined(name: str, namespace: str = "", domain: int | None = None) -> Iterator[Client]:
    with contextlib.closing(Client(name, namespace, domain)) as client:
        yield client


def robot_pose(client: Client, limit_s: float = GONE_S) -> Pose:
    """Where the robot stands, as the camera node relays it."""
    heard: list[PoseStamped] = []
    topic = topics.relative(topics.POSE)
    subscription = client.node.create_subscription(PoseStamped, topic, heard.append, 1)
    if not client.wait(lambda: heard, limit_s):
        raise SightlineError(
            f"no pose comes on {subscription.topic_name}: start Sightline on the robot, "
            "or use --at or --last"
        )
    return planar_pose(heard[-1].pose)


def place_frame(client: Client, limit_s: float = _STATUS_S) -> Pose | None:
    """Where the last mission found its place's frame to lie in the map frame, if it did."""
    heard: list[Status] = []
    listen(client.node, (topics.STATUS,), heard.append)
    if client.wait(lambda: heard, limit_s):
        client.wait(lambda: False, _BACKLOG_S)  # the older statuses come first
    return heard[-1].place_frame if heard else None


def latest_sweep(client: Client, limit_s: float = _STATUS_S) -> Scan | Cloud | None:
    """What the robot's scanner or lidar shows, if it has one."""
    heard: list[Scan | Cloud] = []

    def hear(event: object) -> None:
        if isinstance(event, Scan | Cloud):
            heard.append(event)

    listen(client.node, RANGING, hear)
    return heard[-1] if client.wait(lambda: heard, limit_s) else None


class Operator:
    """For one sentence at a time, on a client that its caller spins."""

    def __init__(self, client: Client, on_output: Callable[[Step | Status], None] | None) -> None:
        self._client, self._link = client, MissionLink(client.node)
        self.mission_node = self._link.mission_node
        self._followed = Followed(on_output)
        self._process: int | None = None
        names = (nodes.CANCEL, nodes.PAUSE, nodes.RESUME)
        self._services = {name: client.node.create_client(Trigger, name) for name in names}

    @property
    def status(self) -> Status | None:
        """Of the mission that `send` started."""
        return self._followed.status

    @status.setter
    def status(self, status: Status | None) -> None:
        self._followed.status = status

    @property
    def receipt(self) -> Receipt | None:
        return self._followed.receipt

    @property
    def queue(self) -> QueueState:
        return self._link.queue

    def connect(self, limit_s: float = ANSWER_S) -> None:
        if not self._client.wait(self._link.is_connected, limit_s):
            raise self._link.nobody_listens()

    def send(self, text: str, leased: bool = False, queue: bool = False, **options: Any) -> None:
        """Returns when its mission has started, or the receipt says why none has.

        With `leased`, the mission lasts only while the client is spun. `options` are a `Command`'s.
        """
        self.connect()
        on_output, self._followed.on_output = self._followed.on_output, None
        self._followed, self._process = Followed(on_output), self._link.process
        self._link.start(
            text, self._followed, read_first=queue, leased=leased, queue=queue, **options
        )

        def taken() -> object:
            return self.status or (self.receipt and self.receipt.state != "started")

        if not self._client.wait(taken, ANSWER_S):
            raise SightlineError("the mission node did not take the instruction")

    def withdraw(self) -> None:
        """Cancel what `send` sent, and nobody else's mission."""
        self._link.cancel(self._followed.ticket)

    def answer(self, question: str, choice: Pick) -> None:
        self._link.answer(self._followed.ticket, question, choice)

    def lost(self) -> bool:
        """Whether the node that took the instruction has died, restarted or not."""
        return self._process is None or self._link.process != self._process

    def ended(self) -> bool:
        """Whether its mission has an outcome, or the sentence will start none."""
        return self._followed.has_ended

    def call(self, service: str, limit_s: float = 5.0) -> bool:
        """Cancel, pause or resume. False if there was nothing to act on, or no answer."""
        client = self._services[service]
        if not self._client.wait(client.service_is_ready, limit_s):
            return False
        future = client.call_async(Trigger.Request())
        return self._client.wait(future.done, limit_s) and bool(future.result().success)
