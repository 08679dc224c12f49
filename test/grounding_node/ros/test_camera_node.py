"""The node rests between missions, and must miss nothing for it."""

import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped
from rclpy.qos import QoSProfile
from sensor_msgs.msg import CameraInfo, Image
from support.camera_messages import OPTICAL
from support.live import until
from tf2_msgs.msg import TFMessage

from grounding_node.ros import camera_node
from sightline import topics
from sightline.events import Capture
from sightline.records import Status
from sightline.ros.batches import Batches
from sightline.ros.convert import header, image
from sightline.ros.heartbeat import Peer
from sightline.ros.link import Sender, listen
from sightline.ros.process import every
from sightline.runtime import nodes
from sightline.settings import Settings
from sightline.spatial.rotations import matrix_from
from sightline.views import Pinhole
from sightline_sim.ros import sensor_messages as drivers
from sightline_sim.ros.live_graph import private_graph

RUNNING = Status(mission="m", instruction="Go to the chair.", state="running")
ENDED = RUNNING.model_copy(update={"state": "ended", "outcome": "completed"})


class Robot:
    """A camera and its transforms, and a mission node's ears and voice."""

    def __init__(self, client):
        self.client, self.time, self.camera_on = client, 1.0, True
        self.poses, self.captured = [], []
        node, camera, qos = client.node, Settings().camera, QoSProfile(depth=5)
        self.sender = Sender(node, (topics.STATUS, topics.CAPTURE))
        self.beats = Peer(node, nodes.CAMERA, 60.0)
        node.create_subscription(PoseStamped, topics.relative(topics.POSE), self.poses.append, 1)
        listen(node, topics.VIEW_PARTS, self.captured.append)
        self._tf = node.create_publisher(TFMessage, "tf", qos)
        self._info = node.create_publisher(CameraInfo, camera.info_topic, qos)
        self._color = node.create_publisher(Image, camera.color_topic, qos)
        self._depth = node.create_publisher(Image, camera.depth_topic, qos)
        every(node, 0.05, self._publish)

    def start_node(self, monkeypatch, batch_period_s):
        def batches(node, _period_s):
            self.batches = Batches(node, batch_period_s)
            return self.batches

        monkeypatch.setattr(camera_node, "Batches", batches)
        camera_node.CameraNode(self.client.node, Settings())

    def resting(self):
        return not self.batches.group.can_execute(self.batches)

    def _publish(self):
        self.time += 0.1
        mount, optical = matrix_from((0, 0, 1), OPTICAL), header(self.time, "camera")
        links = [
            drivers.transform(header(self.time, "map"), "base_link", np.eye(4)),
            drivers.transform(header(self.time, "base_link"), "camera", mount),
        ]
        self._tf.publish(TFMessage(transforms=links))
        if self.camera_on:
            self._info.publish(drivers.camera_info(optical, Pinhole(64, 48, 32, 32, 31.5, 23.5)))
            self._color.publish(image(optical, np.zeros((48, 64, 3), np.uint8), "rgb8"))
            self._depth.publish(image(optical, np.full((48, 64), 900, np.uint16), "16UC1"))


@pytest.fixture
def robot():
    with private_graph() as (client, _):
        yield Robot(client)


def test_at_rest_it_relays_the_pose_and_notices_a_camera_that_stops(robot, monkeypatch):
    robot.start_node(monkeypatch, camera_node.POSE_PERIOD_S)
    until(robot.client, robot.resting)
    robot.poses.clear()
    until(robot.client, lambda: len(robot.poses) > 3 and not robot.beats.problems())
    robot.camera_on = False
    until(robot.client, lambda: "the camera is stale" in "".join(robot.beats.problems()))
    assert robot.resting()


def test_a_capture_does_not_wait_for_a_batch(robot, monkeypatch):
    robot.start_node(monkeypatch, batch_period_s=3600.0)
    until(robot.client, robot.resting)
    capture = Capture("look", 0, robot.time + 0.5)
    every(robot.client.node, 0.2, lambda: robot.captured or robot.sender.send(capture))
    until(robot.client, lambda: robot.captured)
    assert robot.captured[0].views[0].stamp >= capture.after - 1e-6
    until(robot.client, robot.resting)


def test_it_is_awake_from_a_missions_start_to_its_end_though_it_starts_later(robot, monkeypatch):
    robot.sender.send(RUNNING)
    robot.start_node(monkeypatch, batch_period_s=3600.0)
    until(robot.client, lambda: len(robot.poses) > 10)
    assert not robot.resting()
    robot.sender.send(ENDED)
    until(robot.client, robot.resting)
    robot.sender.send(RUNNING)
    until(robot.client, lambda: not robot.resting())
    robot.sender.send(Status(mission="", instruction="", state="idle"))  # from a restarted node
    until(robot.client, robot.resting)
