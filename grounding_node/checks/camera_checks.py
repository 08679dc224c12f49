"""What `sightline doctor` can tell from one message of each of a camera's topics."""

import math
from typing import Any, NamedTuple

import numpy as np

from grounding_node.camera.faults import CameraFault
from grounding_node.camera.floor import MAX_OFFSET_M, MAX_TILT_RAD, corrected_pose, fit_floor
from grounding_node.camera.images import decode_color, decode_depth
from grounding_node.camera.lens import read_lens
from grounding_node.camera.rgbd import (
    Shot,
    check_axes,
    depth_lens,
    develop,
    is_aligned,
    optical_pose,
)
from sightline.errors import InputError
from sightline.geometry import Array, Pose
from sightline.settings.camera import CameraSettings
from sightline.spatial.transforms import TransformBuffer, TransformError
from sightline.views import View

MIN_READINGS = 0.1  # of the depth image
ROOM_DEPTH_M = (0.1, 50.0)  # a median outside this is in the wrong unit
MOUNT_ERROR_DEG, MOUNT_ERROR_M = 1.5, 0.05  # one frame of floor measures a mount about this well
SOUGHT_TILT_RAD, SOUGHT_OFFSET_M = math.radians(15), 0.25  # how far from TF's floor to look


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
        except CameraFault as fault:
            findings.append(Finding(name, False, fault.cause, fault.fix))
        except InputError as error:
            findings.append(Finding(name, False, str(error), "check the driver"))
        except TransformError as error:
            fix = "publish the camera's mount, with robot_state_publisher or a static transform"
            findings.append(Finding(name, False, str(error), fix))
    if all(finding.ok for finding in findings):
        findings.append(_check_floor(rig.view(), rig.shot.color_frame, settings))
    return findings


def _check_floor(view: View, frame: str, settings: CameraSettings) -> Finding:
    """The mount as the floor in the picture shows it, against what TF says."""
    name = "camera mount"
    floor = fit_floor(view) or fit_floor(view, SOUGHT_TILT_RAD, SOUGHT_OFFSET_M)
    if floor is None:
        fix = "face the robot to 3 m of clear floor; if it does, correct the camera's transform"
        return Finding(name, True, "no floor shows near where TF puts it, to measure it by", fix)
    told = _mount_figures(view.map_from_camera, view.floor_z)
    seen = _mount_figures(corrected_pose(view, floor), view.floor_z)
    figures = "pitch {:.1f} degrees down, roll {:.1f} degrees, height {:.2f} m"
    detail = f"the floor shows {figures.format(*seen)}; TF says {figures.format(*told)}"
    pitch, roll, height = seen - told
    if max(abs(pitch), abs(roll)) < MOUNT_ERROR_DEG and abs(height) < MOUNT_ERROR_M:
        return Finding(name, True, detail)
    fix = (
        f"in the mount of {frame}, add {math.radians(pitch):.3f} rad to pitch, "
        f"{math.radians(roll):.3f} rad to roll and {height:.2f} m to z"
    )
    tilt = math.radians(math.hypot(pitch, roll))
    if settings.fit_floor and tilt <= MAX_TILT_RAD and abs(height) <= MAX_OFFSET_M:
        return Finding(name, True, detail, f"{fix}; until then, views that show floor are levelled")
    return Finding(name, False, detail, fix)


def _mount_figures(pose: Array, floor_z: float) -> Array:
    """Pitch and roll in degrees, signed as in a URDF (nose down, right side down), and height."""
    right, down, forward = pose[2, :3]
    angles = np.degrees([math.asin(np.clip(-forward, -1, 1)), math.atan2(-right, -down)])
    return np.array([*(angles.round(1) + 0.0), pose[2, 3] - floor_z])  # + 0.0: never "-0.0"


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
            raise CameraFault(
                f"{self.settings.color_topic} looks rectified, and would be rectified again",
                "set camera.color_rectified to true",
            )
        return f"{width}x{height}, {math.degrees(lens.pinhole.field_of_view):.0f} degrees wide"

    def frame(self) -> str:
        frame = self.shot.color_frame
        pose = self._mount(frame)
        check_axes(pose, frame, self.settings)
        height = pose[2, 3] + self.settings.base_height_m
        if height <= 0:
            raise CameraFault(
                f"{frame} is {height:.2f} m above the floor",
                f"set camera.base_height_m to the height of {self.base_frame}, "
                "or correct the camera's transform",
            )
        tilt = round(math.degrees(math.asin(np.clip(pose[2, 2], -1, 1))))
        return f"{frame} is {height:.2f} m above the floor, tilted {tilt} degrees"

    def units(self) -> str:
        depth = decode_depth(self.shot.depth, self.settings.depth_unit)
        share = np.count_nonzero(depth) / depth.size
        if share < MIN_READINGS:
            raise CameraFault(
                f"only {share:.0%} of the depth image has a reading",
                "uncover the camera, and face it to something between 1 and 4 m away",
            )
        median = float(np.median(depth[depth > 0]))
        if not ROOM_DEPTH_M[0] < median < ROOM_DEPTH_M[1]:
            unit = "mm" if median > 1 else "m"
            raise CameraFault(
                f"the median depth is {median:g} m", f"set camera.depth_unit to {unit}"
            )
        return f"the median depth is {median:.2f} m, and {share:.0%} of pixels have a reading"

    def alignment(self) -> str:
        shot, settings = self.shot, self.settings
        height, width = decode_color(shot.color).shape[:2]
        color = read_lens(shot.info, width, height, settings.color_rectified)
        depth = depth_lens(shot, color, decode_depth(shot.depth), settings)
        if not is_aligned(depth, color, self._color_from_depth()):
            return "depth is not aligned by the driver, and will be registered to colour"
        if shot.depth_info is None:
            return "depth has no CameraInfo of its own; its frame and shape are the colour image's"
        return "depth is aligned to colour"

    def view(self) -> View:
        """In the base frame, and with no picture."""
        _, depth_mm, camera = develop(self.shot, self._color_from_depth(), self.settings)
        mount, floor_z = self._mount(self.shot.color_frame), -self.settings.base_height_m
        return View("", 0, 0.0, b"", "png", depth_mm, camera, mount, Pose(0, 0, 0), floor_z)

    def _color_from_depth(self) -> Array:
        color, depth = self.shot.color_frame, self.shot.depth_frame
        if depth == color:
            return np.eye(4)
        return np.asarray(np.linalg.inv(self._mount(color)) @ self._mount(depth))

    def _mount(self, frame: str) -> Array:
        return optical_pose(self.transforms.lookup(self.base_frame, frame), self.settings)
