"""Where a thing of each name could still be, given every picture that it was not boxed in."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from agent_node.mapping.coarse_depth import PIXELS_PER_RADIAN, Sight, chance_of_noticing
from agent_node.mapping.grid import Grid
from agent_node.objects.priors import Place, Prior
from agent_node.objects.track import SPOT_M
from sightline.geometry import Array, Point
from sightline.views import View

SEARCH_REACH = 6.0  # beyond this a box seldom has depth
_HEIGHTS = np.array([0.25, 0.75, 1.5])

_Wedge = tuple[float, float, float, float]  # a picture's x, y, heading and half its field


@dataclass(frozen=True)
class Habit:
    """How a thing shows itself to a searcher."""

    size: float
    place: Place
    heights: tuple[float, float, float]  # its share at each of three heights: low, table, wall


def habit_of(prior: Prior | None) -> Habit:
    if prior is None:
        return Habit(0.35, "anywhere", (0.2, 0.6, 0.2))
    tall = (prior.low + prior.high) / 2 > 0.75
    heights = {
        "anywhere": (0.1, 0.7, 0.2) if tall else (0.4, 0.45, 0.15),
        "floor": (0.05, 0.95, 0.0) if tall else (0.8, 0.2, 0.0),
        "surface": (0.05, 0.9, 0.05),
        "wall": (0.0, 0.25, 0.75),
    }[prior.place]
    return Habit(prior.size, prior.place, heights)


class Coverage:
    """Kept for the air beside surfaces and not for the surfaces, since a wall has two sides."""

    def __init__(self, grid: Grid, priors: Mapping[str, Prior | None]) -> None:
        self._grid = grid
        self.habits = {name: habit_of(prior) for name, prior in priors.items()}
        self._taken: dict[str, list[_Wedge]] = {}

    def unseen(self, name: str) -> Array:
        """For each cell, the chance that such a thing there would have gone unnoticed."""
        return np.asarray(sum(self._left(name)))

    def only_low(self, name: str, cells: tuple[Array, Array]) -> Array:
        """Whether what is still unseen there is mostly so low that furniture hides it."""
        low, *higher = (layer[cells] for layer in self._left(name))
        return np.asarray(low > sum(higher))

    def forget(self) -> None:
        self._taken = {}
        for name, habit in self.habits.items():
            for layer, share in zip(self._left(name), habit.heights, strict=True):
                layer[:] = share

    def repeats(self, name: str, origins: Array, points: Array) -> Array:
        """(origins, points): whether that spot has already been asked about that direction."""
        repeated = np.zeros((len(origins), len(points)), bool)
        taken = np.array(self._taken.get(name, [])).reshape(-1, 4)
        apart = np.linalg.norm(origins[:, None] - taken[:, :2], axis=-1)
        for origin, picture in zip(*np.nonzero(apart < SPOT_M), strict=True):
            x, y, heading, half = taken[picture]
            repeated[origin] |= _inside(points, (x, y), heading, half)
        return repeated

    def add(self, sights: Sequence[Sight], thoroughness: Mapping[str, float]) -> None:
        """Count pictures in which the model was asked for these names."""
        for sight in sights:
            view = sight.view
            window = self._grid.window(view.origin, SEARCH_REACH)
            centres = self._grid.window_centres(window)
            distance = np.linalg.norm(centres - view.origin, axis=-1)
            ahead = (distance < SEARCH_REACH) & _inside(centres, *_wedge(view))
            xy = centres[ahead]
            points = np.empty((len(_HEIGHTS), len(xy), 3))
            points[..., :2], points[..., 2] = xy, _HEIGHTS[:, None]
            room = sight.room_behind(points)
            # No depth is most often a long way off, but it may be glass or a gap in the lidar.
            visible = np.where(np.isnan(room), 0.6, room > 0.0)
            # Above the floor, a thing may well stand out over what hides the air beside it.
            visible[1:] = np.maximum(visible[1:], 0.55 * visible.max(axis=0))
            # Names that were always asked together share theirs.
            stale: dict[tuple[_Wedge, ...], Array] = {}
            for name, share in thoroughness.items():
                habit, taken = self.habits[name], self._taken.setdefault(name, [])
                if (key := tuple(taken)) not in stale:
                    stale[key] = self.repeats(name, np.array([view.origin]), xy)[0]
                pixels = PIXELS_PER_RADIAN * habit.size / np.maximum(distance[ahead], 0.1)
                noticed = share * chance_of_noticing(pixels) * ~stale[key]
                for layer, shown in zip(self._left(name), visible, strict=True):
                    layer[window][ahead] *= 1 - noticed * shown
                taken.append((*view.origin, *_wedge(view)[1:]))

    def _left(self, name: str) -> list[Array]:
        """The unseen share at each height. No number of looks over a sofa clears the floor."""
        shares = enumerate(self.habits[name].heights)
        return [self._grid.layer(f"unseen {name} {i}", np.float32(share)) for i, share in shares]


def _wedge(view: View) -> tuple[Point, float, float]:
    return view.origin, view.heading, view.camera.field_of_view / 2


def _inside(points: Array, origin: Point, heading: float, half: float) -> Array:
    offsets = points - origin
    along = offsets @ (math.cos(heading), math.sin(heading))
    return np.asarray(along > np.hypot(offsets[..., 0], offsets[..., 1]) * math.cos(half))
