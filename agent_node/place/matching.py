"""Where on a stored map the robot's latest readings lie, if there is just one such spot.

Every position and heading is scored by cross-correlation on a coarse grid. The best few dozen are
refined, and each is then counted in squares of floor, as `fit` counts. The best is taken only if it
fits well, and what the robot has seen speaks against every other.
"""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

import cv2
import numpy as np
from scipy import fft
from scipy.ndimage import map_coordinates
from scipy.optimize import least_squares

from agent_node.mapping.derived import distance_to
from agent_node.mapping.grid import CELL, Grid, grown
from agent_node.mapping.layers import Layers
from agent_node.place.readings import SurfaceReading
from sightline.geometry import Array, Point, wrap
from sightline.spatial.rigid import Rigid

_SQUARE_M = 2 * CELL
_ON_IT_M, _CLEAR_M = 0.15, 0.3  # a return this near a surface agrees, and one so far off clashes
_RIM_M = 0.2

# The search.
_HEADINGS = 120
_COARSE_REACH_M = 7.0  # half a step of heading moves a return this far off by under a square
_PEAKS, _MOST_CANDIDATES, _LEAST_SCORE = 6, 48, 0.35  # for each heading; a share of the best
_APART_M, _APART_RAD = 0.45, 0.15  # a nearer pose is the same one
_SQUARES_PER_STEP = 1_000_000  # of correlation, after which other inputs have their turn
_BLUR_M = 0.1
_STRIDES_M = (0.12, 0.08, 0.08, 0.04, 0.04, 0.02)
_MOST_REFINED = 400  # returns
_MOST_POLISH = np.array([0.15, 0.15, 0.05])  # of x, y and yaw
_NEIGHBOURS = np.array(sorted(product((-1, 0, 1), repeat=3), key=np.count_nonzero), float)

# The verdict, in squares or as shares of them.
SURE_FIT = 0.9
_LEAST_AGREEING, _LEAST_MAPPED = 60, 0.6
_RIVAL_SHARE = 0.4  # of the best's agreeing squares: a rival may lie half off the map
_LEAST_LEAD, _LEAD_SHARE = 8, 0.06

Verdict = Literal["sure", "ambiguous", "too_little", "misfit"]


class Candidate(NamedTuple):
    stored_from_live: Rigid
    agreeing: int
    clashing: int

    @property
    def fit(self) -> float:
        return self.agreeing / max(self.agreeing + self.clashing, 1)

    @property
    def score(self) -> int:
        return self.agreeing - 2 * self.clashing


class Match(NamedTuple):
    verdict: Verdict
    robot: Point  # in the live frame
    best: Candidate | None = None

    @property
    def frame(self) -> Rigid | None:
        """The stored map's in the live one, if it is sure."""
        return self.best.stored_from_live.inverse if self.best and self.verdict == "sure" else None


