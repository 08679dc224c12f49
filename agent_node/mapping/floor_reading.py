"""What one picture or sweep says of the floor: where it is, where it is lower, and where blank.

Each ray that points down would meet a level floor at one spot. If its return lies under the floor,
that spot has none. Rays are binned by bearing and dip, and each bearing is read from near to far.
"""

import math
from enum import IntEnum

import numpy as np
from scipy.ndimage import maximum_filter

from agent_node.mapping.grid import distances
from sightline.events import Cloud
from sightline.geometry import Array, Point3
from sightline.spatial.own_body import is_own_body
from sightline.views import View


class Footing(IntEnum):
    """What is known of the floor at a spot. The values are stored in places."""

    UNSEEN = 0
    FLOOR = 1
    LOWER = 2
    # Too near for the sensor to see, and just beyond it is:
    PRESUMED = 3  # nothing amiss
    SUSPECT = 4  # a drop
    # It gave no depth, and the next thing beyond it is:
    SHINY = 5  # floor, or the foot of a wall
    BLANK = 6  # nothing
    HOLLOW = 7  # the far side of a hole


NO_DEPTH = (Footing.SHINY, Footing.BLANK, Footing.HOLLOW)

NEAR_M = 2.6  # from further off, a glossy floor can mirror a wall and seem to be a drop
REACH_M = 4.5  # floor further off is seen at too flat an angle

_SECTORS, _RINGS = 180, 90  # two degrees of bearing, and one of dip
_PICTURE_COLUMNS = 160
# From one ring to the next a wall rises by this, for each metre off. A floor rises by far less.
_WALL_RISE = math.radians(1) / np.sin(np.radians(np.arange(_RINGS) + 0.5)) ** 2
_LEVEL_SHARE = 0.5
_MOST_TILT = math.tan(math.radians(1.0))  # of the sensor, that levelling by the floor may leave
_SURELY_LOWER_M = 0.02  # on top of the step that the robot can take
_RIM_M = 0.04  # a face that hangs this far under the floor beyond it is the far side of a hole
_RIM_TILT_SHARE = 0.5  # beside a hole, it is safer to allow for less tilt
_RIM_RETURNS = 4  # within so many more, the floor beyond it shows
_SOME_FLOOR = 0.1  # of what a reading tells of near by. Less may be only the feet of walls.
_AT_FLOOR_M = 0.25  # the lowest return from a wall is no higher than this


