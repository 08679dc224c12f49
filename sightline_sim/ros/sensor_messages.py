"""A simulator's arrays as the messages that a robot's drivers publish."""

import array

import numpy as np
from geometry_msgs.msg import TransformStamped, Vector3
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo, Image, LaserScan
from std_msgs.msg import Header

from sightline.events import Scan
from sightline.geometry import Array, Pose
from sightline.ros.convert import pose_message, quaternion
from sightline.spatial.rotations import quaternion_from_matrix
from sightline.views import Pinhole


def image(header: Header, pixels: Array, encoding: str) -> Image:
    message = Image(header=header, encoding=encoding, step=pixels[0].nbytes)
    message.height, message.width = pixels.shape[:2]
    message.data = array.array("B", pixels.tobytes())
    return message


def camera_info(header: Header, camera: Pinhole) -> CameraInfo:
    width, height, fx, fy, cx, cy = camera
    k = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], float)
    info = CameraInfo(header=header, width=width, height=height, distortion_model="plumb_bob")
    info.k, info.r, info.p = k.ravel(), np.eye(3).ravel(), np.pad(k, ((0, 0), (0, 1))).ravel()
    return info


def laser_scan(header: Header, scan: Scan) -> LaserScan:
    message = LaserScan(header=header, angle_min=scan.angle_min, range_max=scan.range_max)
    message.angle_increment = float(scan.angle_step)
    message.angle_max = scan.angle_min + message.angle_increment * (len(scan.ranges) - 1)
    message.ranges = array.array("f", scan.ranges.astype(np.float32).tobytes())
    return message


def transform(header: Header, child: str, matrix: Array) -> TransformStamped:
    message = TransformStamped(header=header, child_frame_id=child)
    x, y, z = matrix[:3, 3].tolist()
    message.transform.translation = Vector3(x=x, y=y, z=z)
    message.transform.rotation = quaternion(tuple(quaternion_from_matrix(matrix)))
    return message


def odometry(header: Header, child: str, pose: Pose, velocity: tuple[float, float]) -> Odometry:
    message = Odometry(header=header, child_frame_id=child)
    message.pose.pose = pose_message(pose)
    message.twist.twist.linear.x, message.twist.twist.angular.z = map(float, velocity)
    return message
