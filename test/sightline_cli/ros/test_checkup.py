"""The doctor, against real publishers that are as awkward as they may be."""

import time
from collections import deque

import numpy as np
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import Pose2D
from lifecycle_msgs.msg import State
from lifecycle_msgs.srv import GetState
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import CameraInfo, Image, LaserScan, PointCloud2
from support.camera_messages import OPTICAL
from tf2_msgs.msg import TFMessage

from sightline.ros.convert import header, image
from sightline.ros.process import every
from sightline.ros.qos import latched, sensor
from sightline.settings import Settings
from sightline.spatial.rotations import matrix_from
from sightline.views import Pinhole
from sightline_cli.options.settings import settings_from
from sightline_cli.ros.base_checks import check_nav2, check_way_points
from sightline_cli.ros.checkup import check_robot
from sightline_sim.ros import sensor_messages as drivers
from sightline_sim.ros.live_graph import private_graph

LATE_S = 0.7
CONTROLLER = {"goal_checker_plugins": ["rough"], "rough.yaw_goal_tolerance": 0.8}


class Robot:
    """Its calibration is sent once. Its depth is late, and so is its pose, which is best effort."""

    def __init__(self, node):
        self.depth_late_by_s, self._taken = 0.0, deque()
        self._color = node.create_publisher(Image, "head/rgb/image", sensor())
        self._infrared = node.create_publisher(Image, "head/ir/image", sensor())
        self._depth = node.create_publisher(Image, "head/range/image", latched())
        self._scan = node.create_publisher(LaserScan, "scan", sensor())
        self._tf = node.create_publisher(TFMessage, "tf", sensor())
        lens = drivers.camera_info(header(0.0, "optical"), Pinhole(64, 48, 50, 50, 31.5, 23.5))
        node.create_publisher(CameraInfo, "head/rgb/camera_info", latched()).publish(lens)
        on_its_side = matrix_from((0, 0, 0.8), OPTICAL) @ matrix_from((0, 0, 0), (0, 0, 1, 1))
        mount = drivers.transform(header(0.0, "base_link"), "optical", on_its_side)
        v, u = np.indices((48, 64))
        fall = -np.dstack([(u - 31.5) / 50, (v - 23.5) / 50, np.ones(u.shape)]) @ on_its_side[2, :3]
        self._room = (800 / np.maximum(fall, 0.2)).astype(np.uint16)  # floor, and a wall at 4 m
        node.create_publisher(TFMessage, "tf_static", latched()).publish(
            TFMessage(transforms=[mount])
        )
        node.create_service(CancelGoal, "navigate_to_pose/_action/cancel_goal", lambda _, to: to)
        node.create_service(GetParameters, "controller_server/get_parameters", self._parameters)
        every(node, 1 / 30, self._publish)

    def _parameters(self, request, reply):
        reply.values = [
            Parameter(name, value=CONTROLLER.get(name)).get_parameter_value()
            for name in request.names
        ]
        return reply

    def _publish(self):
        now, far = time.time(), self._room
        self._taken.append(now)
        self._color.publish(image(header(now, "optical"), far.astype(np.uint8), "mono8"))
        self._infrared.publish(image(header(now, "infrared"), far, "16UC1"))
        self._scan.publish(LaserScan(header=header(now, "base_link"), range_max=9.0, ranges=[2.0]))
        while self._taken[0] < now - LATE_S:
            then = self._taken.popleft()
            stamped = header(then - self.depth_late_by_s, "optical")
            self._depth.publish(image(stamped, far, "16UC1"))
            pose = drivers.transform(header(then, "map"), "base_link", np.eye(4))
            self._tf.publish(TFMessage(transforms=[pose]))


def examine(assignments, listen_s, depth_late_by_s=0.0, last=""):
    settings, findings = settings_from(None, assignments, {"camera.profile": "realsense"}), {}
    with private_graph() as (client, _):
        Robot(client.node).depth_late_by_s = depth_late_by_s
        for finding in check_robot(client, settings, listen_s, on_views=lambda _: None):
            findings[finding.name] = finding
            if finding.name == last:
                break
    return findings


def test_the_fix_for_a_camera_on_other_topics_works_and_views_are_then_made():
    findings = examine([], listen_s=1, last="camera")
    assert not findings["camera.color_topic"].ok
    assert "empty" in findings["camera.depth_info_topic"].fix
    findings = examine(findings["camera"].fix.split()[1::2], listen_s=30)
    assert [finding for finding in findings.values() if not finding.ok] == []
    assert "48x64" in findings["views"].detail and "rmw_" in findings["middleware"].detail
    assert "scanner" in findings and "0.8 rad" in findings["turns"].detail


def test_a_camera_whose_every_topic_is_sound_fails_if_no_view_can_be_made():
    topics = ["color_topic=head/rgb/image", "depth_topic=head/range/image"]
    topics += ["info_topic=head/rgb/camera_info", "depth_info_topic="]
    findings = examine([*topics, "stale_s=4"], listen_s=30, depth_late_by_s=5.5, last="views")
    assert [name for name, finding in findings.items() if not finding.ok] == ["views"]
    assert "one clock" in findings["views"].detail


def test_an_inactive_controller_fails_though_the_navigator_is_active():
    with private_graph() as (client, _):
        node = client.node
        node.create_service(CancelGoal, "navigate_to_pose/_action/cancel_goal", lambda _, to: to)
        for server, label in (("bt_navigator", "active"), ("controller_server", "inactive")):
            state = State(id=getattr(State, f"PRIMARY_STATE_{label.upper()}"), label=label)
            reply = GetState.Response(current_state=state)
            node.create_service(GetState, f"{server}/get_state", lambda *_, reply=reply: reply)
        (finding,) = check_nav2(client, Settings())
    assert not finding.ok and finding.detail == "controller_server is inactive"


def test_a_challenge_base_with_no_terrain_map_passes_with_a_note():
    names = Settings().graph
    with private_graph() as (client, _):
        node = client.node
        assert not check_way_points(client, names)[0].ok
        node.create_subscription(Pose2D, names.way_point_topic, lambda _: None, 1)
        (without,) = check_way_points(client, names)
        node.create_publisher(PointCloud2, names.terrain_topic, 1)
        (whole,) = check_way_points(client, names)
    assert without.ok and "Nothing publishes /terrain_map" in without.detail
    assert whole.ok and "terrain" not in whole.detail
