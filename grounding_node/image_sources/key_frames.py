"""Which frames are worth a model's time: the sharpest of each moment, unless it repeats another."""

import math
import statistics
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple, TypeVar

import cv2
import numpy as np

from grounding_node.image_sources.frames import Footage, PosedFrame
from sightline.errors import InputError
from sightline.formats.images import decode_image
from sightline.geometry import MAX_COORDINATE_M, Array
from sightline.views import View

T = TypeVar("T")

MOST_SPAN_M = 250.0  # the map is one grid, whose memory goes with the square of this

_MOMENT_S = 0.5
_THINNED_HZ = 5.0  # slower footage has been thinned already, so each frame is a moment
_TRIED = 3  # frames of a moment
_SAME_M, _SAME_RAD = 0.15, math.radians(5.0)
_THINNED_SHARE = 0.25  # of those. Thinned footage has few views to spare.
_JUDGED_WIDTH_PX, _BLUR_PX = 320, 2.0
_BLURRED_SHARE = 0.3  # of the usual sharpness of late
_LATELY = 30  # moments


class SampledFrame(NamedTuple):
    view: View | None  # None if no frame of it is of any use
    is_key: bool  # or else the view is only for the map


def candidates(times: Sequence[float]) -> list[list[int]]:
    """For each moment, the numbers of the frames to try. No others are ever decoded."""
    gaps = np.abs(np.diff(times)).clip(max=2 * _MOMENT_S)  # a pause says nothing of the rate
    if not gaps.any() or gaps.mean() > 1 / _THINNED_HZ:
        return [[number] for number in range(len(times))]
    moments = groupby(range(len(times)), lambda number: (times[number] - times[0]) // _MOMENT_S)
    return [spread([*numbers], _TRIED) for _, numbers in moments]


def spread(items: Sequence[T], most: int) -> list[T]:
    count = min(most, len(items))
    return [items[int((n + 0.5) * len(items) / count)] for n in range(count)]


def sharpness(view: View) -> float:
    """How much of its edges a picture loses by being blurred, along its worse axis.

    That hangs far less on what is in view than the edges' strength does.
    """
    grey = decode_image(view.picture, cv2.IMREAD_GRAYSCALE)
    if grey is None:
        return 0.0
    scale = _JUDGED_WIDTH_PX / max(grey.shape)
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype("f")
    blurred = cv2.GaussianBlur(small, (0, 0), _BLUR_PX)
    edges = [[np.mean(np.diff(one, axis=n) ** 2) for n in (0, 1)] for one in (small, blurred)]
    return float(np.min(np.divide(edges[0], np.add(edges[1], 1e-3)))) - 1.0


class Extent:
    """Refuses a pose that would make the map too large."""

    def __init__(self, source: str) -> None:
        self._source, self._low, self._high = source, np.full(3, np.inf), np.full(3, -np.inf)

    def add(self, pose: Array) -> None:
        self._low = np.minimum(self._low, pose[:3, 3])
        self._high = np.maximum(self._high, pose[:3, 3])
        span_m = (self._high - self._low).max()
        if span_m > MOST_SPAN_M or abs(pose[:3, 3]).max() > MAX_COORDINATE_M:
            raise InputError(
                f"{self._source}: the poses span {span_m:,.0f} m, and a place spans up to "
                f"{MOST_SPAN_M:g} m, within {MAX_COORDINATE_M:,.0f} m of the origin. "
                "They must be in metres, and must not jump"
            )


class KeyFrames:
    def __init__(self, footage: Footage, source: str) -> None:
        self._footage, self._extent = footage, Extent(source)
        self.groups = candidates(footage.times)
        self._share = _THINNED_SHARE if len(self.groups) == len(footage.times) else 1.0
        self.passed_over: Counter[str] = Counter()  # moments, by why
        self._taken: dict[tuple[int, ...], list[Array]] = defaultdict(list)  # poses, by square
        self._sharpness: deque[float] = deque(maxlen=_LATELY)

    def __iter__(self) -> Iterator[SampledFrame]:
        """One for each group."""
        return map(self._choose, self._footage.frames(self.groups))

    def _choose(self, frames: list[PosedFrame]) -> SampledFrame:
        for frame in frames:
            self._extent.add(frame.pose)
        new = [frame for frame in frames if not self._repeats(frame.pose)]
        if frames and not new:
            self.passed_over["repeated"] += 1
        views = [(sharpness(view), view, frame) for frame in new if (view := frame.view())]
        if not views:
            return SampledFrame(None, False)
        sharp, view, frame = max(views, key=lambda tried: tried[0])
        if frame.is_glance:
            return SampledFrame(view, False)
        self._sharpness.append(sharp)
        if sharp < _BLURRED_SHARE * statistics.median(self._sharpness):
            self.passed_over["blurred"] += 1
            return SampledFrame(view, False)
        self._taken[_square(frame.pose)].append(frame.pose)
        return SampledFrame(view, True)

    def _repeats(self, pose: Array) -> bool:
        x, y = _square(pose)
        squares = product((x - 1, x, x + 1), (y - 1, y, y + 1))
        return any(
            math.dist(pose[:3, 3], other[:3, 3]) < self._share * _SAME_M
            and np.vdot(pose[:3, :3], other[:3, :3]) > 1 + 2 * math.cos(self._share * _SAME_RAD)
            for square in squares
            for other in self._taken.get(square, ())
        )


def _square(pose: Array) -> tuple[int, ...]:
    return tuple(math.floor(along / _SAME_M) for along in pose[:2, 3])
