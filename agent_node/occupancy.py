"""The floor as the robot has found it, from scans, depth and any map that the robot has."""

import math

import cv2
import numpy as np

from agent_node.grid import CELL, Grid
from agent_node.sight import Sight
from sightline.events import Cloud, Map, Scan
from sightline.geometry import Array, Point
from sightline.settings.mission import RobotSettings

SCAN_REACH = 8.0
_DEPTH_REACH = 3.5  # further off, depth noise would close doorways
_MAP_REACH = 25.0
_EYE_LEVEL = 1.1  # what reaches this height blocks the view
_JOIN = 0.35  # returns this close together are one surface: nothing drives between them


class Occupancy:
    def __init__(self, robot: RobotSettings, start: Point) -> None:
        self._robot = robot
        self.grid = Grid(start)
        self.grid.window(start, SCAN_REACH)
        self.revision = 0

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
    def trodden(self) -> Array:
        return self.grid.layer("trodden", False)

    def add_pose(self, xy: Point) -> None:
        self.grid.window(xy, SCAN_REACH)
        cell = self.grid.cells(xy)
        if not self.trodden[cell]:
            under = self.grid.window(xy, CELL)
            self.trodden[cell] = self._floor[under] = True
            self._raised[under] = 0.0
            self._bumped[under] = False

    def add_bump(self, xy: Point) -> None:
        """Something that no sensor showed kept the base from going here."""
        window = self.grid.window(xy, CELL)
        self._bumped[window] = ~self.trodden[window]
        self.revision += 1

    def add_scan(self, scan: Scan) -> None:
        angles = scan.sensor.yaw + scan.angle_min + scan.angle_step * np.arange(len(scan.ranges))
        self._add_rays(scan.sensor.xy, angles, scan.ranges, min(scan.range_max, SCAN_REACH))

    def add_cloud(self, cloud: Cloud) -> None:
        origin = cloud.origin[:2]
        self.grid.window(origin, SCAN_REACH)
        offsets = cloud.points[:, :2] - origin
        distances = np.hypot(*offsets.T)
        near = (distances < SCAN_REACH) & (distances > self._robot.radius_m)
        self._add_surfaces(cloud.points[near])
        # The lidar is blind to low things close by, so its rays open floor and clear no obstacle.
        bins = 120
        sector = ((np.arctan2(offsets[:, 1], offsets[:, 0]) / math.tau + 0.5) * bins).astype(int)
        sector %= bins
        reach = np.zeros(bins)
        np.maximum.at(reach, sector, np.minimum(distances, SCAN_REACH))
        solid = near & (cloud.points[:, 2] > self._robot.step_m) & (cloud.points[:, 2] < 2.0)
        np.minimum.at(reach, sector[solid], distances[solid])
        angles = (np.arange(bins) + 0.5) / bins * math.tau - math.pi
        self._floor[self._swept(origin, angles, reach)] = True
        self.revision += 1

    def add_sight(self, sight: Sight) -> None:
        origin = sight.view.origin
        window = self.grid.window(origin, 6.0)
        solid = self.occupied[window]
        xy = self.grid.window_centres(window)[solid]
        # Noise grows with range, and so must the room behind a point before it counts as air.
        margin = 0.2 + 0.015 * np.sum((xy - origin) ** 2, axis=1)
        raised = self._raised[window][solid]
        gone = sight.room_behind(np.column_stack([xy, raised - 0.03])) > margin + 0.2
        self._raised[window][solid] = np.where(gone, 0.0, raised)
        room = sight.room_behind(np.column_stack([xy, np.full(len(xy), _EYE_LEVEL)]))
        votes = self._seen_over[window][solid] + (room > margin) - (abs(room) < 0.12)
        self._seen_over[window][solid] = np.clip(votes, -2, 2)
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
        states = cv2.dilate(states, np.ones((span, span), np.uint8))
        self._mapped[window][inside] = np.array([0, -1, 1])[states[row[inside], column[inside]]]
        self.revision += 1

    def _add_rays(self, origin: Point, angles: Array, ranges: Array, reach: float) -> None:
        self.grid.window(origin, SCAN_REACH)
        ranges = np.nan_to_num(ranges, nan=0.0, neginf=0.0, posinf=reach)
        swept = self._swept(origin, angles, np.minimum(ranges, reach))
        hit = (ranges > self._robot.radius_m / 2) & (ranges < reach)
        ends = (origin + ranges[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]))[hit]
        steps = np.diff(ends, axis=0)
        joined = np.hypot(*steps.T) < _JOIN
        fill = [ends[:-1][joined] + share * steps[joined] for share in (0.25, 0.5, 0.75)]
        struck = self.grid.cells(np.concatenate([ends, *fill]))
        scanned = self._scanned
        before = scanned[struck]
        cleared = scanned[swept] - 1
        scanned[swept] = np.where(cleared == 0, -1, np.maximum(cleared, -2))
        scanned[struck] = np.minimum(before + 3, 5)
        self.revision += 1

    def _swept(self, origin: Point, angles: Array, ranges: Array) -> Array:
        """The cells that a fan of rays passed through, short of where they ended."""
        short = np.maximum(ranges - 1.5 * CELL, 0.0)[:, None]
        rim = origin + short * np.column_stack([np.cos(angles), np.sin(angles)])
        swept = np.zeros(self.grid.shape, np.uint8)
        cv2.fillPoly(swept, [self.grid.corners(np.vstack([origin, rim]))], (1,))
        return swept.view(bool)

    def _add_surfaces(self, points: Array) -> None:
        heights = points[:, 2]
        ground = (heights <= self._robot.step_m) & (heights > -self._robot.step_m - 0.1)
        self._floor[self.grid.cells(points[ground, :2])] = True
        solid = (heights > self._robot.step_m + 0.02) & (heights < self._robot.height_m)
        cells = self.grid.cells(points[solid, :2])
        self._raised[cells] = np.where(self.trodden[cells], 0.0, heights[solid])

    @property
    def _scanned(self) -> Array:
        """Evidence from the planar scan: above 0 is occupied, and below is free."""
        return self.grid.layer("scanned", np.int8(0))

    @property
    def _raised(self) -> Array:
        """The height of a surface that depth found. A scan can pass under it, so cannot clear it."""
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


def distance_to(mask: Array) -> Array:
    """Metres from each cell's centre to the nearest cell of `mask`."""
    distances = cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    return np.asarray(np.minimum(distances, 1e4) * np.float32(CELL))
