"""When each cell was last sensed, so that a correction to the pose can move the recent ones."""

import math
from collections.abc import Sequence

import numpy as np

from agent_node.mapping import sweeps
from agent_node.mapping.correction import PictureId, PoseCorrection, Ramp
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.grid import CELL, Grid, grown
from agent_node.mapping.saved import Saved
from sightline.events import Cloud, Scan
from sightline.geometry import Array, Point
from sightline.spatial.rigid import Rigid

# A scan passes over a drop, and reaches further than depth, so each has its own dates.
_SWEPT_AT, _PICTURED_AT = "swept_at", "pictured_at"
_OF_SWEEPS = ("scanned", "was_empty")
_OF_PICTURES = ("raised", "seen_over", "floor", "footing", "unseen ", "side ", "span ")  # prefixes
_NEVER = np.int32(-1)
_REACH_M = 10.0
_PAST_RAYS_M = 0.3  # takes in the surface that a ray ended on
_SECTORS = 120
_MOST_BANDS = 8  # cells move in so many rigid parts


class Recency:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._pictures: dict[PictureId, int] = {}
        self._ramp = Ramp()

    def note(self, sensed: Scan | Cloud | DepthFrame, moment: int) -> None:
        if isinstance(sensed, Scan):
            ranges = np.nan_to_num(sensed.ranges, nan=0.0, neginf=0.0, posinf=sensed.range_max)
            angles = (
                sensed.sensor.yaw + sensed.angle_min + sensed.angle_step * np.arange(len(ranges))
            )
            outline = sweeps.fan(sensed.sensor.xy, angles, np.minimum(ranges, _REACH_M))
            self._date(_SWEPT_AT, outline, moment)
        elif isinstance(sensed, Cloud):
            self._date(_PICTURED_AT, _fan_over(sensed.origin[:2], sensed.points), moment)
        else:
            view = sensed.view
            self._pictures[view.look, view.image_index] = moment
            self._date(_PICTURED_AT, _fan_over(view.origin, sensed.surfaces(_REACH_M)), moment)

    def correction(self, whole: Rigid, track: Sequence[Point]) -> PoseCorrection:
        """The next one."""
        correction = PoseCorrection(whole, track, self._ramp, self._pictures)
        self._ramp = correction.ramp
        return correction

    def move_cells(self, correction: PoseCorrection, stored: Saved | None) -> None:
        """Those that only repeat the `stored` map are blanked, for that to be laid down again."""
        self._move(_SWEPT_AT, _OF_SWEEPS, correction, stored)
        self._move(_PICTURED_AT, _OF_PICTURES, correction, stored)

    def _date(self, name: str, outline: Array, moment: int) -> None:
        part = self._grid.part(outline, _PAST_RAYS_M)
        part.layer(name, _NEVER)[grown(sweeps.filled(part, outline), _PAST_RAYS_M)] = moment

    def _move(
        self, dates: str, kinds: tuple[str, ...], correction: PoseCorrection, stored: Saved | None
    ) -> None:
        grid, count = self._grid, min(math.ceil(correction.size_m / CELL), _MOST_BANDS)
        by_moment = np.rint(np.r_[correction.shares, 0.0] * count).astype(np.int8)  # -1 is never
        band = by_moment[grid.layer(dates, _NEVER)]
        if not band.any():
            return
        old = grid.snapshot()
        left = grid.points(band > 0)
        parts = [
            _trace(old, band, number, correction.of_share(number / count))
            for number in np.unique(band[band > 0]).tolist()
        ]
        grid.hold(np.vstack([left, *(to for _, to in parts)]))
        window = stored.window_in(grid) if stored else None
        cells = [(grid.cells(source), grid.cells(to)) for source, to in parts]
        vacated = grid.cells(left)
        for name, fill in grid.fills.items():
            if name == dates or name.startswith(kinds):
                layer = grid.layer(name, fill)
                own = layer.copy()
                if stored and name in stored.arrays:
                    own[window][own[window] == stored.arrays[name]] = fill
                layer[vacated] = fill
                for source, to in cells:  # the newest last
                    layer[to] = np.where(own[source] != fill, own[source], layer[to])


def _trace(grid: Grid, band: Array, number: int, move: Rigid) -> tuple[Array, Array]:
    """For each cell that a band comes to cover: the point that it comes from, and its centre.

    It takes the rim of the band before with it, so that no crack opens between them.
    """
    mask = band == number
    if number > 1:
        mask |= grown(mask, 2 * CELL) & (band == number - 1)
    moved = move.points(grid.points(mask))
    target = Grid(tuple(moved[0]))
    target.hold(moved)
    to = target.points(grown(target.mask(moved), CELL))
    source = move.inverse.points(to)
    cells = grid.cells(source)
    taken = mask[cells] & (abs(grid.centres(*cells) - source) < CELL).all(axis=1)  # on the grid
    return source[taken], to[taken]


def _fan_over(origin: Point, points: Array) -> Array:
    """An outline that reaches the furthest of the points (n, 3) in each direction."""
    offsets, reach = points[:, :2] - origin, np.zeros(_SECTORS)
    sectors = np.floor(np.arctan2(offsets[:, 1], offsets[:, 0]) / math.tau * _SECTORS).astype(int)
    np.maximum.at(reach, sectors % _SECTORS, np.minimum(np.hypot(*offsets.T), _REACH_M))
    return sweeps.fan(origin, (np.arange(_SECTORS) + 0.5) / _SECTORS * math.tau, reach)
