"""Image files from anywhere. A small one may claim gigabytes, so its header is read first."""

import io
import warnings

import cv2
import numpy as np
from PIL import Image

from sightline.errors import InputError
from sightline.geometry import Array

MAX_SIDE_PX = 16_384
MAX_PIXELS = 50_000_000
LIMIT = f"the limit of {MAX_PIXELS // 10**6} megapixels and {MAX_SIDE_PX} pixels a side"


def is_too_large(width: int, height: int) -> bool:
    return max(width, height) > MAX_SIDE_PX or width * height > MAX_PIXELS


def decode_image(data: bytes, flags: int = cv2.IMREAD_COLOR) -> Array | None:
    """As `cv2.imdecode`, with None for a damaged file. One over the limit is an `InputError`."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            too_large = is_too_large(*Image.open(io.BytesIO(data)).size)
    except Image.DecompressionBombError:
        too_large = True
    except (OSError, ValueError):
        return None
    if too_large:
        raise InputError(f"a compressed image is over {LIMIT}")
    return cv2.imdecode(np.frombuffer(data, np.uint8), flags)
