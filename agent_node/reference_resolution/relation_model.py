"""The likelihood k that a speaker uses a relation word of two things, from where they stand.

A distance enters by a soft threshold, 1 / (1 + (d / scale)^4), or a Gaussian, exp(-(d / scale)^2).
"""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial.distance import cdist

from agent_node.objects.track import Track
from agent_node.planning.costmap import CostMap
from agent_node.reference_resolution.wall_occlusion import WallOcclusion
from sightline.geometry import Array, distance_to_segment

# The distances at which a word's likelihood has fallen to a half.
_NEAR_M = 2.2
_WIDEST_GAP_M = 3.6
_WIDEST_BETWEEN_M = 7.0
_CLOSEST_M, _FARTHEST_M = 3.3, 10.0  # nobody names a thing by an anchor across the house

_GAP_WIDTHS_M, _GAP_LIKELIHOODS = (0.2, 0.55), (0.02, 1.0)  # too narrow to be called a path

# Between.
_LEAST_SPAN_M = 0.3
_END_SHARE = 0.15  # of the line at each end, which is beside an anchor and not between the two
_OFF_LINE_M, _OFF_LINE_SHARE = 0.5, 0.15  # the share is of the line's length

# On and above, for two things seen.
_ON_OFFSET_M, _ABOVE_OFFSET_M = 0.4, 0.6  # in plan
_SIGMA_SLACK_SHARE = 0.5
_HEIGHT_ERROR_M = 0.15
_HOVER_M = 0.3  # how far a thing's bottom may seem to be over the top that it is on
_SEAT_M = 0.35  # a pillow is on a sofa, and a book on a shelf, anywhere from this height up
_ABOVE_M = 0.15  # between their middles, at least
_HIDDEN_PART, _HIDDEN_PART_M = 0.35, 0.7  # chairs hide most of a table: a thing may be on the rest
_LOOSE = 0.02  # a clause that fails by a little still ranks its candidates

# The same where one of them is an unseen patch.
_UNSEEN_STACKED = 0.6
_UNSEEN_ON_M, _UNSEEN_ABOVE_M = 0.3, 0.6
_NEEDS_SUPPORT_FACTOR = 3.0  # a thing that is off the floor stands on something, seen or not
_PATCH_REACH, _TWO_PATCHES_REACH = 0.6, 0.8  # from centres to edges, in patch sizes

_THROUGH_A_WALL = 0.15  # multiplies any likelihood

# One object under two names.
_SAME_OBJECT_M, _SAME_OBJECT_SHARE = 0.05, 0.2  # the share is of the smaller size
_SAME_SIZE_FACTOR = 1.5


@dataclass(frozen=True, eq=False)
class Sites:
    """Where a thing of one name may be: at each remembered track, then in each patch of floor."""

    tracks: list[Track]
    xy: Array
    patch_size: float

    @property
    def seen(self) -> slice:
        return slice(0, len(self.tracks))

    @property
    def unseen(self) -> slice:
        return slice(len(self.tracks), None)

    def of_tracks(self, field: str) -> Array:
        return np.array([getattr(track, field) for track in self.tracks])


class Pairs:
    """The geometry of every site of one name (rows) with every site of another (columns)."""

    def __init__(self, things: Sites, anchors: Sites, costmap: CostMap) -> None:
        self._things, self._anchors = things, anchors
        self._both = (things.seen, anchors.seen)
        self._centres = cdist(things.xy, anchors.xy).astype(np.float32)
        self._gap = np.maximum(self._centres - _TWO_PATCHES_REACH * things.patch_size, 0.0)
        self._gap[things.seen, anchors.unseen] = _to_patches(things, anchors)
        self._gap[things.unseen, anchors.seen] = _to_patches(anchors, things).T
        self.distinct = np.ones_like(self._gap)
        self.same_room = np.ones_like(self._gap)
        if things.tracks and anchors.tracks:
            footprints = things.of_tracks("footprint")[:, None], anchors.of_tracks("footprint")
            self._gap[self._both] = shapely.distance(*footprints)
            self.distinct[self._both] = ~_same_object(things, anchors)
        if things.tracks or anchors.tracks:
            walls = WallOcclusion(costmap, (things.tracks, anchors.tracks))
            parted = np.zeros(self._gap.shape, bool)
            parted[self._both] = walls.between_things(things.tracks, anchors.tracks)
            patches, size = things.xy[things.unseen], things.patch_size
            parted[things.seen, anchors.unseen] = walls.to_patches(things.tracks, patches, size)
            parted[things.unseen, anchors.seen] = walls.to_patches(anchors.tracks, patches, size).T
            self.same_room[parted] = _THROUGH_A_WALL
        # People measure neither from centres nor from edges alone.
        self.distance = (self._centres + self._gap) / 2

    def near(self, scale: float = _NEAR_M) -> Array:
        return np.asarray(self.distinct * self.same_room / (1 + (self.distance / scale) ** 4))

    def superlative(self, farthest: bool) -> Array:
        """That a thing is named as the closest to, or the farthest from, an anchor this far off."""
        # Nor is a thing often named as the closest to something in another room.
        natural = np.asarray(
            1 / (1 + (self.distance / (_FARTHEST_M if farthest else _CLOSEST_M)) ** 3)
        )
        return np.asarray(natural if farthest else natural * np.sqrt(self.same_room))

    def gap(self) -> Array:
        """That the two frame a way to drive through."""
        is_open = self.same_room.copy()  # a wall on the way to a patch leaves no gap at all
        is_open[self._both] = np.interp(self._gap[self._both], _GAP_WIDTHS_M, _GAP_LIKELIHOODS)
        return np.asarray(
            self.distinct * self.same_room * is_open / (1 + (self._gap / _WIDEST_GAP_M) ** 4)
        )

    def stacked(self, kind: str) -> Array:
        """For "on", "supports", "above" and "below"."""
        touching = kind in ("on", "supports")
        scale = _UNSEEN_ON_M if touching else _UNSEEN_ABOVE_M
        fit = _UNSEEN_STACKED * _gaussian(self._gap, scale)
        if touching:
            upper = np.s_[self._things.seen, :] if kind == "on" else np.s_[:, self._anchors.seen]
            fit[upper] *= _NEEDS_SUPPORT_FACTOR
        fit *= self.same_room
        if self._things.tracks and self._anchors.tracks:
            same_room = self.same_room[self._both]
            if kind in ("on", "above"):
                fit[self._both] = _over(self._things, self._anchors, touching, same_room)
            else:
                fit[self._both] = _over(self._anchors, self._things, touching, same_room.T).T
        return np.asarray(np.maximum(fit * self.distinct, _LOOSE * self.near()))


