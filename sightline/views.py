"""A view: one picture, its depth, and where the camera was when it was taken."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from sightline.geometry import Array, Point, Pose

GLANCE = "glance"  # ends the name of a look that is only for the map, and is shown to no model


class Pinhole(NamedTuple):
    """An undistorted camera. Pixel (u, v) looks along ((u - cx) / fx, (v - cy) / fy, 1)."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    @property
    def field_of_view(self) -> float:
        """Horizontal, in radians."""
        return math.atan2(self.cx + 0.5, self.fx) + math.atan2(self.width - self.cx - 0.5, self.fx)


@dataclass(frozen=True, eq=False)
class View:
    """Rectified colour with depth aligned to it. The bag holds every field without loss."""

    look: str  # the look-around that this belongs to; never reused, even across missions
    image_index: int  # its number in that look, from 0
    stamp: float
    picture: bytes  # an image file; only the model and people look at it
    picture_format: Literal["png", "jpeg"]
    depth_mm: Array  # uint16 (height, width), along the optical axis; 0 is no reading
    camera: Pinhole
    map_from_camera: Array  # float64 (4, 4), for the optical frame: x right, y down, z forward
    base: Pose
    floor_z: float = 0.0  # the height of the floor under the robot, in the map frame

    @property
    def is_glance(self) -> bool:
        return self.look.endswith(GLANCE)

    @property
    def origin(self) -> Point:
        return (float(self.map_from_camera[0, 3]), float(self.map_from_camera[1, 3]))

    @property
    def heading(self) -> float:
        """Where the optical axis points, which need not be where the base does."""
        return math.atan2(self.map_from_camera[1, 2], self.map_from_camera[0, 2])

    def to_map(self, u: Array, v: Array, depth_m: Array) -> Array:
        """Points (..., 3) for pixels at the given depths. z is the height above the floor."""
        camera = self.camera
        x, y = (u - camera.cx) / camera.fx * depth_m, (v - camera.cy) / camera.fy * depth_m
        optical = np.stack(np.broadcast_arrays(x, y, depth_m), axis=-1)
        return np.asarray(optical @ self.map_from_camera[:3, :3].T + self._eye)

    def to_pixels(self, points: Array) -> Array:
        """(u, v, depth) for points (..., 3): `to_map` reversed. Depth is negative behind."""
        x, y, z = np.moveaxis((points - self._eye) @ self.map_from_camera[:3, :3], -1, 0)
        camera, front = self.camera, np.maximum(z, 1e-6)
        return np.stack(
            [x / front * camera.fx + camera.cx, y / front * camera.fy + camera.cy, z], -1
        )

    @property
    def _eye(self) -> Array:
        return np.asarray(self.map_from_camera[:3, 3] - (0.0, 0.0, self.floor_z))
