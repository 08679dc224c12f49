"""A simulator's arrays as the messages that a robot's drivers publish."""

from typing import Any

from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import Odometry
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CameraInfo, LaserScan
from std_msgs.msg import Header

from sightline.bags import cdr
from sightline.events import Scan
from sightline.geometry import Array, Pose
from sightline.ros.convert import pose_message
from sightline.spatial.rotations import quaternion_from_matrix
from sightline.views import Pinhole


def camera_info(header: Header, camera: Pinhole) -> CameraInfo:
    return _with_header(header, CameraInfo, cdr.pinhole_info(0.0, "", camera))


def laser_scan(header: Header, scan: Scan) -> LaserScan:
    return _with_header(header, LaserScan, cdr.laser_scan(scan))


def transform(header: Header, child: str, matrix: Array) -> TransformStamped:
    place, turn = matrix[:3, 3].tolist(), quaternion_from_matrix(matrix).tolist()
    return _with_header(header, TransformStamped, cdr.transform_stamped(0.0, child, place, turn))


def odometry(header: Header, child: str, pose: Pose, velocity: tuple[float, float]) -> Odometry:
    message = Odometry(header=header, child_frame_id=child)
    message.pose.pose = pose_message(pose)
    message.twist.twist.linear.x, message.twist.twist.angular.z = map(float, velocity)
    return message


def _with_header(header: Header, kind: type, data: bytes) -> Any:
    """A message as the bag's builders make it, in the driver's own frame and time."""
    message = deserialize_message(data, kind)
    message.header = header
    return message
