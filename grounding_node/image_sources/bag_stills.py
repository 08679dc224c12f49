"""Some frames of a bag's camera, with as much depth, calibration and pose as the bag holds."""

import contextlib
import dataclasses
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from grounding_node.camera.floor import levelled
from grounding_node.camera.images import decode_color, decode_depth
from grounding_node.camera.lens import Lens, rectify, shrunk
from grounding_node.camera.upright import quarter_turns, turned_image, turned_pinhole, upright
from grounding_node.image_sources.bag_camera import (
    MIN_HEIGHT_M,
    TF,
    TF_WINDOW_S,
    BagCamera,
    blaming,
    open_bag,
)
from grounding_node.image_sources.camera_topics import (
    CameraTopics,
    TopicNames,
    find_camera,
    image_topics,
)
from grounding_node.image_sources.still import Optics, Still, plain_view, unposed
from sightline import topics
from sightline.bags import cdr
from sightline.bags.bag_reader import Bag
from sightline.bags.recording import Recording
from sightline.errors import InputError
from sightline.events import Captured
from sightline.geometry import Array
from sightline.settings import Settings
from sightline.spatial.rotations import invert
from sightline.spatial.sensor_events import frame_of, stamp_of
from sightline.spatial.transforms import TransformBuffer, TransformError
from sightline.views import View

Note = Callable[[str], None]

_STILL_SKEWS = 5  # times camera.max_skew_s, for a camera that stands still
_STILL_SHARE, _STILL_CHANGE = 0.95, 0.05  # so much of its depth changes by no more than this


class FrameChoice(NamedTuple):
    """Which frames: those nearest to `seconds` from the first one, or else some evenly spread."""

    frames: int
    seconds: Sequence[float] = ()

    def among(self, times: Sequence[float]) -> list[int]:
        since = np.subtract(times, times[0])
        for wanted in self.seconds:
            if not 0 <= wanted <= since.max() + 1:
                raise InputError(f"--at {wanted:g}: its pictures span {since.max():.1f} s")
        nearest = [int(np.abs(since - wanted).argmin()) for wanted in self.seconds]
        spread = [int((n + 0.5) * len(times) / self.frames) for n in range(self.frames)]
        return sorted(set(nearest or spread))


def read_bag(
    path: Path,
    names: TopicNames,
    choice: FrameChoice,
    optics: Optics,
    settings: Settings,
    note: Note,
) -> list[Still]:
    """`note` is told which topics were taken, and what the bag lacks."""
    bag = open_bag(path)
    with blaming(path, bag):
        found = image_topics(bag)
        if topics.SETTINGS in bag.topics and not any(names):
            stills = _recorded_stills(Recording(path), choice)
        else:
            camera = find_camera(found, names)
            note(camera.in_words)
            stills = _StillReader(camera, optics, settings, note).read(bag, choice)
    for problem in bag.problems:
        note(f"the bag is incomplete: {problem}")
    return stills


def recorded_views(recording: Recording, depth: bool) -> Iterator[View]:
    """A mission's own views, as its robot had them."""
    events = recording.events(depth)
    return (view for event in events if isinstance(event, Captured) for view in event.views)


def _recorded_stills(recording: Recording, choice: FrameChoice) -> list[Still]:
    def views(depth: bool) -> Iterator[View]:
        return (view for view in recorded_views(recording, depth) if not view.is_glance)

    times = [view.stamp for view in views(depth=False)]
    if not times:
        raise InputError("the mission took no picture")
    chosen = choice.among(times)
    return [
        Still(
            view, f"{view.stamp - times[0]:.1f} s", cdr.MAP_FRAME if view.depth_mm.any() else None
        )
        for number, view in zip(range(chosen[-1] + 1), views(depth=True), strict=False)
        if number in chosen
    ]


