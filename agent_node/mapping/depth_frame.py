"""What a view's depth says about the space in front of the camera."""

import numpy as np

from sightline.geometry import Array
from sightline.spatial.own_body import is_own_body
from sightline.views import View

_COLUMNS = 80
_NEAREST_M = 0.2  # a point nearer the lens than this is out of the picture
_MM_PER_M = 1000.0


class DepthFrame:
    """A view's depth in coarse blocks. A block's median removes most noise and fills holes."""

    def __init__(self, view: View, robot_radius_m: float | None = None) -> None:
        """The robot's own body is no surface, and hides whatever is behind it."""
        self.view = view
        self._block = block = max(2, view.camera.width // _COLUMNS // 2 * 2)
        rows, columns = view.camera.height // block, view.camera.width // block
        sampled = view.depth_mm[: rows * block : 2, : columns * block : 2]
        blocks = sampled.reshape(rows, block // 2, columns, block // 2).swapaxes(1, 2)
        ordered = np.sort(blocks.reshape(rows, columns, -1).astype(np.int32), axis=-1)
        middle = ordered.shape[-1] - 1 - np.count_nonzero(ordered, axis=-1) // 2
        median = np.take_along_axis(ordered, np.maximum(middle, 0)[..., None], axis=-1)[..., 0]
        self._depth = np.where(median > 0, median / _MM_PER_M, np.nan)
        if robot_radius_m is not None:
            points = self._points(*np.indices(self._depth.shape))
            self._depth[is_own_body(points, view.base.xy, robot_radius_m)] = 0.0

    def surfaces(self, within: float) -> Array:
        """Points (n, 3) on whatever is nearer than `within`."""
        return self._points(*np.nonzero((self._depth > 0) & (self._depth < within)))

    def _points(self, rows: Array, columns: Array) -> Array:
        u, v = ((index + 0.5) * self._block - 1.0 for index in (columns, rows))
        return self.view.to_map(u, v, self._depth[rows, columns])

    def room_behind(self, points: Array, margin: float = 0.0) -> Array:
        """How far the camera sees past each point (..., 3).

        Negative where something hides it, -inf outside the picture less `margin` (a share of each
        side), and NaN where there is no depth.
        """
        u, v, depth = np.moveaxis(self.view.to_pixels(points), -1, 0)
        rows, columns = self._depth.shape
        across, down = u / (columns * self._block), v / (rows * self._block)
        off_centre = np.maximum(abs(across - 0.5), abs(down - 0.5))
        inside = (depth > _NEAREST_M) & (off_centre < 0.5 - margin)
        room = np.full(depth.shape, -np.inf)
        seen = self._depth[
            (down[inside] * rows).astype(int), (across[inside] * columns).astype(int)
        ]
        room[inside] = seen - depth[inside]
        return room
