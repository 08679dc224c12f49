"""Quaternions (x, y, z, w, as in ROS), rotation matrices and yaw.

SciPy is imported where it is used, so that the watchdog and most scores never load it.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from sightline.geometry import Array, Pose

Quaternion = tuple[float, float, float, float]


def quaternion_from_yaw(yaw: float) -> Quaternion:
    return (0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2))


def yaw_from_quaternion(quaternion: ArrayLike) -> float:
    """The heading of the turned x axis. The quaternion need not be of unit length."""
    x, y, z, w = np.asarray(quaternion, dtype=float)
    return math.atan2(2 * (x * y + z * w), w * w + x * x - y * y - z * z)


def pose_from_matrix(matrix: Array) -> Pose:
    """A 4x4 transform seen from above."""
    return Pose(float(matrix[0, 3]), float(matrix[1, 3]), math.atan2(matrix[1, 0], matrix[0, 0]))


def matrix_from(translation: ArrayLike, quaternion: ArrayLike) -> Array:
    """Transforms (..., 4, 4) from translations (..., 3) and quaternions (..., 4)."""
    from scipy.spatial.transform import Rotation

    turns = np.array(quaternion, dtype=float)
    rotation = Rotation.from_quat(turns.reshape(-1, 4)).as_matrix()
    return _matrix(translation, rotation.reshape(*turns.shape[:-1], 3, 3))


def quaternion_from_matrix(matrix: Array) -> Array:
    """Quaternions (..., 4) with w >= 0, from rotations (..., 3, 3) or transforms (..., 4, 4)."""
    from scipy.spatial.transform import Rotation

    turns = Rotation.from_matrix(np.array(matrix[..., :3, :3], dtype=float).reshape(-1, 3, 3))
    return np.asarray(turns.as_quat(canonical=True)).reshape(*matrix.shape[:-2], 4)


def invert(matrix: Array) -> Array:
    """The inverse of rigid transforms (..., 4, 4)."""
    inverse = matrix.copy()
    inverse[..., :3, :3] = np.swapaxes(matrix[..., :3, :3], -1, -2)
    inverse[..., :3, 3:] = -inverse[..., :3, :3] @ matrix[..., :3, 3:]
    return inverse


def interpolate(stamps: Array, poses: Array, times: Array) -> Array:
    """Transforms (n, 4, 4) at `times`, between poses (m, 7) at two or more rising `stamps`.

    They move in straight lines, and by the shorter turn. Beyond the ends, the nearest holds.
    """
    from scipy.spatial.transform import Rotation, Slerp

    turns = Slerp(stamps, Rotation.from_quat(poses[:, 3:]))(times.clip(stamps[0], stamps[-1]))
    shifts = np.column_stack([np.interp(times, stamps, axis) for axis in poses[:, :3].T])
    return _matrix(shifts, turns.as_matrix())


def _matrix(translation: ArrayLike, rotation: Array) -> Array:
    matrix = np.zeros((*rotation.shape[:-2], 4, 4))
    matrix[..., :3, :3], matrix[..., :3, 3], matrix[..., 3, 3] = rotation, translation, 1.0
    return matrix
