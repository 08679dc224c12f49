"""Some frames of a bag's camera, with as much depth, calibration and pose as the bag holds."""

import contextlib
import dataclasses
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from grounding_node.camera.floor import levelled
from grounding_node.camera.images import decode_color
from grounding_node.camera.lens import Lens, rectify, shrunk
from grounding_node.camera.rgbd import Shot, base_height, check_axes, develop, optical_pose
from grounding_node.camera.upright import quarter_turns, turned_image, turned_pinhole, upright
from sightline import topics
from sightline.bags import cdr
from sightline.bags.bag_reader import Bag
from sightline.bags.recording import Recording
from sightline.bags.run_folder import find_bag
from sightline.errors import InputError
from sightline.events import Captured
from sightline.geometry import Array
from sightline.settings import Settings
from sightline.settings.camera import CameraSettings
from sightline.spatial.rotations import invert
from sightline.spatial.sensor_events import frame_of, stamp_of
from sightline.spatial.transforms import TransformBuffer, TransformError
from sightline.views import Pinhole, View
from sightline_cli.footage.ros1 import Ros1Bag
from sightline_cli.footage.still import Optics, Still, plain_view, unposed
from sightline_cli.footage.survey import Camera, TopicNames, find_camera, survey

TF = "tf2_msgs/msg/TFMessage"
TF_WINDOW_S = 10.0  # transforms are kept this near a chosen frame
TF_TOLERANCE_S = 0.5
MIN_HEIGHT_M = 0.05  # a camera no higher than this in its map has not been told where the floor is

Note = Callable[[str], None]


class Choice(NamedTuple):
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
    path: Path, names: TopicNames, choice: Choice, optics: Optics, settings: Settings, note: Note
) -> list[Still]:
    """`note` is told which topics were taken, and what the bag lacks."""
    bag = Ros1Bag(path) if path.is_file() and path.suffix.lower() == ".bag" else Bag(find_bag(path))
    try:
        found = survey(bag)
        if topics.SETTINGS in bag.topics and not any(names):
            stills = _recorded_views(Recording(path), choice)
        else:
            camera = find_camera(found, names)
            used = zip(("colour", "depth", "calibration"), camera, strict=False)
            note(", ".join(f"{role}: {topic.name if topic else 'none'}" for role, topic in used))
            stills = _Reader(camera, optics, settings, note).read(bag, choice)
    except InputError as error:
        named = str(error).startswith(str(path))
        raise InputError(
            "; ".join([f"{'' if named else f'{path}: '}{error}", *bag.problems])
        ) from None
    for problem in bag.problems:
        note(f"the bag is incomplete: {problem}")
    return stills


def _recorded_views(recording: Recording, choice: Choice) -> list[Still]:
    """A mission's own views, as its robot had them."""

    def views(depth: bool) -> Iterator[View]:
        events = recording.events(depth)
        taken = (view for event in events if isinstance(event, Captured) for view in event.views)
        return (view for view in taken if not view.is_glance)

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


