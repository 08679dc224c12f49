"""What the robot's camera can take in."""

from dataclasses import dataclass

import numpy as np

from sightline.geometry import wrap
from sightline.views import View


@dataclass(frozen=True)
class CameraGeometry:
    """The camera as its views have shown it to be."""

    field: float  # of one picture, across
    slopes: tuple[float, float]  # rise over run along the bottom and top of the picture
    height: float
    offset: float  # its heading less the base's
    all_round: bool

    @classmethod
    def of(cls, views: tuple[View, ...]) -> "CameraGeometry":
        view, camera = views[0], views[0].camera
        edges = view.to_map(np.array(camera.cx), np.array([camera.height - 1.0, 0.0]), np.array(1))
        height = float(view.map_from_camera[2, 3] - view.floor_z)
        low, high = (edges[:, 2] - height) / np.linalg.norm(edges[:, :2] - view.origin, axis=1)
        offset = wrap(view.heading - view.base.yaw)
        return cls(camera.field_of_view, (float(low), float(high)), height, offset, len(views) > 1)
