"""Turn a route into way points that the base will join by nearly straight lines."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from agent_node.mapping.occupancy import Occupancy
from agent_node.planning.drops import doubted_floor, drop_zones
from agent_node.planning.fit import least_clearance
from agent_node.planning.keep_outs import KeepOut
from sightline.geometry import Array, Point, distance_to_segment
from sightline.settings import Settings

_CORRIDOR_M = 0.3  # how far a short cut may stray from the route
LEAST_MOVE_M = 0.55  # any nearer and the base takes the way point as reached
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
        return self._best_of(xy, indices, allowed)

    def heading_at(self, along: float) -> float:
        """The way that the route runs there."""
        stretch = (along - _HEADING_BEHIND_M, along + _HEADING_AHEAD_M)
        behind, beyond = np.searchsorted(self._along, stretch)
        x, y = self._route[min(beyond, len(self._route) - 1)] - self._route[behind]
        return math.atan2(y, x)

    def _best_of(self, xy: Point, indices: Array, allowed: Array) -> Aim | None:
        least = self._index(LEAST_MOVE_M)
        for index in indices[allowed][::-1]:
            if index <= least or self._direct(xy, index):
                return self._on_route(index)
        return None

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
