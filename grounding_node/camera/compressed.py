"""image_transport's `compressed` and `compressedDepth` payloads."""

import struct

import cv2
import numpy as np

from grounding_node.camera.faults import CameraFault
from grounding_node.camera.limits import check_size
from sightline.errors import InputError
from sightline.formats.images import decode_image
from sightline.geometry import Array

_DEPTH_HEADER = struct.Struct("<iff")
_RVL_SIZE = struct.Struct("<II")


def read_picture(data: bytes, flags: int) -> Array:
    picture = decode_image(data, flags)
    if picture is None:
        raise CameraFault(
            "a compressed image is damaged, cut short, or not a JPEG, PNG or TIFF file",
            "use the raw topic",
        )
    return picture


def decode_compressed_depth(image_format: str, data: bytes) -> Array:
    """uint16 in the camera's own unit, or float32 metres."""
    words = image_format.lower()
    if "compresseddepth" not in words:
        values = read_picture(data, cv2.IMREAD_UNCHANGED)
        if values.dtype == np.uint8 or values.ndim != 2:
            raise CameraFault(
                f"depth sent as {image_format!r} has 8 bits and no distances left",
                "set camera.depth_topic to the raw or the compressedDepth topic",
            )
        return values
    body = data[_DEPTH_HEADER.size :]
    values = _decode_rvl(body) if "rvl" in words else read_picture(body, cv2.IMREAD_UNCHANGED)
    if values.dtype != np.uint16 or values.ndim != 2:
        raise CameraFault("a compressedDepth image does not hold 16-bit depth", "use the raw topic")
    if not words.startswith("32f"):
        return values
    _, a, b = _DEPTH_HEADER.unpack_from(data)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(values > 0, a / (values.astype(np.float32) - b), 0).astype(np.float32)


def _decode_rvl(body: bytes) -> Array:
    """Runs of zeros and of readings; each reading is a zigzag step from the one before."""
    damaged = InputError("a compressedDepth image's RVL stream is damaged or cut short")
    if len(body) < _RVL_SIZE.size + 4:
        raise damaged
    width, height = _RVL_SIZE.unpack_from(body)
    check_size(width, height)
    numbers = _read_numbers(body[_RVL_SIZE.size :])
    is_step = np.ones(len(numbers), bool)
    listed, runs, at, left = numbers.tolist(), [], 0, width * height
    while left > 0 and at + 2 <= len(listed):
        zeros, readings = listed[at : at + 2]
        is_step[at : at + 2] = False
        runs += [zeros, readings]
        at, left = at + 2 + readings, left - zeros - readings
    if left != 0 or at > len(listed):
        raise damaged
    steps = numbers[:at][is_step[:at]]
    depth = np.zeros(width * height, np.uint16)
    depth[np.repeat(np.arange(len(runs)) % 2 == 1, runs)] = np.cumsum((steps >> 1) ^ -(steps & 1))
    return depth.reshape(height, width)


def _read_numbers(stream: bytes) -> Array:
    """Each nibble of a 32-bit word, highest first, gives three bits and says if more follow."""
    words = np.frombuffer(stream, "<u4", count=len(stream) // 4)
    nibbles = (words[:, None] >> np.arange(28, -1, -4, dtype=np.uint32) & 15).ravel()
    starts = np.flatnonzero(np.concatenate([[True], nibbles[:-1] < 8]))
    places = np.arange(len(nibbles)) - np.repeat(starts, np.diff(starts, append=len(nibbles)))
    bits = (nibbles & 7).astype(np.int64) << 3 * np.minimum(places, 11)
    return np.asarray(np.add.reduceat(bits, starts))
