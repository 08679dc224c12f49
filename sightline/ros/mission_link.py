"""A sender's end of the mission node's topics."""

from rclpy.node import Node
from std_msgs.msg import String

from sightline import topics
from sightline.appearance import Like
from sightline.errors import SightlineError
from sightline.ros.heartbeat import Peer
from sightline.ros.link import listen
from sightline.ros.process import every
from sightline.ros.qos import latched
from sightline.runtime import nodes
from sightline.runtime.following import Command, Followed, Following
from sightline.runtime.liveness import RENEW_S
from sightline.runtime.receipt import Receipt

GONE_S = 10.0


class MissionLink:
    """Nothing here waits or spins."""

    def __init__(self, node: Node) -> None:
        self.mission_node = Peer(node, nodes.MISSION, GONE_S)
        self._following = Following()
        self._commands = node.create_publisher(String, nodes.COMMAND, 10)
        self._leases = node.create_publisher(String, nodes.LEASE, 10)
        every(node, RENEW_S, self._renew)
        listen(node, (topics.STEP, topics.STATUS), self._following.take)
        node.create_subscription(String, nodes.RECEIPT, self._take_receipt, latched(10))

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

    def start(
        self,
        text: str,
        followed: Followed,
        read_first: bool = True,
        leased: bool = True,
        like: Like | None = None,
    ) -> None:
        """A leased sentence is withdrawn if this node stops spinning, or can no longer be heard."""
        ticket = self._following.add(followed).ticket
        self._send(
            Command(
                ticket=ticket, instruction=text, read_first=read_first, leased=leased, like=like
            )
        )

    def cancel(self, followed: Followed) -> None:
        """Somebody else's mission is left alone."""
        self._send(Command(ticket=followed.ticket, verb="cancel"))

    def _renew(self) -> None:
        for ticket in self._following.open_tickets:
            self._leases.publish(String(data=ticket))

    def _send(self, command: Command) -> None:
        self._commands.publish(String(data=command.model_dump_json()))

    def _take_receipt(self, message: String) -> None:
        self._following.take(Receipt.from_json(message.data))
