"""Footage with depth and poses, from whatever source, as a stream of frames."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from typing import NamedTuple, Protocol

from grounding_node.camera.upright import upright
from grounding_node.image_sources.still import plain_view
from sightline.geometry import Array, Pose
from sightline.settings.camera import CameraSettings
from sightline.views import Pinhole, View


class PosedFrame(NamedTuple):
    pose: Array  # of the optical frame. It is known before anything is decoded.
    view: Callable[[], View | None]  # None if it is of no use. Call it before the stream moves on.
    is_glance: bool = False  # it was taken for the map alone


class Footage(Protocol):
    ended_at: float  # by a clock that may tell the date
    skipped: Counter[str]  # why frames of the latest stream were of no use

    @property
    def times(self) -> Sequence[float]:
        """Of each frame, by any clock."""

    @property
    def problems(self) -> Sequence[str]:
        """Why the footage is incomplete."""

    def frames(self, groups: Sequence[Sequence[int]]) -> Generator[list[PosedFrame], None, None]:
        """For each group of rising frame numbers, those of its frames that have a pose."""


def posed_view(
    pixels: tuple[Array, Array, Pinhole],
    pose: Array,
    stamp: float,
    floor_z: float,
    settings: CameraSettings,
    base: Pose | None = None,
) -> View:
    """From BGR, depth in millimetres and their camera, which stands in for a missing `base`."""
    bgr, depth_mm, camera, pose = upright(*pixels, pose)
    view = plain_view(bgr, depth_mm, camera, settings)
    view = dataclasses.replace(view, stamp=stamp, map_from_camera=pose, floor_z=floor_z)
    return dataclasses.replace(view, base=base or Pose(*view.origin, view.heading))
