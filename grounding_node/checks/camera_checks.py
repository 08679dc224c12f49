"""What `sightline doctor` can tell from one message of each of a camera's topics."""

import math
from typing import Any, NamedTuple

import numpy as np

from grounding_node.camera.images import decode_color, decode_depth
from grounding_node.camera.lens import read_lens
from grounding_node.camera.rgbd import Shot, check_axes, depth_lens, is_aligned, optical_pose
from sightline.errors import InputError
from sightline.geometry import Array
from sightline.settings.camera import CameraSettings
from sightline.spatial.transforms import TransformBuffer, TransformError

MIN_READINGS = 0.1  # of the depth image
ROOM_DEPTH_M = (0.1, 50.0)  # a median outside this is in the wrong unit


class Finding(NamedTuple):
    name: str
    ok: bool
    detail: str
    fix: str = ""


def check_camera(
    settings: CameraSettings,
    color: Any,
    depth: Any,
    info: Any,
    depth_info: Any,
    transforms: TransformBuffer,
    base_frame: str,
) -> list[Finding]:
    """`depth_info` is None where none is published."""
    rig = _Rig(settings, Shot(color, depth, info, depth_info), transforms, base_frame)
    checks = {
        "colour and calibration": rig.color,
        "optical frame": rig.frame,
        "depth units": rig.units,
        "depth alignment": rig.alignment,
    }
    findings = []
    for name, check in checks.items():
        try:
            findings.append(Finding(name, True, check()))
        except InputError as error:  # worded as "the cause: its fix"
            cause, _, fix = str(error).rpartition(": ")
            findings.append(
                Finding(name, False, cause or fix, fix if cause else "check the driver")
            )
        except TransformError as error:
            fix = "publish the camera's mount, with robot_state_publisher or a static transform"
            findings.append(Finding(name, False, str(error), fix))
    return findings


class _Rig(NamedTuple):
    """Each check says what it found, or raises what a capture would."""

    settings: CameraSettings
    shot: Shot
    transforms: TransformBuffer
    base_frame: str

    def color(self) -> str:
        height, width = decode_color(self.shot.color).shape[:2]
        lens = read_lens(self.shot.info, width, height, self.settings.color_rectified)
        if lens.distortion and "rect" in self.settings.color_topic:
            raise InputError(
                f"{self.settings.color_topic} looks rectified, and would be rectified again: "
                "set camera.color_rectified to true"
            )
        return f"{width}x{height}, {math.degrees(lens.pinhole.field_of_view):.0f} degrees wide"

    def frame(self) -> str:
        frame = self.shot.color_frame
        pose = self._mount(frame)
        check_axes(pose, frame, self.settings)
        height = pose[2, 3] + self.settings.base_height_m
        if height <= 0:
            raise InputError(
                f"{frame} is {height:.2f} m above the floor: set camera.base_height_m to the "
                f"height of {self.base_frame}, or correct the camera's transform"
            )
        tilt = round(math.degrees(math.asin(np.clip(pose[2, 2], -1, 1))))
        return f"{frame} is {height:.2f} m above the floor, tilted {tilt} degrees"

    def units(self) -> str:
        depth = decode_depth(self.shot.depth, self.settings.depth_unit)
        share = np.count_nonzero(depth) / depth.size
        if share < MIN_READINGS:
            raise InputError(
                f"only {share:.0%} of the depth image has a reading: "
                "uncover the camera, and face it to something between 1 and 4 m away"
            )
        median = float(np.median(depth[depth > 0]))
        if not ROOM_DEPTH_M[0] < median < ROOM_DEPTH_M[1]:
            unit = "mm" if median > 1 else "m"
            raise InputError(f"the median depth is {median:g} m: set camera.depth_unit to {unit}")
        return f"the median depth is {median:.2f} m, and {share:.0%} of pixels have a reading"

    def alignment(self) -> str:
        shot, settings = self.shot, self.settings
        height, width = decode_color(shot.color).shape[:2]
        color = read_lens(shot.info, width, height, settings.color_rectified)
        depth = depth_lens(shot, color, decode_depth(shot.depth), settings)
        between = np.eye(4)
        if shot.depth_frame != shot.color_frame:
            between = np.linalg.inv(self._mount(shot.color_frame)) @ self._mount(shot.depth_frame)
        if not is_aligned(depth, color, between):
            return "depth is not aligned by the driver, and will be registered to colour"
        if shot.depth_info is None:
            return "depth has no CameraInfo of its own; its frame and shape are the colour image's"
        return "depth is aligned to colour"

    def _mount(self, frame: str) -> Array:
        return optical_pose(self.transforms.lookup(self.base_frame, frame), self.settings)
