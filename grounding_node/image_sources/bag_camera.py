"""A bag's camera messages, made into views by the bag's own calibration and transforms."""

import contextlib
import dataclasses
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from grounding_node.camera.images import decode_color
from grounding_node.camera.rgbd import Shot, base_height, check_axes, develop, optical_pose
from grounding_node.image_sources.camera_topics import CameraTopics
from grounding_node.image_sources.still import Optics
from sightline.bags.bag_reader import Bag, is_bag
from sightline.bags.run_folder import find_bag
from sightline.errors import InputError
from sightline.geometry import Array, Pose
from sightline.settings import Settings
from sightline.settings.camera import CameraSettings
from sightline.spatial.rotations import invert, pose_from_matrix
from sightline.spatial.sensor_events import frame_of, stamp_of
from sightline.spatial.transforms import TransformBuffer, TransformError
from sightline.views import Pinhole

TF = "tf2_msgs/msg/TFMessage"
TF_WINDOW_S = 10.0  # transforms are kept this near a chosen frame
TF_TOLERANCE_S = 0.5
MIN_HEIGHT_M = 0.05  # a camera no higher than this in its map has not been told where the floor is
_NEIGHBOURS = 300  # depth images recorded about then, which are tried first


def may_be_bag(path: Path) -> bool:
    return path.is_dir() or is_bag(path)


def open_bag(path: Path) -> Bag:
    return Bag(find_bag(path))


@contextlib.contextmanager
def blaming(path: Path, bag: Bag) -> Iterator[None]:
    """An error names the bag, and any damage, which may be the cause."""
    try:
        yield
    except InputError as error:
        named = str(error).startswith(str(path))
        damage = [problem for problem in bag.problems if problem not in str(error)]
        raise InputError("; ".join([f"{'' if named else f'{path}: '}{error}", *damage])) from None


@dataclasses.dataclass
class BagCamera:
    """Its owner keeps `transforms` filled round the frames that it asks about."""

    topics: CameraTopics
    optics: Optics
    given: Settings
    transforms: TransformBuffer

    @cached_property
    def settings(self) -> CameraSettings:
        color, depth, given = self.topics.color, self.topics.depth, self.given.camera
        return given.model_copy(
            update={
                "color_rectified": given.color_rectified or "rect" in color.name,
                "depth_topic": depth.name if depth else "",
                "depth_info_topic": "",
            }
        )

    @property
    def fixed_frames(self) -> tuple[str, ...]:
        """Those that do not move with the robot, the most lasting first."""
        return tuple(dict.fromkeys((self.given.graph.map_frame, "world", "odom")))

    def depth_for(self, number: int) -> int:
        """The number of the depth image that goes with that picture."""
        return self.depths_for(number, self.settings.max_skew_s)[0]

    def depths_for(self, number: int, within_s: float) -> list[int]:
        """The numbers of the two depth images that are nearest to it, if one is so near."""
        color, depth = self.topics.color, self.topics.depth
        assert depth is not None
        stamped = color.stamps[number] and any(depth.stamps)
        ours, theirs = (color.stamps, depth.stamps) if stamped else (color.logged, depth.logged)
        first = max(bisect_left(depth.logged, color.logged[number]) - _NEIGHBOURS // 2, 0)
        for start, end in ((first, first + _NEIGHBOURS), (0, None)):
            skews = np.abs(np.subtract(theirs[start:end], ours[number]))
            if skews.min() <= within_s + 1e-6:
                return [start + int(index) for index in skews.argsort(kind="stable")[:2]]
        raise InputError(
            f"a picture is {skews.min():.2f} s from the nearest depth, so it has no places: "
            "raise camera.max_skew_s"
        )

    def shot(self, color: Any, depth: Any) -> Shot:
        info, depth_info = (one and one.first for one in self.topics[2:])
        if self.optics.given:
            height, width = decode_color(color).shape[:2]
            own_lens = info and depth_info and not np.array_equal(info.k, depth_info.k)
            depth_info = depth_info if own_lens or frame_of(depth) != frame_of(color) else None
            info = _camera_info(self.optics.pinhole(width, height), color)
        elif info is None:
            raise InputError("there is no CameraInfo: give --fov or --intrinsics")
        return Shot(color, depth, info, depth_info)

    def develop(self, shot: Shot) -> tuple[Array, Array, Pinhole]:
        """Rectified BGR, depth in millimetres on the same pixels, and their camera."""
        between = np.eye(4)
        if shot.depth_frame != shot.color_frame:
            between = self._lookup(shot.color_frame, shot.depth_frame, stamp_of(shot.color))
            axes = optical_pose(np.eye(4), self.settings)
            between = invert(axes) @ between @ axes
        bgr, depth_mm, camera = develop(shot, between, self.settings)
        if not depth_mm.any():
            raise InputError("no reading is in range: check camera.depth_unit")
        return bgr, depth_mm, camera

    def pose_in(self, frame: str, camera_frame: str, stamp: float) -> Array:
        """Of the optical frame. A simulator's images often name an x-forward one, as TF shows."""
        pose, settings = self._lookup(frame, camera_frame, stamp), self.settings
        try:
            check_axes(optical_pose(pose, settings), camera_frame, settings)
        except InputError:
            other = "body" if settings.frame_axes == "optical" else "optical"
            settings = settings.model_copy(update={"frame_axes": other})
        return optical_pose(pose, settings)

    def base_in(self, frame: str, stamp: float) -> tuple[Pose | None, float]:
        """The robot's base, and the height of the floor under it; or none, and 0."""
        base_frame = self.given.graph.base_frame
        try:
            base = self._lookup(frame, base_frame, stamp)
        except TransformError:
            return None, 0.0
        height = base_height(self.transforms, base_frame, self.settings)
        return pose_from_matrix(base), float(base[2, 3] - height)

    def _lookup(self, target: str, source: str, stamp: float) -> Array:
        return self.transforms.lookup(target, source, stamp or None, TF_TOLERANCE_S)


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
