"""What is worth a picture, and how much of it shows from a given spot."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.objects.track import Track
from agent_node.resolving.choice import Choice
from agent_node.resolving.unseen import Unseen
from agent_node.sensor_model import apparent_size, chance_of_noticing, clarity
from sightline.geometry import Array, Point, wrap
from sightline.views import View

BEARINGS = np.arange(72) * math.tau / 72


@dataclass(frozen=True)
class Eye:
    """The camera as its views have shown it to be."""

    field: float  # of one picture, across
    slopes: tuple[float, float]  # rise over run along the bottom and top of the picture
    height: float
    offset: float  # its heading less the base's
    all_round: bool

    @classmethod
    def of(cls, views: tuple[View, ...]) -> "Eye":
        view, camera = views[0], views[0].camera
        edges = view.to_map(np.array(camera.cx), np.array([camera.height - 1.0, 0.0]), np.array(1))
        height = float(view.map_from_camera[2, 3] - view.floor_z)
        low, high = (edges[:, 2] - height) / np.linalg.norm(edges[:, :2] - view.origin, axis=1)
        offset = wrap(view.heading - view.base.yaw)
        return cls(camera.field_of_view, (float(low), float(high)), height, offset, len(views) > 1)


class Interests:
    """Weighted points: samples of unseen floor, and remembered things that are in doubt."""

    def __init__(self, unseen: Unseen, eye: Eye) -> None:
        self._unseen, self._terrain, self._eye = unseen, unseen.terrain, eye
        self._sensor = unseen.coverage.sensor
        self._places: list[tuple[str, Array]] = []
        self._tracks: dict[Track, bool] = {}  # whether only a close look will do
        self._weights: list[Array] = []
        self._stakes: dict[Track, float] = {}
        self._shown: dict[Point, Array] = {}

    @property
    def xy(self) -> Array:
        floor = [self._terrain.xy[places] for _, places in self._places]
        return np.vstack([np.empty((0, 2)), *floor, *(t.centre for t in self._tracks)])

    @property
    def weights(self) -> Array:
        return np.concatenate([*self._weights, list(self._stakes.values())])

    def add(self, choice: Choice, scale: float = 1.0, samples: int = 140) -> "Interests":
        total = sum(float(weights.sum()) for weights in choice.unseen.values())
        for name, weights in choice.unseen.items():
            running = np.cumsum(weights)
            count = round(samples * running[-1] / (total + 1e-9))
            if count:
                # An irrational stride, so that samples do not line up along the rows of the grid.
                jitter = np.arange(count) * 0.6180339887 % 1.0
                marks = (np.arange(count) + 0.01 + 0.98 * jitter) / count * running[-1]
                self._places.append((name, np.searchsorted(running, marks)))
                self._weights.append(np.full(count, scale * running[-1] / count))
        for track, stake in choice.stakes.items():
            doubt = scale * min(stake, 1.0) * (1 - track.belief + 0.15 * (track.sigma > 0.22))
            if doubt > 0.004:
                self._tracks.setdefault(track, False)
                self._stakes[track] = self._stakes.get(track, 0.0) + doubt
        return self

    def confirm(self, tracks: Iterable[Track]) -> "Interests":
        """Add things that need a look from close enough to trust."""
        for track in tracks:
            self._tracks[track], self._stakes[track] = True, 1.0
        return self

    def hoped(self, origins: Array) -> Array:
        """(origins, points): the share of each point's doubt that a clear view would settle."""
        columns = [np.empty((len(origins), 0))]
        for name, places in self._places:
            points, coverage = self._terrain.xy[places], self._unseen.coverage
            distance = np.maximum(cdist(origins, points), 0.1)
            pixels = apparent_size(coverage.detectability[name].size, distance, self._sensor)
            noticed = chance_of_noticing(pixels, self._sensor)
            reach = self._sensor.search_range_m
            noticed *= np.interp(distance, (0.5, 1.2, 0.75 * reach, reach), (0.2, 1.0, 1.0, 0.0))
            noticed *= np.where(self._terrain.known[self._terrain.cells][places], 1.0, 0.6)
            columns.append(noticed * ~coverage.repeats(name, origins, points))
        columns += [self._hoped_of(track, origins)[:, None] for track in self._tracks]
        return np.hstack(columns)

    def shown(self, origins: Array) -> Array:
        """`hoped`, less what walls and furniture hide."""
        share, terrain, coverage = self.hoped(origins), self._terrain, self._unseen.coverage
        floor = [terrain.xy[places] for _, places in self._places]
        ends = np.vstack([np.empty((0, 2)), *floor, *(track.front for track in self._tracks)])
        low = [
            coverage.only_low(name, terrain.grid.cells(xy))
            for (name, _), xy in zip(self._places, floor, strict=True)
        ]
        is_low = np.concatenate([*low, np.zeros(len(self._tracks), bool)])
        for mask, which in ((terrain.occupied, is_low), (terrain.walls, ~is_low)):
            rows, columns = np.nonzero((share > 0) & which)
            hidden = terrain.grid.crosses(mask, origins[rows], ends[columns], spare=0.1)
            share[rows[hidden], columns[hidden]] = 0.0
        return share

    def opened(self, origins: Array) -> Array:
        """(origins, points): the share of unknown floor that standing at its edge would open."""
        columns = [np.empty((len(origins), 0))]
        for _, places in self._places:
            edges = self._terrain.xy[self._unseen.entry[places]]
            close = np.interp(cdist(origins, edges), (0.5, 1.0), (0.55, 0.0))
            columns.append(close * self._unseen.frontier[places])
        return np.hstack([*columns, np.zeros((len(origins), len(self._tracks)))])

    def by_bearing(self, origin: Point, taken: Iterable[View] = ()) -> Array:
        """The gain in each direction of `BEARINGS`, less what pictures in hand already show."""
        xy = self.xy
        gain = self._shown_from(origin) * self.weights
        for view in taken:
            turn = np.arctan2(*(xy - view.origin).T[::-1]) - view.heading
            inside = np.cos(turn) > math.cos(view.camera.field_of_view / 2)
            if math.dist(view.origin, origin) < self._sensor.same_spot_m:
                gain[inside] = 0.0
            else:
                gain *= 1 - 0.8 * inside * self._shown_from(view.origin)
        sectors = np.round(np.arctan2(*(xy - origin).T[::-1]) / BEARINGS[1]).astype(int)
        return np.bincount(sectors % len(BEARINGS), gain, len(BEARINGS))

    def _shown_from(self, origin: Point) -> Array:
        if origin not in self._shown:
            self._shown[origin] = self.shown(np.array([origin]))[0]
        return self._shown[origin]

    def _hoped_of(self, track: Track, origins: Array) -> Array:
        distance = np.maximum(np.linalg.norm(origins - track.best.lift.position[:2], axis=1), 0.1)
        sensor = self._sensor
        pixels = apparent_size(track.size, distance, sensor)
        eye, part = self._eye, 0.4 * (track.top - track.bottom)
        framed = (track.top - part - eye.height > 0.9 * eye.slopes[0] * distance) & (
            track.bottom + part - eye.height < 0.9 * eye.slopes[1] * distance
        )
        share = chance_of_noticing(pixels, sensor) * (0.3 + 0.7 * clarity(pixels, sensor)) * framed
        share *= np.interp(distance, (0.4, 0.7, 3.0, 5.0), (0.0, 1.0, 1.0, 0.0))
        if self._tracks[track]:
            clear = (distance < 0.9 * sensor.clear_trust_range_m) & (pixels > 1.2 * sensor.clear_px)
            share *= (distance < sensor.trust_range_m - 0.2) | clear
        # A spot that has had its say will say the same again, which only suits a confirmation.
        spent = track.spots(missed_only=self._tracks[track])
        if not self._tracks[track]:
            asked = self._unseen.coverage.repeats(track.name, origins, np.array([track.centre]))
            share *= ~asked[:, 0]
        if spent:
            share *= cdist(origins, spent).min(axis=1) > self._sensor.same_spot_m + 0.1
        return np.asarray(share)
