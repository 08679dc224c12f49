"""Stamps, planar poses and pictures as rclpy's messages, and back."""

import array

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Pose as PoseMessage
from geometry_msgs.msg import PoseStamped, Quaternion
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from sightline.bags.cdr import nanoseconds
from sightline.geometry import Array, Pose
from sightline.spatial.rotations import quaternion_from_yaw, yaw_from_quaternion


def stamp(time: float) -> Time:
    seconds, rest = divmod(nanoseconds(time), 10**9)
    return Time(sec=seconds, nanosec=rest)


def header(time: float, frame: str) -> Header:
    return Header(stamp=stamp(time), frame_id=frame)


def quaternion(xyzw: tuple[float, ...]) -> Quaternion:
    return Quaternion(**{axis: float(value) for axis, value in zip("xyzw", xyzw, strict=True)})


def pose_message(pose: Pose) -> PoseMessage:
    message = PoseMessage(orientation=quaternion(quaternion_from_yaw(pose.yaw)))
    message.position.x, message.position.y = float(pose.x), float(pose.y)
    return message


def pose_stamped(time: float, frame: str, pose: Pose) -> PoseStamped:
    return PoseStamped(header=header(time, frame), pose=pose_message(pose))


def image(header: Header, pixels: Array, encoding: str) -> Image:
    message = Image(header=header, encoding=encoding, step=pixels[0].nbytes)
    message.height, message.width = pixels.shape[:2]
    message.data = array.array("B", pixels.tobytes())
    return message


def planar_pose(message: PoseMessage) -> Pose:
    turn = message.orientation
    yaw = yaw_from_quaternion((turn.x, turn.y, turn.z, turn.w))
    return Pose(message.position.x, message.position.y, yaw)
