"""Turn a route into way points that the base will join by nearly straight lines."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from agent_node.mapping.occupancy import Occupancy
from agent_node.routing.challenge_base import has_challenge_base, predict_targets, standoff_for
from agent_node.routing.drops import doubted_floor, drop_zones
from agent_node.routing.keep_outs import KeepOut
from agent_node.routing.route_map import least_clearance
from sightline.geometry import Array, Point, distance_to_segment
from sightline.settings import Settings

_CORRIDOR_M = 0.3  # how far a short cut may stray from the route
_LEAST_MOVE_M = 0.55  # any nearer and the base takes the way point as reached
_CAP_MARGIN_M = 0.1  # the robot moves on while a goal is being sent
_WINDING_FACTOR = 1.6  # how far along the route a way point is looked for, times the cap
_FOLLOW_M = 1.0  # how far along it the robot is looked for
_UNDERFOOT_M = 0.3  # an obstacle this near along it is the base's to dodge
_CLEARANCE_NOISE_M = 0.05
_HEADING_BEHIND_M, _HEADING_AHEAD_M = 0.35, 0.25
_CORRIDOR_START_M = 0.2
_LINE_SPACING_M, _LINE_START = 0.07, 3  # a short cut's first points are under the robot
_ZONE_SLACK_M = 0.04  # a route's cells may graze a zone's edge
# A grid planner's path strays from the line by this share of its length, unless it is short.
_BOW_SHARE, _STRAIGHT_M = 0.3, 0.7
_BOWED_PART = np.array([[0.7, 0.3], [0.3, 0.7]])  # the middle of a line, as shares of its ends

# Aiming the challenge's base where the route is tight.
_AIM_AROUND_M, _AIM_ROUTE_M = 5.0, 7.0  # how much of the map and the route is considered
_AIM_ROOM_M = 0.25
_AIM_MOVE_M, _AIM_PROGRESS_M = 0.4, 0.3  # at least
_OFF_ROUTE_WEIGHT = 2.0  # metres of progress that a metre off the route costs


class Aim(NamedTuple):
    xy: Point
    along: float  # how far along the route it brings the robot


class WayPoints:
    def __init__(
        self, route: Array, floor: Occupancy, zones: Sequence[KeepOut], settings: Settings
    ) -> None:
        self._route, self._floor, self._settings = route, floor, settings
        # A zone that is only possible binds the way points too, if the route keeps out of it.
        line = shapely.multipoints(route)
        self._zones = [zone for zone in zones if zone.firm or not zone.region.intersects(line)]
        self._along = np.concatenate([[0], np.linalg.norm(np.diff(route, axis=0), axis=1).cumsum()])
        self._at = 0
        # Where the route was already tight when it was planned, that is no news.
        needed = np.minimum(self._room(route), least_clearance(settings.robot))
        self._needed = needed - _CLEARANCE_NOISE_M
        self._footing = self._footing_now()
        self.reach_m = settings.mission.way_max_m - _CAP_MARGIN_M  # of a way point, from the robot

    @property
    def progress(self) -> float:
        return float(self._along[self._at])

    @property
    def remaining(self) -> float:
        return float(self._along[-1]) - self.progress

    def advance(self, xy: Point) -> None:
        """Follow the robot along the route, never skipping a stretch that doubles back."""
        self._at += int(np.linalg.norm(self.ahead(_FOLLOW_M) - xy, axis=1).argmin())

    def blocked(self) -> bool:
        """Whether something has turned up on the rest of the route."""
        start = self._index(_UNDERFOOT_M)
        return bool((self._room(self._route[start:]) < self._needed[start:]).any())

    def undermined(self) -> bool:
        """Whether the floor under the rest of the route has turned out worse than was thought."""
        return bool((self._footing_now() > self._footing)[self._index(_UNDERFOOT_M) :].any())

    def ahead(self, metres: float) -> Array:
        """The route's next points."""
        return self._route[self._at : self._index(metres) + 1]

    def next(self, xy: Point) -> Aim | None:
        """The furthest good way point, if there is one."""
        cap = self.reach_m
        indices = np.arange(self._at, self._index(_WINDING_FACTOR * cap) + 1)
        points = self._route[indices]
        allowed = np.linalg.norm(points - xy, axis=1) <= cap
        allowed &= self._floor.known_at(points)
        allowed &= self._clear_of_zones(xy, points)
        if has_challenge_base(self._settings.robot):
            return self._for_standoff(xy, indices, allowed, cap)
        least = self._index(_LEAST_MOVE_M)
        for index in indices[allowed][::-1]:
            if index <= least or self._direct(xy, index):
                return self._on_route(index)
        return None

    def heading_at(self, along: float) -> float:
        """The way that the route runs there."""
        stretch = (along - _HEADING_BEHIND_M, along + _HEADING_AHEAD_M)
        behind, beyond = np.searchsorted(self._along, stretch)
        x, y = self._route[min(beyond, len(self._route) - 1)] - self._route[behind]
        return math.atan2(y, x)

    def _footing_now(self) -> Array:
        """For each point of the route: 1 if its floor is in doubt, and 2 if it is by a drop."""
        ground, robot, (x, y) = self._floor.ground, self._settings.robot, self._route.T
        footing = shapely.contains_xy(doubted_floor(ground, robot), x, y).astype(int)
        for zone in drop_zones(ground, robot):
            footing[shapely.contains_xy(zone.region, x, y)] = 2
        return np.asarray(footing)

    def _on_route(self, index: int) -> Aim:
        return Aim(tuple(self._route[index].tolist()), float(self._along[index]))

    def _direct(self, xy: Point, index: int) -> bool:
        end, passed = self._route[index], self._route[self._index(_CORRIDOR_START_M) : index + 1]
        if len(passed) and distance_to_segment(passed, xy, tuple(end)).max() > _CORRIDOR_M:
            return False
        line = np.linspace(xy, end, int(math.dist(xy, end) / _LINE_SPACING_M) + 2)
        tight = least_clearance(self._settings.robot)
        return bool(self._room(line[_LINE_START:]).min(initial=tight) >= tight)

    def _for_standoff(self, xy: Point, indices: Array, allowed: Array, cap: float) -> Aim | None:
        """The base keeps a way point that has room round it, and moves any other."""
        standoff = standoff_for(self._settings.robot)
        roomy = allowed & (self._room(self._route[indices]) >= standoff)
        onward = indices[roomy & (indices >= self._index(_LEAST_MOVE_M))]
        direct = [index for index in onward[::-1] if self._direct(xy, index)][:1]
        for index in direct or onward[:1].tolist():
            return self._on_route(index)
        # The route is tight from here on, so aim where the moved way point falls furthest along it.
        around, spots = self._around(xy), self._roomy_on_own_map(xy)
        aims = around[np.linalg.norm(around - xy, axis=1) <= cap][::3]
        aims = aims[self._floor.known_at(aims) & (self._room(aims) > _AIM_ROOM_M)]
        if not len(spots) or not len(aims):
            return None
        stops = predict_targets(aims, xy, spots)
        rest = self._route[self._at : self._index(_AIM_ROUTE_M) + 1]
        apart = np.linalg.norm(stops[:, None] - rest, axis=-1)
        joins = apart.argmin(axis=1)
        along = self._along[self._at + joins]
        good = np.linalg.norm(stops - xy, axis=1) > _AIM_MOVE_M
        good &= along > self.progress + _AIM_PROGRESS_M
        good &= self._clear_of_zones(xy, stops) & self._clear_of_zones(xy, aims)
        near = self._floor.near(np.vstack([stops, rest]))
        good &= ~near.grid.crosses(near.occupied, stops, rest[joins])
        if not good.any():
            # The base's own map is finer than ours, and may hold room that ours does not.
            last = indices[allowed][-1:]
            return self._on_route(int(last[0])) if len(last) else None
        worth = along - _OFF_ROUTE_WEIGHT * apart.min(axis=1)
        best = int(np.argmax(np.where(good, worth, -np.inf)))
        return Aim(tuple(aims[best].tolist()), float(along[best]))

    def _around(self, xy: Point) -> Array:
        grid = self._floor.grid
        return grid.window_centres(grid.window(xy, _AIM_AROUND_M))[::2, ::2].reshape(-1, 2)

    def _roomy_on_own_map(self, xy: Point) -> Array:
        around, standoff = self._around(xy), standoff_for(self._settings.robot)
        return np.asarray(around[(self._room(around) >= standoff) & self._floor.known_at(around)])

    def _clear_of_zones(self, xy: Point, points: Array) -> Array:
        """The base plans its own way to each point, which may bow out from the straight line."""
        ends = np.stack(np.broadcast_arrays(np.array(xy), points), axis=1)
        lines, middles = shapely.linestrings(ends), shapely.linestrings(_BOWED_PART @ ends)
        bow = _BOW_SHARE * (shapely.length(lines) - _STRAIGHT_M)
        clear = np.ones(len(points), bool)
        for zone in self._zones:
            barred = zone.barred(xy).buffer(-_ZONE_SLACK_M)
            clear &= ~shapely.intersects(barred, lines) & ~(shapely.distance(barred, middles) < bow)
        return clear

    def _index(self, ahead: float) -> int:
        index = int(np.searchsorted(self._along, self.progress + ahead))
        return min(index, len(self._route) - 1)

    def _room(self, points: Array) -> Array:
        return self._floor.clearance_at(points)
