"""Depth for a camera that has none, from the lidar points gathered so far."""

import cv2
import numpy as np

from sightline.geometry import Array
from sightline.views import Pinhole

VOXEL_M = 0.05
SLOTS = 1 << 19
CELL_PX = 4  # depth is drawn this much coarser than the picture
REACH_M = 20.0
NEAREST_M = 0.25  # anything nearer is the robot itself
SURFACE_SHARE = 0.12  # a point this much further off than a surface is hidden by it
GHOST_SHARE = 0.03  # and one this much nearer than the newest sweep is not there
# Up to each depth, the widest gap in cells that is taken for a gap in the points, not in the thing.
_GAPS = ((0.8, 17), (1.6, 9), (3.2, 5), (np.inf, 3))
_BESIDE = np.ones((5, 5), np.uint8)
_HASH = np.array([73_856_093, 19_349_663, 83_492_791])


class PointStore:
    """The newest point of each voxel, in a hash table of fixed size.

    A voxel that collides with another overwrites it, so memory is bounded and what goes first is
    what has not been seen for longest.
    """

    def __init__(self) -> None:
        self._points = np.zeros((SLOTS, 3), np.float32)
        self._used = np.zeros(SLOTS, bool)
        self._newest: Array = np.zeros((0, 3), np.float32)

    def add(self, points: Array) -> None:
        points = points[(np.abs(points) < 1e6).all(axis=1)].astype(np.float32)
        keys = np.floor(points / VOXEL_M).astype(np.int64) @ _HASH
        slots = (keys ^ keys >> 19) & (SLOTS - 1)
        self._points[slots] = self._newest = points
        self._used[slots] = True

    def around(self, eye: Array) -> tuple[Array, Array]:
        """All the points within reach, and the newest sweep's: (3, n), measured from `eye`."""
        stored = self._points.take(np.flatnonzero(self._used), axis=0)
        return _offsets(np.concatenate([stored, self._newest]), eye), _offsets(self._newest, eye)


def _offsets(points: Array, eye: Array) -> Array:
    offsets = np.ascontiguousarray(points.T) - eye.astype(np.float32)[:, None]
    near = np.einsum("ij,ij->j", offsets, offsets) < REACH_M**2
    return np.asarray(offsets.compress(near, axis=1))


def draw_depth(stored: Array, newest: Array, rotation: Array, camera: Pinhole) -> Array:
    """uint16 millimetres, from points (3, n) measured from the camera.

    `newest` is the last sweep. A stored point that it sees past is not there: it was noise from
    far off, or someone walking by. `rotation` takes the optical frame to the map's.
    """
    shape = (camera.height // CELL_PX, camera.width // CELL_PX)
    fresh = cv2.dilate(_nearest(*_project(newest, rotation, camera), shape), _BESIDE)
    limit = np.where(fresh > 0, fresh * (1 + GHOST_SHARE), np.inf).ravel()
    cells, readings = _project(stored, rotation, camera)
    there = np.flatnonzero(readings < limit[cells])
    cells, readings = cells[there], readings[there]
    inverse = _settle(_close_surfaces(_nearest(cells, readings, shape)), cells, readings)
    millimetres = np.divide(1000, inverse, out=np.zeros_like(inverse), where=inverse > 0)
    size = (camera.width, camera.height)
    whole = np.rint(millimetres).astype(np.uint16)
    return np.asarray(cv2.resize(whole, size, interpolation=cv2.INTER_NEAREST))


def _project(offsets: Array, rotation: Array, camera: Pinhole) -> tuple[Array, Array]:
    """The cell and the inverse depth of each point that is in view."""
    optical = rotation.T.astype(np.float32) @ offsets
    x, y, z = optical.compress(optical[2] > NEAREST_M, axis=1)
    columns, rows = camera.width // CELL_PX, camera.height // CELL_PX
    u = (x / z * camera.fx + camera.cx + 0.5) / CELL_PX
    v = (y / z * camera.fy + camera.cy + 0.5) / CELL_PX
    seen = np.flatnonzero((u >= 0) & (u < columns) & (v >= 0) & (v < rows))
    return v[seen].astype(np.intp) * columns + u[seen].astype(np.intp), 1 / z[seen]


def _nearest(cells: Array, readings: Array, shape: tuple[int, int]) -> Array:
    inverse = np.zeros(shape, np.float32)
    np.maximum.at(inverse.ravel(), cells, readings)
    return inverse


def _close_surfaces(inverse: Array) -> Array:
    """Join points into surfaces, so that what was seen from elsewhere does not show through.

    A morphological closing of inverse depth fills a surface's gaps and leaves its outline where it
    is. Near points lie further apart in the picture, so they get a wider kernel.
    """
    closed = inverse
    for depth, gap in _GAPS:
        band = np.where(inverse > 1 / depth, inverse, np.float32(0))
        kernel = np.ones((gap, gap), np.uint8)
        closed = np.maximum(closed, cv2.morphologyEx(band, cv2.MORPH_CLOSE, kernel))
    return closed


def _settle(front: Array, cells: Array, readings: Array) -> Array:
    """Move each surface back to the middle of its points, since the nearest are the noisiest."""
    behind = 1 - readings / front.ravel()[cells]
    on_it = behind < SURFACE_SHARE
    total, count = (
        cv2.blur(np.bincount(cells[on_it], weights, front.size).reshape(front.shape), (5, 5))
        for weights in (behind[on_it], np.ones(np.count_nonzero(on_it)))
    )
    return np.asarray(front * (1 - total / np.maximum(count, 1e-3)))
