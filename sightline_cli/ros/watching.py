"""What an onlooker hears of a live robot. It sends nothing."""

from collections.abc import Callable

from geometry_msgs.msg import PoseStamped
from rclpy.node import Node

from sightline import topics
from sightline.ros.convert import planar_pose
from sightline.ros.heartbeat import Peer
from sightline.ros.link import RANGING, listen
from sightline.ros.mission_link import GONE_S
from sightline.runtime import nodes


def watch(node: Node, on_news: Callable[[object], None]) -> None:
    """It is given each heartbeat, pose, status, sweep and capture, on the node's thread."""
    Peer(node, nodes.MISSION, GONE_S, on_news)
    listen(node, (topics.STATUS, *topics.VIEW_PARTS, *RANGING), on_news)
    pose = topics.relative(topics.POSE)
    node.create_subscription(PoseStamped, pose, lambda sent: on_news(planar_pose(sent.pose)), 1)
