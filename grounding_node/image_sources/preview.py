"""A first look through footage, with no model: whether it can be used, and where its floor is."""

import dataclasses
from collections.abc import Iterator

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.signal import find_peaks

from grounding_node.camera.floor import level_heights, levelled
from grounding_node.image_sources.bag_camera import MIN_HEIGHT_M
from grounding_node.image_sources.frames import Footage
from grounding_node.image_sources.key_frames import Extent, candidates, spread
from sightline.errors import InputError
from sightline.geometry import Array
from sightline.settings.camera import CameraSettings
from sightline.views import View

_SAMPLED = 24
_LEAST_UPRIGHT = 0.3  # how far one of the pictures' axes points up or down, on average
_MOST_HEIGHT_M = 2.5  # of a camera above the floor
_ON_FLOOR_M = 0.1  # the poses' own floor stands if one shows this near it
_LEAST_SHARE = 0.2  # of the largest level surface, for another to be a floor
_LEAST_POINTS = 200
_STEP_M, _THICK_STEPS = 0.02, 5


class Preview:
    def __init__(self, footage: Footage, source: str, settings: CameraSettings) -> None:
        self._footage, self._source, self._settings = footage, source, settings
        self.floor_z: float | None = None  # in the poses' frame, if it is not where they put it
        # A few frames may all lack a pose, where localisation began late.
        seen = self._measure(_SAMPLED) or self._measure(len(footage.times))
        if not seen:
            causes = [cause for cause, _ in footage.skipped.most_common(1)]
            why = "; ".join([*causes, *footage.problems])
            raise InputError(f"{source}: no frame can be used: {why}")
        poses, floors, levels = zip(*seen, strict=True)
        if abs(np.mean(poses, axis=0)[2, :2]).max() < _LEAST_UPRIGHT:
            raise InputError(
                f"{source}: by its poses, the camera is not held upright. They must be those of "
                "the optical frame (x right, y down, z forward), in a map whose z is up"
            )
        self._find_floor(np.array(poses)[:, 2, 3], np.array(floors), levels)

    def views(self, most: int) -> Iterator[View]:
        """Spread through the footage."""
        return (self.on_the_floor(view) for _, view in self._sample(most))

    def on_the_floor(self, view: View) -> View:
        if self.floor_z is not None:
            view = dataclasses.replace(view, floor_z=self.floor_z)
        return levelled(view) if self._settings.fit_floor else view

    def _sample(self, most: int) -> Iterator[tuple[Array, View]]:
        groups = [spread(group, 1) for group in spread(candidates(self._footage.times), most)]
        extent = Extent(self._source)
        for frames in self._footage.frames(groups):
            for frame in frames:
                extent.add(frame.pose)
                if view := frame.view():
                    yield frame.pose, view

    def _measure(self, most: int) -> list[tuple[Array, float, Array]]:
        return [(pose, view.floor_z, level_heights(view)) for pose, view in self._sample(most)]

    def _find_floor(self, eyes: Array, floors: Array, levels: tuple[Array, ...]) -> None:
        """A hand-held camera's map often has its origin where the camera began, in the air."""
        height_m, shown = np.median(eyes - floors), _surfaces(np.concatenate(levels))
        lowest = shown.min(initial=np.inf)
        is_shown = (abs(shown) < _ON_FLOOR_M).any()
        if MIN_HEIGHT_M < height_m < _MOST_HEIGHT_M and (is_shown or lowest > 0):
            return
        in_the_map = [level + floor for level, floor in zip(levels, floors, strict=True)]
        self.floor_z = float(_surfaces(np.concatenate(in_the_map)).min(initial=np.inf))
        if not MIN_HEIGHT_M < np.median(eyes) - self.floor_z < _MOST_HEIGHT_M:
            raise InputError(
                f"{self._source}: the floor cannot be found: the depth shows none at the poses' "
                f"z = 0, or within {_MOST_HEIGHT_M:g} m under the camera. Film some floor, and "
                "check that the poses are in metres, and camera.depth_unit"
            )


def _surfaces(heights: Array) -> Array:
    """The heights at which many points lie."""
    steps = np.rint(heights / _STEP_M).astype(int)
    first = steps.min(initial=0) - _THICK_STEPS
    counts = np.bincount(steps - first, minlength=1).astype(float)
    counts = uniform_filter1d(np.pad(counts, (0, _THICK_STEPS)), _THICK_STEPS) * _THICK_STEPS
    least = max(_LEAST_SHARE * counts.max(), _LEAST_POINTS)
    return np.asarray((find_peaks(counts, height=least)[0] + first) * _STEP_M)
