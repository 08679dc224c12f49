"""From a camera's calibration to the undistorted pinhole that a view has."""

import functools
import math
from typing import Any, NamedTuple

import cv2
import numpy as np

from grounding_node.camera.faults import CameraFault
from sightline.geometry import Array
from sightline.views import Pinhole

_COEFFICIENTS = {"": 5, "plumb_bob": 5, "rational_polynomial": 14, "equidistant": 4}


class Lens(NamedTuple):
    """How the pixels of an image, as it arrives, map to rays."""

    pinhole: Pinhole
    distortion: tuple[float, ...] = ()
    fisheye: bool = False


def read_lens(info: Any, width: int, height: int, rectified: bool) -> Lens:
    """The lens of a `width` x `height` image, after the CameraInfo's binning and region."""
    k, p = ([float(value) for value in matrix] for matrix in (info.k, info.p))
    fx, cx, fy, cy = (
        (p[0], p[2], p[5], p[6]) if rectified and p[0] > 0 else (k[0], k[2], k[4], k[5])
    )
    if not (fx > 0 and fy > 0 and math.isfinite(fx + fy + cx + cy)):
        raise CameraFault("the CameraInfo has no focal length", "calibrate the camera")
    roi, bin_x, bin_y = info.roi, info.binning_x or 1, info.binning_y or 1
    calibrated = Pinhole(
        max(1, (roi.width or info.width or width * bin_x) // bin_x),
        max(1, (roi.height or info.height or height * bin_y) // bin_y),
        fx / bin_x,
        fy / bin_y,
        (cx - roi.x_offset) / bin_x,
        (cy - roi.y_offset) / bin_y,
    )
    if not same_shape(calibrated, width, height):
        raise CameraFault(
            f"the CameraInfo describes a {calibrated.width}x{calibrated.height} image, and the "
            f"image is {width}x{height}",
            "use the CameraInfo topic that goes with it",
        )
    pinhole = resized(calibrated, width, height)
    return Lens(pinhole) if rectified else _distorted(pinhole, info)


def same_shape(pinhole: Pinhole, width: int, height: int) -> bool:
    """Whether an image of this size can be the same picture, scaled."""
    return math.isclose(pinhole.width * height, pinhole.height * width, rel_tol=0.01)


def resized(pinhole: Pinhole, width: int, height: int) -> Pinhole:
    x, y = width / pinhole.width, height / pinhole.height
    cx, cy = (pinhole.cx + 0.5) * x - 0.5, (pinhole.cy + 0.5) * y - 0.5
    return Pinhole(width, height, pinhole.fx * x, pinhole.fy * y, cx, cy)


def shrunk(pinhole: Pinhole, max_side: int) -> Pinhole:
    scale = min(1.0, max_side / max(pinhole.width, pinhole.height))
    width, height = (max(1, round(side * scale)) for side in (pinhole.width, pinhole.height))
    return resized(pinhole, width, height)


def rectify(image: Array, lens: Lens, width: int, height: int, *, blend: bool) -> Array:
    """The image as the lens's pinhole sees it at the given size.

    Depth must not `blend`: the mean of an edge and the wall behind it is a point in thin air.
    """
    if image.shape[:2] != (height, width):
        method = cv2.INTER_AREA if blend else cv2.INTER_NEAREST_EXACT
        image = cv2.resize(image, (width, height), interpolation=method)
    if not lens.distortion:
        return image
    u, v = _undistortion(lens._replace(pinhole=resized(lens.pinhole, width, height)))
    return cv2.remap(image, u, v, cv2.INTER_LINEAR if blend else cv2.INTER_NEAREST)


def register(depth: Array, source: Pinhole, target: Pinhole, target_from_source: Array) -> Array:
    """Depth in metres as another camera would see it. The nearest surface wins a pixel."""
    v, u = np.nonzero(depth)
    z = depth[v, u]
    points = np.stack([(u - source.cx) / source.fx * z, (v - source.cy) / source.fy * z, z], -1)
    points = points @ target_from_source[:3, :3].T + target_from_source[:3, 3]
    x, y, z = points[points[:, 2] > 1e-3].T
    # Each reading covers as many of the target's pixels as its own pixel spans.
    wide, tall = (math.ceil(ratio) for ratio in (target.fx / source.fx, target.fy / source.fy))
    u = np.rint(x / z * target.fx + target.cx).astype(np.intp)
    v = np.rint(y / z * target.fy + target.cy).astype(np.intp)
    seen = (u >= 0) & (u < target.width) & (v >= 0) & (v < target.height)
    inverse = np.zeros((target.height, target.width), np.float32)
    np.maximum.at(inverse, (v[seen], u[seen]), (1 / z[seen]).astype(np.float32))
    spread = cv2.dilate(inverse, np.ones((tall, wide), np.uint8))
    return np.divide(1, spread, out=np.zeros_like(inverse), where=spread > 0)


def _distorted(pinhole: Pinhole, info: Any) -> Lens:
    model, values = info.distortion_model, [float(value) for value in info.d]
    fisheye = model == "equidistant"  # not a pinhole even with all its coefficients zero
    if not fisheye and not any(values):
        return Lens(pinhole)
    if model not in _COEFFICIENTS or not math.isfinite(sum(values)):
        raise CameraFault(
            f"the distortion model {model!r} with {values} is unknown",
            "use a rectified topic, and set camera.color_rectified",
        )
    count = _COEFFICIENTS["rational_polynomial" if len(values) > 5 and not fisheye else model]
    return Lens(pinhole, tuple((values + [0.0] * count)[:count]), fisheye)


@functools.lru_cache(maxsize=4)
def _undistortion(lens: Lens) -> tuple[Array, Array]:
    width, height, fx, fy, cx, cy = lens.pinhole
    k = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
    make = cv2.fisheye.initUndistortRectifyMap if lens.fisheye else cv2.initUndistortRectifyMap
    u, v = make(k, np.array(lens.distortion), np.eye(3), k, (width, height), cv2.CV_32FC1)
    return u, v
