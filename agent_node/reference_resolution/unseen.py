"""How many things of each name are still to be found, and where.

    expected(v) = prior density(v) * P(undetected so far) * boosts (hints, way, room)

The prior density favours floor beside walls and furniture, and unknown floor behind a frontier.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from agent_node.mapping.grid import distances
from agent_node.objects.coverage import Coverage
from agent_node.planning.costmap import UNKNOWN_COST, CostMap
from agent_node.reference_resolution.footprints import odds_by_footprints
from agent_node.rooms.layout import Layout
from sightline.geometry import Array, Point, ahead, distance_to_segment

_FLOOR_PER_THING_M2 = 25.0  # along walls and furniture, for one thing of a given name
_MOST_OF_A_KIND = 2.5  # a large house has more kinds of thing, and not many more of each
_MOST_PATCHES = 260
_MOST_NEAR_PATCHES, _MOST_FAR_PATCHES = 160, 120  # on a floor that is planned in blocks
_LEAST_PATCH_M = 0.5

# The prior density on known floor, relative to that beside an obstacle.
_BESIDE_M, _BY_WALL_M = 0.65, 0.9
_WALL_THICKNESS_M = 0.15  # an obstacle further than this from a wall is furniture
_OPEN_FLOOR_DENSITY = 0.1
_BY_WALL_DENSITY, _BY_FURNITURE_DENSITY = 0.8, 1.5  # for things on walls, and on surfaces
_OUT_OF_PLACE_FACTOR = 0.3

# The same on unknown floor, by its depth past the frontier. It stands for the rooms beyond.
_UNKNOWN_DEPTHS_M, _UNKNOWN_DENSITIES = (0.0, 2.5, 4.5, 7.0), (0.45, 0.7, 0.7, 0.03)
_OUTSIDE_WALLS_FACTOR = 0.12  # a scan reaches through a doorway; a nook only seems to open
_STOOD_BESIDE_M = 0.61  # floor that stayed unknown from this near will not open by going back
_STOOD_AT_M = 0.35  # a scan from this near an earlier one opens no more floor
_NO_FRONTIER_FACTOR = 0.2
_PAST_NO_FLOOR_ODDS = 0.05  # where the way there has given no depth: it may only be shiny

BOX_HINT_STRENGTH = 12.0  # along the bearing of a box of the thing itself
_HINT_WIDTH_M, _HINT_SPREAD_RAD = 0.5, 0.08
_WAY_DEPTH_M, _WAY_HALF_M = 3.0, 0.6  # the strip of floor that a way leads over
_WAY_REACHED_M = 0.8
_WAY_TRUST_KEPT = 0.7  # by each viewpoint that the leg has been to
_WAY_REACH_M = 8.0  # of driving past the opening: the model has seen no further


@dataclass(frozen=True)
class Hint:
    """A direction that is more promising than the rest: a box with no depth, or a lead."""

    name: str | None  # None, or empty, for any name
    origin: Point
    bearing: float
    beyond: float  # metres from the origin
    strength: float  # the density along it is multiplied by 1 + this
    within: float = math.inf  # metres from the origin


@dataclass(frozen=True)
class Way:
    """An opening that the model takes to lead to the things of these names."""

    names: frozenset[str]
    origin: Point
    bearing: float
    through_m: float  # from the origin, to floor that is surely past the opening
    trust: float = 1.0  # the chance that the model's ways are better than guesses

    def after(self, viewpoints: int) -> "Way":
        """A model that can tell where a thing is kept would seldom need so many."""
        return replace(self, trust=_WAY_TRUST_KEPT**viewpoints)

    def is_reached_at(self, xy: Point) -> bool:
        return math.dist(xy, ahead(self.origin, self.bearing, self.through_m)) < _WAY_REACHED_M


class Unseen:
    """Expected numbers of things for each vertex of the costmap, and for patches of them."""

    def __init__(
        self,
        costmap: CostMap,
        coverage: Coverage,
        hints: Sequence[Hint],
        way: Way | None = None,
        layout: Callable[[], Layout] | None = None,
    ) -> None:
        """With a `layout`, a thing is expected more in the rooms where it is usually kept."""
        self.costmap, self.coverage, self._hints = costmap, coverage, hints
        self.entry = costmap.entries()
        stood_beside = _near(costmap, "trodden", costmap.trodden, _STOOD_BESIDE_M)[self.entry]
        self.stood_at = costmap.derived.near("stood", costmap.trodden, _STOOD_AT_M)  # by cell
        self.frontier = ~costmap.at(costmap.known) & ~stood_beside
        self.depth_m = (costmap.cost - costmap.cost[self.entry]) / UNKNOWN_COST  # past the entry
        self._density = _prior_densities(costmap, self.depth_m, self.frontier)
        self.patch, self.patch_size = _patches(costmap)
        counts = np.bincount(self.patch)
        self.patch_xy = np.column_stack([np.bincount(self.patch, c) / counts for c in costmap.xy.T])
        self._way, self._layout = way, layout
        self._expected: dict[str, Array] = {}
        self._undetected: dict[str, Array] = {}

    def undetected(self, name: str) -> Array:
        """For each vertex, the chance that such a thing there would have gone unnoticed."""
        if name not in self._undetected:
            self._undetected[name] = self.coverage.unseen(name, self.costmap.cells)
        return self._undetected[name]

    def by_vertex(self, name: str) -> Array:
        if name not in self._expected:
            boost: Array = np.ones(len(self.patch_xy))
            for hint in self._hints:
                if hint.name in (None, "", name):
                    boost = np.maximum(boost, self._boost(hint))
            expected = self._prior(name) * self.undetected(name) * boost[self.patch]
            if self._way and name in self._way.names:
                expected = _steered(expected, self._way_odds(self._way))
            if self._layout:
                expected = _steered(expected, self._layout().usual_at(name, self.costmap.xy))
            self._expected[name] = expected
        return self._expected[name]

    def in_patches(self, name: str) -> Array:
        return np.bincount(self.patch, self.by_vertex(name))

    def prior_in_patches(self, name: str) -> Array:
        return np.bincount(self.patch, self._prior(name))

    def share_on(self, name: str, floor: Array) -> Array:
        """For each patch, the share of what is unseen there that is on `floor`, by vertex."""
        on_it = np.bincount(self.patch, self.by_vertex(name) * floor)
        return np.asarray(on_it / np.maximum(self.in_patches(name), 1e-12))

    def spread(self, name: str, by_patch: Array, floor: Array | float = 1.0) -> Array:
        """Share each patch's weight among its vertices on `floor`, by what is unseen there."""
        expected = self.by_vertex(name) * floor
        scale = by_patch / np.maximum(np.bincount(self.patch, expected), 1e-12)
        return np.asarray(expected * scale[self.patch])

    def in_search_order(self, name: str, stakes: Array) -> Array:
        """The same stakes, moved to where it is best to look first.

        Only the search goes by this. A map may be out of date, and floor with no depth only shiny,
        so neither makes a claim surer, or a keep-out less likely.
        """
        if self.costmap.furniture and self.coverage.detectability[name].place != "wall":
            known = self._prior(name), self.undetected(name)
            stakes = _steered(stakes, odds_by_footprints(self.costmap, self.coverage, name, *known))
        return _steered(stakes, self._footing_odds) if len(self.costmap.no_floor) else stakes

    def searched_share(self, name: str, floor: Array | float = 1.0) -> float:
        """The chance that such a thing on that floor, if in reach, would have been noticed."""
        prior = self._prior(name) * floor
        return float(prior @ (1 - self.undetected(name)) / max(prior.sum(), 1e-12))

    def _prior(self, name: str) -> Array:
        return self._density[self.coverage.detectability[name].place]

    @cached_property
    def _footing_odds(self) -> Array:
        """A scan runs on over a stairwell or out of a loading bay, and shows open floor beyond."""
        costmap = self.costmap
        beyond = costmap.behind(costmap.at(costmap.grid.mask(costmap.no_floor)))
        return np.where(beyond, _PAST_NO_FLOOR_ODDS, 1.0)

    def _way_odds(self, way: Way) -> Array:
        start, end = (ahead(way.origin, way.bearing, way.through_m + m) for m in (0, _WAY_DEPTH_M))
        strip = distances(self.costmap.xy, start) < _WAY_DEPTH_M + _WAY_HALF_M
        strip[strip] = distance_to_segment(self.costmap.xy[strip], start, end) < _WAY_HALF_M
        beyond = self.costmap.behind(strip)
        if (seen_from := int(self.costmap.vertex_at(way.origin))) >= 0 and beyond[seen_from]:
            beyond[:] = False  # the robot is past it, and from this side it only leads back
        if beyond.any():
            beyond &= self.costmap.cost < self.costmap.cost[strip].min() + _WAY_REACH_M
        return np.where(beyond, 1 + way.trust * (self.coverage.sensor.way_odds - 1), 1.0)

    def _boost(self, hint: Hint) -> Array:
        x, y = (self.patch_xy - hint.origin).T
        cos, sin = math.cos(hint.bearing), math.sin(hint.bearing)
        along, across = x * cos + y * sin, y * cos - x * sin
        width = _HINT_WIDTH_M + _HINT_SPREAD_RAD * abs(along)
        on_line = np.exp(-((across / width) ** 2)) * (along > hint.beyond) * (along < hint.within)
        return np.asarray(1 + hint.strength * on_line)


