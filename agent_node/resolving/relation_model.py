"""How likely a speaker is to use a relation word of two things, from where they stand."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial.distance import cdist

from agent_node.objects.track import Track
from agent_node.routing.route_map import Terrain
from sightline.geometry import Array, distance_to_segment

_THROUGH_A_WALL = 0.15
_LOOSE = 0.02  # a clause that fails by a little still ranks its candidates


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

    def __init__(self, things: Sites, anchors: Sites, terrain: Terrain) -> None:
        self._things, self._anchors = things, anchors
        self._both = (things.seen, anchors.seen)
        self._centres = cdist(things.xy, anchors.xy).astype(np.float32)
        self._gap = np.maximum(self._centres - 0.8 * things.patch_size, 0.0)
        self._gap[things.seen, anchors.unseen] = _to_patches(things, anchors)
        self._gap[things.unseen, anchors.seen] = _to_patches(anchors, things).T
        self.distinct = np.ones_like(self._gap)
        self.same_room = np.ones_like(self._gap)
        if things.tracks and anchors.tracks:
            footprints = things.of_tracks("footprint")[:, None], anchors.of_tracks("footprint")
            self._gap[self._both] = shapely.distance(*footprints)
            self.distinct[self._both] = ~_same_object(things, anchors)
            self.same_room[self._both] = np.where(self._walled(terrain), _THROUGH_A_WALL, 1.0)
        # People measure neither from centres nor from edges alone.
        self.distance = (self._centres + self._gap) / 2

    def near(self, scale: float = 2.2) -> Array:
        return np.asarray(self.distinct * self.same_room / (1 + (self.distance / scale) ** 4))

    def gap(self) -> Array:
        """That the two frame a way to drive through."""
        wide_enough = np.ones_like(self._gap)
        wide_enough[self._both] = np.interp(self._gap[self._both], (0.2, 0.55), (0.02, 1.0))
        return np.asarray(
            self.distinct * self.same_room * wide_enough / (1 + (self._gap / 3.6) ** 4)
        )

    def stacked(self, kind: str) -> Array:
        """For "on", "supports", "above" and "below"."""
        touching = kind in ("on", "supports")
        fit = 0.6 * np.exp(-((self._gap / (0.3 if touching else 0.6)) ** 2))
        if touching:  # a thing that is off the floor stands on something, seen or not
            upper = np.s_[self._things.seen, :] if kind == "on" else np.s_[:, self._anchors.seen]
            fit[upper] *= 3.0
        if self._things.tracks and self._anchors.tracks:
            if kind in ("on", "above"):
                fit[self._both] = _over(self._things, self._anchors, touching)
            else:
                fit[self._both] = _over(self._anchors, self._things, touching).T
        return np.asarray(np.maximum(fit * self.distinct * self.same_room, _LOOSE * self.near()))

    def _walled(self, terrain: Terrain) -> Array:
        """Whether a wall parts two tracks. A lamp or a pillar blocks only one line of three."""
        walled = self._centres[self._both] < 7.0
        rows, columns = np.nonzero(walled)
        starts = self._things.of_tracks("front")[rows]
        ends = self._anchors.of_tracks("front")[columns]
        along = ends - starts
        side = along[:, ::-1] * (1, -1) / np.maximum(np.hypot(*along.T), 1e-6)[:, None]
        walls = terrain.partitions.copy()
        for track in (*self._things.tracks[:6], *self._anchors.tracks[:6]):
            if track.top > 1.0 > track.bottom and track.footprint.area > 0.08:
                walls[terrain.grid.cells_in(track.footprint.buffer(0.12))] = False  # tall furniture
        blocked = [
            terrain.grid.crosses(walls, starts + shift * side, ends + shift * side)
            for shift in (-0.45, 0.0, 0.45)
        ]
        walled[rows, columns] = np.all(blocked, axis=0)
        return np.asarray(walled)


def between(things: Sites, one: Track, other: Track) -> Array:
    """That each site lies between two anchors."""
    span = max(float(np.hypot(*np.subtract(one.centre, other.centre))), 0.3)
    inset = 0.15 * np.subtract(other.centre, one.centre)
    off = distance_to_segment(things.xy, tuple(one.centre + inset), tuple(other.centre - inset))
    return np.asarray(np.exp(-((off / (0.5 + 0.15 * span)) ** 2)) / (1 + (span / 7) ** 4))


def _over(upper: Sites, lower: Sites, touching: bool) -> Array:
    """That each upper track is on, or above, each lower one."""
    slack = 0.5 * np.hypot(upper.of_tracks("sigma")[:, None], lower.of_tracks("sigma"))
    bottom, top = upper.of_tracks("bottom")[:, None], upper.of_tracks("top")[:, None]
    under, level = lower.of_tracks("bottom"), lower.of_tracks("top")
    if touching:
        centres = shapely.points(upper.xy[upper.seen, None])
        off = shapely.distance(centres, lower.of_tracks("footprint"))
        # A pillow lies inside its sofa's box, and a book inside its shelf's.
        wrong = np.maximum(
            bottom - level - 0.2, under + np.minimum(0.35, (level - under) / 2) - bottom
        )
        scale = 0.4
    else:
        off = shapely.distance(upper.of_tracks("footprint")[:, None], lower.of_tracks("footprint"))
        wrong = (under + level) / 2 + 0.15 - (bottom + top) / 2
        scale = 0.6
    off = np.maximum(off - slack, 0)
    # Chairs hide most of a table, so a thing at the right height may be on a part never seen.
    over = np.maximum(np.exp(-((off / scale) ** 2)), 0.35 * np.exp(-off / 0.7))
    return np.asarray(over * np.exp(-((np.maximum(wrong, 0) / 0.15) ** 2)))


def _to_patches(sites: Sites, others: Sites) -> Array:
    patches = shapely.points(others.xy[others.unseen])
    distance = shapely.distance(sites.of_tracks("footprint").astype(object)[:, None], patches)
    return np.asarray(np.maximum(distance - 0.6 * sites.patch_size, 0.0))


def _same_object(things: Sites, anchors: Sites) -> Array:
    """One object can be boxed under two names, as a "coffee table" and a "table" are."""
    apart = cdist(things.of_tracks("position"), anchors.of_tracks("position"))
    sizes = things.of_tracks("size")[:, None], anchors.of_tracks("size")
    small, large = np.minimum(*sizes), np.maximum(*sizes)
    return np.asarray((apart < 0.05 + 0.2 * small) & (large < 1.5 * small))
