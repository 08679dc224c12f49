"""One picture to ask about, with whatever is known of its depth, lens and pose."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from grounding_node.camera.images import encode_picture
from grounding_node.camera.rgbd import BODY_FROM_OPTICAL
from sightline.errors import InputError
from sightline.geometry import Array, Point3, Pose
from sightline.settings.camera import CameraSettings
from sightline.views import Pinhole, View

CAMERA = "camera"  # the frame of places when there is no other: x ahead, y left, z up
NOMINAL_FOV_DEG = 70.0  # for a picture with no depth, where nothing that is shown depends on it
_NO_FLOOR_M = 100.0  # a height at which the lift meets no floor


@dataclass(frozen=True, eq=False)
class Still:
    view: View
    label: str
    frame: str | None  # in which places are given; None with no depth
    frame_from_view: Array = field(default_factory=lambda: np.eye(4))

    def place(self, position: Point3) -> Point3:
        """A lift's position, in `frame`."""
        x, y, z, _ = self.frame_from_view @ (*position[:2], position[2] + self.view.floor_z, 1.0)
        return float(x), float(y), float(z)


class Optics(NamedTuple):
    """A lens as the user gives it: a horizontal field of view, or "fx,fy,cx,cy" in pixels."""

    fov_deg: float | None = None
    intrinsics: str | None = None

    @property
    def given(self) -> bool:
        return self.fov_deg is not None or self.intrinsics is not None

    def pinhole(self, width: int, height: int) -> Pinhole:
        if self.intrinsics is None:
            degrees = NOMINAL_FOV_DEG if self.fov_deg is None else self.fov_deg
            if not 1 <= degrees <= 170:
                raise InputError(f"--fov {degrees:g}: give the width in degrees, from 1 to 170")
            focal = width / 2 / math.tan(math.radians(degrees) / 2)
            return Pinhole(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)
        if self.fov_deg is not None:
            raise InputError("give either --fov or --intrinsics, and not both")
        try:
            fx, fy, cx, cy = (float(word) for word in self.intrinsics.replace(",", " ").split())
        except ValueError:
            raise InputError(f"--intrinsics {self.intrinsics}: write it as fx,fy,cx,cy") from None
        if not (1 <= fx < 1e6 and 1 <= fy < 1e6 and 0 <= cx <= width and 0 <= cy <= height):
            raise InputError(
                f"--intrinsics {self.intrinsics}: these are not fx,fy,cx,cy in the pixels of a "
                f"{width}x{height} picture"
            )
        return Pinhole(width, height, fx, fy, cx, cy)


def plain_view(
    bgr: Array, depth_mm: Array | None, camera: Pinhole, settings: CameraSettings
) -> View:
    """From a level camera at the origin, with no floor in reach."""
    depth = np.zeros(bgr.shape[:2], np.uint16) if depth_mm is None else depth_mm
    kind, here = settings.picture_format, Pose(0.0, 0.0, 0.0)
    picture = encode_picture(bgr, kind)
    return View("look", 0, 0.0, picture, kind, depth, camera, BODY_FROM_OPTICAL, here, -_NO_FLOOR_M)


def unposed(view: View, label: str) -> Still:
    """A `plain_view`, with places from the camera if it has depth."""
    return Still(view, label, CAMERA if view.depth_mm.any() else None)
