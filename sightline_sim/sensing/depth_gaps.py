"""Surfaces that give no depth: glass, screens, and some other things, each in patches."""

import numpy as np

from sightline.geometry import Array
from sightline.language.labels import label_fits
from sightline_sim.worlds.noise import Noise, draw, stream
from sightline_sim.worlds.world import STRUCTURE, World

SHINY = ("window", "mirror", "tv")
_PATCHES_ALONG = 10  # an object's longest side
_FLOOR_PATCH_M = 1.0
_PATTERN = 32  # patches along each axis, after which the pattern repeats


class DepthGaps:
    """The patches are fixed to the objects, so a second look has the same ones missing."""

    def __init__(self, world: World, noise: Noise, seed: int, shiny_floor: float = 0.0) -> None:
        affected = [
            any(label_fits(box.label, noun) for noun in SHINY)
            or (box.label.lower() not in STRUCTURE and draw(seed, "dark", n) < noise.dark_objects)
            for n, box in enumerate(world.boxes)
        ]
        is_floor = np.array([box.label.lower() == "floor" for box in world.boxes], bool)
        self._shares = np.where(is_floor, shiny_floor, np.multiply(affected, noise.no_depth))
        self._affected = np.append(self._shares > 0, False)  # -1 is no object
        self.any = bool(self._affected.any())
        self._patch_m = np.array([max(*box.size, 0.01) / _PATCHES_ALONG for box in world.boxes])
        self._patch_m[is_floor] = _FLOOR_PATCH_M
        random = stream(seed, "gaps")
        self._shifts = random.random((len(world.boxes), 3)) * _PATTERN
        self._draws = random.random((_PATTERN,) * 3)

    def affects(self, objects: Array) -> Array:
        return np.asarray(self._affected.take(objects))

    def missing(self, objects: Array, points: Array) -> Array:
        """Whether each of the true `points` (n, 3), on the given objects, gives no reading."""
        patches = np.floor(points / self._patch_m[objects, None] + self._shifts[objects])
        draws = self._draws[tuple(patches.astype(int).T % _PATTERN)]
        return np.asarray((draws < self._shares[objects]) & self.affects(objects))
