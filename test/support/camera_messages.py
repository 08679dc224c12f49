"""Sensor messages as a driver would send them, and a robot for them to come from."""

import struct
from itertools import groupby
from types import SimpleNamespace as Message

import cv2
import numpy as np

from sightline.spatial.transforms import TransformBuffer

OPTICAL = (-0.5, 0.5, -0.5, 0.5)
LEVEL = (0.0, 0.0, 0.0, 1.0)


def header(stamp=1.0, frame="optical"):
    seconds, nanoseconds = divmod(round(stamp * 1e9), 10**9)
    return Message(stamp=Message(sec=seconds, nanosec=nanoseconds), frame_id=frame)


def image(pixels, encoding, *, padding=0, big=False, **where):
    rows = pixels.astype(pixels.dtype.newbyteorder(">" if big else "<"))
    rows = rows.reshape(len(pixels), -1).view(np.uint8)
    rows = np.pad(rows, ((0, 0), (0, padding)), constant_values=77)
    return Message(
        header=header(**where),
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=encoding,
        is_bigendian=int(big),
        step=rows.shape[1],
        data=rows.tobytes(),
    )


def compressed(pixels, image_format, suffix=".png", prefix=b""):
    data = prefix + cv2.imencode(suffix, pixels)[1].tobytes()
    return Message(header=header(), format=image_format, data=data)


def rvl(depth):
    numbers, previous = [], 0
    runs = [list(run) for _, run in groupby(depth.ravel().tolist(), bool)]
    runs = [[]] * bool(runs[0][0]) + runs + [[]]
    for zeros, readings in zip(runs[0::2], runs[1::2], strict=False):
        numbers += [len(zeros), len(readings)]
        for reading in readings:
            step, previous = reading - previous, reading
            numbers.append(2 * step if step >= 0 else -2 * step - 1)
    digits = ""
    for number in numbers:
        *first, last = f"{number:o}"[::-1]
        digits += "".join(f"{int(digit) + 8:x}" for digit in first) + last
    digits += "0" * (-len(digits) % 8)
    words = b"".join(bytes.fromhex(digits[at : at + 8])[::-1] for at in range(0, len(digits), 8))
    return bytes(12) + struct.pack("<II", *depth.shape[::-1]) + words


def info(focal=600.0, size=(640, 480), frame="optical", **changes):
    cx, cy = size[0] / 2, size[1] / 2
    fields = {
        "header": header(frame=frame),
        "width": size[0],
        "height": size[1],
        "distortion_model": "plumb_bob",
        "d": [0.0] * 5,
        "k": [focal, 0, cx, 0, focal, cy, 0, 0, 1],
        "p": [focal, 0, cx, 0, 0, focal, cy, 0, 0, 0, 1, 0],
        "binning_x": 0,
        "binning_y": 0,
        "roi": Message(x_offset=0, y_offset=0, width=0, height=0),
    }
    return Message(**fields | changes)


def grey(size=(640, 480), **where):
    return image(np.full((size[1], size[0], 3), 128, np.uint8), "rgb8", **where)


def wall(millimetres=2000, size=(640, 480), **where):
    return image(np.full(size[::-1], millimetres, np.uint16), "16UC1", **where)


def cloud(points, **where):
    """Intensity comes first and there is padding, so that x is not at offset 0."""
    table = np.zeros((len(points), 8), "<f4")
    table[:, 2:5] = points
    offsets = {"intensity": 0, "x": 8, "y": 12, "z": 16}
    return Message(
        header=header(**where),
        height=1,
        width=len(points),
        fields=[Message(name=name, offset=at, datatype=7) for name, at in offsets.items()],
        is_bigendian=False,
        point_step=32,
        row_step=32 * len(points),
        data=table.tobytes(),
    )


def parked_robot():
    """A camera 0.5 m up, with a body frame and two optical frames at the one spot."""
    transforms = TransformBuffer()
    transforms.add("map", "base_link", 0, (0, 0, 0), LEVEL, static=True)
    transforms.add("base_link", "cam_link", 0, (0, 0, 0.5), LEVEL, static=True)
    for frame in ("optical", "depth_optical"):
        transforms.add("cam_link", frame, 0, (0, 0, 0), OPTICAL, static=True)
    return transforms
