"""A robot's scans, clouds and maps, from rclpy or from a bag, as events in the map frame.

Each conversion gives None while the transform at the message's stamp has not arrived.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from sightline.errors import InputError
from sightline.events import BasePlan, Cloud, Map, Scan, Terrain
from sightline.geometry import Array, Point, Pose
from sightline.spatial.own_body import is_own_body
from sightline.spatial.rotations import pose_from_matrix, yaw_from_quaternion
from sightline.spatial.transforms import TransformBuffer, TransformError

CLOUD_VOXEL_M = 0.1
MAX_CLOUD_POINTS = 20_000
TRANSFORM_SLACK_S = 0.02  # a degree, for a robot that turns at 1 rad/s
_PLAN_SPACING_M = 0.1
_TERRAIN_REACH_M, _TERRAIN_OBSTACLE_M = 5.0, 0.05
_TERRAIN_CELL_M = 0.05  # as fine as the gaps that its base drives through
_FIELD_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 8: "f8"}


def stamp_of(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nanosec * 1e-9)


def frame_of(message: Any) -> str:
    return str(message.header.frame_id).lstrip("/")


def scan_event(
    message: Any,
    transforms: TransformBuffer,
    map_frame: str,
    base_frame: str,
    radius_m: float,
    time: float,
) -> Scan | None:
    """From a LaserScan. A ray that ends on the robot itself gives no reading."""
    pose, mount = (
        _lookup(transforms, frame, frame_of(message), stamp_of(message))
        for frame in (map_frame, base_frame)
    )
    if pose is None or mount is None:
        return None
    ranges = _ranges(message)
    ranges[is_own_body(scan_points(message, mount), (0.0, 0.0), radius_m)] = np.nan
    turn = math.copysign(1.0, pose[2, 2])  # one that hangs upside down sweeps clockwise
    first, step = turn * message.angle_min, turn * message.angle_increment
    return Scan(time, pose_from_matrix(pose), first, step, float(message.range_max), ranges)


def scan_points(message: Any, frame_from_scanner: Array) -> Array:
    """Where each of a LaserScan's rays ended (n, 2), or NaN."""
    ranges = np.nan_to_num(_ranges(message), nan=np.nan, posinf=np.nan)
    angles = message.angle_min + message.angle_increment * np.arange(len(ranges))
    ends = ranges[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(ends @ frame_from_scanner[:2, :2].T + frame_from_scanner[:2, 3])


def _ranges(message: Any) -> Array:
    """Those outside the scanner's own limits are no reading."""
    ranges = np.array(message.ranges, np.float32)
    within = (ranges > 0) & (ranges >= message.range_min) & (ranges <= message.range_max)
    ranges[~(within | np.isposinf(ranges))] = np.nan
    return ranges


def cloud_event(
    message: Any,
    transforms: TransformBuffer,
    map_frame: str,
    base_frame: str,
    sensor_height_m: float,
    time: float,
) -> Cloud | None:
    """From a PointCloud2. `base_frame` is the lidar's, `sensor_height_m` above the floor."""
    sensor = _lookup(transforms, map_frame, base_frame, stamp_of(message))
    points = map_points(message, transforms, map_frame)
    if sensor is None or points is None:
        return None
    x, y, z = sensor[:3, 3].tolist()
    above_floor = points - np.array([0, 0, z - sensor_height_m], np.float32)
    return Cloud(time, (x, y, sensor_height_m), thin(above_floor))


def map_event(message: Any, transforms: TransformBuffer, map_frame: str, time: float) -> Map | None:
    """From an OccupancyGrid. A latched map's stamp is old, so the latest transform places it."""
    info, cells = message.info, np.asarray(message.data, np.int8)
    if cells.size != info.width * info.height or not cells.size or not info.resolution > 0:
        raise InputError(
            f"a map of {info.width}x{info.height} cells of {info.resolution:g} m "
            f"came with {cells.size} values"
        )
    frame = _lookup(transforms, map_frame, frame_of(message) or map_frame, None)
    if frame is None:
        return None
    place, q = info.origin.position, info.origin.orientation
    x, y, _, _ = (frame @ (place.x, place.y, place.z, 1.0)).tolist()
    yaw = yaw_from_quaternion((q.x, q.y, q.z, q.w)) if q.z else 0.0  # some leave it all zero
    origin = Pose(x, y, pose_from_matrix(frame).yaw + yaw)
    return Map(time, origin, float(info.resolution), cells.reshape(info.height, info.width))


def terrain_event(points: Array, robot: Point, time: float) -> Terrain:
    """From a terrain map's x, y and intensity (n, 3), which is the height above the floor."""
    corner = np.floor(np.subtract(robot, _TERRAIN_REACH_M) / _TERRAIN_CELL_M)
    side = round(2 * _TERRAIN_REACH_M / _TERRAIN_CELL_M)
    at = np.floor(points[:, :2] / _TERRAIN_CELL_M) - corner
    inside = ((at >= 0) & (at < side)).all(axis=1)
    columns, rows = at[inside].astype(int).T
    cells, solid = np.full((side, side), -1, np.int8), points[inside, 2] >= _TERRAIN_OBSTACLE_M
    cells[rows, columns] = 0
    cells[rows[solid], columns[solid]] = 100
    x, y = (corner * _TERRAIN_CELL_M).tolist()
    return Terrain(time, Pose(x, y, 0.0), _TERRAIN_CELL_M, cells)


def plan_event(points: Array, time: float) -> BasePlan:
    """From a path's points (n, 2), of which only as many are kept as a zone's edge can tell."""
    along = np.concatenate([[0.0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])
    _, kept = np.unique(along // _PLAN_SPACING_M, return_index=True)
    return BasePlan(time, tuple(map(tuple, points[[*kept, -1]].round(3).tolist())))


def map_points(message: Any, transforms: TransformBuffer, map_frame: str) -> Array | None:
    """A PointCloud2's points in the map frame."""
    pose = _lookup(transforms, map_frame, frame_of(message), stamp_of(message))
    if pose is None:
        return None
    return np.asarray(cloud_points(message) @ pose[:3, :3].T + pose[:3, 3], np.float32)


def cloud_points(message: Any, names: Sequence[str] = "xyz") -> Array:
    """A PointCloud2's finite points, as float32, with a column for each of those fields."""
    if not message.width * message.height:
        return np.zeros((0, len(names)), np.float32)
    fields = {field.name: field for field in message.fields}
    order, step = ">" if message.is_bigendian else "<", message.point_step
    strides = (max(message.row_step, message.width * step), step)
    try:
        data = np.frombuffer(message.data, np.uint8)
        axes: list[Array] = [
            np.ndarray(
                (message.height, message.width),
                order + _FIELD_TYPES[fields[axis].datatype],
                data,
                fields[axis].offset,
                strides,
            )
            for axis in names
        ]
    except KeyError:
        needed = f"{', '.join(names[:-1])} and {names[-1]}"
        raise InputError(f"a cloud needs numbers {needed}, and has {list(fields)}") from None
    except (TypeError, ValueError):
        count = message.width * message.height
        raise InputError(f"a cloud of {count} points has only {len(message.data)} bytes") from None
    points = np.stack(axes, axis=-1).reshape(-1, len(names)).astype(np.float32)
    return np.asarray(points[np.isfinite(points).all(axis=1)])


def thin(points: Array) -> Array:
    """One point of each voxel, and no more than MAX_CLOUD_POINTS."""
    voxels = np.floor(points / CLOUD_VOXEL_M).clip(-(2**19), 2**19).astype(np.int64)
    _, first = np.unique(voxels @ (2**42, 2**21, 1), return_index=True)
    return np.asarray(points[first[:: max(1, math.ceil(len(first) / MAX_CLOUD_POINTS))]])


def _lookup(
    transforms: TransformBuffer, target: str, source: str, stamp: float | None
) -> Array | None:
    try:
        return transforms.lookup(target, source, stamp, TRANSFORM_SLACK_S)
    except TransformError:
        return None
