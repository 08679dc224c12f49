"""What one more look at a remembered thing would settle."""

import math
from collections.abc import Sequence
from enum import Flag, auto

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.objects.coverage import Coverage
from agent_node.objects.evidence import ENOUGH_LEAD, lead_of
from agent_node.objects.extent import new_side
from agent_node.objects.track import Track
from agent_node.planning.costmap import CostMap
from agent_node.policy.camera_geometry import CameraGeometry
from agent_node.sensor_model import apparent_size, chance_of_noticing, clarity, hit_worth
from sightline.geometry import Array, Point

NEW_SPOT_MARGIN_M = 0.1  # on top of `sensor.same_spot_m`, as a base stops short
NEAREST_M = 0.1
SURFACE_M = 0.1  # the end of a line of sight, which the thing's own support may block

_LOOSE_SIGMA_M, _LOOSE_DOUBT = 0.22, 0.15  # a thing placed no better than this is worth a look
_FIRST_CLOSE_LOOK = 0.5  # the share of a doubt that it settles, however many came from afar
_LEFT_BY_A_CLOSE_LOOK = 0.5  # of the hope that the next one does better

_CLOSE_M = 3.0
_RANGES_M, _GAINS = (0.4, 0.7, _CLOSE_M, 5.0), (0.0, 1.0, 1.0, 0.0)
_UNCLEAR_GAIN = 0.3  # where a lookalike would pass
_UNCLEAR_RANGES_M, _UNCLEAR_GAINS = (1.0, 3.5), (1.0, 0.5)  # times that, if a clear look is wanted
_FRAMED_SHARE = 0.4  # of its height must be in the picture,
_FRAME_SHARE = 0.9  # or rather in this much of it
# A close look is planned with margins, so that it still counts when the base stops short.
_TRUST_MARGIN_M, _CLEAR_RANGE_SHARE, _CLEAR_SIZE_FACTOR = 0.2, 0.9, 1.2


class ViewKind(Flag):
    """The kind of look that will do. Where there are several, the first of these holds."""

    ANY = 0
    CLOSE = auto()
    NEW_SIDE = auto()
    CLEAR = auto()


def open_doubt(track: Track) -> float:
    """The share of its stake that a look could still settle."""
    loose = _LOOSE_DOUBT * (track.sigma > _LOOSE_SIGMA_M)
    # What many looks have left in doubt, one more will not settle, unless it is the first from
    # close by.
    novelty = max(track.evidence.novelty**2, _FIRST_CLOSE_LOOK * (not track.best.close))
    return (1 - track.belief) * novelty + loose


def hope_left(track: Track, coverage: Coverage, costmap: CostMap) -> float:
    """From 1 down, as it is faced from more spots close by, whether or not it showed from them."""
    spots = coverage.pictured_from(track.name, track.centre, _CLOSE_M)
    walled = costmap.grid.crosses(costmap.walls, spots, np.array(track.front), SURFACE_M)
    looks = int((~walled).sum())
    return _LEFT_BY_A_CLOSE_LOOK ** max(looks - 1, 0)


def would_corroborate(track: Track, origins: Sequence[Point]) -> bool:
    """Whether a box from each of these would give it the lead that a claim needs."""
    sensor = track.best.sensor
    spots: list[Point] = []
    for origin in origins:
        if all(math.dist(origin, spot) > sensor.same_spot_m for spot in spots):
            spots.append(origin)
    ranges = (max(math.dist(spot, track.best.lift.position[:2]), NEAREST_M) for spot in spots)
    worths = [hit_worth(apparent_size(track.size, metres, sensor), sensor) for metres in ranges]
    return bool(spots) and track.evidence.lead + lead_of(worths) >= ENOUGH_LEAD


def gain_bound(
    track: Track,
    kind: ViewKind,
    origins: Array,
    camera: CameraGeometry,
    coverage: Coverage,
    tried: Sequence[Point],
) -> Array:
    """For each origin, the share of the thing's stake that an open view would settle."""
    sensor, close = coverage.sensor, ViewKind.CLOSE in kind
    distance = np.maximum(np.linalg.norm(origins - track.best.lift.position[:2], axis=1), NEAREST_M)
    pixels = apparent_size(track.size, distance, sensor)
    part = _FRAMED_SHARE * (track.top - track.bottom)
    framed = (track.top - part - camera.height > _FRAME_SHARE * camera.slopes[0] * distance) & (
        track.bottom + part - camera.height < _FRAME_SHARE * camera.slopes[1] * distance
    )
    share = chance_of_noticing(pixels, sensor) * framed
    if ViewKind.NEW_SIDE in kind and not close:
        is_new = ~coverage.repeats(track.name, origins, np.array([track.centre]))[:, 0]
        return np.asarray(share * new_side(track, origins) * is_new)
    share *= _UNCLEAR_GAIN + (1 - _UNCLEAR_GAIN) * clarity(pixels, sensor)
    share *= np.interp(distance, _RANGES_M, _GAINS)
    clear = pixels > _CLEAR_SIZE_FACTOR * sensor.clear_px
    if close:
        clear &= distance < _CLEAR_RANGE_SHARE * sensor.clear_trust_range_m
        share *= (distance < sensor.trust_range_m - _TRUST_MARGIN_M) | clear
    elif ViewKind.CLEAR in kind:
        share *= np.where(clear, 1.0, np.interp(distance, _UNCLEAR_RANGES_M, _UNCLEAR_GAINS))
    # A look from a spot already used repeats its answer, so it adds no evidence. But a box from
    # there can still confirm the thing for this leg.
    if not close:
        share *= ~coverage.repeats(track.name, origins, np.array([track.centre]))[:, 0]
    if used := [*track.spots(missed_only=close), *tried]:
        share *= cdist(used, origins).min(axis=0) > sensor.same_spot_m + NEW_SPOT_MARGIN_M
    return np.asarray(share)