class _StillReader:
    def __init__(
        self, camera: CameraTopics, optics: Optics, settings: Settings, note: Note
    ) -> None:
        self._camera = BagCamera(camera, optics, settings, TransformBuffer(keep_s=math.inf))
        self._settings, self._note = self._camera.settings, note

    def read(self, bag: Bag, choice: FrameChoice) -> list[Still]:
        color, depth = self._camera.topics[:2]
        pairs = {number: self._depths_for(number) for number in choice.among(color.logged)}
        wanted: dict[str, set[int]] = {color.name: set(pairs)}
        if depth:
            wanted[depth.name] = {one for partners in pairs.values() for one in partners}
        moments = [color.logged[number] for number in pairs]
        counts, held = dict.fromkeys(wanted, 0), {}
        for name, kind, logged_ns, data in bag.messages(topics=wanted, types=[TF]):
            if kind != TF:
                if counts[name] in wanted[name]:
                    held[name, counts[name]] = cdr.unpack(data, kind)
                counts[name] += 1
                continue
            static = name.endswith("_static")
            if static or any(abs(logged_ns / 1e9 - moment) < TF_WINDOW_S for moment in moments):
                self._camera.transforms.add_message(cdr.unpack(data, kind), static)
        return [
            self._still(
                held[color.name, number],
                [held[depth.name, one] for one in partners] if depth else [],
                f"{color.logged[number] - color.logged[0]:.1f} s",
            )
            for number, partners in pairs.items()
        ]

    def _depths_for(self, number: int) -> list[int]:
        """Its own depth; or else two from about then, which will do if they are alike."""
        try:
            return [self._camera.depth_for(number)] if self._camera.topics.depth else []
        except InputError as error:
            with contextlib.suppress(InputError):
                near = self._camera.depths_for(number, _STILL_SKEWS * self._settings.max_skew_s)
                if len(near) == 2:
                    return near
            self._note(str(error))
            return []

    def _check_stood_still(self, one: Any, other: Any) -> None:
        first, second = (decode_depth(m, self._settings.depth_unit) for m in (one, other))
        if first.shape == second.shape and (read := (first > 0) & (second > 0)).any():
            alike = np.isclose(first[read], second[read], rtol=_STILL_CHANGE)
            if alike.mean() >= _STILL_SHARE:
                return
        raise InputError("none is within camera.max_skew_s of the picture, and the camera moved")

    def _still(self, color: Any, depths: Sequence[Any], label: str) -> Still:
        bgr = decode_color(color)
        lens = Lens(self._camera.optics.pinhole(bgr.shape[1], bgr.shape[0]))
        if depths:
            try:
                if len(depths) > 1:
                    self._check_stood_still(*depths)
                return self._with_depth(color, depths[0], label)
            except (InputError, TransformError) as error:
                self._note(f"the depth cannot be used, so there are no places: {error}")
        camera = shrunk(lens.pinhole, self._settings.max_side_px)
        bgr = rectify(bgr, lens, camera.width, camera.height, blend=True)
        if placed := self._placed(frame_of(color), stamp_of(color)):
            turns = quarter_turns(placed[1])
            bgr, camera = turned_image(bgr, turns), turned_pinhole(camera, turns)
        return Still(plain_view(bgr, None, camera, self._settings), label, None)

    def _with_depth(self, color: Any, depth: Any, label: str) -> Still:
        shot, stamp = self._camera.shot(color, depth), stamp_of(color)
        bgr, depth_mm, camera = self._camera.develop(shot)
        placed = self._placed(shot.color_frame, stamp)
        if placed is None:
            return unposed(plain_view(bgr, depth_mm, camera, self._settings), label)
        frame, pose = placed
        bgr, depth_mm, camera, pose = upright(bgr, depth_mm, camera, pose)
        view = plain_view(bgr, depth_mm, camera, self._settings)
        _, floor_z = self._camera.base_in(frame, stamp)
        if pose[2, 3] - floor_z < MIN_HEIGHT_M:
            return Still(view, label, frame, pose @ invert(view.map_from_camera))
        view = dataclasses.replace(view, map_from_camera=pose, floor_z=floor_z)
        return Still(levelled(view) if self._settings.fit_floor else view, label, frame)

    def _placed(self, camera_frame: str, stamp: float) -> tuple[str, Array] | None:
        """The most lasting frame that TF joins to the camera, and the optical pose in it."""
        for frame in (*self._camera.fixed_frames, self._camera.given.graph.base_frame):
            with contextlib.suppress(TransformError):
                return frame, self._camera.pose_in(frame, camera_frame, stamp)
        return None
