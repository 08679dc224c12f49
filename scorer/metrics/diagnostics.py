"""Figures that describe a path and earn no marks."""

import math

import numpy as np

from scorer.runs import Run
from sightline.geometry import Array

NDTW_STEP_M = 0.25
NDTW_MAX_POINTS = 1000


def ndtw(path: Array, reference: Array, tau: float) -> float:
    """Normalised dynamic time warping: 1 along the reference, and towards 0 away from it.

    Both paths are first sampled evenly, so that neither's rate of recording matters.
    """
    driven, wanted = _evenly(path), _evenly(reference)
    row = np.r_[0.0, np.full(len(driven), np.inf)]
    for costs in np.linalg.norm(wanted[:, None] - driven, axis=-1):
        # A run of steps along the row costs a difference of prefix sums.
        entering, sums = np.minimum(row[1:], row[:-1]) + costs, np.cumsum(costs)
        row[0], row[1:] = np.inf, sums + np.minimum.accumulate(entering - sums)
    return math.exp(-row[-1] / (len(wanted) * tau))


def diagnostics(run: Run) -> dict[str, float | None]:
    reference, info = run.task.reference, run.info
    return {
        "ndtw": None if reference is None else ndtw(run.trajectory.points, reference, run.tau),
        "path_m": run.trajectory.length,
        "seconds": info.mission_seconds if info else run.trajectory.duration,
        "model_calls": info.model_calls if info else None,
    }


def _evenly(points: Array) -> Array:
    along = np.r_[0.0, np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0).T))]
    at = np.linspace(0.0, along[-1], min(round(along[-1] / NDTW_STEP_M) + 1, NDTW_MAX_POINTS))
    return np.column_stack([np.interp(at, along, points[:, axis]) for axis in (0, 1)])
