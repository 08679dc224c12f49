"""A sender's end of the mission node's topics."""

from typing import Any

from rclpy.node import Node
from std_msgs.msg import String

from sightline import topics
from sightline.errors import InputError, SightlineError
from sightline.findings import Pick
from sightline.ros.heartbeat import Peer
from sightline.ros.link import listen
from sightline.ros.process import every
from sightline.ros.qos import latched
from sightline.runtime import nodes
from sightline.runtime.following import Command, Followed, Following
from sightline.runtime.liveness import BACKLOG, RENEW_S
from sightline.runtime.queue_state import MOST_SENDER_CHARACTERS, QueueState
from sightline.runtime.receipt import Receipt

GONE_S = 10.0


class MissionLink:
    """Nothing here waits or spins."""

    def __init__(self, node: Node) -> None:
        self.mission_node = Peer(node, nodes.MISSION, GONE_S)
        self.following, self.queue = Following(), QueueState()
        self._commands = node.create_publisher(String, nodes.COMMAND, BACKLOG)
        self._leases = node.create_publisher(String, nodes.LEASE, BACKLOG)
        every(node, RENEW_S, self._renew)
        listen(node, (topics.STEP, topics.STATUS), self.following.take)
        node.create_subscription(String, nodes.RECEIPT, self._take_receipt, latched(BACKLOG))
        node.create_subscription(String, nodes.QUEUE, self._take_queue, latched())

    @property
    def process(self) -> int | None:
        """The mission node's, while it lives. A restarted node has another."""
        beat = None if self.mission_node.silent() else self.mission_node.last
        return beat.process if beat else None

    def is_connected(self) -> bool:
        return self.process is not None and self._commands.get_subscription_count() > 0

    def nobody_listens(self) -> SightlineError:
        return SightlineError(
            f"no mission node listens on {self._commands.topic_name}: start "
            "`ros2 launch sightline robot.launch.py`, and check the namespace and ROS_DOMAIN_ID"
        )

    def start(self, text: str, followed: Followed, sender: str = "", **options: Any) -> None:
        """`options` are a `Command`'s. A leased one lasts while this node spins, and is heard."""
        if len(sender) > MOST_SENDER_CHARACTERS or not sender.isprintable():
            raise InputError(
                f"a sender's name is at most {MOST_SENDER_CHARACTERS} printable characters"
            )
        command = Command(ticket=followed.ticket, instruction=text, sender=sender, **options)
        self.following.add(followed)
        self._send(command)

    def cancel(self, ticket: str) -> None:
        """Every other sentence is left alone."""
        self._send(Command(ticket=ticket, verb="cancel"))

    def answer(self, ticket: str, question: str, choice: Pick) -> None:
        self._send(Command(ticket=ticket, verb="answer", question=question, choice=choice))

    def _renew(self) -> None:
        for ticket in self.following.open_tickets:
            self._leases.publish(String(data=ticket))

    def _send(self, command: Command) -> None:
        self._commands.publish(String(data=command.model_dump_json()))

    def _take_receipt(self, message: String) -> None:
        self.following.take(Receipt.from_json(message.data))

    def _take_queue(self, message: String) -> None:
        self.queue = QueueState.from_json(message.data)
