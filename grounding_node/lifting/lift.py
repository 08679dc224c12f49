"""From a box in a view to a place in the map, by the object's own depth."""

import math

import cv2
import numpy as np

from grounding_node.lifting.depth_grid import CELLS, RIM, DepthGrid, columns_with_depth, pool_depth
from grounding_node.lifting.foreground import own_cells
from grounding_node.lifting.no_depth import floor_range, infer_surface
from sightline.geometry import Array, Point
from sightline.records import Lift, PixelBox
from sightline.views import View

FLOOR_M = 0.04
OUTLINE_POINTS = 8
SLIT_PX = 7.0
_FLOOR_WARP = 0.03  # a stereo camera's floor may rise by this share of its range


def lift_box(view: View, box: PixelBox) -> Lift | None:
    """Where the boxed object is, or None if depth cannot tell. Colour is never read."""
    first, last = columns_with_depth(view)
    left, top = max(box[0], first), max(box[1], 0.0)
    right, bottom = min(box[2], last), min(box[3], view.camera.height)
    if not (right > left and bottom > top):
        return None
    grid = pool_depth(view, (left, top, right, bottom))
    # A book lying flat makes a low box too, so it takes less to be a sliver that way.
    sliver = right - left < min(SLIT_PX, (bottom - top) / 2.5) or bottom - top < 1.0
    eye_height = float(view.map_from_camera[2, 3]) - view.floor_z
    near = floor_range(grid, eye_height) < grid.in_range_m
    own = own_cells(grid, _on_floor(grid, eye_height), sliver, near)
    inferred = None if sliver else infer_surface(view, grid, own)
    if inferred is not None:
        return _measure(view, inferred, inferred.inside > 0, inferred=True)
    return None if own is None else _measure(view, grid, own, inferred=False)


def _measure(view: View, grid: DepthGrid, own: Array, inferred: bool) -> Lift:
    eye_height = float(view.map_from_camera[2, 3]) - view.floor_z
    depths = 1.0 / grid.inside[own]
    heights = np.sort(eye_height + grid.rays[own][:, 2] * depths)
    stray = len(heights) // 50
    low, high = max(0.0, float(heights[stray])), max(0.0, float(heights[-1 - stray]))
    rim = _near_and_far(grid, own) + view.origin
    middle = rim.mean(axis=0)
    if grid.blurred:  # the rim may have strayed along a ramp, which the cells' median resists
        bulk = np.median(grid.rays[own][:, :2] * depths[:, None], axis=0) + view.origin
        middle = (middle + bulk) / 2
    x, y = (float(value) for value in middle)
    return Lift(
        position=(x, y, (low + high) / 2),
        outline=convex_outline(rim),
        extent=width_across(rim, view.origin, (x, y)),
        bottom=low,
        top=high,
        height=float(np.ptp(grid.rays[..., 2]) * np.median(depths)) * CELLS / (CELLS - 1),
        range=math.dist(view.origin, (x, y)),
        inferred=inferred,
    )


def convex_outline(points: Array) -> tuple[Point, ...]:
    """The hull of points (n, 2), in a few corners. A flat thing's may have only one or two."""
    centre = points.mean(axis=0)
    hull = cv2.convexHull((points - centre).astype(np.float32))
    slack = 0.005
    while len(hull) > OUTLINE_POINTS:
        hull = cv2.approxPolyDP(hull, slack, closed=True)
        slack *= 2
    return tuple((x, y) for x, y in np.round(hull[:, 0] + centre, 3).tolist())


def width_across(points: Array, origin: Point, position: Point) -> float:
    """How wide points (n, 2) are across the line of sight from `origin` to `position`."""
    heading = math.atan2(position[1] - origin[1], position[0] - origin[0])
    return float(np.ptp(points @ (-math.sin(heading), math.cos(heading))))


def _on_floor(grid: DepthGrid, eye_height: float) -> Array:
    """Cells no higher than the floor, within their noise, or a little higher and as level as it."""
    inverse, drop = grid.inside, -grid.rays[..., 2]
    above_floor = max(eye_height - FLOOR_M, FLOOR_M)
    on = inverse < drop / above_floor + 2 * grid.noise
    low = inverse < (drop + _FLOOR_WARP) / above_floor
    # Down a level floor, inverse depth grows by the same step from row to row.
    step = np.gradient(grid.inverse, axis=0)[RIM:-RIM, RIM:-RIM]
    expected = grid.tall / CELLS / above_floor
    level = (step > (expected + grid.noise) / 2) & (step < 2 * expected)
    return np.asarray((inverse > 0) & (drop > 0) & (on | (low & level)))


def _near_and_far(grid: DepthGrid, own: Array) -> Array:
    """Each column's nearest and furthest point, from the camera, with the noise taken out."""
    counts = own.sum(axis=0)
    columns = np.flatnonzero(counts >= min(3, counts.max()))
    counts = counts[columns]
    inverse = np.where(own, grid.inside, np.inf)
    order = np.argsort(inverse, axis=0)
    stray = counts // 16
    rows = order[np.stack([stray, counts // 2, counts - 1 - stray]), columns]
    far, middle, near = inverse[rows, columns]
    far = np.minimum(far + 2.5 * grid.noise, middle)
    near = np.maximum(near - 2.5 * grid.noise, middle)
    ends = grid.rays[rows[[0, 2]], columns][..., :2] / np.stack([far, near])[..., None]
    return np.asarray(ends.reshape(-1, 2))
