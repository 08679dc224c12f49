"""The expected information gain of a look: how much of the answer it should settle.

    gain(viewpoint) = sum over points p of  stake(p) * P(detected | p, viewpoint) * in sight(p)

A point is a sample of unseen floor, or a remembered thing that is in doubt. Its stake is the share
of the posterior that rests on it. So the gain is in probability, not in bits.

In a large building each room holds little of the answer. So only the most promising floor is
sampled, and until there is a fair answer, the stakes are shares of what lies on that floor.
"""

import copy
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.belief.pending_queries import Asked
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.objects.track import Track
from agent_node.policy.camera_geometry import CameraGeometry
from agent_node.policy.exploration import object_gain
from agent_node.policy.exploration.object_gain import NEAREST_M, SURFACE_M, ViewKind
from agent_node.policy.exploration.seeking import stakes_to_seek
from agent_node.reference_resolution.choice import Choice, is_fair
from agent_node.reference_resolution.unseen import Unseen
from agent_node.sensor_model import apparent_size, chance_of_noticing
from sightline.geometry import Array, Point
from sightline.views import View

BEARINGS = np.arange(72) * math.tau / 72
LEAST_GAIN = 0.012  # of the answer: no look is taken for less, however cheap time is

# Stakes.
_SAMPLES = 140
_GOLDEN_RATIO = 0.6180339887  # an irrational stride keeps samples from lining up along grid rows
_JITTER_START, _JITTER_SPAN = 0.01, 0.98  # of each sample's own stretch
_LEAST_STAKE = 0.004
_HORIZON_M2 = 120.0  # of floor is sampled: that with the most stake for the drive to it,
_LOOK_M = 8.0  # where a look counts as this much of a drive
_MOSTLY = 0.8

# What a look at unseen floor gains.
_FLOOR_NEAR_M, _FLOOR_NEAR_GAIN = (0.5, 1.2), 0.2  # floor at the robot's feet is under the picture
_FULL_RANGE_SHARE = 0.75  # of `sensor.search_range_m`; from there the gain falls to 0
_UNKNOWN_FLOOR_GAIN = 0.6  # a wall that is not yet mapped may hide it
_FRONTIER_M, _FRONTIER_GAINS = (0.5, 1.0), (0.55, 0.0)  # by the distance from the frontier
# The map guesses at floor behind a wall, and far into the unknown. A frontier shows little of that.
_GUESSED_GAIN, _DEEP_M = 0.2, (4.0, 8.0)
_OVER_AN_ISLAND = 0.7  # the chance of seeing over furniture that only a scan or a map has shown
_IN_HAND_SHARE = 0.8  # what a picture from elsewhere, not yet asked about, is taken to settle

# What a look at a remembered thing gains is in `object_gain`.
_AWAITED_SHARE = 0.25  # an awaited picture that should settle this much is left to settle it all
_SUPPORT_M = 0.7  # what a thing stands on may reach this far in front, and pass for a wall


