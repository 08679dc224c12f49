"""The floor as the robot has found it, from scans, depth and any map that the robot has."""

import math

import cv2
import numpy as np
from shapely.geometry.base import BaseGeometry

from agent_node.mapping.coarse_depth import Sight
from agent_node.mapping.grid import CELL, Grid
from sightline.events import Cloud, Map, Scan
from sightline.geometry import Array, Point
from sightline.settings.mission import RobotSettings

_SCAN_REACH = 10.0
_AROUND = 4.0  # the grid always reaches this far from the robot
_DEPTH_REACH = 3.5  # further off, depth noise would close doorways
_CLOUD_REACH = 5.0
_MAP_REACH = 25.0
_EYE_LEVEL = 1.1  # what reaches this height blocks the view
_JOIN = 0.35  # returns this close together are one surface: nothing drives between them


class Occupancy:
    def __init__(self, robot: RobotSettings, start: Point) -> None:
        self._robot = robot
        self.grid = Grid(start)
        self.grid.window(start, _AROUND)
        self.revision = 0
        self._last_sweep = (-math.inf, start)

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
        if shape.area < 0.2:
            return 0.0
        cells = self.grid.cells_in(shape)
        return float(((self._scanned[cells] < 0) & (self._raised[cells] == 0)).sum() * CELL**2)

    def solid_between(self, one: Point, other: Point) -> bool:
        """Whether no floor and no wall is known to part two points."""
        cells = self.grid.cells(np.linspace(one, other, 24)[3:-3])
        floor = (self.known & ~self.occupied)[cells]
        return bool(floor.mean() < 0.15 and (self._seen_over[cells] >= 0).all())

    def add_pose(self, xy: Point) -> None:
        self.grid.window(xy, _AROUND)
        under = self.grid.window(xy, CELL)
        self.trodden[under][1, 1] = self._floor[under] = True
        self._raised[under] = 0.0
        self._bumped[under] = False

    def add_bump(self, xy: Point) -> None:
        """Something that no sensor showed kept the base from going here."""
        window = self.grid.window(xy, CELL)
        self._bumped[window] = ~self.trodden[window]
        self.revision += 1

    def add_scan(self, scan: Scan) -> None:
        if not self._is_news(scan.time, scan.sensor.xy):
            return
        angles = scan.sensor.yaw + scan.angle_min + scan.angle_step * np.arange(len(scan.ranges))
        self._add_rays(scan.sensor.xy, angles, scan.ranges, min(scan.range_max, _SCAN_REACH))

    def add_cloud(self, cloud: Cloud) -> None:
        origin = cloud.origin[:2]
        if not self._is_news(cloud.time, origin):
            return
        offsets = cloud.points[:, :2] - origin
        distances = np.hypot(*offsets.T)
        apart = distances > self._robot.radius_m
        # The lidar is blind to low things close by, so its rays open floor and clear no obstacle.
        bins = 120
        sector = ((np.arctan2(offsets[:, 1], offsets[:, 0]) / math.tau + 0.5) * bins).astype(int)
        sector %= bins
        reach = np.zeros(bins)
        np.maximum.at(reach, sector, np.minimum(distances, _CLOUD_REACH))
        solid = apart & (cloud.points[:, 2] > self._robot.step_m) & (cloud.points[:, 2] < 2.0)
        np.minimum.at(reach, sector[solid], distances[solid])
        angles = (np.arange(bins) + 0.5) / bins * math.tau - math.pi
        swept = self._swept(origin, angles, reach)
        self._floor[swept] = True
        self._add_surfaces(cloud.points[apart & (distances < _DEPTH_REACH)])
        self.revision += 1

    def add_sight(self, sight: Sight) -> None:
        origin = sight.view.origin
        window = self.grid.window(origin, 6.0)
        xy = self.grid.window_centres(window)
        # Noise grows with range, and so must the room behind a point before it counts as air.
        margin = 0.2 + 0.008 * np.sum((xy - origin) ** 2, axis=-1)
        raised = self._raised[window]
        solid = raised > 0
        room = sight.room_behind(np.column_stack([xy[solid], raised[solid] - 0.03]))
        raised[solid] *= ~(room > margin[solid] + 0.2)
        room = sight.room_behind(np.dstack([xy, np.full(xy.shape[:2], _EYE_LEVEL)]))
        votes = self._seen_over[window] + (room > margin) - (abs(room) < 0.12)
        self._seen_over[window] = np.clip(votes, -2, 2)
        self._add_surfaces(sight.surfaces(_DEPTH_REACH))
        self.revision += 1

    def add_map(self, given: Map, around: Point) -> None:
        rows, columns = given.cells.shape
        reach = min(_MAP_REACH, math.hypot(rows, columns) * given.resolution)
        window = self.grid.window(around, reach)
        offsets = self.grid.window_centres(window) - given.origin.xy
        cos, sin = math.cos(given.origin.yaw), math.sin(given.origin.yaw)
        local = offsets @ np.array([[cos, -sin], [sin, cos]]) / given.resolution
        column, row = np.moveaxis(np.floor(local).astype(int), -1, 0)
        inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
        # Only 100 is an obstacle: a costmap's lower values are its inflation.
        states = np.select([given.cells >= 100, given.cells >= 0], [2, 1], 0).astype(np.uint8)
        span = math.ceil(CELL / given.resolution - 1e-3)  # keeps a wall that is thinner than a cell
        widened = cv2.dilate(states, np.ones((span, span), np.uint8))
        self._mapped[window][inside] = np.array([0, -1, 1])[widened[row[inside], column[inside]]]
        self.revision += 1

    def _is_news(self, time: float, origin: Point) -> bool:
        """Sweeps from one spot are much alike, and the base dodges what moves."""
        then, there = self._last_sweep
        if abs(time - then) < 2.0 and math.dist(origin, there) < 0.3:
            return False
        self._last_sweep = (time, origin)
        return True

    def _add_rays(self, origin: Point, angles: Array, ranges: Array, reach: float) -> None:
        ranges = np.nan_to_num(ranges, nan=0.0, neginf=0.0, posinf=reach)
        swept = self._swept(origin, angles, np.minimum(ranges, reach))
        hit = (ranges > self._robot.radius_m / 2) & (ranges < reach)
        ends = (origin + ranges[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]))[hit]
        struck = self.grid.cells(_surface_through(ends))
        scanned = self._scanned
        before = scanned[struck]
        # A ray that grazes a wall passes through the wall's cells, and must not wear it away.
        clear = cv2.erode(swept.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
        scanned[swept & (scanned == 0)] = -1
        scanned[clear & (scanned == 1)] = -1
        scanned -= clear & (scanned > 1)
        scanned[struck] = np.minimum(before + 3, 4)
        self.revision += 1

    def _swept(self, origin: Point, angles: Array, ranges: Array) -> Array:
        """The cells that a fan of rays passed through, short of where they ended."""
        short = np.maximum(ranges - 1.5 * CELL, 0.0)[:, None]
        rim = origin + short * np.column_stack([np.cos(angles), np.sin(angles)])
        self.grid.hold(rim)
        swept = np.zeros(self.grid.shape, np.uint8)
        cv2.fillPoly(swept, [self.grid.corners(np.vstack([origin, rim]))], (1,))
        return swept.view(bool)

    def _add_surfaces(self, points: Array) -> None:
        heights = points[:, 2]
        ground = (heights <= self._robot.step_m) & (heights > -self._robot.step_m - 0.1)
        self._floor[self.grid.cells(points[ground, :2])] = True
        solid = (heights > self._robot.step_m + 0.02) & (heights < self._robot.height_m)
        tall = (heights > _EYE_LEVEL) & (heights < _EYE_LEVEL + 0.3)
        self._seen_over[self.grid.cells(points[tall, :2])] = -2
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
    in_line[1:-1] = np.minimum(bends[1:], bends[:-1]) > 0.998
    joined = (lengths < _JOIN) | (in_line & (lengths < 0.75))
    shares = np.linspace(0, 1, 9)[1:-1, None, None]
    return np.vstack([ends, (ends[:-1][joined] + shares * steps[joined]).reshape(-1, 2)])


def distance_to(mask: Array) -> Array:
    """Metres from each cell's centre to the nearest cell of `mask`."""
    distances = cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    return np.asarray(np.minimum(distances, 1e4) * np.float32(CELL))
