"""Whether a thing is the one in a photo, by the cosine between their crops' embeddings.

Another camera or light lowers every cosine alike, so the bar follows the best match there is.
"""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit

from sightline.appearance import Like, unpack
from sightline.geometry import Array

# Fitted on `benchmarks/looks.py --seed 1`.
_LOWEST_BAR, _UNDER_THE_BEST, _SPREAD = 0.78, 0.04, 0.015


class Photo:
    def __init__(self, like: Like) -> None:
        self.noun, self._crop, self._bar = like.noun, unpack(like.crop), _LOWEST_BAR

    def compare(self, crops: Iterable[Array]) -> None:
        """Set the bar by every thing that is known of."""
        best = max(map(self._cosine, crops), default=0.0)
        self._bar = max(best - _UNDER_THE_BEST, _LOWEST_BAR)

    def shows(self, crop: Array) -> float:
        """The probability that it is that thing, or one just like it."""
        return float(expit((self._cosine(crop) - self._bar) / _SPREAD))

    def _cosine(self, crop: Array) -> float:
        if crop.shape != self._crop.shape:
            return 0.0
        return float(crop @ self._crop / (np.linalg.norm(crop) * np.linalg.norm(self._crop) + 1e-9))