class GainField:
    """Weighted points: samples of unseen floor, and remembered things that are in doubt."""

    def __init__(
        self, unseen: Unseen, camera: CameraGeometry, awaited: Sequence[Asked], leg_number: int
    ) -> None:
        """What the `awaited` looks should settle is no reason for another."""
        # Each picture, after whether it was taken for this leg.
        self._awaited = [
            (one.request.step == leg_number, frame) for one in awaited for frame in one.frames
        ]
        self._unseen, self._costmap, self._camera = unseen, unseen.costmap, camera
        self.sensor = unseen.coverage.sensor
        self._vertices: list[tuple[str, Array]] = []
        self._tracks: dict[Track, ViewKind] = {}
        self._weights: list[Array] = []
        self._stakes: dict[Track, float] = {}
        self._used: dict[Track, Sequence[Point]] = {}
        self._visible: dict[Point, Array] = {}
        self._left = np.empty(0)  # the last result of `_left_by_awaited`

    @property
    def xy(self) -> Array:
        floor = [self._costmap.xy[vertices] for _, vertices in self._vertices]
        return np.vstack([np.empty((0, 2)), *floor, *(t.centre for t in self._tracks)])

    @property
    def is_floor(self) -> Array:
        return np.arange(len(self._all_stakes)) < sum(map(len, self._weights))

    @property
    def weights(self) -> Array:
        return np.asarray(self._all_stakes * self._left_by_awaited())

    @property
    def awaited_gain(self) -> float:
        """The share of the answer that the pictures on their way to the model should settle."""
        return float(self._all_stakes @ (1 - self._left_by_awaited()))

    @property
    def is_a_long_way(self) -> bool:
        """Whether the stakes lie on a large floor that is mostly mapped, so that order matters."""
        costmap = self._costmap
        known = [costmap.at(costmap.known)[vertices] for _, vertices in self._vertices]
        mapped = sum(w @ on_it for w, on_it in zip(self._weights, known, strict=True))
        return bool(costmap.area.sum() > _HORIZON_M2 and mapped > _MOSTLY * self._all_stakes.sum())

    @property
    def _all_stakes(self) -> Array:
        return np.concatenate([*self._weights, list(self._stakes.values())])

    def add(self, choice: Choice, scale: float = 1.0, samples: int = _SAMPLES) -> "GainField":
        """Add what a choice rests on, with its unseen floor sampled in proportion to stake."""
        near = {name: self._within_horizon(weights) for name, weights in choice.unseen.items()}
        total = sum(float(weights.sum()) for weights in near.values())
        least_stake = _LEAST_STAKE
        if total and not is_fair(choice.best):
            zoom = sum(float(weights.sum()) for weights in choice.unseen.values()) / total
            scale, least_stake = scale * zoom, least_stake * zoom
        for name, weights in near.items():
            running = np.cumsum(weights)
            count = round(samples * running[-1] / (total + 1e-9))
            if count:
                jitter = np.arange(count) * _GOLDEN_RATIO % 1.0
                marks = (
                    (np.arange(count) + _JITTER_START + _JITTER_SPAN * jitter) / count * running[-1]
                )
                self._vertices.append((name, np.searchsorted(running, marks)))
                self._weights.append(np.full(count, scale * running[-1] / count))
        for track, stake in choice.stakes.items():
            doubt = scale * min(stake, 1.0) * object_gain.open_doubt(track)
            if doubt > least_stake:  # or else spare the lines of sight
                doubt *= object_gain.hope_left(track, self._unseen.coverage, self._costmap)
            if doubt > least_stake:
                self._tracks.setdefault(track, ViewKind.ANY)
                self._stakes[track] = self._stakes.get(track, 0.0) + doubt
        return self

    def seek(self, choice: Choice, scale: float = 1.0, samples: int = _SAMPLES) -> "GainField":
        """As `add`, for a thing that is to be found, which is sought first where that is best."""
        return self.add(
            replace(choice, unseen=stakes_to_seek(choice, self._unseen)), scale, samples
        )

    def want(self, track: Track, kind: ViewKind, stake: float, used: Sequence[Point]) -> None:
        """Add a thing that needs a look of that kind, from none of the `used` spots."""
        self._tracks[track] = self._tracks.get(track, ViewKind.ANY) | kind
        self._stakes[track] = max(self._stakes.get(track, 0.0), stake)
        self._used[track] = used

    def after(self, frames: Iterable[DepthFrame]) -> "GainField":
        """As it would be with those pictures on their way to the model too."""
        field = copy.copy(self)
        field._awaited = [*self._awaited, *((True, frame) for frame in frames)]
        field._left = np.empty(0)
        return field

    def shown_from(self, origin: Point) -> list[Track]:
        """The wanted things that a look from there would show."""
        shares = (self._visible_from(origin) * self.weights)[
            len(self.weights) - len(self._tracks) :
        ]
        return [
            t for t, share in zip(self._tracks, shares, strict=True) if share and t in self._used
        ]

    def gain_bound(self, origins: Array) -> Array:
        """(origins, points): the share of each point's stake that an open view would settle."""
        coverage = self._unseen.coverage
        columns: list[Array] = [np.empty((len(origins), 0))]
        for name, vertices in self._vertices:
            points = self._costmap.xy[vertices]
            distance = np.maximum(cdist(origins, points), NEAREST_M)
            pixels = apparent_size(coverage.detectability[name].size, distance, self.sensor)
            noticed = chance_of_noticing(pixels, self.sensor)
            reach = self.sensor.search_range_m
            ranges = (*_FLOOR_NEAR_M, _FULL_RANGE_SHARE * reach, reach)
            noticed *= np.interp(distance, ranges, (_FLOOR_NEAR_GAIN, 1.0, 1.0, 0.0))
            noticed = np.minimum(noticed, coverage.most_settled(name, origins, points))
            known = self._costmap.known[self._costmap.grid.cells(points)]
            noticed *= np.where(known, 1.0, _UNKNOWN_FLOOR_GAIN)
            columns.append(noticed * ~coverage.repeats(name, origins, points))
        for track, kind in self._tracks.items():
            gain = object_gain.gain_bound(
                track, kind, origins, self._camera, coverage, self._used.get(track, ())
            )
            columns.append(gain[:, None])
        return np.hstack(columns)

    def visible_gain(self, origins: Array) -> Array:
        """`gain_bound`, less what walls and furniture hide."""
        share, costmap, coverage = self.gain_bound(origins), self._costmap, self._unseen.coverage
        floor = [costmap.xy[vertices] for _, vertices in self._vertices]
        ends = np.vstack([np.empty((0, 2)), *floor, *(track.front for track in self._tracks)])
        low = [
            coverage.only_low(name, coverage.grid.cells(xy))
            for (name, _), xy in zip(self._vertices, floor, strict=True)
        ]
        is_low = np.concatenate([*low, np.zeros(len(self._tracks), bool)])
        is_thing, far = np.arange(len(ends)) >= len(ends) - len(self._tracks), costmap.far_walls
        tall = costmap.partitions | costmap.seen_walls | far
        for mask, which, spare, left in (
            (costmap.occupied | far, is_low, SURFACE_M, 0.0),
            (tall, ~is_low & ~is_thing, SURFACE_M, 0.0),
            (costmap.walls, ~is_low & ~is_thing, SURFACE_M, _OVER_AN_ISLAND),
            (costmap.walls | far, is_thing, _SUPPORT_M, 0.0),
            (costmap.seen_walls, is_thing, SURFACE_M, 0.0),
        ):
            rows, columns = np.nonzero((share > 0) & which)
            hidden = costmap.grid.crosses(mask, origins[rows], ends[columns], spare)
            share[rows[hidden], columns[hidden]] *= left
        return share

    def frontier_gain(self, origins: Array) -> Array:
        """(origins, points): the share of unknown floor that standing at its edge would open."""
        columns, costmap = [np.empty((len(origins), 0))], self._costmap
        is_new = ~self._unseen.stood_at[costmap.grid.cells(origins)][:, None]
        for _, vertices in self._vertices:
            edges = costmap.xy[self._unseen.entry[vertices]]
            close = np.interp(cdist(origins, edges), _FRONTIER_M, _FRONTIER_GAINS)
            walled = costmap.grid.crosses(costmap.walls, edges, costmap.xy[vertices], SURFACE_M)
            close *= np.where(walled, _GUESSED_GAIN, 1.0)
            close *= np.interp(self._unseen.depth_m[vertices], _DEEP_M, (1.0, _GUESSED_GAIN))
            columns.append(close * self._unseen.frontier[vertices] * is_new)
        return np.hstack([*columns, np.zeros((len(origins), len(self._tracks)))])

    def by_bearing(
        self, origin: Point, taken: Iterable[View] = (), same_view_m: float = 0.0
    ) -> Array:
        """The gain in each direction of `BEARINGS`, less what pictures in hand already show.

        One from within `same_view_m` leaves nothing of the floor that it faced, seen or hidden.
        """
        xy = self.xy
        gain = self.fresh_gain(np.array([origin]), self._visible_from(origin)[None])[0]
        gain *= self.weights
        for view in taken:
            inside = _frames(view, xy)
            if (apart := math.dist(view.origin, origin)) < self.sensor.same_spot_m:
                gain[inside] = 0.0
            else:
                gain[inside & self.is_floor & (apart < same_view_m)] = 0.0
                gain *= 1 - _IN_HAND_SHARE * inside * self._visible_from(view.origin)
        sectors = np.round(np.arctan2(*(xy - origin).T[::-1]) / BEARINGS[1]).astype(int)
        return np.bincount(sectors % len(BEARINGS), gain, len(BEARINGS))

    def gain_of(self, views: Iterable[View]) -> float:
        """The share of the answer that pictures already taken should settle."""
        left = np.ones(len(self._all_stakes))
        for view in views:
            left *= 1 - _frames(view, self.xy) * self._visible_from(view.origin)
        return float(self.weights @ (1 - left))

    def settled_by(self, frame: DepthFrame) -> Array:
        """The share of each point's stake that a picture should settle, going by its own depth."""
        view, coverage, xy = frame.view, self._unseen.coverage, self._costmap.xy
        floor = [coverage.settled_by(name, frame, xy[where]) for name, where in self._vertices]
        things = (self._visible_from(view.origin) * _frames(view, self.xy))[~self.is_floor]
        return np.concatenate([*floor, things])

    def fresh_gain(self, origins: Array, shares: Array) -> Array:
        """Those shares, less the ones that would repeat an awaited or a blank picture."""
        xy = self.xy
        shares = shares * ~self._unseen.coverage.was_blank(origins, xy)
        for is_own, frame in self._awaited:
            same = np.linalg.norm(origins - frame.view.origin, axis=1) < self.sensor.same_spot_m
            if is_own:
                shares[np.ix_(same, _frames(frame.view, xy))] = 0.0
        return shares

    def _left_by_awaited(self) -> Array:
        """The share of each point's stake that the awaited pictures should leave."""
        left, floor = np.ones(len(self._all_stakes)), sum(map(len, self._weights))
        if len(self._left) == len(left):
            return self._left
        shown_from: list[tuple[Point, Array]] = []
        for is_own, frame in self._awaited:
            shown = self.settled_by(frame)
            left[:floor] *= 1 - shown[:floor]
            if is_own:  # or else it confirms nothing
                left[floor:] *= shown[floor:] < _AWAITED_SHARE
                shown_from.append((frame.view.origin, shown))
        for index, (track, kind) in enumerate(self._tracks.items(), start=floor):
            if ViewKind.CLEAR in kind and not (ViewKind.CLOSE in kind and left[index]):
                origins = [origin for origin, shown in shown_from if shown[index]]
                left[index] = not object_gain.would_corroborate(track, origins)
        self._left = left
        return left

    def _within_horizon(self, stakes: Array) -> Array:
        costmap = self._costmap
        if costmap.area.sum() <= _HORIZON_M2:
            return stakes
        promise = stakes / costmap.area / (costmap.cost + _LOOK_M)
        order = np.argsort(-promise)  # a stable sort is six times as slow, so ties are cut below
        count = np.count_nonzero(np.cumsum(costmap.area.take(order)) <= _HORIZON_M2)
        least = promise[order[count - 1]]
        kept = promise > least
        kept[np.flatnonzero(promise == least)[: count - np.count_nonzero(kept)]] = True
        return np.asarray(stakes * kept)

    def _visible_from(self, origin: Point) -> Array:
        if (
            len(self._visible.get(origin, ())) != len(self._all_stakes)
            or origin not in self._visible
        ):
            self._visible[origin] = self.visible_gain(np.array([origin]))[0]
        return self._visible[origin]


def _frames(view: View, points: Array) -> Array:
    turn = np.arctan2(*(points - view.origin).T[::-1]) - view.heading
    return np.asarray(np.cos(turn) > math.cos(view.camera.field_of_view / 2))
