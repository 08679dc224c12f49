"""A photo as a phone or an editor saves it, and the depth image that may go with it."""

import warnings
from pathlib import Path
from tokenize import TokenError
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from grounding_node.camera.images import to_millimetres
from grounding_node.camera.lens import Lens, rectify, same_shape, shrunk
from grounding_node.image_sources.still import Optics, Still, plain_view, unposed
from sightline.errors import InputError
from sightline.formats.images import LIMIT, MAX_PIXELS, is_too_large
from sightline.geometry import Array
from sightline.settings.camera import CameraSettings

_MAX_JPEG_PIXELS = 250_000_000  # a JPEG is decoded at a fraction of its size, so any phone's fits
_TURNED = (5, 6, 7, 8)  # EXIF orientations that swap width and height


def read_photo(
    path: Path, depth_path: Path | None, optics: Optics, settings: CameraSettings
) -> Still:
    """The depth and the optics describe the photo upright, as a viewer shows it."""
    if depth_path and not optics.given:
        raise InputError("--depth needs the camera's lens too: give --fov or --intrinsics")
    try:
        bgr, size = read_colour(path, settings.max_side_px)
    except UnidentifiedImageError:
        raise InputError(
            f"{path}: this is neither a bag nor a JPEG, PNG, WebP, TIFF or BMP photo. "
            "Export a HEIC or raw photo as JPEG."
        ) from None
    lens = Lens(optics.pinhole(*size))
    camera, depth_mm = shrunk(lens.pinhole, settings.max_side_px), None
    if depth_path:
        depth = read_depth(depth_path, settings)
        if not depth.any():
            raise InputError(f"{depth_path}: {no_reading(settings)}")
        height, width = depth.shape
        if not same_shape(lens.pinhole, width, height):
            raise InputError(
                f"{depth_path}: it is {width}x{height} and the photo {size[0]}x{size[1]}: "
                "give depth that is aligned to the photo"
            )
        depth_mm = rectify(depth, lens, camera.width, camera.height, blend=False)
    bgr = rectify(bgr, lens, camera.width, camera.height, blend=True)
    return unposed(plain_view(bgr, depth_mm, camera, settings), path.name)


def read_colour(path: Path, side_px: int) -> tuple[Array, tuple[int, int]]:
    """BGR that may have been shrunk towards `side_px`, and the photo's full size.

    What to say of a file that is no picture, an `UnidentifiedImageError`, is left to the caller.
    """
    limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, _MAX_JPEG_PIXELS // 2
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of its size, or of EXIF that is not needed
            with Image.open(path) as photo:
                width, height = photo.size
                photo.draft("RGB", (side_px, side_px))
                if photo.width * photo.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                turned = photo.getexif().get(0x0112) in _TURNED
                rgb = _as_rgb(ImageOps.exif_transpose(photo))
    except UnidentifiedImageError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"{path}: the photo has too many pixels: shrink it") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{path}: the photo cannot be read: {error}") from None
    finally:
        Image.MAX_IMAGE_PIXELS = limit
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), (height, width) if turned else (width, height)


def _as_rgb(photo: Image.Image) -> Array:
    if photo.mode.startswith(("I", "F")):  # deep grey, which Pillow would clip to 8 bits
        grey = np.nan_to_num(np.asarray(photo, np.float32))
        return np.dstack([cv2.convertScaleAbs(grey, alpha=255 / max(float(grey.max()), 1e-6))] * 3)
    white = Image.new("RGBA", photo.size, "white")
    return np.asarray(Image.alpha_composite(white, photo.convert("RGBA")).convert("RGB"))


def _depth_values(path: Path) -> Array:
    """The size that the header claims is judged before any memory is spent on it."""
    if path.suffix.lower() == ".npy":
        open_memmap: Any = np.lib.format.open_memmap  # NumPy 2.2 gives it no types
        mapped = open_memmap(path, "r")  # it refuses a file that is too short
        if mapped.size > MAX_PIXELS:
            raise Image.DecompressionBombError
        return np.asarray(mapped).squeeze()
    with Image.open(path) as image:
        if is_too_large(*image.size):
            raise Image.DecompressionBombError
        return np.asarray(image)


def read_depth(path: Path, settings: CameraSettings) -> Array:
    """Millimetres. Integers are taken for millimetres and floats for metres, as on a topic."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of its size
            values = _depth_values(path)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except Image.DecompressionBombError:
        raise InputError(f"{path}: the depth image is over {LIMIT}") from None
    except (OSError, ValueError, EOFError, SyntaxError, OverflowError, TokenError):
        raise InputError(f"{path}: this is not a whole PNG, TIFF or .npy depth image") from None
    if values.ndim != 2 or not values.size or values.dtype.kind not in "uif" or values.itemsize < 2:
        raise InputError(
            f"{path}: it holds no distances: give one channel of 16-bit millimetres or float metres"
        )
    unit = settings.depth_unit
    in_mm = unit == "mm" or (unit == "auto" and values.dtype.kind != "f")
    return to_millimetres(values.astype(np.float32) / (1000 if in_mm else 1), settings.max_depth_m)


def no_reading(settings: CameraSettings) -> str:
    return (
        f"no reading is within {settings.max_depth_m:g} m: "
        "check camera.depth_unit and camera.max_depth_m"
    )
