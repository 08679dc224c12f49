"""A thing's shape: how far it reaches in twelve level directions, then up, then down.

Each is one number in the map frame, so many views are fused by a quantile of each, which no single
bad observation can move. Functions take one hull, or rows of them.
"""

import numpy as np

from sightline.geometry import Array, Point3
from sightline.records import Lift, OrientedBox
from sightline.views import View

_SIDES = 12
_HALF, _QUARTER = _SIDES // 2, _SIDES // 4
_ANGLES = np.arange(_SIDES) * 2 * np.pi / _SIDES
_OUTWARD = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_CORNER_OF_SIDES = np.linalg.inv(np.stack([_OUTWARD, np.roll(_OUTWARD, -1, axis=0)], axis=1))
_FAR, _NEAR = np.r_[:_HALF, _SIDES], np.r_[_HALF:_SIDES, _SIDES + 1]  # each axis's two ends
_LEAST_SIDE_M = 0.04
WIDTH = _SIDES + 2
UP, DOWN = _SIDES, _SIDES + 1


def of_lift(lift: Lift) -> Array:
    points = np.array([*lift.outline, lift.position[:2]])
    return np.concatenate([(points @ _OUTWARD.T).max(axis=0), (lift.top, -lift.bottom)])


def fused(hulls: Array, weights: Array, quantile: float) -> Array:
    order = np.argsort(hulls, axis=0)
    below = np.cumsum(weights[order], axis=0)
    rows, columns = (below >= quantile * below[-1]).argmax(axis=0), np.arange(WIDTH)
    return np.asarray(hulls[order[rows, columns], columns])


def centre(hulls: Array) -> Array:
    level = (hulls[..., UP, None] - hulls[..., DOWN, None]) / 2
    return np.concatenate([hulls[..., :_SIDES] @ _OUTWARD / _HALF, level], axis=-1)


def widths(hulls: Array) -> Array:
    """Along each of six level axes, then the height."""
    return np.asarray(np.maximum(hulls[..., _FAR] + hulls[..., _NEAR], 0.0))


def radius(hulls: Array) -> Array:
    return np.asarray(widths(hulls)[..., :_HALF].max(axis=-1) / 2)


def outline(hulls: Array) -> Array:
    """(..., 12, 2): where each side meets the next."""
    sides = hulls[..., :_SIDES]
    pairs = np.stack([sides, np.roll(sides, -1, axis=-1)], axis=-1)
    return np.asarray((_CORNER_OF_SIDES @ pairs[..., None])[..., 0])


def in_picture(hulls: Array, view: View) -> Array:
    """(..., 4): the box that each would get if nothing hid it. It is empty if out of view."""
    rim = outline(hulls)
    corners = np.empty((*rim.shape[:-2], 2, _SIDES, 3))
    corners[..., :2] = rim[..., None, :, :]
    corners[..., 2] = (hulls[..., UP:] * (1, -1))[..., None]
    pixels = view.to_pixels(corners)[..., :2]
    size = (view.camera.width, view.camera.height)
    low, high = (np.clip(end(pixels, axis=(-3, -2)), 0, size) for end in (np.min, np.max))
    ahead = view.to_pixels(centre(hulls))[..., 2:] > 0
    return np.asarray(np.concatenate([low, high], axis=-1) * ahead)


def overlap(one: Array, other: Array, slack: Array | float) -> tuple[Array, Array]:
    """From 0 to 1: how nearly they fill the same space, and how much of `one` is in `other`."""
    shared, joint = (pick(one, other) for pick in (np.minimum, np.maximum))
    common = np.maximum(shared[..., _FAR] + shared[..., _NEAR] + slack, 0.0)
    return _mean(common / (widths(joint) + slack)), _mean(common / (widths(one) + slack))


def gap(one: Array, other: Array) -> tuple[Array, Array]:
    """How far apart they are on the level, and in height. It is negative where they overlap."""
    apart = -np.minimum(one[..., _FAR] + other[..., _NEAR], other[..., _FAR] + one[..., _NEAR])
    return apart[..., :_HALF].max(axis=-1), apart[..., _HALF]


def oriented_box(hull: Array) -> OrientedBox:
    """The least of the three that its sides make."""
    *level, height = np.maximum(widths(hull), _LEAST_SIDE_M).round(3).tolist()
    side = min(range(_QUARTER), key=lambda side: level[side] * level[side + _QUARTER])
    middle: Point3 = tuple(centre(hull).round(3).tolist())
    size = level[side], level[side + _QUARTER], height
    return OrientedBox(centre=middle, size=size, heading=round(float(_ANGLES[side]), 3))


def _mean(shares: Array) -> Array:
    """Of the shares along each axis. The worst level one counts as much as all the others."""
    level = shares[..., :_HALF]
    return np.asarray(np.sqrt(level.min(axis=-1) * level.mean(axis=-1) * shares[..., _HALF]))
