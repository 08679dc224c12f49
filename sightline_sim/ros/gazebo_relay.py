"""Gazebo's readings as ROS messages, with Gazebo's own stamps, frames and calibration."""

import numpy as np
from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image, LaserScan
from tf2_msgs.msg import TFMessage

from sightline.geometry import Array, Pose
from sightline.ros.convert import header, image
from sightline.ros.qos import latched
from sightline.settings import Settings
from sightline.spatial.rotations import invert, matrix_from, quaternion_from_yaw
from sightline.views import Pinhole
from sightline_sim.gazebo.base import as_scan
from sightline_sim.gazebo.sdf import LIDAR_FRAME
from sightline_sim.gazebo.server import RgbdFrame, StepReport
from sightline_sim.ros import sensor_messages as drivers
from sightline_sim.sensing.sensors import SCAN_HEIGHT_M
from sightline_sim.worlds.noise import LEVELS, SensorNoise

ODOM = "odom"
_OPTICAL = (-0.5, 0.5, -0.5, 0.5)


class Relay:
    """The errors of `sim.noise` are added to depth and to the pose at capture, as embedded."""

    def __init__(self, node: Node, settings: Settings) -> None:
        self._names, camera = settings.graph, settings.camera
        names = settings.graph
        self._colors = node.create_publisher(Image, camera.color_topic, 5)
        self._depths = node.create_publisher(Image, camera.depth_topic, 5)
        self._infos = node.create_publisher(CameraInfo, camera.info_topic, 5)
        self._scans = node.create_publisher(LaserScan, names.scan_topic or "scan", 5)
        self._odometry = node.create_publisher(Odometry, ODOM, 5)
        self._tf = node.create_publisher(TFMessage, names.tf_topic, 100)
        self._noise = SensorNoise(LEVELS[settings.sim.noise], settings.sim.seed)
        self._mount = matrix_from((0.0, 0.0, settings.sim.camera_height_m), _OPTICAL)
        above = matrix_from((0.0, 0.0, SCAN_HEIGHT_M), quaternion_from_yaw(0.0))
        fixed = [
            drivers.transform(header(0.0, names.base_frame), LIDAR_FRAME, above),
            drivers.transform(header(0.0, names.map_frame), ODOM, np.eye(4)),
        ]
        static = node.create_publisher(TFMessage, f"{names.tf_topic}_static", latched())
        static.publish(TFMessage(transforms=fixed))

    def publish(self, report: StepReport) -> None:
        motion, base = report.motion, self._names.base_frame
        stamped, placed = (
            header(motion.stamp, ODOM),
            matrix_from(motion.position, motion.orientation),
        )
        transforms = [drivers.transform(stamped, base, placed)]
        if shot := report.shot:  # the error of the pose at capture rides on the camera's mount
            error = invert(_planar(motion.pose)) @ _planar(self._noise.pose(motion.pose))
            mount = drivers.transform(header(shot.stamp, base), shot.frame, error @ self._mount)
            transforms.append(mount)
        self._tf.publish(TFMessage(transforms=transforms))
        self._odometry.publish(drivers.odometry(stamped, base, motion.pose, motion.velocity))
        if sweep := report.sweep:
            scan = as_scan(sweep, motion.pose)
            self._scans.publish(drivers.laser_scan(header(sweep.stamp, sweep.frame), scan))
        if shot:
            self._publish_shot(shot)

    def _publish_shot(self, shot: RgbdFrame) -> None:
        stamped = header(shot.stamp, shot.frame)
        fx, _, cx, _, fy, cy = shot.k[:6]
        camera = Pinhole(shot.width, shot.height, fx, fy, cx, cy)
        noisy_mm = self._noise.depth_mm(np.nan_to_num(shot.depth_m, posinf=0.0, neginf=0.0))
        depth_m = np.where(noisy_mm > 0, noisy_mm / np.float32(1000), np.float32(np.nan))
        self._infos.publish(drivers.camera_info(stamped, camera))
        self._colors.publish(image(stamped, shot.bgr[..., ::-1], "rgb8"))
        self._depths.publish(image(stamped, depth_m.astype(np.float32), "32FC1"))


def _planar(pose: Pose) -> Array:
    return matrix_from((pose.x, pose.y, 0.0), quaternion_from_yaw(pose.yaw))
