"""How surely a route would meet a keep-out, if one were hidden at a given place."""

import math

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from agent_node.mapping.grid import CELL
from agent_node.planning.costmap import CostMap
from sightline.geometry import Array

_BODY_M = 0.15  # a thing reaches about this far from its hiding place, give or take `_DOUBT_M`
_DOUBT_M = 0.2
_EARLY_M = 0.2  # a drive is cut only once some risk has built up, which must not be too late
_BEFORE_LINE_M, _PAST_LINE_M = 0.2, 0.3  # of a gap: some point of a route that crosses is so near
_RAYS = 48
_PLACES_AT_ONCE = 64  # so that their samples stay in the processor's cache


def reach(keep_out_m: float) -> float:
    """From further than this, a hiding place is not met."""
    return keep_out_m + _BODY_M + _DOUBT_M + _EARLY_M


def to_things(costmap: CostMap, points: Array, places: Array, keep_out_m: float) -> Array:
    """(points, places): what each point adds to the chance, over that at the route's start."""
    met = np.clip(_depth(cdist(points, places), keep_out_m), 0.0, 1.0)
    point, place = np.nonzero(met)
    met[point, place] *= ~costmap.grid.crosses(costmap.walls, points[point], places[place], _BODY_M)
    return np.asarray(np.maximum(met - met[0], 0.0))


def to_gaps(points: Array, ones: Array, others: Array) -> Array:
    """(points, gaps): whether the point is at the line. To back away from one is no risk."""
    spans, offsets = others - ones, points[:, None] - ones
    widths = np.maximum(np.linalg.norm(spans, axis=1), CELL)
    along = (offsets * spans).sum(axis=-1) / widths
    before = (offsets[..., 0] * spans[:, 1] - offsets[..., 1] * spans[:, 0]) / widths
    before *= np.sign(before[0])
    at_line = (before < np.minimum(before[0] / 2, _BEFORE_LINE_M)) & (before > -_PAST_LINE_M)
    return np.asarray(at_line & (along > 0) & (along < widths), float)


def by_cell(costmap: CostMap, places: Array, chances: Array, keep_out_m: float) -> Array:
    """For each cell, the sum of chance times depth over the places with no wall between.

    The depth goes on rising where a meeting is already sure, so the way out is always downhill.
    """
    angles = np.linspace(0, math.tau, _RAYS, endpoint=False)
    ranges = np.arange(CELL / 2, reach(keep_out_m), CELL)
    rays = np.array([np.cos(angles), np.sin(angles)])[..., None] * ranges
    cells_per_sample = ranges * (math.tau / _RAYS) / CELL
    depths, sums = _depth(ranges, keep_out_m) * cells_per_sample, np.zeros(costmap.grid.shape)
    for first in range(0, len(places), _PLACES_AT_ONCE):
        some = slice(first, first + _PLACES_AT_ONCE)
        samples = np.moveaxis(places[some].T[..., None, None] + rays[:, None], 0, -1)
        rows, columns = costmap.grid.cells(samples)
        cells = rows * costmap.grid.shape[1] + columns
        walled = np.logical_or.accumulate(costmap.walls.take(cells) & (ranges > _BODY_M), axis=-1)
        weights = chances[some, None, None] * ~walled * depths
        np.add.at(sums.reshape(-1), cells.ravel(), weights.ravel())
    if len(places):
        near = costmap.grid.box(places, reach(keep_out_m) + 2 * CELL)
        sums[near] = cv2.blur(sums[near], (3, 3))  # as the rays fan out
    return sums


def _depth(apart: Array, keep_out_m: float) -> Array:
    """0 where a meeting becomes possible, and 1 where it is sure."""
    return (reach(keep_out_m) - apart) / (2 * _DOUBT_M)
