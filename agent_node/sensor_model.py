"""The sensor model's formulas: detectability, the weight of evidence, and the error of depth.

Every number comes from the `sensor` settings. Sizes in pixels are at `sensor.focal_px`, whatever
the real camera is.
"""

import math
from typing import TypeVar

import numpy as np
from scipy.special import logit

from sightline.geometry import Array
from sightline.settings.sensor import SensorModel

DEFAULT_SENSOR = SensorModel()

_UNCLEAR_WORTH = 0.4
_SUREST_SCORE = 0.99

_Metres = TypeVar("_Metres", float, Array)


def apparent_size(size: float, distance: _Metres, sensor: SensorModel) -> _Metres:
    """Pixels across a thing of that size: focal length * size / distance."""
    return sensor.focal_px * size / distance


def chance_of_noticing(pixels: Array | float, sensor: SensorModel) -> Array:
    """The detection probability, P(boxed | in plain view), by apparent size."""
    sizes = (sensor.unseen_px, sensor.small_px, sensor.plain_px)
    return np.asarray(np.interp(pixels, sizes, (0.0, sensor.small_recall, sensor.recall)))


def clarity(pixels: Array | float, sensor: SensorModel) -> Array:
    """From 0, where a lookalike passes for the real thing, to 1, where it seldom does."""
    return np.asarray(np.interp(pixels, (sensor.lookalike_px, sensor.clear_px), (0.0, 1.0)))


def hit_worth(pixels: float, sensor: SensorModel, score: float | None = None) -> float:
    """The share of a clear look that a box counts for. A score has already allowed for its size."""
    if score is not None:
        return 1.0
    return _UNCLEAR_WORTH + (1 - _UNCLEAR_WORTH) * float(clarity(pixels, sensor))


def miss_worth(pixels: float, sensor: SensorModel) -> float:
    """The same for the lack of a box."""
    noticed = float(chance_of_noticing(pixels, sensor)) / sensor.recall
    return sensor.miss_worth * noticed * hit_worth(pixels, sensor)


def hit_log_odds(pixels: float, sensor: SensorModel, score: float | None) -> float:
    """The log likelihood ratio of a box: log P(box | real) / P(box | not real).

    A score is the detector's own posterior, so its ratio is its odds over the prior odds.
    """
    if score is None:
        return sensor.hit_log_odds + sensor.clear_hit_log_odds * float(clarity(pixels, sensor))
    told = float(logit(np.clip(score, 1 - _SUREST_SCORE, _SUREST_SCORE)))
    return sensor.score_weight * (told - math.log(sensor.prior_odds))


def miss_log_odds(pixels: float, sensor: SensorModel) -> float:
    """The same against a thing that was in view and got no box. One too small to box loses none."""
    weight = sensor.miss_log_odds + sensor.clear_miss_log_odds * clarity(pixels, sensor)
    return float(chance_of_noticing(pixels, sensor) / sensor.recall * weight)


def position_sigma(distance: float, sensor: SensorModel) -> float:
    """The error of a lifted position, in metres. Depth noise grows with the square of the range."""
    linear = sensor.position_sigma_m + sensor.position_sigma_share * distance
    return linear + sensor.depth_sigma_per_m * distance**2


def free_margin(squared_range: Array, sensor: SensorModel) -> Array:
    """How far depth must reach past a point, in metres, before the point counts as empty."""
    return np.asarray(sensor.free_margin_m + sensor.free_margin_per_m * squared_range)
