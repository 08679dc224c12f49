"""cv_bridge, where it is installed and works."""

import functools
import importlib
import importlib.util
from pathlib import Path
from typing import Any

import numpy as np

from sightline.geometry import Array


def bridge_to_bgr(message: Any) -> Array | None:
    """The image as BGR, or None where the caller should decode it."""
    bridge = _bridge()
    if bridge is None or message.is_bigendian:
        return None
    try:
        _, channels = bridge.encoding_to_dtype_with_channels(message.encoding)
        if message.step != message.width * channels:  # older releases misread padded rows
            return None
        image = bridge.imgmsg_to_cv2(message, "bgr8")
    except Exception:  # it raises anything from KeyError to cv2.error, by release
        return None
    return np.asarray(image) if image.shape == (message.height, message.width, 3) else None


@functools.cache
def _bridge() -> Any:
    spec = importlib.util.find_spec("cv_bridge")
    if spec is None or spec.origin is None:
        return None
    # Its binary is built for NumPy 1, and under NumPy 2 can crash the process instead of raising.
    has_binary = any(Path(spec.origin).parent.glob("boost/*.so"))  # the pure-Python port has none
    if has_binary and not np.__version__.startswith("1."):
        return None
    try:
        return importlib.import_module("cv_bridge").CvBridge()
    except Exception:  # a broken binary fails in many ways
        return None