def _steered(expected: Array, odds: Array) -> Array:
    """A way or a room says where the unseen things are, and not that there are more of them."""
    steered = expected * odds
    return np.asarray(steered * expected.sum() / (steered.sum() + 1e-12))


def _prior_densities(costmap: CostMap, depth: Array, frontier: Array) -> dict[str, Array]:
    """The expected number of things of one name at each vertex, by where such a thing is kept."""
    unknown = np.interp(depth, _UNKNOWN_DEPTHS_M, _UNKNOWN_DENSITIES)
    unknown *= np.where(_within_walls(costmap), 1.0, _OUTSIDE_WALLS_FACTOR)
    unknown *= np.where(frontier, 1.0, _NO_FRONTIER_FACTOR)
    furniture = costmap.occupied & ~costmap.derived.near("wall", costmap.walls, _WALL_THICKNESS_M)
    by_wall = _near(costmap, "by a wall", costmap.walls, _BY_WALL_M)
    by_furniture = _near(costmap, "by furniture", furniture, _BESIDE_M)
    anywhere = np.where(costmap.at(costmap.clearance) < _BESIDE_M, 1.0, _OPEN_FLOOR_DENSITY)
    usual = {
        "anywhere": anywhere,
        "floor": anywhere,
        "wall": np.where(by_wall, _BY_WALL_DENSITY, _OUT_OF_PLACE_FACTOR * anywhere),
        "surface": np.where(by_furniture, _BY_FURNITURE_DENSITY, _OUT_OF_PLACE_FACTOR * anywhere),
    }
    known = costmap.at(costmap.known)
    areas = {
        place: np.where(known, share, unknown) * costmap.area for place, share in usual.items()
    }
    return {
        place: area / max(_FLOOR_PER_THING_M2, area.sum() / _MOST_OF_A_KIND)
        for place, area in areas.items()
    }


