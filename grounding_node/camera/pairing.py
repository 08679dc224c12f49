"""Colour, depth, calibration and the pose at the picture's stamp, paired into a view."""

import math
from typing import Any

import numpy as np

from grounding_node.camera.buffers import MAX_LAG_S, Held, Stream
from grounding_node.camera.floor import levelled
from grounding_node.camera.images import encode_picture
from grounding_node.camera.rgbd import Shot, base_height, check_axes, develop, optical_pose
from grounding_node.camera.upright import upright
from sightline.events import Capture
from sightline.geometry import Array
from sightline.settings.camera import CameraSettings
from sightline.spatial.rotations import invert, pose_from_matrix
from sightline.spatial.transforms import TransformBuffer, TransformError
from sightline.views import View

_MOST_SKEW_S = 0.5  # stamps further apart than this are not of one moment


class Pairer:
    """Holds a depth camera's last few messages, and decodes none until a capture asks."""

    def __init__(
        self, settings: CameraSettings, transforms: TransformBuffer, map_frame: str, base_frame: str
    ) -> None:
        self._settings, self._transforms = settings, transforms
        self._map_frame, self._base_frame = map_frame, base_frame
        self._colors, self._depths = Stream(), Stream()
        self._info: Any = None
        self._depth_info: Any = None
        self._awaited: dict[Capture, tuple[Held, Held]] = {}
        self.waiting_for = ""  # why the last capture gave nothing

    def add_color(self, held: Held) -> None:
        self._colors.add(held, self._still_to_come(self._depths))

    def add_depth(self, held: Held) -> None:
        self._depths.add(held, self._still_to_come(self._colors))

    def add_info(self, message: Any) -> None:
        self._info = message

    def add_depth_info(self, message: Any) -> None:
        self._depth_info = message

    @property
    def newest_stamp(self) -> float | None:
        """Of colour or depth, whichever is older: a view needs both."""
        color, depth = self._colors.newest_stamp, self._depths.newest_stamp
        return None if color is None or depth is None else min(color, depth)

    def capture(self, request: Capture) -> tuple[View, ...] | None:
        """The view, or None for now. Raises InputError for a camera that is set up wrongly."""
        # A pair that waits for a late transform is kept, or newer frames would push it out.
        awaited, self._awaited = self._awaited.get(request), {}
        pairs = ([awaited] if awaited else []) + self._pairs(request.after)
        self.waiting_for = self._missing(request.after, paired=bool(pairs))
        if self.waiting_for:
            return None
        for color, depth in pairs:
            try:
                view = self._view(request, color, depth)
            except TransformError as error:
                self.waiting_for = f"the pose: {error}"
                if error.pending:
                    self._awaited.setdefault(request, (color, depth))
            else:
                self.waiting_for, self._awaited = "", {}
                return (view,)
        return None

    def _still_to_come(self, stream: Stream) -> float:
        """The earliest stamp that its newest frame, or a later one, could be paired with."""
        return stream[-1].stamp - self._settings.max_skew_s if stream else -math.inf

    def _pairs(self, after: float) -> list[tuple[Held, Held]]:
        """Each colour frame with the nearest depth, once no nearer one can still arrive."""
        pairs = []
        for color in self._colors.since(after) if self._depths else ():
            skews = [abs(depth.stamp - color.stamp) for depth in self._depths]
            settled = self._depths[-1].stamp > color.stamp - 0.002
            if settled and min(skews) <= self._settings.max_skew_s + 1e-6:
                pairs.append((color, self._depths[skews.index(min(skews))]))
        return pairs

    def _missing(self, after: float, paired: bool) -> str:
        settings = self._settings
        if self._info is None:
            return f"a CameraInfo on {settings.info_topic}"
        if settings.depth_info_topic and self._depth_info is None:
            return f"a CameraInfo on {settings.depth_info_topic}"
        return "" if paired else self._why_unpaired(after)

    def _why_unpaired(self, after: float) -> str:
        """It names `max_skew_s` only where raising that would make a pair."""
        settings, colors = self._settings, self._colors.since(after)
        picture = f"a picture on {settings.color_topic}"
        if not self._colors:
            return f"{picture}: none has arrived"
        if not colors:
            newest = self._colors[-1].stamp
            return f"{picture} stamped after {after:.3f} s: the newest is stamped {newest:.3f} s"
        depth = f"depth on {settings.depth_topic}"
        if not self._depths:
            return f"{depth}: none has arrived"
        ahead = self._depths[-1].stamp - self._colors[-1].stamp
        if abs(ahead) < MAX_LAG_S:
            if self._depths[-1].stamp < colors[0].stamp:
                return f"{depth}, which is {-ahead:.2f} s behind the pictures"
            skew = min(abs(one.stamp - other.stamp) for one in colors for other in self._depths)
            if skew < _MOST_SKEW_S:
                return (
                    f"{depth} stamped within {settings.max_skew_s:g} s of a picture: synchronise "
                    f"them in the driver, or raise camera.max_skew_s to {skew + 0.02:.2f}"
                )
        return (
            f"{depth} stamped as the pictures are, and not {abs(ahead):.1f} s "
            f"{'after' if ahead > 0 else 'before'} them: have the driver stamp both by one clock"
        )

    def _view(self, request: Capture, color: Held, depth: Held) -> View:
        settings = self._settings
        base = self._transforms.lookup(self._map_frame, self._base_frame, color.stamp)
        shot = Shot(color.load(), depth.load(), self._info, self._depth_info)
        map_from_camera = self._optical(shot.color_frame, color.stamp)
        check_axes(map_from_camera, shot.color_frame, settings)
        color_from_depth = np.eye(4)
        if shot.depth_frame != shot.color_frame:
            map_from_depth = self._optical(shot.depth_frame, depth.stamp)
            color_from_depth = invert(map_from_camera) @ map_from_depth
        developed = develop(shot, color_from_depth, settings)
        picture, depth_mm, camera, map_from_camera = upright(*developed, map_from_camera)
        view = View(
            look=request.look,
            image_index=request.image_index,
            stamp=color.stamp,
            picture=encode_picture(picture, settings.picture_format),
            picture_format=settings.picture_format,
            depth_mm=depth_mm,
            camera=camera,
            map_from_camera=map_from_camera,
            base=pose_from_matrix(base),
            floor_z=float(base[2, 3]) - base_height(self._transforms, self._base_frame, settings),
        )
        return levelled(view) if settings.fit_floor else view

    def _optical(self, frame: str, stamp: float) -> Array:
        return optical_pose(self._transforms.lookup(self._map_frame, frame, stamp), self._settings)
