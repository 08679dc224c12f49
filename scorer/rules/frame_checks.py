"""Signs that a path is not in the scene's axes, units or frame, so that its marks mean nothing."""

import numpy as np

from scorer.rules.scenes import Scene
from sightline.geometry import Array

FLAT_WITHIN_M = 0.5  # a robot on one floor rises less than this
LEAST_OVERSIZE_M = 50.0  # an annotation may cover only a corner of the place
OVERSIZE = 5.0  # times the scene's width
FAR_OFF_M = 20.0


def doubts(points: Array, scene: Scene) -> tuple[str, ...]:
    """A note for each. The path is scored as it stands: a guess at its frame could flatter it."""
    x, y, z = np.ptp(points, axis=0)
    low, high = scene.bounds
    width, found = float((high - low).max()), []
    if z > max(FLAT_WITHIN_M, min(x, y)):
        found.append(
            f"The path spans {z:.1f} m in z and only {min(x, y):.1f} m in {'xy'[int(y <= x)]}, so "
            "it may be in a camera's axes, or have y up. It was scored with z up."
        )
    if max(x, y) > max(LEAST_OVERSIZE_M, OVERSIZE * width):
        found.append(
            f"The path spans {max(x, y):,.0f} and the scene {width:,.0f} m, so it may not be in "
            "metres. It was scored as metres."
        )
    elif (gap := np.hypot(*(points[:, :2].clip(low, high) - points[:, :2]).T).min()) > FAR_OFF_M:
        found.append(f"The path stays {gap:,.0f} m from the scene, so it may be in another frame.")
    return tuple(found)
