"""Depth for a camera that has none, from the lidar points gathered so far."""

import cv2
import numpy as np

from sightline.geometry import Array
from sightline.views import Pinhole

VOXEL_M = 0.05
SLOTS = 1 << 19
CELL_PX = 4  # depth is drawn this much coarser than the picture
NEAREST_M = 0.25  # anything nearer is the robot itself
# Up to each depth, the widest gap in cells that is taken for a gap in the points, not in the thing.
_GAPS = ((0.8, 17), (1.6, 9), (3.2, 7), (np.inf, 5))
_HASH = np.array([73_856_093, 19_349_663, 83_492_791])


class PointStore:
    """The newest point of each voxel, in a hash table of fixed size.

    A voxel that collides with another overwrites it, so memory is bounded and what goes first is
    what has not been seen for longest.
    """

    def __init__(self) -> None:
        self._points = np.zeros((SLOTS, 3), np.float32)
        self._used = np.zeros(SLOTS, bool)

    def add(self, points: Array) -> None:
        points = points[(np.abs(points) < 1e6).all(axis=1)]
        keys = np.floor(points / VOXEL_M).astype(np.int64) @ _HASH
        slots = (keys ^ keys >> 19) & (SLOTS - 1)
        self._points[slots] = points
        self._used[slots] = True

    def around(self, eye: Array, reach_m: float) -> Array:
        """The points within reach, (3, n), measured from `eye`."""
        offsets = self._points.take(np.flatnonzero(self._used), axis=0) - eye.astype(np.float32)
        near = np.einsum("ij,ij->i", offsets, offsets) < reach_m**2
        return np.ascontiguousarray(offsets.compress(near, axis=0).T)


def draw_depth(offsets: Array, rotation: Array, camera: Pinhole) -> Array:
    """uint16 millimetres for a camera at the offsets' origin, with `rotation` optical to map."""
    optical = rotation.T.astype(np.float32) @ offsets
    x, y, z = optical.compress(optical[2] > NEAREST_M, axis=1)
    columns, rows = camera.width // CELL_PX, camera.height // CELL_PX
    u = (x / z * camera.fx + camera.cx + 0.5) / CELL_PX
    v = (y / z * camera.fy + camera.cy + 0.5) / CELL_PX
    seen = np.flatnonzero((u >= 0) & (u < columns) & (v >= 0) & (v < rows))
    inverse = np.zeros(rows * columns, np.float32)
    np.maximum.at(inverse, v[seen].astype(np.intp) * columns + u[seen].astype(np.intp), 1 / z[seen])
    inverse = _close_surfaces(inverse.reshape(rows, columns))
    millimetres = np.divide(1000, inverse, out=np.zeros_like(inverse), where=inverse > 0)
    size = (camera.width, camera.height)
    return cv2.resize(np.rint(millimetres).astype(np.uint16), size, interpolation=cv2.INTER_NEAREST)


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
