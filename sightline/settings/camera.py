"""Settings for the camera."""

from typing import Literal

from pydantic import Field

from sightline.settings.group import Group


class CameraSettings(Group):
    profile: str = Field(
        default="",
        description="A file of config/cameras, or your own by path, with this group's defaults.",
    )
    color_topic: str = Field(
        default="camera/color/image_raw",
        description="Colour images. A name that ends in /compressed is a CompressedImage.",
    )
    depth_topic: str = Field(
        default="camera/depth/image_raw",
        description="Depth images. A name that ends in /compressedDepth is a CompressedImage.",
    )
    info_topic: str = Field(
        default="camera/color/camera_info", description="The colour camera's CameraInfo."
    )
    depth_info_topic: str = Field(
        default="",
        description="The depth camera's CameraInfo. Empty if depth is already aligned to colour.",
    )
    color_rectified: bool = Field(
        default=False,
        description="The colour topic is rectified, so `p` describes it, and not `k` with `d`.",
    )
    frame_axes: Literal["optical", "body"] = Field(
        default="optical", description="The images' frame has z forward (optical) or x (body)."
    )
    depth_unit: Literal["auto", "mm", "m"] = Field(
        default="auto", description="By default, integers are millimetres and floats are metres."
    )
    max_depth_m: float = Field(
        default=10.0, gt=0, le=65, description="Depth beyond this is not trusted."
    )
    max_skew_s: float = Field(
        default=0.05, ge=0, description="Colour and depth pair when their stamps are this close."
    )
    base_height_m: float = Field(
        default=0.0,
        description="How far the robot's base frame is above the floor. At 0, TF's "
        "`base_footprint` says, if there is one.",
    )
    fit_floor: bool = Field(
        default=True, description="Correct each view's pitch, roll and height by the floor in it."
    )
    picture_format: Literal["jpeg", "png"] = Field(
        default="jpeg", description="How pictures are sent and recorded; png is lossless."
    )
    max_side_px: int = Field(
        default=1024, ge=64, le=4096, description="A picture with a longer side is shrunk to this."
    )
    panorama_topic: str = Field(
        default="/camera/image", description="The panorama robot's equirectangular images."
    )
    cloud_topic: str = Field(
        default="/registered_scan", description="The panorama robot's lidar sweeps."
    )
    lidar_height_m: float = Field(
        default=0.75, ge=0, description="The panorama robot's sensor frame, above the floor."
    )
    panorama_height_m: float = Field(
        default=0.85, gt=0, description="The panorama robot's camera, above the floor."
    )
