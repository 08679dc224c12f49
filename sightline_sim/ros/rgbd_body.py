"""The `rgbd` robot on the graph: a depth camera, a scanner, and a base."""

from dataclasses import replace

import numpy as np
from geometry_msgs.msg import Twist
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image, LaserScan
from tf2_msgs.msg import TFMessage

from sightline.geometry import Array, Pose
from sightline.ros.convert import header, image
from sightline.ros.qos import latched
from sightline.runtime import nodes
from sightline.runtime.liveness import Every
from sightline.settings import Settings
from sightline.spatial.rigid import Rigid
from sightline.spatial.rotations import invert, matrix_from, quaternion_from_yaw
from sightline.spatial.sensor_events import map_event
from sightline.spatial.transforms import TransformBuffer
from sightline_sim.bases.costmap import true_map
from sightline_sim.bodies.rgbd_robot import RgbdRobot
from sightline_sim.ros import sensor_messages as drivers
from sightline_sim.ros.host import SimHost
from sightline_sim.ros.navigate_server import NavigateServer
from sightline_sim.sensing.sensors import SCAN_HEIGHT_M
from sightline_sim.worlds.world import World

ODOM, CAMERA, LASER = "odom", "camera_optical_frame", "laser"


class RgbdBody:
    """It has a base of its own, or with `by_velocity` leaves that to a real Nav2."""

    def __init__(
        self,
        node: Node,
        settings: Settings,
        host: SimHost,
        world: World,
        robot: RgbdRobot,
        by_velocity: bool,
    ) -> None:
        self._node, self._names, self._host, self._robot = node, settings.graph, host, robot
        names, camera = settings.graph, settings.camera
        self._colors = node.create_publisher(Image, camera.color_topic, 5)
        self._depths = node.create_publisher(Image, camera.depth_topic, 5)
        self._infos = node.create_publisher(CameraInfo, camera.info_topic, 5)
        self._scans = node.create_publisher(LaserScan, names.scan_topic or "scan", 5)
        self._odometry = node.create_publisher(Odometry, "odom", 5)
        self._tf = node.create_publisher(TFMessage, names.tf_topic, 100)
        self._scan_rate = Every(0.25)
        self._velocity: tuple[float, float] | None = (0.0, 0.0) if by_velocity else None
        self._server: NavigateServer | None = None
        laser = drivers.transform(header(0.0, names.base_frame), LASER, _matrix(z=SCAN_HEIGHT_M))
        odom = drivers.transform(header(0.0, names.map_frame), ODOM, _matrix())
        static = node.create_publisher(TFMessage, f"{names.tf_topic}_static", latched())
        static.publish(TFMessage(transforms=[laser] if robot.localiser else [laser, odom]))
        if by_velocity or settings.sim.give_map:
            host.publish_map(robot.as_told(true_map(world)))
        elif settings.sim.keepout_filter:  # the mask needs a grid; this one gives nothing away
            blank = robot.navigator.costmap.draw([])
            host.publish_map(robot.as_told(replace(blank, cells=np.full_like(blank.cells, -1))))
        if by_velocity:
            node.create_subscription(Twist, "cmd_vel", self._on_velocity, 1)
            return
        self.set_base("on")
        if settings.sim.keepout_filter:
            node.create_subscription(OccupancyGrid, nodes.KEEPOUT_MASK, self._on_mask, latched())

    def set_base(self, state: str) -> None:
        """on, off, inactive, or aborts: the next goal is aborted while the robot drives on."""
        navigator = self._robot.navigator
        if state == "off" and self._server:
            self._server.die()
            self._server = None
        elif state != "off" and not self._server:
            clock, pose = lambda: self._host.elapsed, lambda: self._robot.body.told
            self._server = NavigateServer(
                self._node, self._names, navigator, clock, pose, self._robot.plan
            )
        navigator.faults.inactive = state == "inactive"
        navigator.faults.spurious_aborts += state == "aborts"

    def move(self, seconds: float) -> None:
        if self._velocity is not None:
            self._robot.drive(self._host.elapsed, self._velocity, seconds)
        elif self._server:
            self._server.report(self._robot.step(self._host.elapsed, seconds))

    def publish(self, with_picture: bool) -> None:
        time, body, base = self._host.time, self._robot.body, self._names.base_frame
        link = self._robot.odom
        in_odom = Rigid(*link).inverse.pose(body.told) if link else body.told
        transforms = [drivers.transform(header(time, ODOM), base, _matrix(in_odom))]
        if link:
            in_map = header(time, self._names.map_frame)
            transforms.append(drivers.transform(in_map, ODOM, _matrix(link)))
        if with_picture:  # the error of the pose at capture rides on the camera's mount
            believed = self._robot.camera.map_from_camera(self._robot.noise.pose(body.told))
            mount = invert(_matrix(body.told)) @ believed
            transforms.append(drivers.transform(header(time, base), CAMERA, mount))
        self._tf.publish(TFMessage(transforms=transforms))
        self._odometry.publish(drivers.odometry(header(time, ODOM), base, in_odom, body.velocity))
        if self._scan_rate.take(time):
            self._scans.publish(drivers.laser_scan(header(time, LASER), self._robot.sweep(time)))
        if with_picture:
            frame, stamped = self._robot.frame(), header(time, CAMERA)
            self._infos.publish(drivers.camera_info(stamped, self._robot.camera.pinhole))
            self._colors.publish(image(stamped, frame.bgr, "bgr8"))
            depth = self._robot.noise.depth_mm(frame.depth_m)
            self._depths.publish(image(stamped, depth, "16UC1"))

    def _on_velocity(self, message: Twist) -> None:
        self._velocity = message.linear.x, message.angular.z

    def _on_mask(self, message: OccupancyGrid) -> None:
        if mask := map_event(message, TransformBuffer(), self._names.map_frame, 0.0):
            origin = self._robot.map_from_world.inverse.pose(mask.origin)
            self._robot.navigator.costmap.set_mask(replace(mask, origin=origin))


def _matrix(pose: Pose | None = None, z: float = 0.0) -> Array:
    x, y, yaw = pose or (0.0, 0.0, 0.0)
    return matrix_from((x, y, z), quaternion_from_yaw(yaw))
