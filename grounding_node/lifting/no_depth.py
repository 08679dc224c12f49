"""Where a thing is that gives no depth of its own: glass, a screen, a mirror, a window.

It stands where the floor or table under it runs into it, or else it lies in the wall round it.
A thing beyond the camera's range gives no depth either, and must not be put on what is near. So
a place is inferred only where the camera is seen to measure at least as far.
"""

import dataclasses
import math
from typing import NamedTuple

import numpy as np

from grounding_node.lifting.depth_grid import CELLS, RIM, DepthGrid, level_rays
from sightline.geometry import Array
from sightline.views import View

FLOOR_BAND_M = 0.12  # a support this low is the floor
SEEN_THROUGH_M = 0.6  # readings this far behind where a thing must be are not its own
PITCH_ERROR_RAD = 0.02

_BOX, _BEFORE, _AFTER = slice(RIM, -RIM), slice(0, RIM - 1), slice(1 - RIM, None)
_SIDES = ((_BOX, _BEFORE), (_BOX, _AFTER), (_BEFORE, _BOX), (_AFTER, _BOX))
_LEFT_AND_RIGHT, _ALL_BUT_BELOW, _ABOVE, _BELOW = slice(0, 2), slice(0, 3), 2, 3
_INNER_COLUMNS = np.tile(np.pad(np.ones(CELLS - 2, bool), 1), (CELLS, 1))


class _Wall(NamedTuple):
    inverse: Array  # of the box's cells, were they on it
    closed: bool  # it shows on all four sides


def floor_range(grid: DepthGrid, eye_height: float) -> float:
    """The furthest that the object's lowest part can be, since it is not under the floor."""
    drop = -float(grid.rays[-4, :, 2].max()) - PITCH_ERROR_RAD  # the lower edge may be loose
    return eye_height / drop if drop > 0 and eye_height > 0 else math.inf


def infer_surface(view: View, grid: DepthGrid, own: Array | None) -> DepthGrid | None:
    """The grid with the object's likely surface in the box, or None if there is no better one.

    `own` marks the cells that were taken for the object, if any were.
    """
    sides = np.array([grid.inverse[side].ravel() for side in _SIDES])
    if own is None:
        inverse = _where_depth_ends(view, grid, sides)
    else:
        inverse = _in_front_of(view, grid, sides, grid.inside[own])
    if inverse is None:
        return None
    inside = np.where((grid.inside == 0 if own is None else True) & _INNER_COLUMNS, inverse, 0.0)
    if not inside.any():
        return None
    return dataclasses.replace(grid, inverse=np.pad(inside, RIM), noise=0.0)


def _where_depth_ends(view: View, grid: DepthGrid, sides: Array) -> Array | float | None:
    """The inverse depth of a thing that leaves a hole in the depth image."""
    rays, _ = level_rays(view, grid.u, grid.v)
    wall = _wall(view, grid, rays, sides)
    # A pane leaves its whole box empty, or only patches, where a vase leaves its own shape.
    # What is just below a pane may only hide its lower edge.
    empty = np.mean(grid.inside[3:-3, 3:-3] == 0)
    hangs = wall is not None and not 0.4 < empty < 0.85
    contact = _support(view, grid, rays, sides, hangs)
    return wall.inverse if wall and contact is None else contact


