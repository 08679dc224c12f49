"""Quaternions (x, y, z, w, as in ROS), rotation matrices and yaw.

SciPy has these too, but importing it would double the start-up time of `sightline score`.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from sightline.geometry import Array, Pose

Quaternion = tuple[float, float, float, float]


def quaternion_from_yaw(yaw: float) -> Quaternion:
    return (0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2))


def yaw_from_quaternion(quaternion: ArrayLike) -> float:
    return pose_from_matrix(matrix_from((0.0, 0.0, 0.0), quaternion)).yaw


def pose_from_matrix(matrix: Array) -> Pose:
    """A 4x4 transform seen from above."""
    return Pose(float(matrix[0, 3]), float(matrix[1, 3]), math.atan2(matrix[1, 0], matrix[0, 0]))


def matrix_from(translation: ArrayLike, quaternion: ArrayLike) -> Array:
    """Transforms (..., 4, 4) from translations (..., 3) and quaternions (..., 4)."""
    unit = np.asarray(quaternion, dtype=float)
    x, y, z, w = np.moveaxis(unit / np.linalg.norm(unit, axis=-1, keepdims=True), -1, 0)
    matrix = np.zeros((*unit.shape[:-1], 4, 4))
    rotation = (
        (1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
        (2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
        (2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)),
    )
    matrix[..., :3, :3] = np.moveaxis(np.array(rotation), (0, 1), (-2, -1))
    matrix[..., :3, 3] = translation
    matrix[..., 3, 3] = 1.0
    return matrix


def quaternion_from_matrix(matrix: Array) -> Array:
    """Quaternions (..., 4) with w >= 0, from rotations (..., 3, 3) or transforms (..., 4, 4)."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(matrix[..., :3, :3], (-2, -1), (0, 1))
    # Each row is the quaternion times one of its own components. The longest is the most exact.
    rows = (
        (1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
        (xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
        (xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
        (zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
    )
    scaled = np.moveaxis(np.array(rows), (0, 1), (-2, -1))
    longest = np.diagonal(scaled, axis1=-2, axis2=-1).argmax(axis=-1)
    best = np.take_along_axis(scaled, np.asarray(longest)[..., None, None], axis=-2)[..., 0, :]
    unit = best / np.linalg.norm(best, axis=-1, keepdims=True)
    return np.where(unit[..., 3:] < 0, -unit, unit)


def invert(matrix: Array) -> Array:
    """The inverse of rigid transforms (..., 4, 4)."""
    inverse = matrix.copy()
    inverse[..., :3, :3] = np.swapaxes(matrix[..., :3, :3], -1, -2)
    inverse[..., :3, 3:] = -inverse[..., :3, :3] @ matrix[..., :3, 3:]
    return inverse


def slerp(start: Array, end: Array, share: Array) -> Array:
    """Quaternions (n, 4) a `share` (n, 1) of the short way from `start` to `end`."""
    start = start / np.linalg.norm(start, axis=-1, keepdims=True)
    end = end / np.linalg.norm(end, axis=-1, keepdims=True)
    cosine = np.sum(start * end, axis=-1, keepdims=True)
    angle = np.arccos(np.abs(cosine).clip(max=1.0)).clip(min=1e-9)
    end = np.where(cosine < 0, -end, end)
    return np.asarray(
        (np.sin((1 - share) * angle) * start + np.sin(share * angle) * end) / np.sin(angle)
    )
