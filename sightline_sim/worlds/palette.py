"""Colours that people can read, and that tell the stand-in model which box a pixel shows.

Every colour lies on a lattice 8 apart, so it survives another renderer's rounding. A box has
three shades, for its faces. Things with one label get similar colours, and walls get pale ones.
"""

import colorsys

import cv2
import numpy as np

from sightline.geometry import Array
from sightline_sim.worlds.noise import draw
from sightline_sim.worlds.raycast import FACES, NOTHING
from sightline_sim.worlds.world import World

SKY = (12, 20, 28)  # red, green, blue
UNKNOWN = -2  # a colour that is not in the palette; the sky is -1

_STEP = 8
_SHADES = (2, 4, 0)  # lattice steps darker, for x faces, y faces and the top
_FIXED = {"wall": (236, 230, 218), "floor": (180, 160, 136), "ceiling": (244, 244, 244)}


class Palette:
    """`colours[index]` is the RGB of a box's top; a flat-shaded renderer can use it all over."""

    def __init__(self, world: World) -> None:
        tops = _choose([_wish(box.label) for box in world.boxes])
        self.colours: Array = _to_rgb(tops)
        self._bgra = np.zeros((NOTHING + 1, 4), np.uint8)
        self._bgra[NOTHING, :3] = SKY[::-1]
        self._index = np.full((256 // _STEP,) * 3, UNKNOWN, np.int16)
        self._index[tuple(channel // _STEP for channel in SKY)] = -1
        for face, darker in enumerate(_SHADES):
            self._bgra[face : FACES * len(tops) : FACES, :3] = _to_rgb(tops - darker)[:, ::-1]
            self._index[tuple((tops - darker).T)] = np.arange(len(tops))

    def paint(self, codes: Array) -> Array:
        """A BGR picture for the renderer's codes."""
        packed = self._bgra.view(np.uint32)[:, 0].take(codes)
        return cv2.cvtColor(packed.view(np.uint8).reshape(*codes.shape, 4), cv2.COLOR_BGRA2BGR)

    def decode(self, bgr: Array) -> Array:
        """The box's index for each colour (..., 3)."""
        steps = bgr // _STEP
        return np.asarray(self._index[steps[..., 2], steps[..., 1], steps[..., 0]])


def _wish(label: str) -> tuple[float, ...]:
    name = label.lower()
    if name in _FIXED:
        return _FIXED[name]
    hue, saturation = draw("hue", name), 0.3 + 0.3 * draw("saturation", name)
    return tuple(255 * c for c in colorsys.hsv_to_rgb(hue, saturation, 0.7 + 0.25 * draw(name)))


def _choose(wishes: list[tuple[float, ...]]) -> Array:
    """The free lattice point nearest to each wish."""
    points: Array = np.indices((256 // _STEP,) * 3).reshape(3, -1)
    # Along each grey diagonal, points go in sixes: two boxes' three shades, interleaved.
    darkest = points.min(axis=0)
    points = points[:, (darkest % 6 < 2) & (darkest >= 6)]
    colours = _to_rgb(points).astype(np.float32)
    chosen = []
    for wish in wishes:
        best = int(np.square(colours - np.array(wish, np.float32)[:, None]).sum(axis=0).argmin())
        colours[:, best] = np.inf
        chosen.append(best)
    return np.asarray(points[:, chosen].T)


def _to_rgb(points: Array) -> Array:
    return np.asarray(points * _STEP + _STEP // 2, np.uint8)
