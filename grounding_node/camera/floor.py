"""Finds the floor in a view's depth, and corrects the camera's pose by it.

A mount is rarely within a degree of what TF says, and a base rocks. At 2 degrees out, the floor
3.5 m ahead seems 0.12 m high, which is an obstacle.
"""

import dataclasses
import math
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from sightline.geometry import Array
from sightline.views import View

MAX_TILT_RAD = math.radians(4.0)  # a plane further from TF's floor is a ramp or a bed
MAX_OFFSET_M = 0.08
HARMLESS_M = 0.04  # a floor that shows no further from TF's may be a rug, and is left alone
REACH_M = 4.0  # stereo depth warps beyond this
MIN_POINTS = 40  # of the SAMPLES x SAMPLES that are read
MIN_RUN_M = 0.4  # of floor, from near to far
SURE_RUN_M = 1.0  # a shorter patch may be a step, so it is allowed less tilt
SAMPLES = 64

_PLANES_TRIED = 128
_UNDER_M = 0.12
_MAX_SLOPE = 0.35  # between neighbouring samples of a level surface
# A patch of floor cannot tell height from tilt, so the fit leans on TF by these deviations.
_PRIOR = np.array([0.05, 0.015, 0.015])  # slope ahead, slope to the left, height in metres
_FIT_ERROR_M = 0.002  # of the whole patch: its errors are shared, and do not average out


class Floor(NamedTuple):
    """The floor as it appears by TF: z = ahead * x + left * y + height, from under the camera."""

    ahead: float
    left: float
    height: float
    error_m: float  # how far from z = 0 it gets, where it shows


def levelled(view: View) -> View:
    """The view with its floor level and at height 0; or as it was, if in doubt or already so."""
    floor = fit_floor(view)
    if floor is None or floor.error_m < HARMLESS_M:
        return view
    return dataclasses.replace(view, map_from_camera=corrected_pose(view, floor))


def corrected_pose(view: View, floor: Floor) -> Array:
    """`map_from_camera`, turned about the camera and raised so that `floor` is the floor."""
    normal = np.array([-floor.ahead, -floor.left, 1.0]) @ _level_axes(view)
    normal /= np.linalg.norm(normal)
    turn, _ = Rotation.align_vectors([[0.0, 0.0, 1.0]], [normal])
    pose = view.map_from_camera.copy()
    pose[:3, :3] = turn.as_matrix() @ pose[:3, :3]
    pose[2, 3] = view.floor_z + (pose[2, 3] - view.floor_z - floor.height) * normal[2]
    return np.asarray(pose)


def fit_floor(
    view: View, max_tilt: float = MAX_TILT_RAD, max_offset_m: float = MAX_OFFSET_M
) -> Floor | None:
    """RANSAC among the planes within these bounds of TF's floor. None if too little floor shows."""
    points, level = _sample(view, _MAX_SLOPE + max_tilt)
    x, y, z = points[level].T
    reach = np.hypot(x, y)
    low = np.abs(z) < max_offset_m + math.tan(max_tilt) * reach
    if low.sum() < MIN_POINTS:
        return None
    terms, z = np.column_stack([x, y, np.ones_like(x)])[low], z[low]
    tolerance = 0.01 + 0.003 * reach[low] ** 2
    triples = np.random.default_rng(0).integers(len(z), size=(_PLANES_TRIED, 3))
    planes = _solve(terms[triples], z[triples])
    planes = planes[_within(planes, max_tilt, max_offset_m)]
    if not len(planes):
        return None
    # Nothing lies under the floor, which tells it from a rug or a low shelf.
    above = (z - planes @ terms.T) / tolerance
    plane = planes[((np.abs(above) < 1).sum(axis=1) - (above < -3).sum(axis=1)).argmax()]
    for _ in range(3):
        on = np.abs(z - terms @ plane) < tolerance
        if on.sum() < MIN_POINTS:
            return None
        plane = _solve(terms[on], z[on])
    near, far = np.percentile(terms[on, 0], [2, 98])
    allowed = max_tilt * (1.0 if far - near >= SURE_RUN_M else 0.75)
    if far - near < MIN_RUN_M or on.mean() < 0.4 or not _within(plane, allowed, max_offset_m):
        return None
    ahead, left, height = plane.tolist()
    under = points @ (ahead, left, -1.0) + height > _UNDER_M
    if under.sum() > 0.15 * on.sum():  # a shiny floor mirrors a little; this is a low table's top
        return None
    return Floor(ahead, left, height, float(np.percentile(np.abs(terms[on] @ plane), 95)))


def level_heights(view: View) -> Array:
    """How high some points on the view's level surfaces are: its floor, tables and seats."""
    points, level = _sample(view, _MAX_SLOPE)
    return np.asarray(points[level, 2])


def _solve(terms: Array, z: Array) -> Array:
    """Ridge regression of heights (..., n) on terms (..., n, 3)."""
    transposed = np.swapaxes(terms, -1, -2) / terms.shape[-2]
    normal = transposed @ terms + np.diag((_FIT_ERROR_M / _PRIOR) ** 2)
    return np.asarray(np.linalg.solve(normal, transposed @ z[..., None])[..., 0])


def _within(planes: Array, max_tilt: float, max_offset_m: float) -> Array:
    slope = np.hypot(planes[..., 0], planes[..., 1])
    return np.asarray((slope <= math.tan(max_tilt)) & (np.abs(planes[..., 2]) <= max_offset_m))


def _sample(view: View, max_slope: float) -> tuple[Array, Array]:
    """Points (n, 3) within reach, as ahead, left and height; and which lie on level surfaces."""
    height, width = view.depth_mm.shape
    v, u = (np.linspace(0, side - 1, SAMPLES).astype(int) for side in (height, width))
    depth = view.depth_mm[v][:, u] / 1000.0
    points = view.to_map(u, v[:, None], np.where(depth > 0, depth, np.nan))
    points = (points - (*view.origin, 0.0)) @ _level_axes(view).T
    step = points[:-2] - points[2:]
    level = np.abs(step[..., 2]) < max_slope * np.hypot(step[..., 0], step[..., 1])
    inner = points[1:-1]
    within = np.hypot(inner[..., 0], inner[..., 1]) < REACH_M
    return inner[within], level[within]


def _level_axes(view: View) -> Array:
    """Rows: ahead, left and up, in the map frame."""
    cos, sin = math.cos(view.heading), math.sin(view.heading)
    return np.array([[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]])
