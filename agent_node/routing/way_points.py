"""Turn a route into way points that the base will join by nearly straight lines."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from agent_node.mapping.occupancy import Occupancy, distance_to
from agent_node.routing.challenge_base import predict_targets, standoff_for
from agent_node.routing.keep_outs import KeepOut
from agent_node.routing.route_map import least_clearance
from sightline.geometry import Array, Point, distance_to_segment
from sightline.settings import Settings

_CORRIDOR = 0.3  # how far a short cut may stray from the route
_LEAST_STEP = 0.55  # any nearer and the base takes the way point as reached
_CAP_MARGIN = 0.1  # the robot moves on while a goal is being sent


class WayPoints:
    def __init__(
        self, route: Array, floor: Occupancy, zones: Sequence[KeepOut], settings: Settings
    ) -> None:
        self._route, self._floor, self._settings = route, floor, settings
        self._zones = [zone for zone in zones if zone.firm]
        self._along = np.concatenate([[0], np.linalg.norm(np.diff(route, axis=0), axis=1).cumsum()])
        self._at = 0
        self._revision = -1
        self._clearance: Array = np.empty(0)
        # Where the route was already tight when it was planned, that is no news.
        self._needed = np.minimum(self._room(route), least_clearance(settings.robot)) - 0.05

    @property
    def progress(self) -> float:
        return float(self._along[self._at])

    @property
    def remaining(self) -> float:
        return float(self._along[-1]) - self.progress

    def advance(self, xy: Point) -> None:
        """Follow the robot along the route, never skipping a stretch that doubles back."""
        ahead = self._route[self._at : self._index(1.0) + 1]
        self._at += int(np.linalg.norm(ahead - xy, axis=1).argmin())

    def blocked(self) -> bool:
        """Whether something has turned up on the rest of the route."""
        start = self._index(0.3)
        return bool((self._room(self._route[start:]) < self._needed[start:]).any())

    def next(self, xy: Point) -> tuple[Point, float] | None:
        """The furthest good way point and how far along the route it is; None if there is none."""
        cap = self._settings.mission.way_max_m - _CAP_MARGIN
        indices = np.arange(self._at, self._index(1.6 * cap) + 1)
        points = self._route[indices]
        allowed = np.linalg.norm(points - xy, axis=1) <= cap
        allowed &= self._floor.known[self._floor.grid.cells(points)] & self._clear_of_zones(
            xy, points
        )
        if standoff_for(self._settings.robot):
            return self._for_standoff(xy, indices, allowed, cap)
        least = self._index(_LEAST_STEP)
        for index in indices[allowed][::-1]:
            if index <= least or self._direct(xy, index):
                return self._on_route(index)
        return None

    def heading_at(self, along: float) -> float:
        """The way that the route runs there."""
        behind, beyond = np.searchsorted(self._along, (along - 0.35, along + 0.25))
        step = self._route[min(beyond, len(self._route) - 1)] - self._route[behind]
        return math.atan2(step[1], step[0])

    def _on_route(self, index: int) -> tuple[Point, float]:
        return tuple(self._route[index].tolist()), float(self._along[index])

    def _direct(self, xy: Point, index: int) -> bool:
        end, passed = self._route[index], self._route[self._index(0.2) : index + 1]
        if len(passed) and distance_to_segment(passed, xy, tuple(end)).max() > _CORRIDOR:
            return False
        line = np.linspace(xy, end, int(math.dist(xy, end) / 0.07) + 2)
        tight = least_clearance(self._settings.robot)
        return bool(self._room(line[3:]).min(initial=tight) >= tight)

    def _for_standoff(
        self, xy: Point, indices: Array, allowed: Array, cap: float
    ) -> tuple[Point, float] | None:
        """The base keeps a way point that has room round it, and moves any other."""
        standoff = standoff_for(self._settings.robot)
        roomy = allowed & (self._room(self._route[indices]) >= standoff)
        onward = indices[roomy & (indices >= self._index(_LEAST_STEP))]
        direct = [index for index in onward[::-1] if self._direct(xy, index)][:1]
        for index in direct or onward[:1].tolist():
            return self._on_route(index)
        # The route is tight from here on, so aim where the moved way point falls furthest along it.
        grid = self._floor.grid
        around = grid.window_centres(grid.window(xy, 5.0))[::2, ::2].reshape(-1, 2)
        spots = around[(self._room(around) >= standoff) & self._floor.known[grid.cells(around)]]
        aims = around[np.linalg.norm(around - xy, axis=1) <= cap][::3]
        aims = aims[self._floor.known[grid.cells(aims)] & (self._room(aims) > 0.25)]
        if not len(spots) or not len(aims):
            return None
        stops = predict_targets(aims, xy, spots)
        rest = self._route[self._at : self._index(7.0) + 1]
        apart = np.linalg.norm(stops[:, None] - rest, axis=-1)
        joins = apart.argmin(axis=1)
        along = self._along[self._at + joins]
        good = (np.linalg.norm(stops - xy, axis=1) > 0.4) & (along > self.progress + 0.3)
        good &= self._clear_of_zones(xy, stops) & self._clear_of_zones(xy, aims)
        good &= ~grid.crosses(self._floor.occupied, stops, rest[joins])
        if not good.any():
            # The base's own map is finer than ours, and may hold room that ours does not.
            last = indices[allowed][-1:]
            return self._on_route(int(last[0])) if len(last) else None
        best = int(np.argmax(np.where(good, along - 2.0 * apart.min(axis=1), -np.inf)))
        return tuple(aims[best].tolist()), float(along[best])

    def _clear_of_zones(self, xy: Point, points: Array) -> Array:
        lines = shapely.linestrings(np.stack(np.broadcast_arrays(np.array(xy), points), axis=1))
        clear = np.ones(len(points), bool)
        for zone in self._zones:
            clear &= ~shapely.intersects(zone.barred(xy).buffer(-0.04), lines)
        return clear

    def _index(self, ahead: float) -> int:
        index = int(np.searchsorted(self._along, self.progress + ahead))
        return min(index, len(self._route) - 1)

    def _room(self, points: Array) -> Array:
        floor = self._floor
        if self._revision != floor.revision or self._clearance.shape != floor.grid.shape:
            self._revision, self._clearance = floor.revision, distance_to(floor.occupied)
        return np.asarray(self._clearance[floor.grid.cells(points)])
