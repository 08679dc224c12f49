"""A thing's oriented box, from all the sides that it has been seen from."""

import cmath
import math

import numpy as np
import shapely

from agent_node.objects.track import Observation, Track
from sightline.geometry import Array, bearing, wrap
from sightline.records import OrientedBox

ENOUGH_SIDES = 3
_SIDE_RAD = 0.6  # views this far apart are of different sides
_FULL_TURN_RAD = 1.2  # and from this far apart, a new one is worth most
_NEAREST_M, _FURTHEST_M = 0.8, 2.8  # from its edge, for a view that is whole and sharp

_HEADINGS, _ALL_ROUND = np.radians(np.arange(0, 90, 3)), np.radians(np.arange(0, 360, 30))
_REWEIGHTINGS = 4
# The error of a line: for any, for the camera's aim, and as a share of the box's width.
_EDGE_M, _AIM_RAD, _EDGE_SHARE = 0.005, 0.008, 0.05
_LOOSE_SHARE = 0.4  # of its radius
_LEAST_SIDE_M = 0.04
_MOST_HIDDEN_M = 0.7
# A bottom under this height is taken for the floor: of anything, and of what stands on the floor.
_ON_FLOOR_M, _HIDDEN_FOOT_M = 0.12, 0.7


def sides_seen(track: Track) -> int:
    """How many of its close views are well apart."""
    sides: list[float] = []
    for angle in _view_angles(track):
        if all(math.cos(angle - other) < math.cos(_SIDE_RAD) for other in sides):
            sides.append(angle)
    return len(sides)


def new_side(track: Track, origins: Array) -> Array:
    """For each origin, from 0 to 1: how much a view from there would add to those taken."""
    offsets = origins - track.centre
    angles, taken = np.arctan2(offsets[:, 1], offsets[:, 0]), _view_angles(track)
    taken += [bearing(track.centre, spot) for spot in track.evidence.missed_from]
    apart = np.arccos(np.cos(angles[:, None] - np.array(taken))).min(axis=1, initial=math.pi)
    distance = np.hypot(*offsets.T) - track.radius
    framed = (distance > max(_NEAREST_M, track.size / 2)) & (distance < _FURTHEST_M)
    return np.asarray(np.minimum(apart / _FULL_TURN_RAD, 1.0) * (apart > _SIDE_RAD) * framed)


def box_of(thing: Track) -> OrientedBox:
    """As the place has it, unless this mission has seen it. A record of version 1 has no box."""
    stored = thing.records[0].box if thing.records and not thing.pictures else None
    return stored or oriented_box(thing)


def underside(track: Track) -> float:
    """Its height above the floor. The foot of a thing that stands there may be hidden."""
    stands = track.prior is not None and track.prior.place == "floor"
    return 0.0 if track.bottom < (_HIDDEN_FOOT_M if stands else _ON_FLOOR_M) else track.bottom


def oriented_box(track: Track) -> OrientedBox:
    heading, (x, y, length, width) = _fit_rectangle(track)
    bottom, top = underside(track), track.top
    centre = np.round([x, y, (bottom + top) / 2], 3)
    size = np.maximum([length, width, top - bottom], _LEAST_SIDE_M).round(3)
    return OrientedBox(centre=tuple(centre), size=tuple(size), heading=round(heading, 3))


def _fit_rectangle(track: Track) -> tuple[float, Array]:
    """Its heading, then x, y, length and width, by robust least squares.

    Each line that touches it, with outward normal n, gives n . centre + reach(n) = offset, where
    reach(n) = (length |n . a| + width |n . b|) / 2 for its axes a and b. That is linear at a given
    heading, so each heading is tried.
    """
    angles, offsets, sigmas = np.transpose(_tangents(track))
    turns = angles - _HEADINGS[:, None]
    columns = np.cos(angles), np.sin(angles), abs(np.cos(turns)) / 2, abs(np.sin(turns)) / 2
    terms = np.stack(np.broadcast_arrays(*columns), axis=-1) / sigmas[:, None]
    wanted, weights = offsets / sigmas, np.ones(turns.shape)
    for _ in range(_REWEIGHTINGS):
        fits = (np.linalg.pinv(terms * weights[..., None]) @ (wanted * weights)[..., None])[..., 0]
        errors = (terms @ fits[..., None])[..., 0] - wanted
        weights = 1 / np.sqrt(1 + errors**2)  # a Cauchy loss
    best = int(np.log1p(errors**2).sum(axis=1).argmin())
    return float(_HEADINGS[best]), fits[best] + (*track.centre, 0.0, 0.0)


def _tangents(track: Track) -> list[tuple[float, float, float]]:
    """Lines that touch it: each one's normal, its offset from the track's centre, and its error.

    A box's two sides give one each, and its depth one at the front. Its likely outline gives loose
    ones all round, which settle whatever side has not been seen.
    """
    rim, loose = _likely_rim(track), _LOOSE_SHARE * track.radius + _EDGE_M
    lines = [(angle, rim, loose) for angle in _ALL_ROUND]
    for view in _whole_views(track):
        left, right = view.sides or (0.0, 0.0)
        origin = np.array([view.detection.origin])
        sigma = _EDGE_M + view.lift.range * (_AIM_RAD + _EDGE_SHARE * abs(wrap(left - right)))
        lines += [(left + math.pi / 2, origin, sigma), (right - math.pi / 2, origin, sigma)]
        if not view.lift.inferred:
            front = np.array([*view.lift.outline, view.lift.position[:2]])
            lines.append((view.detection.bearing + math.pi, front, sigma))
    return [
        (angle, float(((points - track.centre) @ (math.cos(angle), math.sin(angle))).max()), sigma)
        for angle, points, sigma in lines
    ]


def _likely_rim(track: Track) -> Array:
    """Depth shows only a thing's near side. Unless it hangs, it may be as deep as it is wide."""
    rim = shapely.get_coordinates(track.footprint)
    if not track.views or (track.prior and track.prior.place == "wall"):
        return rim
    heading = cmath.phase(sum(cmath.rect(1.0, view.detection.bearing) for view in track.views))
    away = np.array([math.cos(heading), math.sin(heading)])
    hidden = np.ptp(rim @ (away[1], -away[0])) - np.ptp(rim @ away)
    return np.vstack([rim, rim + np.clip(hidden, 0.0, _MOST_HIDDEN_M) * away])


def _whole_views(track: Track) -> list[Observation]:
    return [view for view in track.views if view.sides and not view.detection.cut]


def _view_angles(track: Track) -> list[float]:
    return [bearing(track.centre, r.detection.origin) for r in track.views if _is_sharp(r, track)]


def _is_sharp(observation: Observation, track: Track) -> bool:
    return observation.lift.range < _FURTHEST_M + track.radius + _NEAREST_M
