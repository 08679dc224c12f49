"""What many views agree on, for a map that is made from footage alone.

A robot takes the newest reading, since things move and it can look again. Footage cannot, and has
no scan, so there each view has a vote on each cube of space: it met a surface, saw through, or got
no depth. A stray reading is outvoted, and a black chair shows as space that is never seen through.
"""

import math
from itertools import pairwise

import cv2
import numpy as np

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.grid import CELL, Grid, grown
from agent_node.mapping.occupancy import Occupancy
from agent_node.sensor_model import free_margin
from sightline.geometry import Array
from sightline.settings.mission import RobotSettings
from sightline.settings.sensor import SensorModel
from sightline.views import View

_FLOOR_NOISE_M = 0.02
_MOST_VOTES = 250  # then all of a cube's are halved
_THROUGH_PER_MET = 2.0  # a cube may be seen through beside the surface that is in it
_SPECK_CELLS = 3  # so small an obstacle must have been met two more times than seen through

# Something that gives no depth.
_SECTORS, _LEAST_SECTORS = 8, 3  # from fewer bearings, the space before it cannot be told from it
_LEAST_BLANK, _BLANK_PER_THROUGH = 4, 8.0
_IN_RANGE_M = 6.0  # a ray that would meet the floor further off than this may have met nothing
_BY_FLOOR_M = 0.5  # where floor gives no depth either, its lack says nothing

_UNDER_FLOOR_M = 0.1  # on top of the robot's step
_LEAST_DROP_VOTES = 2


class Consensus:
    def __init__(self, floor: Occupancy, robot: RobotSettings, sensor: SensorModel) -> None:
        self._floor, self._sensor, self._step_m = floor, sensor, robot.step_m
        self._lowest_m = robot.step_m + _FLOOR_NOISE_M
        levels = max(math.ceil((robot.height_m - self._lowest_m) / CELL), 1)
        self._heights = self._lowest_m + CELL * (np.arange(levels) + 0.5)
        # A cube is empty if its top and its bottom are, so that a table's top cannot slip between.
        # Just over the floor there is too little room to see past anything.
        self._tested = np.append(self._heights[0], self._heights + CELL / 2)
        self._recalled_drops = floor.ground.marked_drops()

    def add(self, frame: DepthFrame) -> None:
        """Map a view, and count its votes."""
        self._floor.add_frame(frame)
        view, reach_m = frame.view, self._sensor.obstacle_range_m
        grid = self._floor.grid.cut(self._floor.grid.window(view.origin, reach_m))
        xy = grid.window_centres((slice(grid.shape[0]), slice(grid.shape[1])))
        offsets, eye_m = xy - view.origin, _eye_m(view)
        distance = np.linalg.norm(offsets, axis=-1)
        near, margin = distance < reach_m, free_margin(distance**2, self._sensor)
        surfaces = frame.surfaces(reach_m)
        surfaces = surfaces[np.linalg.norm(surfaces[:, :2] - view.origin, axis=1) < reach_m]
        levels = np.floor((surfaces[:, 2] - self._lowest_m) / CELL)
        sector = np.floor(np.arctan2(offsets[..., 1], offsets[..., 0]) / math.tau * _SECTORS)
        bearing = (1 << sector.astype(int) % _SECTORS).astype(np.uint8)
        rooms = (frame.room_behind(np.dstack([xy, np.full(grid.shape, z)])) for z in self._tested)
        for level, (low, high) in enumerate(pairwise(rooms)):
            met, below_m = grid.mask(surfaces[levels == level, :2]), eye_m - self._heights[level]
            blank = np.isnan(low) & np.isnan(high) & (distance * eye_m < _IN_RANGE_M * below_m)
            _vote(grid, level, met, near & ~met & (low > margin) & (high > margin), near & blank)
            _bearings(grid, level)[near & blank] |= bearing[near & blank]
        self._vote_on_floor(frame, grid, xy, near)

    def _vote_on_floor(self, frame: DepthFrame, grid: Grid, xy: Array, near: Array) -> None:
        view, ground = frame.view, np.dstack([xy, np.zeros(grid.shape)])
        depth_m = np.maximum(view.to_pixels(ground)[..., 2], CELL)
        room = frame.room_behind(ground)
        under_m = room / depth_m * _eye_m(view)  # where the ray ended
        level = (room > -CELL / 2) & (under_m < self._step_m)  # and not the foot of a nearer wall
        lower = under_m > self._step_m + _UNDER_FLOOR_M
        _vote(grid, "floor", near & level, near & lower, near & False)

    def settle(self) -> None:
        """Put the votes in place of the newest readings."""
        grid = self._floor.grid
        met, lower, _ = _votes(grid, "floor")
        floor, by_floor = met > lower, grown(met > 0, _BY_FLOOR_M)
        sure = (lower >= _LEAST_DROP_VOTES) & (lower > met)
        self._floor.ground.keep_drops(grown(sure, CELL) | grid.mask(self._recalled_drops))
        tops, (voted, backed) = np.zeros(grid.shape, np.float32), np.zeros((2, *grid.shape), bool)
        for level, height in enumerate(self._heights):
            met, through, blank = _votes(grid, level)
            dark = (blank >= _LEAST_BLANK) & (blank > _BLANK_PER_THROUGH * through) & by_floor
            dark &= cv2.LUT(_bearings(grid, level), _BIT_COUNTS) >= _LEAST_SECTORS
            solid = (met > 0) & (through <= _THROUGH_PER_MET * (met - 1.0))
            tops[solid | dark] = height
            voted |= dark | (met > 0)
            backed |= solid & (met > through + 1)
        parts = cv2.connectedComponents((tops > 0).view(np.uint8))[1].astype(int)
        stands = np.bincount(parts.ravel()) > _SPECK_CELLS
        stands[parts[backed]] = True
        self._floor.overrule(voted, tops * stands[parts], floor)


_BIT_COUNTS = np.array([number.bit_count() for number in range(256)], np.uint8)


def _eye_m(view: View) -> float:
    return float(view.map_from_camera[2, 3] - view.floor_z)


def _votes(grid: Grid, level: int | str) -> list[Array]:
    return [grid.layer(f"{kind} {level}", np.uint8(0)) for kind in ("met", "through", "blank")]


def _vote(grid: Grid, level: int | str, *cast: Array) -> None:
    counts = _votes(grid, level)
    full = np.max(counts, axis=0) >= _MOST_VOTES
    for count, votes in zip(counts, cast, strict=True):
        count[full] //= 2
        count += votes


def _bearings(grid: Grid, level: int) -> Array:
    """A bit for each sector from which the cube has given no depth."""
    return grid.layer(f"blank from {level}", np.uint8(0))
