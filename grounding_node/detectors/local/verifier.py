"""The second stage: an image-text model, such as SigLIP or CLIP, names one box at a time."""

import math
from collections.abc import Sequence

import numpy as np

from grounding_node.detectors.local.compiled import Network
from grounding_node.detectors.local.texts import crop_texts
from sightline.geometry import Array
from sightline.records import PixelBox

_MARGIN = 0.1  # of the box's longer side
_LEAST_ASPECT = 0.6  # a thin box takes in more of its surroundings, so as to be stretched less


class Verifier:
    def __init__(self, model: str, device: str, threads: int) -> None:
        self._network = Network(model, "CropImage", device, threads)
        self._texts = crop_texts(model)

    def prepare(self, names: Sequence[str]) -> None:
        self._texts.embed(names)

    def embed(self, bgr: Array, box: PixelBox) -> Array:
        left, top, right, bottom = box
        longer = max(right - left, bottom - top)
        rows, columns = _span(top, bottom, longer), _span(left, right, longer)
        (embedding,) = self._network(bgr[rows, columns])
        return embedding

    def logits(self, embedding: Array, names: Sequence[str]) -> Array:
        return np.asarray(self._texts.embed(names) @ embedding)


def _span(low: float, high: float, longer: float) -> slice:
    half = max(high - low, _LEAST_ASPECT * longer) / 2 + _MARGIN * longer + 1
    return slice(max(int((low + high) / 2 - half), 0), math.ceil((low + high) / 2 + half))