class Sketch:
    """Readings as squares of floor in the live frame, measured from the robot."""

    def __init__(self, readings: Sequence[SurfaceReading]) -> None:
        self.robot: Point = readings[-1].origin
        self.by_scan = readings[-1].by_scan
        returns = np.vstack([reading.returns for reading in readings])
        self.returns = _square_means(returns) - self.robot
        grid = Grid(self.robot)
        grid.hold(np.vstack([returns, *(np.vstack([r.origin, r.ray_tips]) for r in readings)]))
        swept = np.zeros(grid.shape, np.uint8)
        for reading in readings:
            tips = grid.corners(reading.ray_tips)
            origins = np.broadcast_to(grid.corners(np.array(reading.origin)), tips.shape)
            cv2.polylines(swept, list(np.stack([origins, tips], axis=1)), False, (1,))
        # The rim is left out: a ray there may graze a wall, with no return near enough to say so.
        closed = cv2.morphologyEx(swept, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        clear = ~grown(closed == 0, _RIM_M) & ~grown(grid.mask(returns), _CLEAR_M)
        self.open = grid.points(clear) - self.robot  # by cells, so that no wall slips between


@dataclass(frozen=True)
class _Fields:
    to_surface: Array
    signed: Array  # the distance to where free floor ends, which is below 0 within a thick wall
    open: Array
    walls: Array  # that no ray passes through

    @cached_property
    def likeness(self) -> Array:
        return np.asarray(np.exp(-0.5 * (self.to_surface / _BLUR_M) ** 2), np.float32)


class Matcher:
    def __init__(self, floor: Layers) -> None:
        self._floor, self._grid = floor, floor.grid
        self._corner = floor.grid.centres(np.array(0), np.array(0)) - CELL / 2
        self._fields: dict[bool, _Fields] = {}

    def match(self, sketch: Sketch, believed: Rigid) -> Generator[None, None, Match]:
        """It yields after each share of the work, which on a large map takes seconds in all.

        The frame that the stored map is `believed` to have is always among those weighed.
        """
        if len(sketch.returns) < _LEAST_AGREEING:
            return Match("too_little", sketch.robot)
        fields = self._fields_for(sketch.by_scan)
        peaks = yield from self._peaks(sketch, fields)
        poses = np.vstack([believed.inverse.after(Rigid(*sketch.robot)), *_distinct(peaks)])
        yield
        poses = self._refined(poses, sketch, fields)
        counted = [self._count(pose, sketch, fields) for pose in poses]
        order = sorted(range(len(poses)), key=lambda index: -counted[index].score)
        pose = self._polished(poses[order[0]], sketch, fields)
        best = self._count(pose, sketch, fields)
        rivals = [counted[index] for index in order if _is_apart(poses[index], pose)]
        steps = _NEIGHBOURS[1:] * (_APART_M, _APART_M, _APART_RAD)
        beside = [self._count(pose + step, sketch, fields) for step in steps]
        return Match(_verdict(best, rivals, beside, len(sketch.returns)), sketch.robot, best)

    def _fields_for(self, by_scan: bool) -> _Fields:
        if by_scan not in self._fields:
            floor = self._floor
            occupied = floor.occupied
            surfaces = floor.scan_surfaces if by_scan else occupied
            walls = floor.walls & ~floor.unscanned if by_scan else floor.seen_walls
            clear = floor.known & (distance_to(occupied) >= _CLEAR_M)
            to_surface, free = distance_to(surfaces), floor.known & ~occupied
            signed = np.where(free, to_surface, CELL - distance_to(free))
            self._fields[by_scan] = _Fields(to_surface, signed, clear, walls)
        return self._fields[by_scan]

    def _peaks(self, sketch: Sketch, fields: _Fields) -> Generator[None, None, Array]:
        """Rows of x, y and yaw for the robot on the stored map, the best first."""
        # One complex correlation scores both the returns and the open floor.
        worth = (fields.to_surface <= _SQUARE_M).astype(np.float32) - fields.open
        stored = _coarse(worth) - 1j * (_coarse(fields.walls.astype(np.float32)) > 0)
        may_stand = _coarse((self._floor.known & ~self._floor.occupied).astype(np.float32)) > 0
        reach = math.ceil(_COARSE_REACH_M / _SQUARE_M) + 1
        shape = [fft.next_fast_len(max(side, reach) + reach + 1) for side in stored.shape]
        spectrum = fft.fft2(stored.astype(np.complex64), shape)
        returns, clear = (
            points[np.hypot(*points.T) < _COARSE_REACH_M]
            for points in (sketch.returns, _square_means(sketch.open))
        )
        peaks, work = [], 0
        for yaw in np.arange(_HEADINGS) * math.tau / _HEADINGS:
            live = np.zeros(shape, np.complex64)
            for points, value in ((clear, 1j), (returns, 1)):
                columns, rows = np.rint(Rigid(yaw=yaw).points(points) / _SQUARE_M).astype(int).T
                np.add.at(live, (rows, columns), value)
            scores = fft.ifft2(spectrum * fft.fft2(live).conj()).real
            scores = scores[: stored.shape[0], : stored.shape[1]] * may_stand
            tops = np.flatnonzero((scores > 1) & (scores >= cv2.dilate(scores, np.ones((5, 5)))))
            tops = tops[np.argsort(-scores.flat[tops].round(1), kind="stable")[:_PEAKS]]
            rows, columns = np.divmod(tops, scores.shape[1])
            xy = (np.column_stack([columns, rows]) + 0.5) * _SQUARE_M + self._corner
            peaks.append(np.column_stack([xy, np.full(len(xy), yaw), scores.flat[tops].round(1)]))
            if (work := work + live.size) > _SQUARES_PER_STEP:
                work = 0
                yield
        found = np.vstack(peaks)
        found = found[found[:, 3] >= _LEAST_SCORE * found[:, 3].max(initial=0.0)]
        return np.asarray(found[np.argsort(-found[:, 3], kind="stable"), :3])

    def _refined(self, poses: Array, sketch: Sketch, fields: _Fields) -> Array:
        """A pattern search from all of them at once."""
        returns = sketch.returns[:: math.ceil(len(sketch.returns) / _MOST_REFINED)]
        points = (returns[:, 0] + 1j * returns[:, 1]).astype(np.complex64) / CELL
        lever_m = max(float(np.abs(points).mean()) * CELL, 1.0)
        for stride in _STRIDES_M:
            tried = poses[:, None] + _NEIGHBOURS * (stride, stride, stride / lever_m)
            x, y, yaw = (tried.reshape(-1, 3) - (*(self._corner + CELL / 2), 0.0)).T
            turn, shift = np.exp(1j * yaw)[:, None], (x + 1j * y)[:, None] / CELL
            at = points * turn.astype(np.complex64) + shift.astype(np.complex64)
            cells = at.view(np.float32).reshape(*at.shape, 2)
            scores = cv2.remap(fields.likeness, cells, None, cv2.INTER_LINEAR).sum(axis=1)  # type: ignore[call-overload]
            poses = tried[np.arange(len(poses)), scores.reshape(len(poses), -1).argmax(axis=1)]
        return poses

    def _polished(self, pose: Array, sketch: Sketch, fields: _Fields) -> Array:
        """By least squares. An error in heading of half a degree is 0.3 m across an office."""

        def off(field: Array, at: Array, returns: Array) -> Array:
            cells = (Rigid(*at).points(returns) - self._corner) / CELL - 0.5
            return np.asarray(map_coordinates(field, cells.T[::-1], float, 1, mode="nearest"))

        apart = [abs(off(one, pose, sketch.returns)) for one in (fields.to_surface, fields.signed)]
        if not len(on_it := sketch.returns[np.maximum(*apart) <= _ON_IT_M]):
            return pose
        fitted = least_squares(
            lambda step: off(fields.signed, pose + step, on_it),
            np.zeros(3),
            bounds=(-_MOST_POLISH, _MOST_POLISH),
            loss="cauchy",
            f_scale=CELL / 2,
        )
        return np.asarray(pose + fitted.x)

    def _count(self, pose: Array, sketch: Sketch, fields: _Fields) -> Candidate:
        robot, grid = Rigid(*pose.tolist()), self._grid
        cells = grid.cells(robot.points(sketch.returns))
        clear = robot.points(sketch.open)
        through = np.unique(np.floor(clear[fields.walls[grid.cells(clear)]] / _SQUARE_M), axis=0)
        return Candidate(
            robot.after(Rigid(*sketch.robot).inverse),
            int((fields.to_surface[cells] <= _ON_IT_M).sum()),
            int(fields.open[cells].sum()) + len(through),
        )


def _verdict(
    best: Candidate, rivals: Sequence[Candidate], beside: Sequence[Candidate], seen: int
) -> Verdict:
    """A rival is ruled out only by what clashes with it, and never by lying off the map."""
    if best.fit < SURE_FIT:
        return "misfit"
    if best.agreeing < max(_LEAST_AGREEING, _LEAST_MAPPED * seen):
        return "too_little"
    lead = max(_LEAST_LEAD, _LEAD_SHARE * best.agreeing, best.clashing)
    could_slide = any(best.score - one.score < _LEAST_LEAD for one in beside)
    has_rival = any(
        one.agreeing >= _RIVAL_SHARE * best.agreeing and one.clashing < best.clashing + lead
        for one in rivals
    )
    return "ambiguous" if could_slide or has_rival else "sure"


def _distinct(poses: Array) -> Array:
    kept: list[Array] = []
    for pose in poses:
        if len(kept) < _MOST_CANDIDATES and all(_is_apart(pose, other) for other in kept):
            kept.append(pose)
    return np.array(kept)


def _is_apart(one: Array, other: Array) -> bool:
    return math.dist(one[:2], other[:2]) > _APART_M or abs(wrap(one[2] - other[2])) > _APART_RAD


def _square_means(points: Array) -> Array:
    """One point for each square that holds any."""
    x, y = np.floor(points / _SQUARE_M).T
    _, square, counts = np.unique(x + 1j * y, return_inverse=True, return_counts=True)
    return np.column_stack([np.bincount(square, axis) / counts for axis in points.T])


def _coarse(cells: Array) -> Array:
    """The mean over each square."""
    rows, columns = (side // 2 for side in cells.shape)
    return np.asarray(cells[: 2 * rows, : 2 * columns].reshape(rows, 2, columns, 2).mean((1, 3)))
