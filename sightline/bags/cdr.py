"""Standard ROS messages as CDR bytes, made and read without ROS.

rclpy publishes such bytes as they are, and hands them over with `raw=True`.
"""

import math
import struct
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_typestore

from sightline.errors import InputError
from sightline.events import Cloud, Map, Scan
from sightline.geometry import Array, Pose
from sightline.spatial.rotations import Quaternion, quaternion_from_yaw
from sightline.views import View

STORE = get_typestore(Stores.ROS2_JAZZY)  # the types used here are the same in Humble and Kilted
MAP_FRAME = "map"
BASE_FRAME = "base_link"
SCAN_FRAME = "sightline_scan"

_DEPTH_HEADER = bytes(12)  # compressedDepth opens with a quantisation that millimetres do not use
_FLOAT32 = 7


def view_frame(view: View) -> str:
    return f"sightline_view_{view.image_index}"


def nanoseconds(time: float) -> int:
    """Held to what a ROS stamp can say."""
    return round(min(max(time, 0.0), 2.0**31 - 1) * 1e9) if math.isfinite(time) else 0


def unpack(data: bytes, kind: str) -> Any:
    try:
        return STORE.deserialize_cdr(data, kind)
    except (SerdeError, AssertionError, ValueError, IndexError, struct.error):
        raise InputError(f"a {kind} message is damaged") from None


def string(text: str) -> bytes:
    return _pack(_new("std_msgs", "String", text))


def pose_stamped(time: float, pose: Pose) -> bytes:
    return _pack(_new("geometry_msgs", "PoseStamped", _header(time, MAP_FRAME), _pose(pose)))


def transform(time: float, child: str, place: Sequence[float], turn: Sequence[float]) -> bytes:
    """`child` in the map frame. `turn` is a quaternion: x, y, z, w."""
    vector = _new("geometry_msgs", "Vector3", *place)
    change = _new("geometry_msgs", "Transform", vector, _new("geometry_msgs", "Quaternion", *turn))
    stamped = _new("geometry_msgs", "TransformStamped", _header(time, MAP_FRAME), child, change)
    return _pack(_new("tf2_msgs", "TFMessage", [stamped]))


def planar_transform(time: float, child: str, pose: Pose) -> bytes:
    return transform(time, child, (pose.x, pose.y, 0.0), _turn(pose.yaw))


def compressed_image(view: View, form: str, data: bytes) -> bytes:
    header = _header(view.stamp, view_frame(view))
    return _pack(_new("sensor_msgs", "CompressedImage", header, form, np.frombuffer(data, "u1")))


def compress_depth(depth_mm: Array) -> bytes:
    """As `compressedDepth` has it. OpenCV's default PNG settings are its fastest."""
    return _DEPTH_HEADER + cv2.imencode(".png", np.asarray(depth_mm, np.uint16))[1].tobytes()


def expand_depth(data: bytes) -> Array:
    png = np.frombuffer(data, np.uint8)[len(_DEPTH_HEADER) :]
    depth = cv2.imdecode(png, cv2.IMREAD_UNCHANGED) if png.size else None
    if depth is None or depth.dtype != np.uint16:
        raise InputError("a view's depth is damaged")
    return depth


def camera_info(view: View) -> bytes:
    width, height, fx, fy, cx, cy = view.camera
    k = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], float)
    p = np.column_stack([k, np.zeros(3)])
    lens = ("plumb_bob", np.zeros(5), k.ravel(), np.eye(3).ravel(), p.ravel())
    whole = _new("sensor_msgs", "RegionOfInterest", 0, 0, 0, 0, False)
    header = _header(view.stamp, view_frame(view))
    return _pack(_new("sensor_msgs", "CameraInfo", header, height, width, *lens, 0, 0, whole))


def laser_scan(scan: Scan) -> bytes:
    ranges = np.ascontiguousarray(scan.ranges, np.float32)
    angles = (scan.angle_min, scan.angle_min + scan.angle_step * (len(ranges) - 1), scan.angle_step)
    readings = (0.0, scan.range_max, ranges, np.zeros(0, np.float32))
    header = _header(scan.time, SCAN_FRAME)
    return _pack(_new("sensor_msgs", "LaserScan", header, *angles, 0.0, 0.0, *readings))


def point_cloud(cloud: Cloud) -> bytes:
    count = len(cloud.points)
    data = np.frombuffer(np.asarray(cloud.points, "<f4").tobytes(), np.uint8)
    fields = [_new("sensor_msgs", "PointField", "xyz"[i], 4 * i, _FLOAT32, 1) for i in range(3)]
    layout = (1, count, fields, False, 12, 12 * count)
    header = _header(cloud.time, MAP_FRAME)
    return _pack(_new("sensor_msgs", "PointCloud2", header, *layout, data, False))


def occupancy_grid(grid: Map) -> bytes:
    header, (rows, columns) = _header(grid.time, MAP_FRAME), grid.cells.shape
    layout = (grid.resolution, columns, rows, _pose(grid.origin))
    info = _new("nav_msgs", "MapMetaData", header.stamp, *layout)
    cells = np.ascontiguousarray(grid.cells, np.int8).ravel()
    return _pack(_new("nav_msgs", "OccupancyGrid", header, info, cells))


def _new(package: str, name: str, *fields: object) -> Any:
    """A message from its fields, in the order of its definition."""
    kind: Any = STORE.types[f"{package}/msg/{name}"]
    return kind(*fields)


def _pack(message: Any) -> bytes:
    return bytes(STORE.serialize_cdr(message, message.__msgtype__))


def _header(time: float, frame: str) -> Any:
    stamp = _new("builtin_interfaces", "Time", *divmod(nanoseconds(time), 10**9))
    return _new("std_msgs", "Header", stamp, frame)


def _turn(yaw: float) -> Quaternion:
    return quaternion_from_yaw(yaw if math.isfinite(yaw) else math.nan)


def _pose(pose: Pose) -> Any:
    place = _new("geometry_msgs", "Point", pose.x, pose.y, 0.0)
    turn = _new("geometry_msgs", "Quaternion", *_turn(pose.yaw))
    return _new("geometry_msgs", "Pose", place, turn)
