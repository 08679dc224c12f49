"""Places a rug that was lifted onto the furniture in front of it, where its box meets the floor."""

import math

import numpy as np

from sightline.language.labels import label_fits
from sightline.records import Detection, Lift
from sightline.views import View

LYING_M = 0.15  # a lower thing lies flat on the floor
_ALWAYS_LYING = ("carpet", "doormat")
_OVAL = np.radians(np.arange(0, 360, 45))  # in its box, whose corners are mostly bare floor
_FURTHEST_M = 12.0


def laid_flat(box: Detection, noun: str, view: View) -> Lift | None:
    """Its lift as it is, unless that is off the floor and such a thing never is."""
    lift = box.lift
    if lift is None or lift.top < LYING_M or not any(label_fits(noun, n) for n in _ALWAYS_LYING):
        return lift
    left, top, right, bottom = box.box
    u = (left + right + (right - left) * np.cos(_OVAL)) / 2
    v = (top + bottom + (bottom - top) * np.sin(_OVAL)) / 2
    camera = view.to_map(np.zeros(1), np.zeros(1), np.zeros(1))[0]
    rays = view.to_map(u, v, np.ones(len(_OVAL))) - camera
    if (rays[:, 2] > -camera[2] / _FURTHEST_M).any():  # it hangs on a wall
        return lift
    rim = (camera - rays * camera[2] / rays[:, 2:])[:, :2]
    x, y = rim.mean(axis=0).tolist()
    return Lift(
        position=(x, y, 0.0),
        outline=tuple(map(tuple, rim.round(3).tolist())),
        extent=math.dist(rim[0], rim[len(rim) // 2]),
        bottom=0.0,
        top=0.0,
        height=lift.height,
        range=math.dist(view.origin, (x, y)),
        inferred=True,
    )
