"""Keeps the robot's latest readings, and searches a stored map for them a little at a time."""

import math
from collections import deque
from collections.abc import Generator
from functools import cached_property

from agent_node.place.matching import Match, Matcher, Sketch
from agent_node.place.packing import floor_of
from agent_node.place.readings import Sensed, SurfaceReader, SurfaceReading
from sightline.geometry import Point
from sightline.place import PackedCells
from sightline.spatial.rigid import Rigid

_REACH_M, _DEPTH_REACH_M = 10.0, 5.0
_MOST_READINGS = 40  # over a longer drive, the live map and the stored one may bend apart
_AGAIN_M = 1.0  # the next search is due so much further on,
_AGAIN_GROWTH, _MOST_AGAIN_M = 1.3, 10.0  # and later each time, as in another building


class Aligner:
    def __init__(self, cells: PackedCells) -> None:
        self._cells = cells
        self.start_again()

    def start_again(self) -> None:
        """The pose has changed, so the readings so far do not lie with those to come."""
        self.reader = SurfaceReader(_REACH_M, _DEPTH_REACH_M)
        self._readings = deque[SurfaceReading](maxlen=_MOST_READINGS)
        self._search: Generator[None, None, Match] | None = None
        self._searched_at: Point | None = None
        self._again_m = _AGAIN_M
        self._has_news = False
        self.match: Match | None = None  # the latest

    @property
    def is_searching(self) -> bool:
        return self._search is not None

    def add(self, sensed: Sensed) -> None:
        if reading := self.reader.read(sensed):
            if self._readings and self._readings[-1].by_scan != reading.by_scan:
                self._readings.clear()
            self._readings.append(reading)
            self._has_news = True

    def search(self, believed: Rigid, at_once: bool = False) -> None:
        """Begin one if it is due; or `at_once`, if anything has been seen since the last."""
        if self._search or not self._has_news:
            return
        here = self._readings[-1].origin
        if self._searched_at and math.dist(here, self._searched_at) > self._again_m:
            self._again_m = min(self._again_m * _AGAIN_GROWTH, _MOST_AGAIN_M)
        elif self._searched_at and not at_once:
            return
        self._searched_at, self._has_news = here, False
        self._search = self._searching([*self._readings], believed)

    def work(self) -> Match | None:
        """Do a share of the search. Returns its result, once."""
        try:
            if self._search:
                next(self._search)
        except StopIteration as end:
            match: Match = end.value
            self._search, self.match = None, match
            return match
        return None

    def _searching(
        self, readings: list[SurfaceReading], believed: Rigid
    ) -> Generator[None, None, Match]:
        return (yield from self._matcher.match(Sketch(readings), believed))

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(floor_of(self._cells))
