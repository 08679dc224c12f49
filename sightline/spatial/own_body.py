"""A robot's sensors may show its own mast, posts or load. Those are no obstacle."""

import numpy as np

from sightline.geometry import Array, Point

_NOISE_M = 0.02  # a reading of the body's very rim may fall this far outside it


def is_own_body(points: Array, base: Point, radius_m: float) -> Array:
    """For points (..., 2 or 3): whether each is inside the footprint of a robot at `base`."""
    apart = np.hypot(points[..., 0] - base[0], points[..., 1] - base[1])
    return np.asarray(apart < radius_m + _NOISE_M)
