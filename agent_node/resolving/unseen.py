"""How many things of each name are still to be found, and where."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from agent_node.mapping.grid import CELL
from agent_node.mapping.occupancy import distance_to
from agent_node.objects.coverage import Coverage
from agent_node.routing.route_map import UNKNOWN_COST, Terrain
from sightline.geometry import Array, Point

_FLOOR_PER_THING = 25.0  # square metres along walls and furniture, for one thing of a given name
_MOST_OF_A_KIND = 2.5  # a large house has more kinds of thing, and not many more of each
_MOST_PATCHES = 260


@dataclass(frozen=True)
class Hint:
    """A direction that is more promising than the rest: a box with no depth, a lead or a way on."""

    name: str  # empty for any name
    origin: Point
    bearing: float
    beyond: float  # metres from the origin
    strength: float


class Unseen:
    """Expected numbers of things for each place of the terrain, and for patches of places."""

    def __init__(self, terrain: Terrain, coverage: Coverage, hints: Sequence[Hint]) -> None:
        self.terrain, self.coverage, self._hints = terrain, coverage, hints
        known = terrain.known[terrain.cells]
        self.entry = terrain.entries()
        # Floor that stayed unknown when the robot stood beside it will not open by going back.
        self.frontier = ~known & (distance_to(terrain.trodden)[terrain.cells][self.entry] > 0.6)
        # Deep unknown floor stands for the rooms beyond it.
        depth = (terrain.cost - terrain.cost[self.entry]) / UNKNOWN_COST
        beyond = np.interp(depth, (0.0, 2.5, 4.5, 7.0), (0.45, 0.7, 0.7, 0.03))
        # A doorway lets the scan reach the room beyond. A nook in an outer wall only seems to open.
        beyond *= np.where(_within_walls(terrain), 1.0, 0.12)
        beyond *= np.where(self.frontier, 1.0, 0.2)
        beside = terrain.clearance[terrain.cells] < 0.65
        to_wall = distance_to(terrain.walls)
        by_wall = to_wall[terrain.cells] < 0.9
        by_furniture = distance_to(terrain.occupied & (to_wall > 0.15))[terrain.cells] < 0.65
        anywhere = np.where(beside, 1.0, 0.1)
        usual = {
            "anywhere": anywhere,
            "floor": anywhere,
            "wall": np.where(by_wall, 0.8, 0.3 * anywhere),
            "surface": np.where(by_furniture, 1.5, 0.3 * anywhere),
        }
        areas = {place: np.where(known, share, beyond) * CELL**2 for place, share in usual.items()}
        self._density = {
            place: area / max(_FLOOR_PER_THING, area.sum() / _MOST_OF_A_KIND)
            for place, area in areas.items()
        }
        self.patch_size = max(0.5, math.sqrt(len(terrain.xy) * CELL**2 / _MOST_PATCHES))
        self.patch = lattice(terrain.xy, self.patch_size)
        counts = np.bincount(self.patch)
        self.patch_xy = np.column_stack([np.bincount(self.patch, c) / counts for c in terrain.xy.T])
        self._expected: dict[str, Array] = {}

    def in_places(self, name: str) -> Array:
        if name not in self._expected:
            promise = np.ones(len(self.terrain.xy))
            for hint in self._hints:
                if hint.name in ("", name):
                    promise = np.maximum(promise, self._promise(hint))
            unseen = self.coverage.unseen(name)[self.terrain.cells]
            self._expected[name] = (
                self._density[self.coverage.habits[name].place] * unseen * promise
            )
        return self._expected[name]

    def in_patches(self, name: str) -> Array:
        return np.bincount(self.patch, self.in_places(name))

    def spread(self, name: str, by_patch: Array) -> Array:
        """Share each patch's weight among its places, by what is unseen there."""
        scale = by_patch / np.maximum(self.in_patches(name), 1e-12)
        return np.asarray(self.in_places(name) * scale[self.patch])

    def _promise(self, hint: Hint) -> Array:
        x, y = (self.patch_xy - hint.origin).T
        cos, sin = math.cos(hint.bearing), math.sin(hint.bearing)
        along, across = x * cos + y * sin, y * cos - x * sin
        on_line = np.exp(-((across / (0.5 + 0.08 * abs(along))) ** 2)) * (along > hint.beyond)
        return np.asarray(1 + hint.strength * on_line)[self.patch]


def _within_walls(terrain: Terrain) -> Array:
    """Which places lie inside the convex hull of all that the map holds."""
    hull = np.zeros(terrain.grid.shape, np.uint8)
    if (cells := cv2.findNonZero(terrain.known.view(np.uint8))) is not None:
        cv2.fillConvexPoly(hull, cv2.convexHull(cells), (1,))
    return np.asarray(hull[terrain.cells] > 0)


def lattice(points: Array, size: float) -> Array:
    """Number the squares of that size which hold a point, and give each point's number."""
    squares = np.floor(points / size).astype(int)
    squares -= squares.min(axis=0)
    flat = squares[:, 0] * (squares[:, 1].max() + 1) + squares[:, 1]
    return np.asarray((np.cumsum(np.bincount(flat) > 0) - 1)[flat])
