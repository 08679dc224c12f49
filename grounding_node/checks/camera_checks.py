"""What `sightline doctor` can tell from one message of each of a camera's topics."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from grounding_node.camera.blank import why_blank
from grounding_node.camera.faults import CameraFault
from grounding_node.camera.floor import (
    MAX_OFFSET_M,
    MAX_TILT_RAD,
    corrected_pose,
    fit_floor,
    level_heights,
)
from grounding_node.camera.images import decode_color, decode_depth
from grounding_node.camera.lens import read_lens
from grounding_node.camera.rgbd import (
    ALIGN_FIX,
    Shot,
    base_height,
    check_axes,
    depth_lens,
    develop,
    is_aligned,
    optical_pose,
)
from grounding_node.camera.upright import quarter_turns, turned_pose, upright
from sightline.errors import InputError
from sightline.geometry import Array, Pose
from sightline.settings.camera import CameraSettings
from sightline.spatial.sensor_events import frame_of
from sightline.spatial.transforms import TransformBuffer, TransformError
from sightline.views import View

MIN_READINGS = 0.1  # of the depth image
ROOM_DEPTH_M = (0.1, 50.0)  # a median outside this is in the wrong unit
MOUNT_ERROR_DEG, MOUNT_ERROR_M = 1.5, 0.05  # one frame of floor measures a mount about this well
SOUGHT_TILT_RAD, SOUGHT_OFFSET_M = math.radians(15), 0.25  # how far from TF's floor to look
NEAREST_FLOOR_M = 4.0  # a camera that sees no floor this near is aimed too high
LEAST_REACH_M = 2.0  # and one that sees none further than this, too low
UNDERGROUND_M, UNDERGROUND_SHARE = 0.3, 0.1  # so much of a picture cannot be so far under the floor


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
        view = rig.view()
        findings.append(sight := _check_sight(view, settings))
        if sight.ok:
            findings.append(_check_floor(view, rig.shot.color_frame, settings))
    return findings


def check_pictures(views: Sequence[View]) -> Finding:
    """Whether the pictures show anything. A mission learns nothing from one that does not."""
    name, blank = "pictures", [why for view in views if (why := why_blank(view))]
    if not blank:
        return Finding(name, True, "they show something")
    detail = f"in {len(blank)} of {len(views)} views the picture shows nothing: {blank[-1]}"
    fix = "uncover the lens, light the room, or turn on the driver's automatic exposure"
    return Finding(name, len(blank) < len(views), detail, fix)


def _check_sight(view: View, settings: CameraSettings) -> Finding:
    """Whether a view, as the mission gets it, shows the room and the floor ahead."""
    name, camera = "field of view", view.camera
    share = np.count_nonzero(view.depth_mm) / view.depth_mm.size
    if share < MIN_READINGS:
        detail = f"only {share:.0%} of the picture has depth within {settings.max_depth_m:g} m"
        fix = "face something between 1 and 4 m away; if it does, check camera.depth_unit, "
        return Finding(name, False, detail, fix + "camera.max_depth_m and the depth frame's mount")
    height = view.map_from_camera[2, 3] - view.floor_z
    tilt = math.asin(np.clip(view.map_from_camera[2, 2], -1, 1))
    top = tilt + math.atan2(camera.cy, camera.fy)
    bottom = tilt - math.atan2(camera.height - 1 - camera.cy, camera.fy)
    aim = "aim the camera near the level; if it is, correct its transform"
    if bottom >= 0:
        return Finding(name, False, "the whole picture is above the level, so it has no floor", aim)
    if top < -math.atan2(height, LEAST_REACH_M):
        detail = f"it sees only the floor within {height / math.tan(-top):.1f} m"
        return Finding(name, False, detail, aim)
    near = max(height / math.tan(-bottom), 0.0)
    detail = f"{math.degrees(camera.field_of_view):.0f} degrees wide, with floor from {near:.1f} m"
    return Finding(name, True, detail, "tilt the camera down" if near > NEAREST_FLOOR_M else "")


def _untold_turns(view: View) -> int:
    """Quarter turns about the camera's axis that TF lacks, if the floor shows that it does."""
    v, u = np.nonzero(view.depth_mm)
    heights = view.to_map(u, v, view.depth_mm[v, u] / 1000)[:, 2]
    if np.mean(heights < -UNDERGROUND_M) < UNDERGROUND_SHARE:
        return 0
    for turns in (1, 2, 3):
        rolled = turned_pose(view.map_from_camera, -turns % 4)
        _, depth, camera, pose = upright(view.depth_mm, view.depth_mm, view.camera, rolled)
        if fit_floor(
            dataclasses.replace(view, depth_mm=depth, camera=camera, map_from_camera=pose)
        ):
            return turns
    return 0


