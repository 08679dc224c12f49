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
from sightline.events import Cloud, Map, Scan, Terrain
from sightline.formats.images import decode_image
from sightline.geometry import Array, Pose
from sightline.spatial.rotations import Quaternion, quaternion_from_yaw
from sightline.views import Pinhole, View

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
    return _pack(_new("std_msgs/String", data=text))


def pose_stamped(time: float, pose: Pose) -> bytes:
    header = _header(time, MAP_FRAME)
    return _pack(_new("geometry_msgs/PoseStamped", header=header, pose=_pose(pose)))


def transform(time: float, child: str, place: Sequence[float], turn: Sequence[float]) -> bytes:
    """A TFMessage of `child` in the map frame. `turn` is a quaternion: x, y, z, w."""
    return _pack(_new("tf2_msgs/TFMessage", transforms=[_transform(time, child, place, turn)]))


def transform_stamped(
    time: float, child: str, place: Sequence[float], turn: Sequence[float]
) -> bytes:
    """The one entry of `transform`."""
    return _pack(_transform(time, child, place, turn))


def planar_transform(time: float, child: str, pose: Pose) -> bytes:
    return transform(time, child, (pose.x, pose.y, 0.0), _turn(pose.yaw))


def compressed_image(view: View, form: str, data: bytes) -> bytes:
    header = _header(view.stamp, view_frame(view))
    picture = np.frombuffer(data, np.uint8)
    return _pack(_new("sensor_msgs/CompressedImage", header=header, format=form, data=picture))


def compress_depth(depth_mm: Array) -> bytes:
    """As `compressedDepth` has it. OpenCV's default PNG settings are its fastest."""
    return _DEPTH_HEADER + cv2.imencode(".png", np.asarray(depth_mm, np.uint16))[1].tobytes()


def expand_depth(data: bytes) -> Array:
    depth = decode_image(bytes(data[len(_DEPTH_HEADER) :]), cv2.IMREAD_UNCHANGED)
    if depth is None or depth.dtype != np.uint16:
        raise InputError("a view's depth is damaged")
    return depth


def camera_info(view: View) -> bytes:
    return pinhole_info(view.stamp, view_frame(view), view.camera)


def pinhole_info(time: float, frame: str, camera: Pinhole) -> bytes:
    width, height, fx, fy, cx, cy = camera
    k = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]], float)
    whole = _new(
        "sensor_msgs/RegionOfInterest", x_offset=0, y_offset=0, height=0, width=0, do_rectify=False
    )
    info = _new(
        "sensor_msgs/CameraInfo",
        header=_header(time, frame),
        height=height,
        width=width,
        distortion_model="plumb_bob",
        d=np.zeros(5),
        k=k.ravel(),
        r=np.eye(3).ravel(),
        p=np.column_stack([k, np.zeros(3)]).ravel(),
        binning_x=0,
        binning_y=0,
        roi=whole,
    )
    return _pack(info)


def laser_scan(scan: Scan) -> bytes:
    message = _new(
        "sensor_msgs/LaserScan",
        header=_header(scan.time, SCAN_FRAME),
        angle_min=scan.angle_min,
        angle_max=scan.angle_min + scan.angle_step * (len(scan.ranges) - 1),
        angle_increment=scan.angle_step,
        time_increment=0.0,
        scan_time=0.0,
        range_min=0.0,
        range_max=scan.range_max,
        ranges=np.ascontiguousarray(scan.ranges, np.float32),
        intensities=np.zeros(0, np.float32),
    )
    return _pack(message)


def point_cloud(cloud: Cloud) -> bytes:
    """A fourth column of its points is their intensity."""
    names = ("x", "y", "z", "intensity")[: cloud.points.shape[1]]
    fields = [
        _new("sensor_msgs/PointField", name=axis, offset=4 * index, datatype=_FLOAT32, count=1)
        for index, axis in enumerate(names)
    ]
    message = _new(
        "sensor_msgs/PointCloud2",
        header=_header(cloud.time, MAP_FRAME),
        height=1,
        width=len(cloud.points),
        fields=fields,
        is_bigendian=False,
        point_step=4 * len(names),
        row_step=4 * len(names) * len(cloud.points),
        data=np.frombuffer(np.asarray(cloud.points, "<f4").tobytes(), np.uint8),
        is_dense=False,
    )
    return _pack(message)


def occupancy_grid(grid: Map | Terrain) -> bytes:
    header, (rows, columns) = _header(grid.time, MAP_FRAME), grid.cells.shape
    info = _new(
        "nav_msgs/MapMetaData",
        map_load_time=header.stamp,
        resolution=grid.resolution,
        width=columns,
        height=rows,
        origin=_pose(grid.origin),
    )
    cells = np.ascontiguousarray(grid.cells, np.int8).ravel()
    return _pack(_new("nav_msgs/OccupancyGrid", header=header, info=info, data=cells))


def _new(kind: str, /, **fields: object) -> Any:
    message_type: Any = STORE.types[kind.replace("/", "/msg/")]
    return message_type(**fields)


def _pack(message: Any) -> bytes:
    return bytes(STORE.serialize_cdr(message, message.__msgtype__))


def _header(time: float, frame: str) -> Any:
    seconds, rest = divmod(nanoseconds(time), 10**9)
    stamp = _new("builtin_interfaces/Time", sec=seconds, nanosec=rest)
    return _new("std_msgs/Header", stamp=stamp, frame_id=frame)


def _turn(yaw: float) -> Quaternion:
    return quaternion_from_yaw(yaw if math.isfinite(yaw) else math.nan)


def _axes(kind: str, values: Sequence[float]) -> Any:
    return _new(f"geometry_msgs/{kind}", **dict(zip("xyzw", values, strict=False)))


def _pose(pose: Pose) -> Any:
    place, turn = _axes("Point", (pose.x, pose.y, 0.0)), _axes("Quaternion", _turn(pose.yaw))
    return _new("geometry_msgs/Pose", position=place, orientation=turn)


def _transform(time: float, child: str, place: Sequence[float], turn: Sequence[float]) -> Any:
    shift, rotation = _axes("Vector3", place), _axes("Quaternion", turn)
    return _new(
        "geometry_msgs/TransformStamped",
        header=_header(time, MAP_FRAME),
        child_frame_id=child,
        transform=_new("geometry_msgs/Transform", translation=shift, rotation=rotation),
    )
