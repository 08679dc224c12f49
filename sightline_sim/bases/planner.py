"""Paths over the base's costmap, found as NavFn finds them."""

import math

import cv2
import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from sightline.geometry import Array, Point
from sightline_sim.bases.costmap import RESOLUTION_M, Costmap

TOLERANCE_M = 0.5  # a blocked goal becomes the nearest reachable cell this close in x and y
_COMFORT_M = 0.21  # with less than this to spare beside a mark, a cell costs more
_MOVES = np.array([(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)])


def plan(costmap: Costmap, start: Point, goal: Point, zone_margin_m: float = 0.0) -> Array | None:
    """Points (n, 2), about a cell apart, from the start to the goal or to its stand-in."""
    if not costmap.holds(start) or costmap.keep_out[costmap.cell(start)]:
        return None
    clearance, lethal_m = _with_zones(costmap, zone_margin_m), costmap.lethal_m
    line = np.linspace(start, goal, int(math.dist(start, goal) / RESOLUTION_M) + 2)
    along = clearance[costmap.cells(line)]
    if along.min() >= max(lethal_m, min(lethal_m + _COMFORT_M, along[0], along[-1])):
        return line
    free = _free(costmap, clearance, start)
    end = _nearest_reachable(costmap, free, start, goal)
    if end is None:
        return None
    # Most paths stay close to the straight line, and a small window is searched much faster.
    for margin in (0.8, 3.0, 1000.0):
        window = costmap.window(start, end, margin)
        corner = np.array([window[0].start, window[1].start])
        ends = np.array([costmap.cell(start), costmap.cell(end)]) - corner
        cells = _cheapest(clearance[window] - lethal_m, free[window], ends)
        if cells is not None:
            return np.vstack([start, costmap.centres(*(cells[1:-1] + corner).T), end])
    return None


def _with_zones(costmap: Costmap, margin_m: float) -> Array:
    """Clearance, with keep-out zones lethal, and costly for `margin_m` round them."""
    if not costmap.keep_out.any():
        return costmap.clearance
    outside = cv2.distanceTransform((~costmap.keep_out).astype(np.uint8), cv2.DIST_L2, 5)
    graded = costmap.lethal_m + outside * RESOLUTION_M * _COMFORT_M / max(margin_m, 1e-6)
    return np.where(costmap.keep_out, 0, np.minimum(costmap.clearance, graded))


def _free(costmap: Costmap, clearance: Array, start: Point) -> Array:
    """Where the robot may go. One that is already too close to a mark may move off it."""
    free = clearance >= costmap.lethal_m
    around = costmap.window(start, start, costmap.lethal_m)
    free[around] |= clearance[around] >= clearance[costmap.cell(start)]
    return np.asarray(free)


def _nearest_reachable(costmap: Costmap, free: Array, start: Point, goal: Point) -> Point | None:
    _, regions = cv2.connectedComponents(free.view(np.uint8), connectivity=4)
    own = regions[costmap.cell(start)]
    if regions[costmap.cell(goal)] == own:
        return goal
    window = costmap.window(goal, goal, TOLERANCE_M)
    rows, columns = np.nonzero(regions[window] == own)
    if not rows.size:
        return None
    points = costmap.centres(rows + window[0].start, columns + window[1].start)
    x, y = points[np.linalg.norm(points - goal, axis=1).argmin()]
    return float(x), float(y)


def _cheapest(to_spare: Array, free: Array, ends: Array) -> Array | None:
    """The cells (n, 2) of the cheapest way between two cells, by Dijkstra's algorithm."""
    cells = np.argwhere(free)
    node = np.full((free.shape[0] + 2, free.shape[1] + 2), -1, np.int32)
    flat = (cells + 1) @ (node.shape[1], 1)
    node.flat[flat] = np.arange(len(cells))
    neighbours = node.ravel()[flat[:, None] + _MOVES @ (node.shape[1], 1)]
    # A blocked move becomes a loop, which keeps eight edges for every node.
    neighbours = np.where(neighbours < 0, node.ravel()[flat, None], neighbours)
    closeness = np.maximum(_COMFORT_M - to_spare[free], 0) / _COMFORT_M
    weights = (1 + 4 * closeness[:, None] ** 2) * np.hypot(*_MOVES.T)
    starts = np.arange(0, neighbours.size + 1, len(_MOVES))
    graph = csr_matrix((weights.ravel(), neighbours.ravel(), starts), (len(cells),) * 2)
    first, last = node[tuple((ends + 1).T)].tolist()
    costs, before = dijkstra(graph, indices=first, return_predecessors=True)
    if not np.isfinite(costs[last]):
        return None
    chain = [last]
    while chain[-1] != first:
        chain.append(before[chain[-1]])
    return np.asarray(cells[chain[::-1]])