class FloorReading:
    def __init__(self, camera: Point3, rays: Array | None, points: Array, step_m: float) -> None:
        """`points` (n, 3) are the returns, and `rays` (m, 3) all that the sensor tried.

        Where those are not known, it has tried everything beyond its nearest return.
        """
        self.origin, self._height = camera[:2], camera[2]
        offsets = points - camera
        run, height = _middle_returns(_downward(offsets), camera[2])
        tried = np.isfinite(run)
        if rays is None:
            tried = np.logical_or.accumulate(tried)
        else:
            tried.flat[_bins(_downward(rays))] = True
        states = _read_returns(run, height, step_m)
        gaps = _read_gaps(states, run, height)
        self._states = np.where(np.isfinite(run), states, gaps * tried)
        for drop in (Footing.HOLLOW, Footing.LOWER, Footing.BLANK):  # an edge's bin is partly over
            beside = maximum_filter(self._states == drop, 3, mode=("constant", "wrap"))
            self._states[beside & (self._states == Footing.FLOOR)] = drop
        near = self._states[: round(math.degrees(math.atan2(NEAR_M, self._height)))]
        self.shows_floor = np.sum(near == Footing.FLOOR) > _SOME_FLOOR * np.count_nonzero(near)
        # By bearing: whether floor should have shown near by. A wall may be all that there is.
        self.missed_floor = np.isin(near, NO_DEPTH).any(axis=0)
        self._add_blind_zone(tried, run, gaps)

    @classmethod
    def of_view(cls, view: View, radius_m: float, step_m: float) -> "FloorReading":
        stride = max(view.camera.width // _PICTURE_COLUMNS, 1)
        depth = view.depth_mm[::stride, ::stride] / 1000.0
        u, v = np.arange(depth.shape[1]) * stride, np.arange(depth.shape[0])[:, None] * stride
        x, y, z = view.to_map(np.array(0.0), np.array(0.0), np.array(0.0)).tolist()
        rays = view.to_map(u, v, np.array(1.0)) - (x, y, z)
        returns = np.add(rays * depth[..., None], (x, y, z))
        on_body = (depth > 0) & (returns[..., 2] > step_m)
        on_body &= is_own_body(returns, view.base.xy, radius_m)
        read = np.asarray(depth.any(axis=0))  # a stereo camera has a blind band at one side
        in_band = np.logical_or.accumulate(read) & np.logical_or.accumulate(read[::-1])[::-1]
        tried, met = (in_band & ~on_body).ravel(), ((depth > 0) & ~on_body).ravel()
        rays, returns = rays.reshape(-1, 3), returns.reshape(-1, 3)
        return cls((x, y, z), rays.compress(tried, axis=0), returns.compress(met, axis=0), step_m)

    @classmethod
    def of_cloud(cls, cloud: Cloud, radius_m: float, step_m: float) -> "FloorReading":
        offsets = cloud.points - cloud.origin
        points = cloud.points[np.hypot(*offsets[:, :2].T) > radius_m]
        return cls(cloud.origin, None, points, step_m)

    def at(self, points: Array) -> Array:
        """The `Footing` of each spot (..., 2)."""
        offsets = points - self.origin
        bins = _bins(np.concatenate([offsets, np.full_like(offsets[..., :1], -self._height)], -1))
        states = self._states.ravel()[bins]
        hidden = distances(points, self.origin) > self._open_m[bins % _SECTORS]
        return np.where((states == Footing.PRESUMED) & hidden, Footing.UNSEEN, states)

    def _add_blind_zone(self, tried: Array, run: Array, gaps: Array) -> None:
        """The floor that is too near to see goes by the nearest that is not."""
        nearest = tried.argmax(axis=0), np.arange(_SECTORS)
        beyond, met = gaps[nearest], np.isfinite(run[nearest])
        blind = np.select(
            [met & (beyond == Footing.HOLLOW), np.isin(beyond, (Footing.BLANK, Footing.HOLLOW))],
            [Footing.SUSPECT, Footing.BLANK],
            Footing.PRESUMED,
        )
        self._states = np.where(np.arange(_RINGS)[:, None] < nearest[0], blind, self._states)
        self._open_m = np.nan_to_num(run[np.isfinite(run).argmax(axis=0), nearest[1]], nan=np.inf)


def _downward(offsets: Array) -> Array:
    return offsets.compress(offsets[:, 2] < 0, axis=0)


def _bins(offsets: Array) -> Array:
    """Flat indices into (rings, sectors), for offsets (..., 3). Ring 0 is straight down."""
    x, y, z = np.moveaxis(offsets, -1, 0)
    sectors = (np.arctan2(y, x) / math.tau + 0.5) * _SECTORS
    rings = np.arctan2(np.sqrt(x * x + y * y), -z) / (math.pi / 2) * _RINGS
    return np.asarray(
        np.minimum(rings.astype(int), _RINGS - 1) * _SECTORS + sectors.astype(int) % _SECTORS
    )


def _middle_returns(offsets: Array, eye_height: float) -> tuple[Array, Array]:
    """For each bin, the distance and the height of its return of median height, or NaN."""
    bins = _bins(offsets)
    order = np.lexsort((offsets[:, 2], bins.astype(np.int16)))  # which NumPy sorts by radix
    counts = np.bincount(bins)
    filled, middles = np.flatnonzero(counts), np.cumsum(counts) - counts + counts // 2
    x, y, z = offsets.take(order[middles[filled]], axis=0).T
    run, height = np.full((2, _RINGS, _SECTORS), np.nan)
    run.flat[filled], height.flat[filled] = np.hypot(x, y), z + eye_height
    return run, height


def _read_returns(run: Array, height: Array, step_m: float) -> Array:
    """Each return is compared with the last floor before it, so a ramp or a tilt is no drop."""
    states = np.zeros(run.shape, np.int8)
    floor_run, floor_height, last_height = np.zeros((3, _SECTORS))
    in_hole: Array = np.zeros(_SECTORS, bool)
    for ring in np.flatnonzero(np.isfinite(run).any(axis=1)):
        r, h, met = run[ring], height[ring], np.isfinite(run[ring])
        tilt = _MOST_TILT * abs(r - floor_run)
        lower = h < np.minimum(floor_height - step_m - tilt, -step_m) - _SURELY_LOWER_M
        lower |= in_hole & (h < floor_height - _RIM_M - _RIM_TILT_SHARE * tilt)  # its far side
        level = abs(h - last_height) < _LEVEL_SHARE * _WALL_RISE[ring] * r
        floor = level & ~lower & (h > floor_height - step_m) & (h < step_m + 2 * _MOST_TILT * r)
        states[ring] = floor * Footing.FLOOR + lower * Footing.LOWER
        floor_run, floor_height = np.where(floor, (r, h), (floor_run, floor_height))
        last_height, in_hole = np.where(met, h, last_height), np.where(met, lower, in_hole)
    return states


def _read_gaps(states: Array, run: Array, height: Array) -> Array:
    """What each bin would be taken for if it had no return, by the next returns from it on."""
    bins = np.arange((_RINGS + 1) * _SECTORS).reshape(-1, _SECTORS)  # the last ring is for none
    beyond = np.where(np.isfinite(height), bins[:-1], bins[-1])
    beyond = np.vstack([np.minimum.accumulate(beyond[::-1], axis=0)[::-1], bins[-1], bins[-1]])
    heights = np.vstack([height, np.full(_SECTORS, np.nan)])
    kinds = np.vstack([states, np.full(_SECTORS, Footing.BLANK)])
    met = beyond[:_RINGS]
    first, first_kind = heights.take(met), kinds.take(met)
    rim, in_reach = np.zeros(height.shape, bool), run.take(met, mode="wrap") < REACH_M + 1
    for _ in range(_RIM_RETURNS):
        met = beyond.take(met + _SECTORS)
        is_floor = kinds.take(met) == Footing.FLOOR
        rim |= in_reach & is_floor & (first < np.minimum(heights.take(met), 0.0) - _RIM_M)
    return np.select(
        [rim | (first_kind == Footing.LOWER), first_kind == Footing.BLANK, first < _AT_FLOOR_M],
        [Footing.HOLLOW, Footing.BLANK, Footing.SHINY],
        Footing.UNSEEN,
    )
