"""A rough map from the robot's scans, for people alone: the place changes only between missions."""

import math
import threading

import cv2
import numpy as np

from sightline.events import Scan
from sightline.geometry import Array, Point
from sightline.spatial.rigid import Rigid
from sightline_cli.console.schema import Sketched

_CELL_M, _CELLS = 0.1, 1200  # a square round where the mission began
_FARTHEST_M = 8.0
_STEP_M, _MOST_STEPS = 0.15, 4000
_FINE = 3  # cells are split for tracing, so that a wall of one cell keeps its thickness


def rings(mask: Array, first: Point, cell_m: float) -> list[list[Point]]:
    """The outlines and holes of a mask, whose cell (0, 0) has its middle at `first`."""
    left, bottom, width, height = cv2.boundingRect(cells := mask.astype(np.uint8))
    if not width:
        return []
    window = cells[bottom : bottom + height, left : left + width]
    fine = cv2.resize(window, None, fx=_FINE, fy=_FINE, interpolation=cv2.INTER_NEAREST_EXACT)
    traced = cv2.findContours(fine, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    corner = np.add(first, np.multiply((left - 0.5, bottom - 0.5), cell_m))
    simple = (cv2.approxPolyDP(ring, 0.45 * _FINE, closed=True)[:, 0] for ring in traced)
    return [_listed(corner + (ring + 0.5) * cell_m / _FINE) for ring in simple if len(ring) > 2]


class MissionSketch:
    """One thread may add to it while another reads it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._cells = np.zeros((_CELLS, _CELLS), np.uint8)  # 1 is floor, and 2 is solid
        self._first: Array | None = None
        self._path: list[Point] = []
        self.changes = 0

    def add(self, scan: Scan) -> None:
        x, y, yaw = scan.sensor
        reach = min(scan.range_max, _FARTHEST_M)
        ranges = np.clip(np.nan_to_num(scan.ranges, nan=0.0, posinf=reach), 0.0, reach)
        angles = yaw + scan.angle_min + scan.angle_step * np.arange(len(ranges))
        ends = np.column_stack([x + ranges * np.cos(angles), y + ranges * np.sin(angles)])
        with self._lock:
            if self._first is None:
                self._first = np.subtract((x, y), _CELL_M * _CELLS / 2)
            fan = np.round((np.vstack([(x, y), ends]) - self._first) / _CELL_M).astype(np.int32)
            cv2.fillPoly(self._cells, [fan], (1,))
            hits = fan[1:][(ranges > 0) & (ranges < reach)]
            hits = hits[((hits >= 0) & (hits < _CELLS)).all(axis=1)]
            self._cells[hits[:, 1], hits[:, 0]] = 2
            self.changes += 1

    def move(self, xy: Point) -> None:
        with self._lock:
            if not self._path or math.dist(self._path[-1], xy) > _STEP_M:
                self._path = [*self._path[-_MOST_STEPS:], (round(xy[0], 2), round(xy[1], 2))]
                self.changes += 1

    def drawn(self, move: Rigid) -> Sketched:
        def moved(line: list[Point]) -> list[Point]:
            return _listed(move.points(np.reshape(line, (-1, 2))))

        with self._lock:
            if self._first is None:
                return Sketched(floor=[], solid=[], path=moved(self._path))
            cells, (x, y), path = self._cells.copy(), self._first, self._path
        floor, solid = (rings(mask, (x, y), _CELL_M) for mask in (cells > 0, cells == 2))
        return Sketched(floor=[*map(moved, floor)], solid=[*map(moved, solid)], path=moved(path))


def _listed(points: Array) -> list[Point]:
    return [(x, y) for x, y in np.round(points, 2).tolist()]
