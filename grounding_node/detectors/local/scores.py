"""Turns the networks' logits into the probability that a box shows a noun.

A raw score cannot be compared with a threshold: for a plain view of the true thing, OWL-ViT's runs
from 0.01 to 0.7 with the noun. So the names compete, and the result is calibrated (Platt scaling):

    share = sum, over the names that the noun covers, of softmax(a * detector + b * verifier)
    P(noun) = sigmoid(c * logit(share) + d * the box's highest detector logit + e)

`benchmarks/detector.py --fit` gives the weights, for the models of the `local` profile.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from sightline.geometry import Array

_SUREST_SHARE = 1 - 1e-6


class Weights(NamedTuple):
    detector: float
    verifier: float
    share: float
    objectness: float
    bias: float


DETECTOR_ALONE = Weights(2.26, 0.0, 0.73, 0.45, 0.71)
WITH_VERIFIER = Weights(1.11, 0.70, 0.80, 0.69, 1.49)


def probabilities(detector: Array, verifier: Array | None, covers: Array) -> Array:
    """(boxes, nouns), from logits (boxes, names) and from which names each noun covers."""
    if verifier is None:
        return np.asarray(expit(log_odds(detector, np.zeros(1), covers, DETECTOR_ALONE)))
    return np.asarray(expit(log_odds(detector, verifier, covers, WITH_VERIFIER)))


def log_odds(detector: Array, verifier: Array, covers: Array, weights: Weights) -> Array:
    shares = softmax(weights.detector * detector + weights.verifier * verifier, axis=-1) @ covers
    named = logit(np.clip(shares, 1 - _SUREST_SHARE, _SUREST_SHARE))
    objectness = detector.max(axis=-1, keepdims=True)
    return np.asarray(weights.share * named + weights.objectness * objectness + weights.bias)
