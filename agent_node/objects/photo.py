"""Whether a thing is the one in a photo, by the cosine between their crops' embeddings.

Another camera or light lowers every cosine alike. So things are ranked against the best match that
there is, and that match's own cosine says only whether the thing has been seen at all.
"""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit

from sightline.appearance import Like, unpack
from sightline.geometry import Array

# Fitted on `benchmarks/looks.py --seed 1`.
_TWIN, _SPREAD = 0.04, 0.012  # under the best cosine: even odds of being just like it
_GUESS = 0.2  # enough to be the best answer, and too little to be claimed
_BEST_COSINES, _SEEN_CHANCES = (0.45, 0.6, 0.86, 0.92), (0.0, _GUESS, _GUESS, 1.0)


class PhotoMatch:
    def __init__(self, like: Like) -> None:
        self.noun, self._crop, self._best = like.noun, unpack(like.crop), 0.0

    def compare(self, crops: Iterable[Array]) -> None:
        """With every thing that is known of."""
        self._best = max(map(self._cosine, crops), default=0.0)

    def shows(self, crop: Array) -> float:
        """The probability that it is that thing, or one just like it."""
        seen = np.interp(self._best, _BEST_COSINES, _SEEN_CHANCES)
        return float(seen * expit((self._cosine(crop) - self._best + _TWIN) / _SPREAD))

    def resembles(self, crop: Array) -> float:
        """From 0 to 1: how far it is a candidate, whatever it is called."""
        return min(self.shows(crop) / _GUESS, 1.0)

    def _cosine(self, crop: Array) -> float:
        if crop.shape != self._crop.shape:
            return 0.0
        return float(crop @ self._crop / (np.linalg.norm(crop) * np.linalg.norm(self._crop) + 1e-9))