def between(things: Sites, one: Track, other: Track) -> Array:
    """That each site lies between two anchors."""
    span = max(float(np.hypot(*np.subtract(one.centre, other.centre))), _LEAST_SPAN_M)
    inset = _END_SHARE * np.subtract(other.centre, one.centre)
    off = distance_to_segment(things.xy, tuple(one.centre + inset), tuple(other.centre - inset))
    on_line = _gaussian(off, _OFF_LINE_M + _OFF_LINE_SHARE * span)
    return np.asarray(on_line / (1 + (span / _WIDEST_BETWEEN_M) ** 4))


def _over(upper: Sites, lower: Sites, touching: bool, same_room: Array) -> Array:
    """That each upper track is on, or above, each lower one."""
    slack = _SIGMA_SLACK_SHARE * np.hypot(
        upper.of_tracks("sigma")[:, None], lower.of_tracks("sigma")
    )
    bottom, top = upper.of_tracks("bottom")[:, None], upper.of_tracks("top")[:, None]
    under, level = lower.of_tracks("bottom"), lower.of_tracks("top")
    spans, centres = lower.of_tracks("span"), shapely.points(upper.xy[upper.seen, None])
    if touching:
        off = shapely.distance(centres, spans)
        lowest = under + np.minimum(_SEAT_M, (level - under) / 2)
        hidden = np.array([[_hidden_foot(track)] for track in upper.tracks])
        wrong = np.maximum(bottom - hidden - level - _HOVER_M, lowest - bottom)
        scale = _ON_OFFSET_M
    else:
        off = shapely.distance(upper.of_tracks("footprint")[:, None], spans)
        wrong = (under + level) / 2 + _ABOVE_M - (bottom + top) / 2
        scale = _ABOVE_OFFSET_M
    off = np.maximum(off - slack, 0)
    over = np.maximum(_gaussian(off, scale), _HIDDEN_PART * np.exp(-off / _HIDDEN_PART_M))
    # The map takes a row of tall vases for a wall. No wall parts a thing from what is under it.
    middles = centres if touching else shapely.points(upper.of_tracks("front")[:, None])
    over *= np.where(shapely.intersects(middles, spans), 1.0, same_room)
    return np.asarray(over * _gaussian(np.maximum(wrong, 0), _HEIGHT_ERROR_M))


def _hidden_foot(track: Track) -> float:
    """How far it may reach below what was seen, as a pillow does behind another."""
    stands = track.prior is not None and track.prior.place == "surface"
    usual = (track.prior.low + track.prior.high) / 2 if track.prior and stands else 0.0
    return max(usual - (track.top - track.bottom), 0.0)


def _gaussian(distance: Array, scale: float) -> Array:
    return np.asarray(np.exp(-((distance / scale) ** 2)))


def _to_patches(sites: Sites, others: Sites) -> Array:
    patches = shapely.points(others.xy[others.unseen])
    distance = shapely.distance(sites.of_tracks("footprint").astype(object)[:, None], patches)
    return np.asarray(np.maximum(distance - _PATCH_REACH * sites.patch_size, 0.0))


def _same_object(things: Sites, anchors: Sites) -> Array:
    """One object can be boxed under two names, as a "coffee table" and a "table" are."""
    apart = cdist(things.of_tracks("position"), anchors.of_tracks("position"))
    sizes = things.of_tracks("size")[:, None], anchors.of_tracks("size")
    small, large = np.minimum(*sizes), np.maximum(*sizes)
    together = apart < _SAME_OBJECT_M + _SAME_OBJECT_SHARE * small
    return np.asarray(together & (large < _SAME_SIZE_FACTOR * small))