def _within_walls(costmap: CostMap) -> Array:
    """Which vertices lie inside the convex hull of all that the map holds."""
    hull = np.zeros(costmap.grid.shape, np.uint8)
    known = (costmap.known | costmap.open_air).view(np.uint8)
    if outlines := cv2.findContours(known, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        cv2.fillConvexPoly(hull, cv2.convexHull(np.vstack(outlines)), (1,))
    return np.asarray(costmap.at(hull) > 0)


def _near(costmap: CostMap, what: str, mask: Array, metres: float) -> Array:
    return costmap.at(costmap.derived.near(what, mask, metres))


def _patches(costmap: CostMap) -> tuple[Array, float]:
    """Each vertex's patch, and the size of those round the robot. Far ones are larger."""

    def cut(which: Array, most: int) -> tuple[Array, float]:
        size = max(_LEAST_PATCH_M, math.sqrt(costmap.area[which].sum() / most))
        return lattice(costmap.xy.compress(which, axis=0), size), size

    fine = costmap.fine
    if fine.all():
        return cut(fine, _MOST_PATCHES)
    patch = np.empty(len(fine), int)
    patch[fine], size = cut(fine, _MOST_NEAR_PATCHES)
    patch[~fine] = cut(~fine, _MOST_FAR_PATCHES)[0] + patch[fine].max() + 1
    return patch, size


def lattice(points: Array, size: float) -> Array:
    """Number the squares of that size which hold a point, and give each point's number."""
    x, y = (along - along.min() for along in np.floor(points / size).astype(int).T)
    flat = x * (y.max() + 1) + y
    return np.asarray((np.cumsum(np.bincount(flat) > 0) - 1)[flat])
