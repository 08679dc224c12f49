"""A world's textures in one atlas with mipmaps, so that one `cv2.remap` samples a whole picture."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from sightline.geometry import Array

_MAX_SIDE_PX = 1024
_MAX_TEXELS = 2**25  # over all textures; more of them get smaller tiles
_ROW = 1024  # `cv2.remap` takes no map that is 32,767 long, so samples are folded into rows


class Atlas:
    """Each texture is stretched to a square tile of `side` texels, with its halvings beside it."""

    def __init__(self, textures: Sequence[Array]) -> None:
        longest = max(max(texture.shape[:2]) for texture in textures)
        most = min(_MAX_SIDE_PX, math.sqrt(_MAX_TEXELS / len(textures)))
        levels = max(1, min(math.ceil(math.log2(longest)), int(math.log2(most))))
        self.side = 2**levels
        sides = self.side >> np.arange(levels + 1)
        # Each level has a border of one texel from its far side, so that it repeats with no seam.
        lefts = np.where(sides < self.side, self.side + 2, 0)
        tops = np.concatenate([[0, 0], np.cumsum(sides[1:-1] + 2)])
        width, height = self.side * 3 // 2 + 4, self.side + 2 * levels + 2
        across = math.ceil(math.sqrt(len(textures)))
        rows, columns = np.divmod(np.arange(len(textures)), across)
        lefts, tops = columns[:, None] * width + lefts, rows[:, None] * height + tops
        self._texels = np.zeros(((rows[-1] + 1) * height, across * width, 4), np.uint8)
        for tile, texture in enumerate(textures):
            for side, left, top in zip(sides.tolist(), lefts[tile], tops[tile], strict=True):
                blend = cv2.INTER_AREA if side < max(texture.shape[:2]) else cv2.INTER_LINEAR
                texture = cv2.resize(texture, (side, side), interpolation=blend)
                bordered = cv2.copyMakeBorder(texture, 1, 1, 1, 1, cv2.BORDER_WRAP)
                self._texels[top : top + side + 2, left : left + side + 2] = bordered
        self._levels = len(sides)
        self._sides = sides.astype(np.float32)
        self._lefts, self._tops = (np.float32(0.5) + a.astype(np.float32) for a in (lefts, tops))

    def sample(self, tile: Array, u: Array, v: Array, footprint: Array) -> Array:
        """RGBA (n, 4). `footprint` is how many of the full tile's texels a pixel spans."""
        level = np.clip(np.frexp(footprint)[1] - 1, 0, self._levels - 1).astype(np.intp)
        side, place = self._sides.take(level), tile * self._levels + level
        x = (u - np.floor(u)) * side + self._lefts.take(place)
        y = (v - np.floor(v)) * side + self._tops.take(place)
        x, y = (np.pad(along, (0, -len(u) % _ROW)).reshape(-1, _ROW) for along in (x, y))
        return cv2.remap(self._texels, x, y, cv2.INTER_LINEAR).reshape(-1, 4)[: len(u)]
