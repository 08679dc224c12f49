"""The floor as the robot has found it, from scans, depth and any map that the robot has."""

import math

import cv2
import numpy as np
from shapely.geometry.base import BaseGeometry

from agent_node.mapping.coarse_depth import Sight
from agent_node.mapping.given_map import GivenMap
from agent_node.mapping.grid import CELL, Grid
from agent_node.mapping.newcomers import Newcomers
from agent_node.sensor_model import DEFAULT_SENSOR, free_margin
from sightline.events import Cloud, Map, Scan
from sightline.geometry import Array, Point
from sightline.settings.graph import COSTMAP_LETHAL
from sightline.settings.mission import RobotSettings
from sightline.settings.sensor import SensorModel

_AROUND_M = 4.0  # the grid always reaches this far from the robot
_MAP_REACH_M = 25.0  # so much of the robot's own map is copied round it,
_MAP_AGAIN_M = 5.0  # and again each time that it has come this far

# Scans and clouds.
_SCAN_REACH_M = 10.0
_CLOUD_REACH_M = 5.0
_CLOUD_SECTORS = 120
_CLOUD_CEILING_M = 2.0  # a higher return does not end a ray
_REPEAT_S, _REPEAT_M = 2.0, 0.3  # a sweep this soon after the last, and this near it, is skipped
_RAY_SHORT_M = 1.5 * CELL  # a ray clears cells up to this far from its return
_HIT_VOTES, _MOST_HIT_VOTES = 3, 4  # each ray that passes through takes one off
_JOIN_M = 0.35  # returns this close together are one surface: nothing drives between them
_IN_LINE_JOIN_M, _IN_LINE_COSINE = 0.75, 0.998  # and so are these, on a wall seen at a slant

# Depth.
_EYE_LEVEL_M = 1.1  # what reaches this height blocks the view
_EYE_BAND_M = 0.3  # a surface up to this far above that shows a wall
_ON_SURFACE_M = 0.12  # a point this near the depth is on a surface
_MOST_WALL_VOTES = 2
_BELOW_TOP_M = 0.03  # where an obstacle is looked for, under the height that it was seen at
_CLEARING_MARGIN_M = 0.2  # on top of the free margin, before depth removes an obstacle
_FLOOR_NOISE_BELOW_M, _FLOOR_NOISE_ABOVE_M = 0.1, 0.02

# Questions about a footprint.
_LEAST_AREA_M2 = 0.2  # a smaller shape has too few cells to judge
_SOLID_FLOOR_SHARE = 0.15  # the most free floor along a line through one piece of furniture
_FAR_M = 1e4  # the distance to a mask with nothing in it