def _floor_below(view: View) -> float:
    """How far under TF's floor the lowest level surface is, if that passes for a floor."""
    heights = level_heights(view)
    if not len(heights) or (lowest := float(np.percentile(heights, 10))) > -SOUGHT_OFFSET_M:
        return 0.0
    lowered = dataclasses.replace(view, floor_z=view.floor_z + lowest)
    floor = fit_floor(lowered)
    return -(lowest + floor.height) if floor else 0.0


def _check_floor(view: View, frame: str, settings: CameraSettings) -> Finding:
    """The mount as the floor in the picture shows it, against what TF says."""
    name = "camera mount"
    floor = fit_floor(view)
    if floor is None and (below := _floor_below(view)):
        detail = f"the floor is {below:.2f} m lower than TF says, so it would all seem a drop"
        fix = (
            f"publish base_footprint on the floor, or set camera.base_height_m to "
            f"{below - view.floor_z:.2f}; if the base frame is on the floor, correct {frame}"
        )
        return Finding(name, False, detail, fix)
    floor = floor or fit_floor(view, SOUGHT_TILT_RAD, SOUGHT_OFFSET_M)
    if floor is None and (turns := _untold_turns(view)):
        roll = math.remainder(-turns * math.pi / 2, math.tau)
        detail = f"the floor shows a roll of {math.degrees(roll):.0f} degrees that TF does not have"
        return Finding(name, False, detail, f"in the mount of {frame}, add {roll:.3f} rad to roll")
    if floor is None:
        fix = (
            "face the robot to 3 m of clear floor, with a mat on it if it is shiny; if it does, "
            "correct the camera's transform, or camera.base_height_m"
        )
        return Finding(name, False, "no floor shows near where TF puts it", fix)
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
        if frame_of(self.shot.info) == self.shot.depth_frame != self.shot.color_frame:
            raise CameraFault(
                f"the CameraInfo is the depth camera's, in {self.shot.depth_frame!r}",
                "set camera.info_topic to the colour camera's",
            )
        return f"{width}x{height}"

    def frame(self) -> str:
        frame = self.shot.color_frame
        pose = self._mount(frame)
        check_axes(pose, frame, self.settings)
        height = pose[2, 3] + base_height(self.transforms, self.base_frame, self.settings)
        if height <= 0:
            raise CameraFault(
                f"{frame} is {height:.2f} m above the floor",
                f"set camera.base_height_m to the height of {self.base_frame}, "
                "or correct the camera's transform",
            )
        tilt = round(math.degrees(math.asin(np.clip(pose[2, 2], -1, 1))))
        lying = ("", "on its side", "upside down", "on its side")[quarter_turns(pose)]
        turned = f", and {lying}, so pictures are turned upright" if lying else ""
        return f"{frame} is {height:.2f} m above the floor, tilted {tilt} degrees{turned}"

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
        told = settings.depth_info_topic and shot.depth_info and frame_of(shot.depth_info)
        if told == shot.color_frame != shot.depth_frame:
            raise CameraFault(
                f"depth is in {shot.depth_frame!r}, and its CameraInfo is the colour camera's",
                ALIGN_FIX,
            )
        depth = depth_lens(shot, color, decode_depth(shot.depth), settings)
        if not is_aligned(depth, color, self._color_from_depth()):
            return "depth is not aligned by the driver, and will be registered to colour"
        if shot.depth_info is None:
            return "depth has no CameraInfo of its own; its frame and shape are the colour image's"
        return "depth is aligned to colour"

    def view(self) -> View:
        """In the base frame, and with no picture."""
        developed = develop(self.shot, self._color_from_depth(), self.settings)
        _, depth_mm, camera, mount = upright(*developed, self._mount(self.shot.color_frame))
        floor_z = -base_height(self.transforms, self.base_frame, self.settings)
        return View("", 0, 0.0, b"", "png", depth_mm, camera, mount, Pose(0, 0, 0), floor_z)

    def _color_from_depth(self) -> Array:
        color, depth = self.shot.color_frame, self.shot.depth_frame
        if depth == color:
            return np.eye(4)
        return np.asarray(np.linalg.inv(self._mount(color)) @ self._mount(depth))

    def _mount(self, frame: str) -> Array:
        return optical_pose(self.transforms.lookup(self.base_frame, frame), self.settings)
