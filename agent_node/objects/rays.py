"""Boxes as rays from the camera, and how well a thing at a given place explains each.

A box's bearing is sharp. Its range is not: a chair behind a table is lifted onto the table. So a
thing may lie anywhere along the ray from that range on, and is placed mostly by where rays cross.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from agent_node.objects.track import Observation
from sightline.geometry import Array, wrap

NO_MATCH = 1e3  # a cost
UNMATCHED = -1

# A thing explains a box if it is this near the ray, on top of half its own width or height.
_ASIDE_M, _IN_FRONT_M, _LEVEL_M = 0.05, 0.3, 0.15
# A box that is too tall for a thing well behind its lift is of another in the same row.
_TALLER_FACTOR, _IN_A_ROW_WIDTHS = 1.3, 3.0
_RANGE_COST_PER_M = 0.3

# An observation's error across its ray and along it: metres, then shares of width and range.
_ACROSS_SIGMA, _ALONG_SIGMA = (0.02, 0.15, 0.01), (0.1, 0.5, 0.02)
_REWEIGHTINGS = 3
_LEAST_CROSSING_SINE = 0.3


class Rays:
    """Things are rows of x, y, z, width and height."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        self._same_spot_m = observations[0].sensor.same_spot_m
        bearings = np.array([observation.detection.bearing for observation in observations])
        self._along = np.column_stack([np.cos(bearings), np.sin(bearings)])
        self._across = self._along[:, ::-1] * (-1, 1)
        self._origins = np.array([observation.detection.origin for observation in observations])
        self._ranges, self._levels, self.widths, self.heights = np.transpose(
            [
                (one.lift.range, one.lift.position[2], _width(one), one.lift.height)
                for one in observations
            ]
        )
        self.whole = np.array([not observation.detection.cut for observation in observations])
        by_picture = defaultdict(list)
        for index, observation in enumerate(observations):
            by_picture[observation.picture].append(index)
        self.pictures = [np.array(indices) for indices in by_picture.values()]

    def costs(self, things: Array) -> Array:
        """(rays, things), with `NO_MATCH` where the thing cannot be what was boxed."""
        offsets, ranges = things[:, :2] - self._origins[:, None], self._ranges[:, None]
        along = (offsets * self._along[:, None]).sum(axis=-1)
        aside = abs((offsets * self._across[:, None]).sum(axis=-1))
        level, width, height = things[:, 2:].T
        reach = np.maximum(self.widths[:, None] * along / ranges, width) / 2 + _ASIDE_M
        beyond = along - ranges
        climb = abs(beyond) / ranges  # the most that the ray may rise or fall on the way
        fits = (aside < reach) & (along > 0) & (beyond > -_IN_FRONT_M - width / 2)
        fits &= abs(self._levels[:, None] - level) < height / 2 + _LEVEL_M + climb
        too_tall = self.heights[:, None] * along / ranges > _TALLER_FACTOR * height
        fits &= ~(too_tall & (beyond > _IN_A_ROW_WIDTHS * width))
        return np.where(fits, aside / reach + _RANGE_COST_PER_M * abs(beyond), NO_MATCH)

    def match(self, costs: Array) -> Array:
        """For each ray, its thing. In one picture, a thing has one box at most."""
        matches = np.full(len(costs), UNMATCHED)
        for picture in self.pictures:
            rows, columns = best_pairs(costs[picture])
            matches[picture[rows]] = columns
        return matches

    def triangulate(self, thing: Array, rays: Array) -> Array:
        """Its x and y by those rays, in least squares with a Cauchy loss."""
        ranges, xy = self._ranges[rays], thing[:2]
        axes = np.vstack([self._across[rays], self._along[rays]])
        seen = self._origins[rays] + self._along[rays] * ranges[:, None]
        wanted = (axes * np.vstack([seen, seen])).sum(axis=1)
        sigmas = np.concatenate(
            [a + b * thing[3] + c * ranges for a, b, c in (_ACROSS_SIGMA, _ALONG_SIGMA)]
        )
        for _ in range(_REWEIGHTINGS):
            weighted = axes.T / (sigmas**2 + (axes @ xy - wanted) ** 2)
            xy = np.linalg.solve(weighted @ axes, weighted @ wanted)
        return np.asarray(xy)

    def crossings(self, rays: Array) -> Array:
        """A thing for each pair of those rays that cross, of the first one's size."""
        pairs = rays[np.transpose(np.triu_indices(len(rays), 1))]
        pairs = pairs[abs(np.linalg.det(self._across[pairs])) > _LEAST_CROSSING_SINE]
        offsets = (self._across[pairs] * self._origins[pairs]).sum(axis=-1, keepdims=True)
        xy, first = np.linalg.solve(self._across[pairs], offsets)[..., 0], pairs[:, 0]
        return np.column_stack([xy, self._levels[first], self.widths[first], self.heights[first]])

    def spots(self, rays: Array | list[int]) -> int:
        """From how many places they were taken. Looks from one place repeat their mistakes."""
        spots: list[list[float]] = []
        for origin in self._origins[rays].tolist():
            if all(math.dist(origin, spot) > self._same_spot_m for spot in spots):
                spots.append(origin)
        return len(spots)


def best_pairs(costs: Array) -> tuple[Array, Array]:
    rows, columns = linear_sum_assignment(costs)
    paired = costs[rows, columns] < NO_MATCH
    return rows[paired], columns[paired]


def _width(observation: Observation) -> float:
    if observation.sides is None:
        return observation.lift.extent
    left, right = observation.sides
    return 2 * observation.lift.range * math.tan(abs(wrap(left - right)) / 2)