class _Reader:
    def __init__(self, camera: Camera, optics: Optics, settings: Settings, note: Note) -> None:
        self._camera, self._optics, self._names, self._note = camera, optics, settings.graph, note
        self._transforms = TransformBuffer(keep_s=math.inf)
        self._settings: CameraSettings = settings.camera.model_copy(
            update={
                "color_rectified": settings.camera.color_rectified or "rect" in camera.color.name,
                "depth_topic": camera.depth.name if camera.depth else "",
                "depth_info_topic": "",
            }
        )

    def read(self, bag: Bag | Ros1Bag, choice: Choice) -> list[Still]:
        color, depth = self._camera.color, self._camera.depth
        pairs = {number: self._depth_for(number) for number in choice.among(color.logged)}
        wanted: dict[str, set[int | None]] = {color.name: set(pairs)}
        if depth:
            wanted[depth.name] = set(pairs.values())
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
                self._transforms.add_message(cdr.unpack(data, kind), static)
        return [
            self._still(
                held[color.name, number],
                held[depth.name, partner] if depth and partner is not None else None,
                f"{color.logged[number] - color.logged[0]:.1f} s",
            )
            for number, partner in pairs.items()
        ]

    def _depth_for(self, number: int) -> int | None:
        color, depth = self._camera.color, self._camera.depth
        if depth is None:
            return None
        stamped = color.stamps[number] and any(depth.stamps)
        ours, theirs = (color.stamps, depth.stamps) if stamped else (color.logged, depth.logged)
        skews = np.abs(np.subtract(theirs, ours[number]))
        if skews.min() <= self._settings.max_skew_s + 1e-6:
            return int(skews.argmin())
        self._note(
            f"a picture is {skews.min():.2f} s from the nearest depth, so it has no places: "
            "raise camera.max_skew_s"
        )
        return None

    def _still(self, color: Any, depth: Any, label: str) -> Still:
        bgr = decode_color(color)
        lens = Lens(self._optics.pinhole(bgr.shape[1], bgr.shape[0]))
        if depth is not None:
            try:
                return self._with_depth(color, depth, lens, label)
            except (InputError, TransformError) as error:
                self._note(f"the depth cannot be used, so there are no places: {error}")
        camera = shrunk(lens.pinhole, self._settings.max_side_px)
        bgr = rectify(bgr, lens, camera.width, camera.height, blend=True)
        if placed := self._placed(frame_of(color), stamp_of(color)):
            turns = quarter_turns(placed[1])
            bgr, camera = turned_image(bgr, turns), turned_pinhole(camera, turns)
        return Still(plain_view(bgr, None, camera, self._settings), label, None)

    def _with_depth(self, color: Any, depth: Any, given: Lens, label: str) -> Still:
        info, depth_info = (one and one.first for one in self._camera[2:])
        if self._optics.given:
            info = _camera_info(given.pinhole, color)
            depth_info = None if frame_of(depth) == frame_of(color) else depth_info
        elif info is None:
            raise InputError("there is no CameraInfo: give --fov or --intrinsics")
        shot, stamp, between = Shot(color, depth, info, depth_info), stamp_of(color), np.eye(4)
        if shot.depth_frame != shot.color_frame:
            between = self._lookup(shot.color_frame, shot.depth_frame, stamp)
            axes = optical_pose(np.eye(4), self._settings)
            between = invert(axes) @ between @ axes
        bgr, depth_mm, camera = develop(shot, between, self._settings)
        if not depth_mm.any():
            raise InputError("no reading is in range: check camera.depth_unit")
        placed = self._placed(shot.color_frame, stamp)
        if placed is None:
            return unposed(plain_view(bgr, depth_mm, camera, self._settings), label)
        frame, pose = placed
        bgr, depth_mm, camera, pose = upright(bgr, depth_mm, camera, pose)
        return self._posed(
            plain_view(bgr, depth_mm, camera, self._settings), frame, pose, stamp, label
        )

    def _placed(self, camera_frame: str, stamp: float) -> tuple[str, Array] | None:
        """The most lasting frame that TF joins to the camera, and the optical pose in it."""
        for frame in (self._names.map_frame, "world", "odom", self._names.base_frame):
            with contextlib.suppress(TransformError):
                return frame, self._optical(self._lookup(frame, camera_frame, stamp), camera_frame)
        return None

    def _posed(self, view: View, frame: str, pose: Array, stamp: float, label: str) -> Still:
        floor_z = 0.0
        with contextlib.suppress(TransformError):
            base = self._lookup(frame, self._names.base_frame, stamp)
            floor_z = base[2, 3] - base_height(
                self._transforms, self._names.base_frame, self._settings
            )
        if pose[2, 3] - floor_z < MIN_HEIGHT_M:
            return Still(view, label, frame, pose @ invert(view.map_from_camera))
        view = dataclasses.replace(view, map_from_camera=pose, floor_z=float(floor_z))
        return Still(levelled(view) if self._settings.fit_floor else view, label, frame)

    def _optical(self, pose: Array, frame: str) -> Array:
        """A simulator's images often name an x-forward frame, which TF gives away."""
        settings = self._settings
        try:
            check_axes(optical_pose(pose, settings), frame, settings)
        except InputError:
            other = "body" if settings.frame_axes == "optical" else "optical"
            settings = settings.model_copy(update={"frame_axes": other})
        return optical_pose(pose, settings)

    def _lookup(self, target: str, source: str, stamp: float) -> Array:
        return self._transforms.lookup(target, source, stamp or None, TF_TOLERANCE_S)


def _camera_info(pinhole: Pinhole, image: Any) -> SimpleNamespace:
    """What the image's driver would have published for this lens."""
    width, height, fx, fy, cx, cy = pinhole
    return SimpleNamespace(
        header=image.header,
        width=width,
        height=height,
        k=[fx, 0, cx, 0, fy, cy, 0, 0, 1],
        p=[0.0] * 12,
        d=[],
        distortion_model="",
        binning_x=0,
        binning_y=0,
        roi=SimpleNamespace(x_offset=0, y_offset=0, width=0, height=0),
    )
