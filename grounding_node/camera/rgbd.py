"""A depth camera's messages, made into a picture with depth aligned to it."""

import contextlib
from typing import Any, NamedTuple

import numpy as np

from grounding_node.camera.faults import CameraFault
from grounding_node.camera.images import decode_color, decode_depth, to_millimetres
from grounding_node.camera.lens import (
    Lens,
    read_lens,
    rectify,
    register,
    resized,
    same_shape,
    shrunk,
)
from sightline.geometry import Array
from sightline.settings.camera import CameraSettings
from sightline.spatial.sensor_events import frame_of
from sightline.spatial.transforms import TransformBuffer, TransformError
from sightline.views import Pinhole

BODY_FROM_OPTICAL = np.array([[0.0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
ALIGN_FIX = (
    "set camera.depth_topic to the driver's aligned depth, "
    "or camera.depth_info_topic to the depth camera's CameraInfo"
)


class Shot(NamedTuple):
    """The messages of one instant."""

    color: Any
    depth: Any
    info: Any
    depth_info: Any = None

    @property
    def color_frame(self) -> str:
        return frame_of(self.color) or frame_of(self.info)

    @property
    def depth_frame(self) -> str:
        return frame_of(self.depth) or self.color_frame


def depth_info_topic(settings: CameraSettings) -> str:
    """Where the depth's calibration is: as set, or else beside the depth image.

    It is worth listening there unasked, since equal sizes and frames do not prove alignment.
    """
    image = settings.depth_topic.removesuffix("/compressedDepth").removesuffix("/compressed")
    folder, slash, _ = image.rpartition("/")
    return settings.depth_info_topic or f"{folder}{slash}camera_info"


def optical_pose(pose: Array, settings: CameraSettings) -> Array:
    """The optical frame's pose, from that of the frame which the images name."""
    return pose @ BODY_FROM_OPTICAL if settings.frame_axes == "body" else pose


def base_height(transforms: TransformBuffer, base_frame: str, settings: CameraSettings) -> float:
    """Of the base frame above the floor. If this is too little, the whole floor is a drop."""
    if settings.base_height_m:
        return settings.base_height_m
    prefix = "".join(base_frame.rpartition("/")[:2])
    # REP 120's frame on the floor, as it is named beside `robot1_base_link`, or beside `chassis`.
    for footprint in (base_frame.removesuffix("link") + "footprint", f"{prefix}base_footprint"):
        with contextlib.suppress(TransformError):
            return float(transforms.lookup(footprint, base_frame)[2, 3])
    return 0.0


def check_axes(upright_from_optical: Array, frame: str, settings: CameraSettings) -> None:
    """A camera that seems to face the ceiling or the floor has had its axes misread."""
    named_optical = frame.endswith(("_optical", "_optical_frame"))
    if settings.frame_axes == "body":
        if named_optical:
            raise CameraFault(
                f"the images' frame {frame!r} is optical", "set camera.frame_axes to optical"
            )
        return
    right, down, forward = upright_from_optical[2, :3]  # how much each axis rises
    # A real one may look steeply down, but then its x axis stays level, unless it is on its side.
    slant = max(abs(down), abs(right) if named_optical else 0.0)
    if abs(forward) <= 0.7 or (forward < 0 and slant > 0.3):
        return
    if named_optical:
        raise CameraFault(
            f"by TF, the camera of {frame!r} faces the {'ceiling' if forward > 0 else 'floor'}",
            "aim it at the room; if it is, turn that frame so that z is forward and y is down",
        )
    raise CameraFault(
        f"the images' frame {frame!r} is not optical, as its z axis is vertical",
        "publish an optical frame, or set camera.frame_axes to body",
    )


def develop(
    shot: Shot, color_from_depth: Array, settings: CameraSettings
) -> tuple[Array, Array, Pinhole]:
    """Rectified BGR, depth in millimetres on the same pixels, and their camera."""
    color, depth = decode_color(shot.color), decode_depth(shot.depth, settings.depth_unit)
    lens = read_lens(shot.info, color.shape[1], color.shape[0], settings.color_rectified)
    camera = shrunk(lens.pinhole, settings.max_side_px)
    picture = rectify(color, lens, camera.width, camera.height, blend=True)
    source = depth_lens(shot, lens, depth, settings)
    if is_aligned(source, lens, color_from_depth):
        depth = rectify(depth, source, camera.width, camera.height, blend=False)
    else:
        own = shrunk(source.pinhole, settings.max_side_px)
        depth = rectify(depth, source, own.width, own.height, blend=False)
        depth = register(depth, own, camera, color_from_depth)
    return picture, to_millimetres(depth, settings.max_depth_m), camera


def depth_lens(shot: Shot, color: Lens, depth: Array, settings: CameraSettings) -> Lens:
    """The depth image's own lens. With no calibration it must pass for the colour camera's."""
    height, width = depth.shape
    info = shot.depth_info
    if info is not None and (settings.depth_info_topic or frame_of(info) == shot.depth_frame):
        shared = np.array_equal(info.k, shot.info.k)
        rectified = settings.color_rectified if shared else "rect" in settings.depth_topic
        return read_lens(info, width, height, rectified)
    if shot.depth_frame != shot.color_frame:
        raise CameraFault(
            f"depth is in {shot.depth_frame!r} and colour in {shot.color_frame!r}", ALIGN_FIX
        )
    if not same_shape(color.pinhole, width, height):
        raise CameraFault(
            f"depth is {width}x{height} and colour {color.pinhole.width}x{color.pinhole.height}",
            ALIGN_FIX,
        )
    return color._replace(pinhole=resized(color.pinhole, width, height))


def is_aligned(depth: Lens, color: Lens, color_from_depth: Array) -> bool:
    scaled = resized(depth.pinhole, color.pinhole.width, color.pinhole.height)
    same_rays = np.allclose(scaled, color.pinhole, rtol=0, atol=1.0)
    return bool(same_rays and np.allclose(color_from_depth, np.eye(4), atol=2e-3))