class Occupancy:
    def __init__(
        self, robot: RobotSettings, start: Point, sensor: SensorModel = DEFAULT_SENSOR
    ) -> None:
        self._robot, self._sensor = robot, sensor
        self.grid = Grid(start)
        self.grid.window(start, _AROUND_M)
        self.newcomers = Newcomers(self.grid, robot.radius_m)
        self.revision = 0
        self._last_sweep = (-math.inf, start)
        self._part_copied: tuple[GivenMap, Point] | None = None  # a large map, and from where

    @property
    def occupied(self) -> Array:
        sensed = (self._scanned > 0) | (self._raised > 0)
        return np.asarray(sensed | (self._mapped > 0) | self._bumped)

    @property
    def known(self) -> Array:
        return np.asarray(self._floor | (self._scanned != 0) | (self._mapped != 0) | self.occupied)

    @property
    def walls(self) -> Array:
        """Obstacles that the camera has not seen over."""
        return np.asarray(self.occupied & (self._seen_over <= 0) & ~self._bumped)

    @property
    def seen_walls(self) -> Array:
        """Those of them that it has seen to be tall."""
        return np.asarray(self.walls & (self._seen_over < 0))

    @property
    def trodden(self) -> Array:
        return self.grid.layer("trodden", False)

    def open_area(self, shape: BaseGeometry) -> float:
        """How much of a shape is floor that the scan has found empty, in square metres."""
        if shape.area < _LEAST_AREA_M2:
            return 0.0
        cells = self.grid.cells_in(shape)
        return float(((self._scanned[cells] < 0) & (self._raised[cells] == 0)).sum() * CELL**2)

    def solid_between(self, one: Point, other: Point) -> bool:
        """Whether no floor and no wall is known to part two points."""
        cells = self.grid.cells(np.linspace(one, other, 24)[3:-3])
        floor = (self.known & ~self.occupied)[cells]
        return bool(floor.mean() < _SOLID_FLOOR_SHARE and (self._seen_over[cells] >= 0).all())

    def add_pose(self, xy: Point) -> None:
        if self._part_copied and math.dist(xy, self._part_copied[1]) > _MAP_AGAIN_M:
            self._copy_map(self._part_copied[0], xy)
        self.grid.window(xy, _AROUND_M)
        under = self.grid.window(xy, CELL)
        self.trodden[under][1, 1] = self._floor[under] = True
        self._raised[under] = 0.0
        self._bumped[under] = False

    def add_bump(self, xy: Point) -> None:
        """Something that no sensor showed kept the base from going here."""
        window = self.grid.window(xy, CELL)
        self._bumped[window] = ~self.trodden[window]
        self.revision += 1

    def clear_newcomers(self, points: Array) -> None:
        """Take those in the way of the points off the map. The next sweep finds any that stay."""
        self._clear(self.newcomers.forget(points))
        self._last_sweep = (-math.inf, self._last_sweep[1])
        self.revision += 1

    def add_scan(self, scan: Scan) -> None:
        if self._repeats_last_sweep(scan.time, scan.sensor.xy):
            return
        self._last_sweep = (scan.time, scan.sensor.xy)
        angles = scan.sensor.yaw + scan.angle_min + scan.angle_step * np.arange(len(scan.ranges))
        self._add_rays(scan.sensor.xy, angles, scan.ranges, min(scan.range_max, _SCAN_REACH_M))

    def add_cloud(self, cloud: Cloud) -> None:
        origin = cloud.origin[:2]
        if self._repeats_last_sweep(cloud.time, origin):
            return
        self._last_sweep = (cloud.time, origin)
        offsets = cloud.points[:, :2] - origin
        distances = np.hypot(*offsets.T)
        apart = distances > self._robot.radius_m
        # The lidar is blind to low things close by, so its rays open floor and clear no obstacle.
        bins = _CLOUD_SECTORS
        sector = ((np.arctan2(offsets[:, 1], offsets[:, 0]) / math.tau + 0.5) * bins).astype(int)
        sector %= bins
        reach = np.zeros(bins)
        np.maximum.at(reach, sector, np.minimum(distances, _CLOUD_REACH_M))
        heights = cloud.points[:, 2]
        solid = apart & (heights > self._robot.step_m) & (heights < _CLOUD_CEILING_M)
        np.minimum.at(reach, sector[solid], distances[solid])
        angles = (np.arange(bins) + 0.5) / bins * math.tau - math.pi
        swept = self._swept(origin, angles, reach)
        self._floor[swept] = True
        tall = solid & (heights > self._robot.height_m / 2) & (distances < _CLOUD_REACH_M)
        self._note_sweep(swept, self.grid.cells(cloud.points[tall, :2]))
        self._add_surfaces(cloud.points[apart & (distances < self._sensor.obstacle_range_m)])
        self.revision += 1

    def add_sight(self, sight: Sight) -> None:
        origin = sight.view.origin
        window = self.grid.window(origin, self._sensor.search_range_m)
        xy = self.grid.window_centres(window)
        margin = free_margin(np.sum((xy - origin) ** 2, axis=-1), self._sensor)
        raised = self._raised[window]
        solid = raised > 0
        room = sight.room_behind(np.column_stack([xy[solid], raised[solid] - _BELOW_TOP_M]))
        raised[solid] *= ~(room > margin[solid] + _CLEARING_MARGIN_M)
        room = sight.room_behind(np.dstack([xy, np.full(xy.shape[:2], _EYE_LEVEL_M)]))
        votes = self._seen_over[window] + (room > margin) - (abs(room) < _ON_SURFACE_M)
        self._seen_over[window] = np.clip(votes, -_MOST_WALL_VOTES, _MOST_WALL_VOTES)
        self._add_surfaces(sight.surfaces(self._sensor.obstacle_range_m))
        self.revision += 1

    def add_map(self, given: Map, around: Point, occupied_from: int = COSTMAP_LETHAL) -> None:
        self._copy_map(GivenMap(given, occupied_from), around)

    def _clear(self, cells: Array) -> None:
        self._scanned[cells], self._raised[cells], self._bumped[cells] = -1, 0.0, False

    def _note_sweep(self, swept: Array, struck: tuple[Array, Array]) -> None:
        self._clear(self.newcomers.sweep(*self._last_sweep, swept, struck))

    def _copy_map(self, given: GivenMap, around: Point) -> None:
        needed = given.furthest_from(around)
        window = self.grid.window(around, min(needed, _MAP_REACH_M))
        inside, states = given.read(self.grid.window_centres(window))
        self._mapped[window][inside] = states
        self._part_copied = (given, around) if needed > _MAP_REACH_M else None
        self.revision += 1

    def _repeats_last_sweep(self, time: float, origin: Point) -> bool:
        """Sweeps from one spot are much alike, and the base dodges what moves."""
        then, there = self._last_sweep
        return abs(time - then) < _REPEAT_S and math.dist(origin, there) < _REPEAT_M

    def _add_rays(self, origin: Point, angles: Array, ranges: Array, reach: float) -> None:
        ranges = np.nan_to_num(ranges, nan=0.0, neginf=0.0, posinf=reach)
        swept = self._swept(origin, angles, np.minimum(ranges, reach))
        hit = (ranges > self._robot.radius_m / 2) & (ranges < reach)
        ends = (origin + ranges[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]))[hit]
        struck = self.grid.cells(_surface_through(ends))
        self._note_sweep(swept, struck)
        scanned = self._scanned
        before = scanned[struck]
        # A ray that grazes a wall passes through the wall's cells, and must not wear it away.
        clear = cv2.erode(swept.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
        scanned[swept & (scanned == 0)] = -1
        scanned[clear & (scanned == 1)] = -1
        scanned -= clear & (scanned > 1)
        scanned[struck] = np.minimum(before + _HIT_VOTES, _MOST_HIT_VOTES)
        self.revision += 1

    def _swept(self, origin: Point, angles: Array, ranges: Array) -> Array:
        """The cells that a fan of rays passed through, short of where they ended."""
        short = np.maximum(ranges - _RAY_SHORT_M, 0.0)[:, None]
        rim = origin + short * np.column_stack([np.cos(angles), np.sin(angles)])
        self.grid.hold(rim)
        self.grid.window(origin, _AROUND_M)
        swept = np.zeros(self.grid.shape, np.uint8)
        cv2.fillPoly(swept, [self.grid.corners(np.vstack([origin, rim]))], (1,))
        return swept.view(bool)

    def _add_surfaces(self, points: Array) -> None:
        heights, sill = points[:, 2], self._robot.step_m
        ground = (heights <= sill) & (heights > -sill - _FLOOR_NOISE_BELOW_M)
        self._floor[self.grid.cells(points[ground, :2])] = True
        solid = (heights > sill + _FLOOR_NOISE_ABOVE_M) & (heights < self._robot.height_m)
        tall = (heights > _EYE_LEVEL_M) & (heights < _EYE_LEVEL_M + _EYE_BAND_M)
        self._seen_over[self.grid.cells(points[tall, :2])] = -_MOST_WALL_VOTES
        cells = self.grid.cells(points[solid, :2])
        self._raised[cells] = np.where(self.trodden[cells], 0.0, heights[solid])

    @property
    def _scanned(self) -> Array:
        """Evidence from the planar scan: above 0 is occupied, and below is free."""
        return self.grid.layer("scanned", np.int8(0))

    @property
    def _raised(self) -> Array:
        """The height of a surface that depth found. A scan may pass under, so cannot clear it."""
        return self.grid.layer("raised", np.float32(0))

    @property
    def _mapped(self) -> Array:
        return self.grid.layer("mapped", np.int8(0))

    @property
    def _seen_over(self) -> Array:
        """Votes: above 0, the camera has seen over the cell at eye level; below, it is tall."""
        return self.grid.layer("seen_over", np.int8(0))

    @property
    def _floor(self) -> Array:
        return self.grid.layer("floor", False)

    @property
    def _bumped(self) -> Array:
        return self.grid.layer("bumped", False)


def _surface_through(ends: Array) -> Array:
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


def distance_to(mask: Array) -> Array:
    """Metres from each cell's centre to the nearest cell of `mask`."""
    distances = cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    return np.asarray(np.minimum(distances, _FAR_M) * np.float32(CELL))
