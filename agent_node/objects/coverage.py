"""Where a thing of each name could still be, given every picture that it was not boxed in.

For each name, cell and height, this keeps the probability that a thing there has gone undetected:

    unseen = product over pictures of (1 - P(detected | in view) * P(in view))
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.mapping.correction import PoseCorrection
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.grid import CELL, Cells, Grid, distances
from agent_node.mapping.saved import Saved
from agent_node.objects.priors import Place, Prior
from agent_node.objects.sides import Sides
from agent_node.sensor_model import apparent_size, chance_of_noticing
from sightline.geometry import Array, Point, Pose
from sightline.settings.sensor import SensorModel
from sightline.views import View

_HEIGHTS_M = np.array([0.25, 0.75, 1.5])  # by the floor, on a table, on a wall
_TALL_M = 0.75
# The probability that a thing shows at each of those heights, by where it is kept.
_HEIGHT_SHARES = {
    "anywhere": (0.4, 0.45, 0.15),
    "floor": (0.8, 0.2, 0.0),
    "surface": (0.05, 0.9, 0.05),
    "wall": (0.0, 0.25, 0.75),
}
_TALL_HEIGHT_SHARES = _HEIGHT_SHARES | {"anywhere": (0.1, 0.7, 0.2), "floor": (0.05, 0.95, 0.0)}
_SEARCHED_SHARE = 0.3  # a look with a lower chance of finding a thing does not count as a side
_STANDS_OUT = 0.55  # the chance that a raised thing shows over what hides its own height

# The name under which to count pictures where the model was asked what else is in view.
IN_PASSING = "*"
_PASSING_SIZE_M = 0.6  # such a list stands for things of this size, and less for smaller ones
_SAVED_STEPS = 255  # the searched share of a cell is saved as a byte

_Wedge = tuple[float, float, float, float]  # a picture's x, y, heading and half its field


@dataclass(frozen=True)
class Detectability:
    """How large a kind of thing is, and where a search should expect it."""

    size: float
    place: Place
    heights: tuple[float, float, float]  # its share at each of three heights: low, table, wall
    width: float = 0.35  # of its footprint


_UNKNOWN_NOUN = Detectability(0.35, "anywhere", (0.2, 0.6, 0.2))
_PASSING_KIND = Detectability(_PASSING_SIZE_M, "anywhere", _UNKNOWN_NOUN.heights)


def detectability_of(prior: Prior | None) -> Detectability:
    if prior is None:
        return _UNKNOWN_NOUN
    tall = (prior.low + prior.high) / 2 > _TALL_M
    shares = _TALL_HEIGHT_SHARES if tall else _HEIGHT_SHARES
    return Detectability(prior.size, prior.place, shares[prior.place], prior.width)


class Coverage:
    """What has been searched, for each name.

    It is kept for the free cells beside a surface and not for the surface's own cells, so that
    seeing one side of a wall does not clear the other.
    """

    def __init__(self, grid: Grid, priors: Mapping[str, Prior | None], sensor: SensorModel) -> None:
        self.grid, self.sensor = grid, sensor
        self.detectability = {name: detectability_of(prior) for name, prior in priors.items()}
        self._taken: dict[str, list[_Wedge]] = {}
        self._blank: list[_Wedge] = []  # the pictures that showed nothing
        self._sides = {name: Sides(grid, name, sensor) for name in (*priors, IN_PASSING)}
        self._earlier, self._kept = Saved((0, 0), {}), 1.0

    def watch(self, name: str, prior: Prior | None) -> None:
        """Take on one more name. It starts from what was saved of it, and seen in passing."""
        if name not in self.detectability:
            self.detectability[name] = detectability_of(prior)
            self._sides[name] = Sides(self.grid, name, self.sensor)
            self._inherit(name)

    def save(self) -> Saved:
        """For each name and height, the share that has been searched. Sides are not kept."""
        arrays = {}
        if self._earlier.arrays:
            window = self._earlier.window_in(self.grid)
            for key, steps in self._earlier.arrays.items():
                arrays[key] = np.zeros(self.grid.shape, np.uint8)
                arrays[key][window] = steps * self._kept
        for name in self._taken:
            for level, searched in enumerate(self._searched(name)):
                arrays[f"{level} {name}"] = np.rint(searched * _SAVED_STEPS).astype(np.uint8)
        return Saved.of(self.grid, {key: steps for key, steps in arrays.items() if steps.any()})

    def restore(self, saved: Saved, kept: float = 1.0) -> None:
        """Count earlier searches, each for the share `kept` of its worth, as things get moved.

        Names that are not watched cost nothing, and are saved again as faded.
        """
        self._earlier, self._kept = saved, kept
        for name in (IN_PASSING, *self.detectability):
            self._inherit(name)

    def unseen(self, name: str, cells: Cells) -> Array:
        """For those cells, the chance that such a thing there would have gone unnoticed."""
        flat = np.ravel_multi_index(cells, self.grid.shape)
        left = sum(layer.take(flat) for layer in self._left(name))
        return np.asarray(np.maximum(left, self._sides[name].least_unseen(cells)))

    def most_settled(self, name: str, origins: Array, points: Array) -> Array:
        """(origins, points): the share of the doubt that the best look from there could settle."""
        offsets, cells = points - origins[:, None], self.grid.cells(points)
        bearings = np.arctan2(offsets[..., 1], offsets[..., 0])
        left = self._sides[name].least_unseen_after(cells, bearings)
        return np.asarray(1 - left / np.maximum(self.unseen(name, cells), 1e-12))

    def settled_by(self, name: str, frame: DepthFrame, points: Array) -> Array:
        """For each point, the share of the doubt that a picture with no box would settle."""
        view, sensor = frame.view, self.sensor
        ranges = np.maximum(distances(points, view.origin), CELL)
        shown = (ranges < sensor.search_range_m) & _inside(points, *_wedge(view))
        pixels = apparent_size(self._kind(name).size, ranges, sensor)
        cells = self.grid.cells(points)
        left = np.array([layer[cells] for layer in self._left(name)])
        in_view = (left * self._visibility(frame, points)).sum(0) / np.maximum(left.sum(0), 1e-12)
        most = self.most_settled(name, np.array([view.origin]), points)[0]
        return np.asarray(shown * np.minimum(chance_of_noticing(pixels, sensor) * in_view, most))

    def only_low(self, name: str, cells: Cells) -> Array:
        """Whether what is still unseen there is mostly so low that furniture hides it."""
        low, *higher = (layer[cells] for layer in self._left(name))
        return np.asarray(low > sum(higher))

    def forget(self, names: Iterable[str] | None = None) -> None:
        """Void the searches for those names, or for all."""
        for name in self.detectability if names is None else names:
            self._taken[name] = []
            for layer, share in zip(self._left(name), self._kind(name).heights, strict=True):
                layer[:] = share

    def carry(self, correction: PoseCorrection) -> None:
        """Move the pictures' spots. Its layers move with the map's."""
        for wedges in (*self._taken.values(), self._blank):
            wedges[:] = [(*correction.pose(Pose(x, y, yaw)), half) for x, y, yaw, half in wedges]

    def repeats(self, name: str, origins: Array, points: Array) -> Array:
        """(origins, points): whether a picture from that spot has already shown that direction."""
        return self._faced(self._taken.get(name, []), origins, points)

    def note_blank(self, frames: Iterable[DepthFrame]) -> None:
        """A picture that shows nothing searches nothing, and is not worth taking again."""
        self._blank += [(*frame.view.origin, *_wedge(frame.view)[1:]) for frame in frames]

    def was_blank(self, origins: Array, points: Array) -> Array:
        """(origins, points): whether a picture from that spot, in that direction, was blank."""
        return self._faced(self._blank, origins, points)

    def _faced(self, wedges: Sequence[_Wedge], origins: Array, points: Array) -> Array:
        faced = np.zeros((len(origins), len(points)), bool)
        apart = cdist(origins, np.reshape(wedges, (-1, 4))[:, :2])
        for origin, picture in zip(*np.nonzero(apart < self.sensor.same_spot_m), strict=True):
            x, y, heading, half = wedges[picture]
            faced[origin] |= _inside(points, (x, y), heading, half)
        return faced

    def pictured_from(self, name: str, point: Point, within_m: float) -> Array:
        """The different spots, within that distance, whose pictures for this name faced it."""
        spots: list[Point] = []
        for x, y, heading, half in self._taken.get(name, []):
            is_new = all(math.dist((x, y), spot) > self.sensor.same_spot_m for spot in spots)
            is_near = math.dist((x, y), point) < within_m
            if is_new and is_near and _inside(np.array(point), (x, y), heading, half):
                spots.append((x, y))
        return np.array(spots).reshape(-1, 2)

    def add(self, frames: Sequence[DepthFrame], thoroughness: Mapping[str, float]) -> None:
        """Count pictures that were searched for these names, each with its share of the recall."""
        sensor = self.sensor
        for frame in frames:
            view = frame.view
            window = self.grid.window(view.origin, sensor.search_range_m)
            centres = self.grid.window_centres(window)
            distance = distances(centres, view.origin)
            ahead = (distance < sensor.search_range_m) & _inside(centres, *_wedge(view))
            xy, ranges = centres[ahead], np.maximum(distance[ahead], CELL)
            visible, bearings = self._visibility(frame, xy), np.arctan2(*(xy - view.origin).T[::-1])
            # Names asked about in the same pictures have the same repeats: find those once.
            repeated: dict[tuple[_Wedge, ...], Array] = {}
            for name, share in thoroughness.items():
                taken = self._taken.setdefault(name, [])
                if (key := tuple(taken)) not in repeated:
                    repeated[key] = self.repeats(name, np.array([view.origin]), xy)[0]
                pixels = apparent_size(self._kind(name).size, ranges, sensor)
                detected = share * chance_of_noticing(pixels, sensor) * ~repeated[key]
                for layer, in_view in zip(self._left(name), visible, strict=True):
                    layer[window][ahead] *= 1 - detected * in_view
                searched = detected * visible.max(axis=0) > _SEARCHED_SHARE
                self._sides[name].add(self.grid.cells(xy[searched]), bearings[searched])
                taken.append((*view.origin, *_wedge(view)[1:]))

    def _kind(self, name: str) -> Detectability:
        return _PASSING_KIND if name == IN_PASSING else self.detectability[name]

    def _searched(self, name: str) -> list[Array]:
        """At each height, the chance that such a thing there would have been noticed."""
        shares = zip(self._left(name), self._kind(name).heights, strict=True)
        return [1 - layer / share if share else np.zeros_like(layer) for layer, share in shares]

    def _inherit(self, name: str) -> None:
        earlier, kind = self._earlier, self._kind(name)
        for level, share in enumerate(kind.heights):
            if (steps := earlier.arrays.get(f"{level} {name}")) is not None:
                window = earlier.window_in(self.grid)
                left = self._left(name)[level][window]
                np.minimum(left, share * (1 - self._kept / _SAVED_STEPS * steps), out=left)
                self._taken.setdefault(name, [])
        if name != IN_PASSING and IN_PASSING in self._taken:
            worth = min(kind.size / _PASSING_SIZE_M, 1.0) ** 2  # of each look, for a smaller thing
            levels = zip(self._left(name), kind.heights, self._searched(IN_PASSING), strict=True)
            for left, share, searched in levels:
                np.minimum(left, share * np.maximum(1 - searched, 0.0) ** worth, out=left)

    def _visibility(self, frame: DepthFrame, xy: Array) -> Array:
        """(heights, points): the probability that nothing hides a thing there."""
        points = np.empty((len(_HEIGHTS_M), len(xy), 3))
        points[..., :2], points[..., 2] = xy, _HEIGHTS_M[:, None]
        room = frame.room_behind(points)
        # No depth is most often a long way off, but it may be glass or a gap in the lidar.
        visible = np.where(np.isnan(room), self.sensor.no_depth_visibility, room > 0.0)
        visible[1:] = np.maximum(visible[1:], _STANDS_OUT * visible.max(axis=0))
        return visible

    def _left(self, name: str) -> list[Array]:
        """The unseen share at each height. No number of looks over a sofa clears the floor."""
        shares = enumerate(self._kind(name).heights)
        return [self.grid.layer(f"unseen {name} {i}", np.float32(share)) for i, share in shares]


def _wedge(view: View) -> tuple[Point, float, float]:
    return view.origin, view.heading, view.camera.field_of_view / 2


def _inside(points: Array, origin: Point, heading: float, half: float) -> Array:
    offsets = points - origin
    along = offsets @ (math.cos(heading), math.sin(heading))
    return np.asarray(along > np.hypot(offsets[..., 0], offsets[..., 1]) * math.cos(half))
