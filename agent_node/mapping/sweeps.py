"""The geometry of one sweep of a scanner or a lidar."""

import math

import cv2
import numpy as np

from agent_node.mapping.grid import CELL, Grid
from sightline.geometry import Array, Point

CLOUD_REACH_M = 5.0
_CLOUD_SECTORS = 120
_RAY_SHORT_M = 1.5 * CELL  # a ray clears cells up to this far from its return
_JOIN_M = 0.35  # returns this close together are one surface: nothing drives between them
_IN_LINE_JOIN_M, _IN_LINE_COSINE = 0.75, 0.998  # and so are these, on a wall seen at a slant
_STOUT_M, _UNBROKEN_M = 0.05, 0.1  # an ankle is wider than this, and the leg of a chair is not


def ray_ends(origin: Point, angles: Array, ranges: Array) -> Array:
    return np.asarray(origin + ranges[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]))


def fan(origin: Point, angles: Array, ranges: Array) -> Array:
    """The outline of the floor that rays passed over, short of where they ended."""
    return np.vstack([origin, ray_ends(origin, angles, np.maximum(ranges - _RAY_SHORT_M, 0.0))])


def stout(returns: Array) -> Array:
    """Those returns (n, 2), in the order of their rays, that are of nothing thin enough to miss."""
    steps = np.linalg.norm(np.diff(returns, axis=0, prepend=np.inf), axis=1)
    firsts = np.flatnonzero(steps > _UNBROKEN_M)
    counts = np.diff(firsts, append=len(returns))
    widths = np.linalg.norm(returns[firsts + counts - 1] - returns[firsts], axis=1)
    return np.asarray(returns[np.repeat(widths >= _STOUT_M, counts)])


def cloud_fan(origin: Point, offsets: Array, solid: Array) -> Array:
    """The same for a cloud: each sector reaches its nearest solid return, or else its furthest."""
    bins, distances = _CLOUD_SECTORS, np.hypot(*offsets.T)
    sector = ((np.arctan2(offsets[:, 1], offsets[:, 0]) / math.tau + 0.5) * bins).astype(int) % bins
    reach = np.zeros(bins)
    np.maximum.at(reach, sector, np.minimum(distances, CLOUD_REACH_M))
    np.minimum.at(reach, sector[solid], distances[solid])
    return fan(origin, (np.arange(bins) + 0.5) / bins * math.tau - math.pi, reach)


def filled(grid: Grid, outline: Array) -> Array:
    swept = np.zeros(grid.shape, np.uint8)
    cv2.fillPoly(swept, [grid.corners(outline)], (1,))
    return swept.view(bool)


def surface_through(ends: Array) -> Array:
    """A scan's returns, joined where they are close together or in line with their neighbours."""
    steps = np.diff(ends, axis=0)
    lengths = np.hypot(*steps.T)
    units = steps / np.maximum(lengths, 1e-6)[:, None]
    bends = np.sum(units[1:] * units[:-1], axis=1)
    in_line = np.zeros(len(steps), bool)
    in_line[1:-1] = np.minimum(bends[1:], bends[:-1]) > _IN_LINE_COSINE
    joined = (lengths < _JOIN_M) | (in_line & (lengths < _IN_LINE_JOIN_M))
    shares = np.linspace(0, 1, 9)[1:-1, None, None]
    return np.vstack([ends, (ends[:-1][joined] + shares * steps[joined]).reshape(-1, 2)])
