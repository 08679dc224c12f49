"""Which site wins a ranking: "the tallest", "the second from the left", "the closest to".

A site is nth if a thing is there, and exactly n - 1 things that would beat it are elsewhere.
"""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtr

from agent_node.objects.track import Track
from agent_node.reference_resolution.relation_model import Sites
from agent_node.reference_resolution.spots import bearings_from, toward_the_group
from sightline.geometry import Array, Pose
from sightline.instruction import Order, Rank

SUREST_RIVAL = 0.995  # no probability is taken as 1, so that its complement has a logarithm

# Things that differ by about this much are not told apart.
_SIZE_SHARE, _TALL_SHARE = 0.05, 0.04
_HEIGHT_M, _PLACE_M, _BEARING_RAD = 0.03, 0.1, 0.015
_THIN_M = 0.05  # added to each side, so that a picture has a volume
_LIKELY = 0.3  # of the best fit
_MEASURES: dict[Order, Callable[[Track], float]] = {
    "biggest": lambda t: np.log(_volume(t)) / 3 / _SIZE_SHARE,
    "tallest": lambda t: np.log(t.top - t.bottom + _THIN_M) / _TALL_SHARE,
    "highest": lambda t: t.position[2] / _HEIGHT_M,
    "longest": lambda t: np.log(t.radius + _THIN_M) / _SIZE_SHARE,
}
_OPPOSITES: dict[Order, Order] = {
    "smallest": "biggest",
    "shortest": "tallest",
    "lowest": "highest",
    "narrowest": "longest",
    "rightmost": "leftmost",
    "nearest": "farthest",
}


def ranked(rank: Rank, sites: Sites, fit: Array, pose: Pose) -> Array:
    """For each site, that a thing there suits the words and has that rank."""
    order = _OPPOSITES.get(rank.order, rank.order)
    score = _scores(order, sites, fit, pose) * (1 if order == rank.order else -1)
    # The size of a thing that is not yet seen is not known, so it is as likely to win as to lose.
    beaten_by = np.nan_to_num(ndtr(score - score[:, None]), nan=0.5)
    np.fill_diagonal(beaten_by, 0.0)
    return np.asarray(fit * _exactly(rank.nth - 1, (beaten_by * fit).T))


def wins(there: Array, distance: Array, farthest: bool, nth: int = 1) -> Array:
    """The same by exact distances, for each site (row) and each anchor (column)."""
    order = np.argsort(-distance if farthest else distance, axis=0)
    order *= there.shape[1]
    order += np.arange(there.shape[1])  # flat indices, with the best site in the first row
    present = np.minimum(there.take(order[:-1]), SUREST_RIVAL)
    none = np.cumprod(1.0 - present, axis=0)
    exactly = np.vstack([np.ones((1, there.shape[1])), none])
    if nth > 1:  # one more is present, at any earlier site
        odds, ways = present / (1.0 - present), np.ones_like(exactly)
        for _ in range(nth - 1):
            ways = np.vstack([np.zeros_like(ways[:1]), np.cumsum(odds * ways[:-1], axis=0)])
        exactly *= ways
    found = there.copy()
    found.reshape(-1)[order] *= exactly
    return found


def _exactly(count: int, chances: Array) -> Array:
    """For each column, the probability that just so many of its independent rows hold."""
    so_far = np.zeros((count + 1, chances.shape[1]))
    so_far[0] = 1.0
    for chance in np.minimum(chances, SUREST_RIVAL):
        so_far[1:] = so_far[1:] * (1 - chance) + so_far[:-1] * chance
        so_far[0] *= 1 - chance
    return np.asarray(so_far[-1])


def _scores(order: Order, sites: Sites, fit: Array, pose: Pose) -> Array:
    """The higher wins. They are in units of what can be told apart."""
    if order == "farthest":
        return np.asarray(np.linalg.norm(sites.xy - pose.xy, axis=1) / _PLACE_M)
    if order == "leftmost":
        view = toward_the_group(sites, fit, pose) or pose
        return np.asarray(bearings_from(view, sites.xy) / _BEARING_RAD)
    unknown = np.full(len(fit) - len(sites.tracks), np.nan)
    if order == "central":
        xy, seen = sites.xy[sites.seen], fit[sites.seen]
        spread = cdist(xy, xy) @ (seen > _LIKELY * seen.max(initial=0.0))
        return np.concatenate([-spread / _PLACE_M, unknown])
    return np.concatenate([[*map(_MEASURES[order], sites.tracks)], unknown])


def _volume(thing: Track) -> float:
    grown = thing.footprint.buffer(_THIN_M / 2, join_style="mitre")
    return float(grown.area * (thing.top - thing.bottom + _THIN_M))
