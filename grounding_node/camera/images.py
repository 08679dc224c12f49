"""Colour and depth out of Image and CompressedImage messages, from rclpy or from a bag."""

from typing import Any, Literal

import cv2
import numpy as np

from grounding_node.camera.compressed import decode_compressed_depth, read_picture
from grounding_node.camera.faults import CameraFault
from grounding_node.camera.limits import check_size
from sightline.errors import InputError
from sightline.geometry import Array

JPEG_QUALITY = 90
MIN_READING_M = 0.05

# Each encoding's sample type, channels, and conversion to BGR. OpenCV names a Bayer pattern from
# its second row and column, where ROS starts at the first.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2BGR,
    "bggr": cv2.COLOR_BayerRG2BGR,
    "gbrg": cv2.COLOR_BayerGR2BGR,
    "grbg": cv2.COLOR_BayerGB2BGR,
}
_LAYOUTS: dict[str, tuple[int, int | None]] = {
    "bgr": (3, None),
    "rgb": (3, cv2.COLOR_RGB2BGR),
    "bgra": (4, cv2.COLOR_BGRA2BGR),
    "rgba": (4, cv2.COLOR_RGBA2BGR),
    "mono": (1, cv2.COLOR_GRAY2BGR),
    **{f"bayer_{pattern}": (1, code) for pattern, code in _BAYER.items()},
}
_COLOR: dict[str, tuple[str, int, int | None]] = {
    **{f"{name}8": ("u1", *layout) for name, layout in _LAYOUTS.items()},
    **{f"{name}16": ("u2", *layout) for name, layout in _LAYOUTS.items()},
    "8uc1": ("u1", *_LAYOUTS["mono"]),
    "8uc3": ("u1", *_LAYOUTS["bgr"]),
    "8uc4": ("u1", *_LAYOUTS["bgra"]),
    **dict.fromkeys(("yuv422", "uyvy"), ("u1", 2, cv2.COLOR_YUV2BGR_UYVY)),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), ("u1", 2, cv2.COLOR_YUV2BGR_YUY2)),
}
_PLANAR = {"nv12": cv2.COLOR_YUV2BGR_NV12, "nv21": cv2.COLOR_YUV2BGR_NV21}
_DEPTH = {"16uc1": "u2", "mono16": "u2", "32fc1": "f4", "64fc1": "f8"}


def is_compressed(topic: str) -> bool:
    """Whether a topic carries CompressedImage, by image_transport's naming."""
    return topic.rstrip("/").rpartition("/")[2] in ("compressed", "compressedDepth")


def decode_color(message: Any) -> Array:
    """uint8 BGR (height, width, 3)."""
    if hasattr(message, "format"):
        return _decode_compressed_color(message)
    check_size(message.width, message.height)
    encoding = message.encoding.lower()
    if encoding in _PLANAR:
        return _convert(_samples(message, "u1", 1, message.height * 3 // 2), _PLANAR[encoding])
    if encoding not in _COLOR:
        raise CameraFault(f"the colour encoding {message.encoding!r} is unknown", "publish rgb8")
    kind, channels, conversion = _COLOR[encoding]
    samples = _samples(message, kind, channels, message.height)
    return _convert(samples if kind == "u1" else (samples >> 8).astype(np.uint8), conversion)


def decode_depth(message: Any, unit: Literal["auto", "mm", "m"] = "auto") -> Array:
    """float32 metres (height, width), with 0 where there is no reading."""
    if hasattr(message, "format"):
        values = decode_compressed_depth(message.format, bytes(message.data))
    elif message.encoding.lower() in _DEPTH:
        check_size(message.width, message.height)
        values = _samples(message, _DEPTH[message.encoding.lower()], 1, message.height)[..., 0]
    else:
        raise CameraFault(
            f"the depth encoding {message.encoding!r} holds no distances",
            "set camera.depth_topic to a 16UC1 or 32FC1 image",
        )
    in_mm = unit == "mm" or (unit == "auto" and values.dtype.kind == "u")
    with np.errstate(over="ignore"):  # a 64-bit value that is too large becomes infinite
        metres = values.astype(np.float32) / (1000 if in_mm else 1)
    return np.where(np.isfinite(metres) & (metres > 0), metres, 0)


def to_millimetres(metres: Array, max_depth_m: float) -> Array:
    """A view's depth: uint16, with 0 for anything that is not trusted."""
    trusted = (metres >= MIN_READING_M) & (metres <= max_depth_m)
    return np.asarray(np.rint(np.where(trusted, metres, 0) * 1000).astype(np.uint16))


def encode_picture(bgr: Array, picture_format: Literal["png", "jpeg"]) -> bytes:
    options = [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY] if picture_format == "jpeg" else []
    return cv2.imencode(f".{picture_format}", bgr, options)[1].tobytes()


def _decode_compressed_color(message: Any) -> Array:
    flags = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION  # the calibration is the sensor's
    picture = read_picture(bytes(message.data), flags)
    original, _, stored = message.format.lower().partition(";")
    if original.startswith("bayer_") and original[6:10] in _BAYER and "bgr" not in stored:
        return _convert(np.ascontiguousarray(picture[..., 0]), _BAYER[original[6:10]])
    return _convert(picture, cv2.COLOR_RGB2BGR if "compressed rgb" in stored else None)


def _samples(message: Any, kind: str, channels: int, rows: int) -> Array:
    """(rows, width, channels) in the host's byte order, with each row's padding trimmed."""
    dtype = np.dtype((">" if message.is_bigendian else "<") + kind)
    data = np.frombuffer(message.data, np.uint8)
    used = message.width * channels * dtype.itemsize
    step = message.step or used
    if step < used or len(data) < rows * step:
        raise CameraFault(
            f"a {message.width}x{message.height} {message.encoding} image with a step of "
            f"{message.step} cannot be {len(data)} bytes long",
            "check the camera's driver",
        )
    trimmed = np.ascontiguousarray(data[: rows * step].reshape(rows, step)[:, :used])
    return trimmed.view(dtype).astype(kind, copy=False).reshape(rows, message.width, channels)


def _convert(samples: Array, conversion: int | None) -> Array:
    try:
        return samples if conversion is None else cv2.cvtColor(samples, conversion)
    except cv2.error:
        size = f"{samples.shape[1]}x{samples.shape[0]}"
        raise InputError(f"a colour image's size, {size}, does not suit its encoding") from None
