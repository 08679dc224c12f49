"""Where the robot has reason to think that there is floor, and where it has seen a drop.

A scan passes over a stairwell, and so does a map that was made from scans. Only depth counts here.
"""

import math

import cv2
import numpy as np

from agent_node.mapping.floor_reading import NEAR_M, NO_DEPTH, REACH_M, FloorReading, Footing
from agent_node.mapping.grid import CELL, Grid, distances, grown
from agent_node.mapping.layers import Layers
from sightline.geometry import Array, Point

_ABOUT_AS_NEAR_M = 0.5
_LEAST_HOLE_M = 0.1  # a hole reaches this far to each side of some cell, or it is speckle
_LEAST_UNSEEN_M = 0.2  # and so does unseen floor, or it is the shadow of a table's leg
_BLIND_M = 1.3  # a drop may reach this far into floor that was too near to see
_RIM_M = 0.4  # and this far into unseen floor, such as its own far side hides
_BESIDE_VIEW_M = 0.6
_GIVEN_UP_M = 1.5
_ALL_ROUND = 0.6  # of the bearings

# A reading replaces one of a lower rank, and one of its own that was taken from no nearer.
_RANK_OF = {
    Footing.UNSEEN: 0,
    Footing.PRESUMED: 1,
    **dict.fromkeys((Footing.SUSPECT, Footing.SHINY, Footing.BLANK), 2),
    Footing.HOLLOW: 3,
    **dict.fromkeys((Footing.FLOOR, Footing.LOWER), 4),
}
_RANKS = np.array([_RANK_OF[footing] for footing in Footing])
_DROPS = (Footing.LOWER, Footing.HOLLOW)
_MISSING = (*_DROPS, Footing.BLANK, Footing.SUSPECT)
_ODD = (*_MISSING, Footing.SHINY)
_NEVER_SEEN_M = np.float32(1e3)


class Ground:
    def __init__(self, floor: Layers, radius_m: float) -> None:
        self._floor, self._radius_m = floor, radius_m
        self.revision = 0  # goes up when a drop or a doubt may have changed
        self._faced: Array = np.zeros(1, bool)  # by bearing, since a reading last showed floor
        self._troubled = False  # whether any floor has shown as lower, or given no depth

    @property
    def gives_no_depth(self) -> bool:
        """The robot has looked all round, and seen none of the floor that it is standing on."""
        return bool(self._faced.mean() > _ALL_ROUND)

    def add(self, reading: FloorReading) -> None:
        self._floor.grid.window(reading.origin, REACH_M)
        grid = self._floor.grid.part(np.array([reading.origin]), REACH_M)
        xy = grid.window_centres((slice(grid.shape[0]), slice(grid.shape[1])))
        distance = distances(xy, reading.origin)
        new = reading.at(xy) * (distance < REACH_M)
        # Behind an obstacle, it is that which gave no depth: a black sofa, or a wall too near.
        no_depth = np.isin(new, NO_DEPTH)
        new[no_depth] *= ~grid.crosses(
            Layers(grid).occupied, np.array(reading.origin), xy[no_depth]
        )
        # A camera's view begins as a point, perhaps at the rim, and the body must fit along it.
        beside = grown(
            (new == Footing.PRESUMED) & (distance < _BESIDE_VIEW_M), self._radius_m + CELL
        )
        new[beside & (new == Footing.UNSEEN)] = Footing.PRESUMED
        old, seen_from = _footing(grid), _seen_from(grid)
        better = _RANKS[new] - _RANKS[old]
        taken = (better > 0) | ((better == 0) & (distance < seen_from + _ABOUT_AS_NEAR_M))
        old[taken], seen_from[taken] = new[taken], distance[taken]
        self._faced = (self._faced | reading.missed_floor) & (not reading.shows_floor)
        if self.gives_no_depth:  # so a lack of depth is no sign of a hole
            old[np.isin(old, (Footing.BLANK, Footing.HOLLOW))] = Footing.SHINY
        self._note(grid)

    def give_up_on(self, xy: Point) -> None:
        """A look from close by showed no floor here, so it is a drop until one does."""
        near = self._floor.near(np.array([xy]), _GIVEN_UP_M)
        lacking = _joined(near.grid.mask(np.array([xy])), _lacking(near))
        _footing(near.grid)[lacking], _seen_from(near.grid)[lacking] = Footing.HOLLOW, NEAR_M
        self._note(near.grid)

    def lacks_at(self, points: Array) -> Array:
        """Whether there is no reason to think that each point (n, 2) has floor."""
        near = self._floor.near(points, 3 * _LEAST_UNSEEN_M)
        return np.asarray(_lacking(near)[near.grid.cells(points)])

    def missing_beside(self, xy: Point, metres: float) -> Array:
        """The centres (n, 2) of the cells so near a spot that are in a patch which showed none."""
        if not self._troubled:
            return np.empty((0, 2))
        near = self._floor.near(np.array([xy]), metres + 3 * _LEAST_UNSEEN_M)
        points = near.grid.points(_missing(near))
        return np.asarray(points[distances(points, xy) < metres])

    def unseen_at(self, points: Array) -> Array:
        """Whether each point (n, 2) has yet to show in this mission; from near, beside a drop."""
        near = self._floor.near(points, _BLIND_M)
        footing = _footing(near.grid)
        by_a_drop = grown(_opened(np.isin(footing, _MISSING), _LEAST_HOLE_M), _BLIND_M)
        well_seen = _seen_from(near.grid) < np.where(by_a_drop, NEAR_M, REACH_M)
        seen = (footing == Footing.FLOOR) & well_seen
        unseen = _opened(~(seen | near.occupied | _driven(near)), _LEAST_UNSEEN_M)
        return np.asarray(unseen[near.grid.cells(points)])

    def is_seen_near(self, xy: Point) -> bool:
        seen = _footing(self._floor.grid.part(np.array([xy]), NEAR_M)) == Footing.FLOOR
        return bool(_opened(seen, _LEAST_UNSEEN_M).any())

    def drops(self) -> tuple[Array, Array]:
        """The centres (n, 2) of the cells seen to be lower; and of those that may be, with them."""
        if (near := self._round(_DROPS)) is None:
            return np.empty((0, 2)), np.empty((0, 2))
        footing, open_floor = _footing(near.grid), ~(near.occupied | _driven(near))
        lower = _opened(np.isin(footing, _DROPS) & ~_driven(near), _LEAST_HOLE_M)
        seen = _joined(_seen_from(near.grid) <= NEAR_M, lower)
        shiny = (footing == Footing.SHINY) & _by_seen_floor(footing)
        doubtful = shiny | np.isin(footing, (*_MISSING, Footing.PRESUMED))
        reach = _spread(seen, open_floor & doubtful, _BLIND_M)
        reach = _spread(reach, open_floor & (footing == Footing.UNSEEN), _RIM_M)
        return near.grid.points(seen), near.grid.points(seen | _opened(reach, _LEAST_HOLE_M))

    def doubts(self) -> Array:
        """The centres (n, 2) of patches that may be holes, in a floor that shows round them."""
        if (near := self._round(_ODD)) is None:
            return np.empty((0, 2))
        footing = _footing(near.grid)
        odd = np.isin(footing, _ODD) & (_seen_from(near.grid) < NEAR_M + _ABOUT_AS_NEAR_M)
        odd &= ~(near.occupied | _driven(near))
        return near.grid.points(_opened(odd, _LEAST_UNSEEN_M) & _by_seen_floor(footing))

    def missing(self) -> Array:
        """The centres (n, 2) of patches where depth has looked for floor, and found none."""
        if (near := self._round(_MISSING)) is None:
            return np.empty((0, 2))
        return near.grid.points(grown(_missing(near), _RIM_M))

    def marked_drops(self) -> Array:
        """The centres (n, 2) of all the cells that are marked as drops, however slight the sign."""
        return self._floor.grid.points(np.isin(_footing(self._floor.grid), _DROPS))

    def keep_drops(self, within: Array) -> None:
        """Unmark the drops outside a mask."""
        footing = _footing(self._floor.grid)
        footing[np.isin(footing, _DROPS) & ~within] = Footing.UNSEEN
        self.revision += 1

    def to_keep(self) -> Array:
        """For a later mission, which is steered by it and still looks for itself."""
        grid = self._floor.grid
        footing, kept = _footing(grid), np.zeros(grid.shape, np.int8)
        kept[footing == Footing.FLOOR] = Footing.FLOOR
        kept[np.isin(footing, _DROPS)] = Footing.LOWER
        return kept

    def recall(self, part: Grid, kept: Array) -> None:
        """A drop comes back as a doubt: it is avoided, and never entered unless floor shows."""
        footing = _footing(part)
        taken = _RANKS[kept] > _RANKS[footing]
        as_if_from = np.where(kept == Footing.LOWER, NEAR_M + CELL, _NEVER_SEEN_M)
        footing[taken], _seen_from(part)[taken] = kept[taken], as_if_from[taken]
        self._note(part)

    def _note(self, changed: Grid) -> None:
        self._troubled |= bool(_opened(np.isin(_footing(changed), _ODD), _LEAST_HOLE_M).any())
        self.revision += self._troubled

    def _round(self, footings: tuple[Footing, ...]) -> Layers | None:
        """The map round the cells of those kinds. Most floors have none, and then cost nothing."""
        if not self._troubled:
            return None
        grid = self._floor.grid
        points = grid.points(np.isin(_footing(grid), footings))
        return self._floor.near(points, _BLIND_M + 2 * CELL) if len(points) else None


