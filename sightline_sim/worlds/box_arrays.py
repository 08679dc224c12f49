"""Solid boxes as arrays, so that a ray or a point is tested against all of them at once."""

from collections.abc import Sequence

import numpy as np

from sightline.geometry import Array, Point
from sightline.truth.scene import Box


class BoxArrays:
    """A box's index is its place in `boxes`, which is not its id."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self.boxes = tuple(boxes)
        centres = np.array([box.center for box in boxes], np.float32).reshape(-1, 3)
        halves = np.array([box.size for box in boxes], np.float32).reshape(-1, 3) / 2
        yaws = np.array([box.yaw for box in boxes], np.float32)
        self.centre, self.half = centres[:, :2], halves[:, :2]
        self.bottom, self.top = centres[:, 2] - halves[:, 2], centres[:, 2] + halves[:, 2]
        self.cos, self.sin = np.cos(yaws), np.sin(yaws)

    def local(self, point: Point, which: Array) -> tuple[Array, Array]:
        """A point's x and y in the frames of the boxes `which`."""
        dx, dy = point[0] - self.centre[which, 0], point[1] - self.centre[which, 1]
        cos, sin = self.cos[which], self.sin[which]
        return dx * cos + dy * sin, dy * cos - dx * sin

    def distances(self, point: Point, which: Array) -> Array:
        """From a point to the footprint of each of the boxes `which`; 0 inside one."""
        x, y = self.local(point, which)
        beyond_x, beyond_y = np.abs(x) - self.half[which, 0], np.abs(y) - self.half[which, 1]
        return np.asarray(np.hypot(np.maximum(beyond_x, 0), np.maximum(beyond_y, 0)))
