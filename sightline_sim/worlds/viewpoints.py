"""What the simulator hands the stand-in model with each picture that it takes.

That is a picture of ids, which says what each pixel shows, and where the picture was really
taken, on which the stand-in keys its errors and no more.
"""

import math
import threading
import zlib
from typing import NamedTuple

import cv2
import lz4.block
import numpy as np

from sightline.geometry import Array, Point

_REMEMBERED = 1024
_THUMBNAIL_PX = (32, 24)
_ALIKE_LEVELS = 3.0  # thumbnails of one picture differ by less, as a root mean square


class _Taken(NamedTuple):
    place: Point
    thumbnail: Array | None = None
    shape: tuple[int, ...] = ()
    packed_ids: bytes = b""


class Viewpoints:
    """Filled by the simulator, and read from the stand-in's thread."""

    def __init__(self) -> None:
        self._taken: dict[int, _Taken] = {}
        self._latest = _Taken((0.0, 0.0))
        self._lock = threading.Lock()

    def note(self, place: Point, bgr: Array | None = None, ids: Array | None = None) -> None:
        """Say where the robot is, and which picture it took there, if the model will get that.

        `ids` is the same view in the palette's colours. Without it, `bgr` must be in them.
        """
        taken = _Taken(place)
        if bgr is not None and ids is not None:
            taken = _Taken(place, _thumbnail(bgr), ids.shape, lz4.block.compress(ids.tobytes()))
        with self._lock:
            self._latest = _Taken(place)
            if bgr is not None:
                key = _fingerprint(bgr)
                self._taken.pop(key, None)
                self._taken[key] = taken
                if len(self._taken) > _REMEMBERED:
                    del self._taken[next(iter(self._taken))]

    def recall(self, bgr: Array) -> tuple[Point, Array | None]:
        """A picture's place, and its picture of ids at the same size if it was given one.

        A picture that is not known is taken to be from the latest place.
        """
        taken = self._find(bgr)
        if not taken.packed_ids:
            return taken.place, None
        ids = np.frombuffer(lz4.block.decompress(taken.packed_ids), np.uint8).reshape(taken.shape)
        size = bgr.shape[1], bgr.shape[0]
        return taken.place, cv2.resize(ids, size, interpolation=cv2.INTER_NEAREST_EXACT)

    def _find(self, bgr: Array) -> _Taken:
        """By its bytes, or by its looks if it was resized or compressed on its way."""
        with self._lock:
            if found := self._taken.get(_fingerprint(bgr)):
                return found
            newest_first, best = list(reversed(self._taken.values())), self._latest
        thumbnail, least = _thumbnail(bgr), _ALIKE_LEVELS**2 * 3 * math.prod(_THUMBNAIL_PX)
        for taken in newest_first:
            if taken.thumbnail is not None:
                difference = cv2.norm(thumbnail, taken.thumbnail, cv2.NORM_L2SQR)
                if difference < least:
                    best, least = taken, difference
        return best


def _fingerprint(bgr: Array) -> int:
    return zlib.crc32(bgr[::8].tobytes())


def _thumbnail(bgr: Array) -> Array:
    return cv2.resize(bgr, _THUMBNAIL_PX, interpolation=cv2.INTER_AREA)
