"""Where each picture was really taken. The stand-in model keys its errors on it, and no more."""

import threading
import zlib

from sightline.geometry import Array, Point

_REMEMBERED = 4096


class Viewpoints:
    """Filled by the simulator, and read from the stand-in's thread."""

    def __init__(self) -> None:
        self._places: dict[int, Point] = {}
        self._latest: Point = (0.0, 0.0)
        self._lock = threading.Lock()

    def note(self, place: Point, bgr: Array | None = None) -> None:
        """Say where the robot is, and which picture it took there, if the model will get that."""
        with self._lock:
            self._latest = place
            if bgr is not None:
                key = _fingerprint(bgr)
                self._places.pop(key, None)
                self._places[key] = place
                if len(self._places) > _REMEMBERED:
                    del self._places[next(iter(self._places))]

    def place_of(self, bgr: Array) -> Point:
        """A picture that was cut or resized on its way is taken to be from the latest place."""
        with self._lock:
            return self._places.get(_fingerprint(bgr), self._latest)


def _fingerprint(bgr: Array) -> int:
    return zlib.crc32(bgr[::8].tobytes())
