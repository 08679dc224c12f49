"""Boxes as real detectors give them: merged, doubled, or on nothing."""

from collections.abc import Sequence

import numpy as np

from sightline.geometry import Array
from sightline.pixel_boxes import overlap
from sightline.records import PixelBox
from sightline_sim.fake_vlm.picture_reading import Patch
from sightline_sim.worlds.noise import Noise, stream

_PHANTOM_PX = (24.0, 160.0)  # the range of each side, at the error model's scale
_PHANTOM_TRIES = 8
NO_OBJECT = -1


class UntidyBoxes:
    def __init__(self, noise: Noise, seed: int) -> None:
        self._noise, self._random = noise, stream(seed, "untidy")

    def muddle(self, patches: Sequence[Patch]) -> list[Patch]:
        """One noun's boxes in one picture, largest first, with some merged and some doubled."""
        kept: list[Patch] = []
        for patch in patches:
            for place, other in enumerate(kept):
                if overlap(patch.box, other.box) > 0 and self._happens(self._noise.merged):
                    kept[place] = _merged(other, patch)
                    break
            else:
                kept.append(patch)
        return kept + [patch for patch in kept if self._happens(self._noise.doubled)]

    def phantom_for(self, nouns: int) -> int | None:
        """Which of the nouns that were asked gets a box on nothing in a picture, if any."""
        drawn = nouns and self._happens(self._noise.phantoms)
        return int(self._random.integers(nouns)) if drawn else None

    def phantom(self, things: Array, scale: float) -> Patch:
        """A box that holds as little as can be found of `things`, a mask of the picture."""
        size = np.array(things.shape[::-1])
        sides = np.minimum(self._random.uniform(*_PHANTOM_PX, (_PHANTOM_TRIES, 2)) * scale, size)
        corners = self._random.random((_PHANTOM_TRIES, 2)) * (size - sides)
        boxes = np.ceil(np.hstack([corners, corners + sides])).astype(int).tolist()
        box = min(boxes, key=lambda box: things[box[1] : box[3], box[0] : box[2]].mean())
        return Patch(NO_OBJECT, (box[0], box[1], box[2], box[3]), 0)

    def _happens(self, chance: float) -> bool:
        return bool(self._random.random() < chance)


def _merged(larger: Patch, smaller: Patch) -> Patch:
    a, b = larger.box, smaller.box
    box: PixelBox = min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
    return Patch(larger.index, box, larger.pixels + smaller.pixels)
