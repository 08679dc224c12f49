"""Rays against boxes.

Boxes turn about z only and every sensor is level, so a picture's column is one ray seen from
above, and its row is one slope seen from the side. Each is cut with each box once, and the two
are combined only inside the box's rectangle on the screen.
"""

from typing import NamedTuple

import numpy as np

from sightline.geometry import Array, Point, Point3
from sightline_sim.worlds.box_arrays import BoxArrays

FACES = 4  # codes for each box: 0 its x faces, 1 its y faces, 2 its top and bottom
_CODE_BITS = 14
NOTHING = 2**_CODE_BITS - 1
_UNIT_M = 0.0005
_FAR_UNITS = 2 ** (32 - _CODE_BITS) - 1
FAR_M = _FAR_UNITS * _UNIT_M


class Hits(NamedTuple):
    reach: Array  # float32 (rows, columns), in lengths of the column's direction; FAR_M if none
    code: Array  # uint16: FACES * the box's index + its face, or NOTHING

    @property
    def objects(self) -> Array:
        """The index in `World.boxes` of what each ray met, or -1."""
        return np.where(self.code == NOTHING, -1, self.code.view(np.int16) // FACES)


def render(world: BoxArrays, eye: Point3, directions: Array, slopes: Array) -> Hits:
    """The first hit of each ray (*directions[column], slopes[row])."""
    which = _outside(world, eye)
    column_in, column_out, face = cut_footprints(world, which, eye[:2], directions)
    crossed = (column_in <= column_out) & (column_out > 0)
    ahead = crossed.any(axis=1)
    which, crossed = which[ahead], crossed[ahead]
    column_in, column_out = np.maximum(column_in[ahead], 0), column_out[ahead]
    nearest = np.where(crossed, column_in, FAR_M).min(axis=1, keepdims=True)
    furthest = np.where(crossed, column_out, 0).max(axis=1, keepdims=True)
    row_in, row_out = _cut_heights(world, which, eye[2], slopes)
    rows = (row_in <= furthest) & (row_out >= nearest)

    # A key holds a distance above a code, so that one minimum keeps both for the nearest hit.
    codes = (which * FACES).astype(np.uint32)[:, None]
    enter_column = _keys(np.where(crossed, column_in, FAR_M), codes + face[ahead])
    enter_row = _keys(row_in, codes + 2)
    leave_column, leave_row = _keys(column_out, NOTHING), _keys(row_out, NOTHING)
    keys = np.full((len(slopes), len(directions)), 2**32 - 1, np.uint32)
    deepest = np.full(len(directions), _FAR_UNITS << _CODE_BITS, np.uint32)
    for box in np.argsort(nearest[:, 0], kind="stable").tolist():
        across = _span(enter_column[box] < deepest)
        down = _span(rows[box]) if across else None
        if across is None or down is None:
            continue
        enter = np.maximum(enter_column[box, across], enter_row[box, down, None])
        hit = enter <= np.minimum(leave_column[box, across], leave_row[box, down, None])
        patch = keys[down, across]
        np.minimum(patch, enter, out=patch, where=hit)
        if world.top[which[box]] > 2.0 and nearest[box] > 0:  # a wall hides the rooms behind it
            np.minimum(deepest[across], keys[:, across].max(axis=0), out=deepest[across])
    code = keys.astype(np.uint16)
    code &= NOTHING
    keys >>= _CODE_BITS
    reach = keys.view(np.int32).astype(np.float32)
    reach *= _UNIT_M
    return Hits(reach, code)


def ranges(world: BoxArrays, which: Array, origin: Point, angles: Array) -> Array:
    """The distance to the first of the boxes `which` along each level ray; inf for none."""
    enter, leave, _ = cut_footprints(world, which, origin, unit_vectors(angles))
    hits = np.where((enter <= leave) & (enter > 0), enter, np.inf)
    return np.asarray(hits.min(axis=0, initial=np.inf), np.float32)


def in_sight(world: BoxArrays, which: Array, eye: Point3, points: Array) -> Array:
    """Whether none of the boxes `which` stands between the eye and each of `points` (n, 3)."""
    offsets = (points - eye).astype(np.float32)
    enter, leave, _ = cut_footprints(world, which, eye[:2], offsets[:, :2])
    enter_z, leave_z = _cut_heights(world, which, eye[2], offsets[:, 2])
    enter, leave = np.maximum(enter, enter_z), np.minimum(leave, leave_z)
    return np.asarray(~((enter <= leave) & (enter > 0) & (enter < 1)).any(axis=0))


def unit_vectors(angles: Array) -> Array:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1).astype(np.float32)


def cut_footprints(
    world: BoxArrays, which: Array, origin: Point, directions: Array
) -> tuple[Array, Array, Array]:
    """Where each ray enters and leaves each footprint, and whether it enters by a y face."""
    x, y = world.local(origin, which)
    cos, sin = world.cos[which, None], world.sin[which, None]
    dx, dy = np.ascontiguousarray(directions.T, np.float32)
    half_x, half_y = world.half[which, 0], world.half[which, 1]
    enter_x, leave_x = _cut_slab(-half_x - x, half_x - x, dx * cos + dy * sin)
    enter_y, leave_y = _cut_slab(-half_y - y, half_y - y, dy * cos - dx * sin)
    return np.maximum(enter_x, enter_y), np.minimum(leave_x, leave_y), enter_y > enter_x


def _cut_heights(
    world: BoxArrays, which: Array, height: float, slopes: Array
) -> tuple[Array, Array]:
    low, high = world.bottom[which] - height, world.top[which] - height
    return _cut_slab(low, high, slopes.astype(np.float32)[None])


def _cut_slab(low: Array, high: Array, rates: Array) -> tuple[Array, Array]:
    inverse = 1 / (rates + np.float32(1e-20))  # a ray along the slab meets it very far away
    first, second = low[:, None] * inverse, high[:, None] * inverse
    return np.minimum(first, second), np.maximum(first, second)


def _outside(world: BoxArrays, eye: Point3) -> Array:
    """A box that holds the eye is not drawn."""
    every = np.arange(len(world.boxes))
    level = (world.bottom <= eye[2]) & (eye[2] <= world.top)
    return np.flatnonzero(~(level & (world.distances(eye[:2], every) == 0)))


def _keys(distances: Array, codes: Array | int) -> Array:
    units = np.clip(distances, 0, FAR_M) / _UNIT_M + 0.5
    return np.asarray(units.astype(np.uint32) << _CODE_BITS | codes, np.uint32)


def _span(flags: Array) -> slice | None:
    places = flags.nonzero()[0]
    return slice(places[0], places[-1] + 1) if places.size else None