def _footing(grid: Grid) -> Array:
    return grid.layer("footing", np.int8(0))


def _seen_from(grid: Grid) -> Array:
    """How far off the sensor was, for the reading that a cell holds."""
    return grid.layer("footing_range", _NEVER_SEEN_M)


def _driven(floor: Layers) -> Array:
    return grown(np.ascontiguousarray(floor.trodden), CELL)


def _missing(floor: Layers) -> Array:
    missing = np.isin(_footing(floor.grid), _MISSING) & ~(floor.occupied | _driven(floor))
    return _opened(missing, _LEAST_UNSEEN_M)


def _lacking(floor: Layers) -> Array:
    footing, open_floor = _footing(floor.grid), ~(floor.occupied | _driven(floor))
    holes = open_floor & np.isin(footing, _MISSING)
    unseen = holes | (open_floor & (footing == Footing.UNSEEN))
    return np.asarray(_opened(unseen, _LEAST_UNSEEN_M) | _opened(holes, _LEAST_HOLE_M))


def _by_seen_floor(footing: Array) -> Array:
    """Where floor gives depth, so that a patch which gives none is odd."""
    return grown(_opened(footing == Footing.FLOOR, _LEAST_UNSEEN_M), _BLIND_M)


def _spread(seeds: Array, over: Array, metres: float) -> Array:
    for _ in range(math.ceil(metres / CELL)):
        seeds = seeds | (grown(seeds, CELL) & over)
    return seeds


def _opened(mask: Array, metres: float) -> Array:
    """The parts of a mask that are wide enough to reach that far to each side."""
    return grown(~grown(~mask, metres), metres)


def _joined(seeds: Array, mask: Array) -> Array:
    """The parts of a mask that hold a seed."""
    _, parts = cv2.connectedComponents(mask.view(np.uint8))
    return np.isin(parts, np.unique(parts[seeds & mask]))
