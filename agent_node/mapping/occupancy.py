"""The floor as the robot has found it, from scans, depth and any map that the robot has."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from shapely.geometry.base import BaseGeometry

from agent_node.mapping import sweeps
from agent_node.mapping.correction import PoseCorrection
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.derived import Derived
from agent_node.mapping.derived import distance_to as distance_to
from agent_node.mapping.dynamic_obstacles import NEAR_M, DynamicObstacles
from agent_node.mapping.floor_reading import FloorReading
from agent_node.mapping.furniture import Furniture
from agent_node.mapping.given_map import GivenMap
from agent_node.mapping.grid import CELL, Grid, distances, grown
from agent_node.mapping.ground import Ground
from agent_node.mapping.layers import Layers
from agent_node.mapping.marks import Marks
from agent_node.mapping.recency import Recency
from agent_node.mapping.saved import Saved
from agent_node.sensor_model import DEFAULT_SENSOR, free_margin
from sightline.events import Cloud, Map, Scan, Terrain
from sightline.geometry import Array, Point
from sightline.settings.mission import RobotSettings
from sightline.settings.sensor import SensorModel

_AROUND_M = 4.0  # the grid always reaches this far from the robot
_MAP_REACH_M = 100.0  # so much of the robot's own map is copied round it,
_MAP_AGAIN_M = 20.0  # and again each time that it has come this far

# Scans and clouds.
_SCAN_REACH_M = 10.0
_NEAR_CORNERS = np.array([(-NEAR_M, -NEAR_M), (NEAR_M, NEAR_M)])
_CLOUD_CEILING_M = 2.0  # a higher return does not end a ray
_REPEAT_S, _REPEAT_M = 2.0, 0.3  # a sweep this soon after the last, and this near it, is skipped
_HIT_VOTES, _MOST_HIT_VOTES = 3, 4  # each ray that passes through takes one off
_GONE_CELLS = 3  # a surface of so many cells that the scan now passes through is no chair's leg,
_GONE_M = 0.2  # so what depth found this near it has gone too
_TERRAIN_OBSTACLE_M = 0.05  # the height given to one that only a terrain map shows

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

CLEARANCE_M = 2.0  # clearance is measured this far out
_TILE_M = 6.4


class Occupancy(Layers):
    def __init__(
        self, robot: RobotSettings, start: Point, sensor: SensorModel = DEFAULT_SENSOR
    ) -> None:
        self._robot, self._sensor = robot, sensor
        super().__init__(Grid(start))
        self.grid.window(start, _AROUND_M)
        self._marks = Marks()
        self.dynamic_obstacles = DynamicObstacles(self.grid, robot.radius_m, self._marks)
        self.ground = Ground(self, robot.radius_m)
        self.recency = Recency(self.grid)
        self.is_pictured = False
        self.revision = 0
        self.derived = Derived()
        self._tiles: tuple[object, dict[Point, tuple[Grid, Array]]] = (None, {})
        self._last_sweep = (-math.inf, start)
        self._part_copied: tuple[GivenMap, Point] | None = None  # a large map, and from where
        self._furniture = Furniture(self.grid, self._mapped)

    @property
    def furniture(self) -> Furniture:
        """That of the robot's own map."""
        if not self._furniture.stands_for(self._mapped):
            self._furniture = Furniture(self.grid, self._mapped)
        return self._furniture

    @property
    def passing(self) -> Array:
        """Obstacles that will fade: bumps, and what has come onto floor that was empty."""
        points = np.vstack([self._marks.points(), self.dynamic_obstacles.filled()])
        return np.asarray(self.grid.mask(points) & self.occupied & (self._mapped <= 0))

    def save(self) -> Saved:
        """The lasting part of the map."""
        arrays = {name: layer.copy() for name, layer in self._lasting().items()}
        passing = self.passing
        arrays["scanned"][passing & (self._scanned > 0)] = -1
        arrays["raised"][passing] = arrays["seen_over"][passing] = 0
        return Saved.of(self.grid, arrays | {"footing": self.ground.to_keep()})

    def restore(self, saved: Saved) -> None:
        """Take a saved map's word for the cells of which this one knows nothing yet."""
        if saved.arrays:
            window = saved.window_in(self.grid)
            seen_free = (self._scanned[window] < 0) & ~grown(self._scanned[window] > 0, _GONE_M)
            gone = self.trodden[window] | (seen_free & (saved.arrays["scanned"] > 0))
            for name, layer in self._lasting().items():
                open_to_it = (layer[window] == 0) & ~gone
                layer[window][open_to_it] = saved.arrays[name][open_to_it]
            if "footing" in saved.arrays:
                self.ground.recall(self.grid.cut(window), saved.arrays["footing"])
            self.revision += 1

    def carry(
        self, correction: PoseCorrection, track: Sequence[Point], stored: Saved | None
    ) -> None:
        """Move what the robot has sensed. `track` is already moved, and `stored` was restored."""
        self._clear(self.dynamic_obstacles.forget_all())  # the next sweep finds them again
        self.recency.move_cells(correction, stored)
        self.grid.hold(np.array(track))
        self.grid.window(track[-1], _AROUND_M)
        self.trodden[:] = self.grid.mask(np.array(track))
        for mark in self._marks.live:
            mark.points = correction.near(tuple(mark.points[0])).points(mark.points)
        self._bumped[:] = self.grid.mask(self._marks.points("bump"))
        if stored:
            self.restore(stored)
        self._last_sweep = (-math.inf, track[-1])
        self.revision += 1
        self.ground.revision += 1

    def clearance_at(self, points: Array) -> Array:
        """Metres from points (n, 2) to the nearest obstacle. Only the map near them is read."""
        if self._tiles[0] != (state := (self.revision, self.grid.shape)):
            self._tiles = (state, {})
        tiles, corners = self._tiles[1], np.floor(points / _TILE_M) * _TILE_M
        clearance = np.empty(len(points), np.float32)
        for corner in set(map(tuple, corners.tolist())):
            if corner not in tiles:
                near = self.near(np.add(corner, [[0.0], [_TILE_M]]), CLEARANCE_M)
                tiles[corner] = near.grid.snapshot(), distance_to(near.occupied)
            (grid, values), inside = tiles[corner], (corners == corner).all(axis=1)
            clearance[inside] = values[grid.cells(points[inside])]
        return np.asarray(np.minimum(clearance, CLEARANCE_M))

    def open_area(self, shape: BaseGeometry) -> float:
        """How much of a shape is floor that the scan has found empty, in square metres."""
        if shape.area < _LEAST_AREA_M2:
            return 0.0
        cells = self.grid.cells_in(shape)
        return float(((self._scanned[cells] < 0) & (self._raised[cells] == 0)).sum() * CELL**2)

    def solid_between(self, one: Point, other: Point) -> bool:
        """Whether no floor and no wall is known to part two points."""
        line = np.linspace(one, other, 24)[3:-3]
        near = self.near(line)
        cells = near.grid.cells(line)
        floor = (near.known & ~near.occupied)[cells]
        return bool(floor.mean() < _SOLID_FLOOR_SHARE and (near._seen_over[cells] >= 0).all())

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
        self._marks.add("bump", self.grid.window_centres(window)[self._bumped[window]])
        self.revision += 1

    def clear_dynamic_obstacles(self, points: Array) -> None:
        """Take those in the way of the points off the map. The next sweep finds any that stay."""
        self._clear(self.dynamic_obstacles.forget(points))
        self._last_sweep = (-math.inf, self._last_sweep[1])
        self.revision += 1

    def add_scan(self, scan: Scan) -> None:
        if self._repeats_last_sweep(scan.time, scan.sensor.xy):
            return
        origin, reach = scan.sensor.xy, min(scan.range_max, _SCAN_REACH_M)
        angles = scan.sensor.yaw + scan.angle_min + scan.angle_step * np.arange(len(scan.ranges))
        ranges = np.nan_to_num(scan.ranges, nan=0.0, neginf=0.0, posinf=reach)
        hit = (ranges > self._robot.radius_m / 2) & (ranges < reach)
        returns = sweeps.ray_ends(origin, angles[hit], ranges[hit])
        surface, stout = sweeps.surface_through(returns), sweeps.stout(returns)
        outline = sweeps.fan(origin, angles, np.minimum(ranges, reach))
        _count_rays(*self._sweep(scan.time, origin, outline, surface, stout))

    def add_cloud(self, cloud: Cloud) -> None:
        origin = cloud.origin[:2]
        # A lidar that leans forward shows new floor as it turns, so no sweep is skipped for this.
        self.ground.add(FloorReading.of_cloud(cloud, self._robot.radius_m, self._robot.step_m))
        if self._repeats_last_sweep(cloud.time, origin):
            return
        offsets, heights = cloud.points[:, :2] - origin, cloud.points[:, 2]
        distances = np.hypot(*offsets.T)
        apart = distances > self._robot.radius_m
        solid = apart & (heights > self._robot.step_m) & (heights < _CLOUD_CEILING_M)
        # Only what is as tall as a person can be a newcomer: lower things hide in the blind zone.
        tall = solid & (heights > _EYE_LEVEL_M) & (distances < sweeps.CLOUD_REACH_M)
        outline = sweeps.cloud_fan(origin, offsets, solid)
        surface = cloud.points[tall, :2]
        near, swept, _ = self._sweep(cloud.time, origin, outline, surface, surface)
        # The lidar is blind to low things close by, so its rays open floor and clear no obstacle.
        near._floor[swept] = True
        self._add_surfaces(cloud.points[apart & (distances < self._sensor.obstacle_range_m)])

    def add_frame(self, frame: DepthFrame) -> None:
        self._fade(frame.view.stamp)
        self.is_pictured = True
        origin, robot = frame.view.origin, self._robot
        if robot.kind == "rgbd":  # a panorama's depth is only its lidar's, drawn again
            self.ground.add(FloorReading.of_view(frame.view, robot.radius_m, robot.step_m))
        window = self.grid.window(origin, self._sensor.search_range_m)
        xy = self.grid.window_centres(window)
        margin = free_margin(distances(xy, origin) ** 2, self._sensor)
        raised = self._raised[window]
        solid = raised > 0
        room = frame.room_behind(np.column_stack([xy[solid], raised[solid] - _BELOW_TOP_M]))
        raised[solid] *= ~(room > margin[solid] + _CLEARING_MARGIN_M)
        room = frame.room_behind(np.dstack([xy, np.full(xy.shape[:2], _EYE_LEVEL_M)]))
        votes = self._seen_over[window] + (room > margin) - (abs(room) < _ON_SURFACE_M)
        self._seen_over[window] = np.clip(votes, -_MOST_WALL_VOTES, _MOST_WALL_VOTES)
        surfaces = frame.surfaces(self._sensor.obstacle_range_m)
        near = self.near(np.array([origin]), self._sensor.search_range_m)
        was_floor = near._floor & ~grown(near.occupied, _GONE_M)
        self._add_surfaces(surfaces)
        loomed = was_floor & near.seen_walls
        self._marks.add("loomed", near.grid.points(grown(loomed, _GONE_M) & was_floor))
        self.revision += 1

    def overrule(self, cells: Array, heights: Array, floor: Array) -> None:
        """Set the heights of what stands in a mask's cells, 0 for nothing. None of it will fade.

        `floor` is a mask of more cells whose floor has been seen.
        """
        self._floor[floor] = True
        self._raised[cells] = heights[cells]
        self._marks.live.clear()
        self.revision += 1

    def add_terrain(self, terrain: Terrain) -> None:
        """The base goes by its terrain map, so where that knows a cell, it has the last word."""
        rows, columns = np.nonzero(terrain.cells >= 0)
        xy = (np.column_stack([columns, rows]) + 0.5) * terrain.resolution + terrain.origin.xy
        if not len(xy):
            return
        self.grid.hold(xy)
        cells, blocked = self.grid.cells(xy), np.zeros(self._raised.shape, bool)
        blocked[self.grid.cells(xy[terrain.cells[rows, columns] > 0])] = True
        solid = blocked[cells]  # its cells may be finer than these
        before = self._raised[cells]
        self._raised[cells] = np.where(before > 0, before, _TERRAIN_OBSTACLE_M) * solid
        self._floor[cells], self._vouched[cells] = True, ~solid
        self.revision += bool(((before > 0) != solid).any())

    def add_map(self, given: Map, around: Point, occupied_from: int) -> None:
        self._copy_map(GivenMap(given, occupied_from), around)

    def _lasting(self) -> dict[str, Array]:
        return {
            "scanned": self._scanned,
            "raised": self._raised,
            "mapped": self._mapped,
            "seen_over": self._seen_over,
            "floor": self._floor,
        }

    def _clear(self, points: Array) -> None:
        cells = self.grid.cells(points)
        self._scanned[cells], self._raised[cells], self._bumped[cells] = -1, 0.0, False

    def _fade(self, time: float) -> None:
        for mark in self._marks.fade(time):
            cells = self.grid.cells(mark.points)
            if mark.kind == "bump":
                self._bumped[cells] = False
                self._bumped[self.grid.cells(self._marks.points("bump"))] = True
            elif mark.kind == "loomed":
                self._raised[cells] = 0.0
            else:
                self._clear(mark.points)

    def _sweep(
        self, time: float, origin: Point, outline: Array, surface: Array, stout: Array
    ) -> tuple[Layers, Array, Array]:
        """The map round a sweep, and which of its cells the rays passed through and ended in.

        Only the `stout` part of the surface can be a newcomer. A thin leg comes and goes between
        the rays, and each time it would take the seat or the table top above it off the map.
        """
        self._last_sweep = (time, origin)
        self.revision += 1
        self.grid.hold(outline)
        self.grid.window(origin, _AROUND_M)
        near = self.near(np.vstack([outline, surface, origin + _NEAR_CORNERS]), _GONE_M)
        swept, hit = sweeps.filled(near.grid, outline), near.grid.mask(surface)
        for mark in self._marks.live:
            in_reach = math.dist(origin, mark.points[0]) < NEAR_M
            if mark.kind != "bump" and in_reach and hit[near.grid.cells(mark.points)].any():
                mark.met_at = time
        self._fade(time)
        bodies = grown(near.grid.mask(stout), _GONE_M)
        self._clear(self.dynamic_obstacles.sweep(time, origin, near.grid, swept, hit, bodies))
        return near, swept, hit

    def _copy_map(self, given: GivenMap, around: Point) -> None:
        corners = given.corners
        within = np.clip(corners, np.subtract(around, _MAP_REACH_M), np.add(around, _MAP_REACH_M))
        self.grid.hold(within)
        near = self.near(within)
        inside, states = given.read(near.grid)
        np.copyto(near._mapped, states, where=inside)
        self._part_copied = None if np.array_equal(within, corners) else (given, around)
        self.revision += 1

    def _repeats_last_sweep(self, time: float, origin: Point) -> bool:
        """Sweeps from one spot are much alike, and the base dodges what moves."""
        then, there = self._last_sweep
        return abs(time - then) < _REPEAT_S and math.dist(origin, there) < _REPEAT_M

    def _add_surfaces(self, points: Array) -> None:
        heights, sill = points[:, 2], self._robot.step_m
        ground = (heights <= sill) & (heights > -sill - _FLOOR_NOISE_BELOW_M)
        self._floor[self.grid.cells(points[ground, :2])] = True
        solid = (heights > sill + _FLOOR_NOISE_ABOVE_M) & (heights < self._robot.height_m)
        tall = (heights > _EYE_LEVEL_M) & (heights < _EYE_LEVEL_M + _EYE_BAND_M)
        self._seen_over[self.grid.cells(points[tall, :2])] = -_MOST_WALL_VOTES
        cells = self.grid.cells(points[solid, :2])
        self._raised[cells] = np.where(
            (self.trodden[cells] | self._vouched[cells]), 0.0, heights[solid]
        )


def _count_rays(near: Layers, swept: Array, hit: Array) -> None:
    scanned = near._scanned
    before = scanned[hit]
    # A ray that grazes a wall passes through the wall's cells, and must not wear it away.
    clear = ~grown(~swept, CELL)
    freed = clear & (scanned == 1) & ~hit
    scanned[freed | (swept & (scanned == 0))] = -1
    scanned -= clear & (scanned > 1)
    scanned[hit] = np.minimum(before + _HIT_VOTES, _MOST_HIT_VOTES)
    if freed.any():  # as when a door has opened
        side = 2 * round(_GONE_M / CELL) + 1
        together = cv2.boxFilter(freed.view(np.uint8), -1, (side, side), normalize=False)
        gone = grown(freed & (together >= _GONE_CELLS), _GONE_M) & ~grown(scanned > 0, CELL)
        near._raised[gone] = 0.0
