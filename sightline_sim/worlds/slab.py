"""The part of a mesh that lies between two heights, as points along its edges."""

import numpy as np

from sightline.geometry import Array

_GRID_M = 0.01  # points are rounded to this
_SPACING_M = 0.02  # between points along an edge, seen from above
_BITS = 16  # for each coordinate in a sorting key, which gives 327 m either way


def edge_points(triangles: Array, low_m: float, high_m: float) -> Array:
    """Points (n, 3) along the edges of `triangles` (m, 3, 3), once cut to the two heights."""
    z = triangles[..., 2].T
    triangles = triangles[(np.maximum.reduce(z) > low_m) & (np.minimum.reduce(z) < high_m)]
    starts, ends = triangles.reshape(-1, 3), np.roll(triangles, 1, axis=1).reshape(-1, 3)
    cuts = []
    for height in (low_m, high_m):
        # A plane crosses two of a triangle's edges or none, so the crossings come in pairs.
        crossing = (starts[:, 2] > height) != (ends[:, 2] > height)
        start, along = starts[crossing], ends[crossing] - starts[crossing]
        cuts.append(start + along * ((height - start[:, 2]) / along[:, 2])[:, None])
    cut = np.vstack(cuts)
    points = _along(np.vstack([starts, cut[::2]]), np.vstack([ends, cut[1::2]]))
    points = np.hstack([points, cut.T])
    kept = (points[2] > low_m - _GRID_M / 2) & (points[2] < high_m + _GRID_M / 2)
    x, y, z = np.rint(points.compress(kept, axis=1) / _GRID_M).astype(np.int64) + 2 ** (_BITS - 1)
    keys = np.sort((x << _BITS | y) << _BITS | z)
    keys = keys[_ends_of_runs(keys >> _BITS)]
    steps = (keys[:, None] >> (2 * _BITS, _BITS, 0)) % 2**_BITS - 2 ** (_BITS - 1)
    return np.asarray(steps * _GRID_M)


def top_and_bottom(points: Array, cell_m: float) -> Array:
    """The lowest and the highest of the points in each cell of a grid."""
    cells = np.floor(points[:, :2] / cell_m).astype(np.int64) @ (2**_BITS, 1)
    order = np.argsort(cells * 2**_BITS + np.rint(points[:, 2] / _GRID_M).astype(np.int64))
    return np.asarray(points[order[_ends_of_runs(cells[order])]])


def _along(starts: Array, ends: Array) -> Array:
    """Points (3, n) from each start towards its end, which is another edge's start."""
    starts, along = np.ascontiguousarray(starts.T), np.ascontiguousarray((ends - starts).T)
    counts = (np.hypot(along[0], along[1]) / _SPACING_M).astype(np.intp) + 1
    places = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    steps = (along / counts.astype(np.float32)).repeat(counts, axis=1)
    return np.asarray(starts.repeat(counts, axis=1) + steps * places.astype(np.float32))


def _ends_of_runs(keys: Array) -> Array:
    """Which of some sorted keys are the first or the last of their value."""
    changes = np.ones(len(keys) + 1, bool)
    changes[1:-1] = keys[1:] != keys[:-1]
    return np.asarray(changes[:-1] | changes[1:])