def _in_front_of(view: View, grid: DepthGrid, sides: Array, read: Array) -> Array | float | None:
    """The inverse depth of a thing whose readings are those of what shows through it, or in it."""
    clear = 1.0 / max(1.0 / read.max() - SEEN_THROUGH_M, 1e-3)
    eye_height = float(view.map_from_camera[2, 3]) - view.floor_z
    # Glass on the floor: the box holds only the background, which is too far to reach that low.
    runs_on = np.mean(np.abs(sides[_ALL_BUT_BELOW] / np.median(read) - 1) < 0.1) > 0.4
    if runs_on and clear < 1.0 / floor_range(grid, eye_height):
        return -float(grid.rays[-1, CELLS // 2, 2]) / eye_height
    if np.mean(sides > clear) < 0.7:
        return None
    wall = _wall(view, grid, level_rays(view, grid.u, grid.v)[0], sides)
    return wall.inverse if wall and wall.closed and np.median(wall.inverse) > clear else None


def _wall(view: View, grid: DepthGrid, rays: Array, sides: Array) -> _Wall | None:
    """The upright plane that surrounds the box. Inverse depth is linear across such a plane."""
    across = rays[..., :2] @ (math.sin(view.heading), -math.cos(view.heading))
    x = np.array([across[side].ravel() for side in _SIDES])
    read = sides > 0
    if read.sum() < CELLS:
        return None
    # Try the lines through pairs of readings that lie half of the surround apart.
    tried = np.argsort(x[read])[np.linspace(0, read.sum() - 1, 48).astype(int)]
    (x0, x1), (y0, y1) = (values[read][tried].reshape(2, -1, 1, 1) for values in (x, sides))
    tolerance = 3 * grid.noise + 0.02 * sides + (0.008 if grid.blurred else 0.0)
    lines = y0 + (y1 - y0) / np.maximum(x1 - x0, 1e-6) * (x - x0)
    inliers = read & (np.abs(lines - sides) < tolerance)
    best = inliers[inliers.sum(axis=(1, 2)).argmax()]
    if best.sum() < CELLS or np.ptp(x[best]) < 0.3 * grid.wide:
        return None
    plane = np.polyfit(x[best], sides[best], 1)
    nearer = sides - np.polyval(plane, x)
    in_picture = np.isfinite(sides).sum(axis=1)
    shown, count = in_picture > 0.15 * sides.shape[1], np.maximum(in_picture, 1)
    on_plane = (read & (np.abs(nearer) < tolerance)).sum(axis=1) / count
    framed = shown & (on_plane >= 0.4)
    # Furniture may hide the wall. But a side that is open may mean that this is only a doorway.
    covered = (read & (nearer > -tolerance)).sum(axis=1)
    is_open = (in_picture > 0.5 * sides.shape[1]) & (covered < 0.6 * in_picture)
    surrounded = (framed & ~is_open).sum() >= 2 + is_open.sum()
    in_a_band = on_plane[_BELOW] >= 0.7 and covered[_ABOVE] > 0.5 * sides.shape[1]  # of windows
    if is_open[_ABOVE] or not (surrounded or in_a_band):
        return None
    inverse = np.polyval(plane, across[_BOX, _BOX])
    if inverse.min() < 0.5 * sides[best].min():  # a wall seen edge on runs off to the horizon
        return None
    return _Wall(inverse, closed=bool(shown.all() and (on_plane >= 0.7).all()))


def _support(view: View, grid: DepthGrid, rays: Array, sides: Array, hangs: bool) -> float | None:
    """The inverse depth at which the surface under the box runs into the object.

    For a thing that probably `hangs` on a wall, that must be the floor or go on past it.
    """
    eye_height = float(view.map_from_camera[2, 3]) - view.floor_z
    rows, columns = _last_readings(grid)
    if not len(rows):
        return None
    inverse = grid.inverse[rows, columns]
    contact = float(np.median(inverse))
    height = eye_height + float(np.median(rays[rows, columns, 2] / inverse))
    # The hole is the object's own if depth resumes round it, further off or on every side.
    around = np.where(sides > 0, sides, np.inf)[_ALL_BUT_BELOW]
    as_far = (around < 1.05 * contact + 2 * grid.noise).mean(axis=1) > 0.5
    further = (around < 0.95 * contact - 2 * grid.noise).mean(axis=1) > 0.4
    backed = as_far.all() or further.sum() >= 2
    if height < FLOOR_BAND_M + PITCH_ERROR_RAD / contact:
        return contact if backed or 1.0 / contact < grid.in_range_m else None
    if rows.max() < RIM + 0.75 * CELLS:  # well inside the box, this is something in front
        return None
    if not hangs:
        return contact if backed else None
    beside = sides[_LEFT_AND_RIGHT]
    rise = np.array([rays[side][..., 2].ravel() for side in _SIDES[_LEFT_AND_RIGHT]])
    level = np.abs(eye_height + rise / np.maximum(beside, 1e-6) - height) < 0.03
    beside_hole = np.repeat(np.arange(CELLS) + RIM < rows.min(), RIM - 1)
    just_behind = (beside < contact) & (beside > 0.8 * contact)
    goes_on = (level & beside_hole & just_behind).sum(axis=1).min() >= 2
    return contact if goes_on and height < eye_height - 0.1 else None


def _last_readings(grid: DepthGrid) -> tuple[Array, Array]:
    """Rows and columns of the cells just under the lowest part of the hole in the box."""
    in_picture = int(np.isfinite(grid.inverse[RIM:, RIM + CELLS // 2]).sum())
    read = grid.inverse[RIM : RIM + in_picture, RIM + 2 : -RIM - 2] > 0
    unbroken = np.cumprod(read[::-1], axis=0).sum(axis=0)  # counted from the bottom
    columns = np.flatnonzero((unbroken > 0) & (unbroken < in_picture))
    if len(columns) < CELLS // 4:
        return columns[:0], columns[:0]
    rows = in_picture - unbroken[columns]
    lowest = rows >= min(rows.max() - 2, np.percentile(rows, 80))
    return rows[lowest] + RIM, columns[lowest] + RIM + 2
