"""Where the lasting place's own frame lies in the robot's map frame."""

import math

from agent_node.mapping.given_map import GivenMap
from agent_node.place.aligner import Aligner
from agent_node.place.fit import MapFit
from agent_node.place.readings import Sensed
from sightline.geometry import Point, wrap
from sightline.place import PackedCells
from sightline.spatial.rigid import Rigid

_SNUG = 0.95  # where less of a reading agrees, another frame may fit better
_SAME_FRAME_M = 0.2  # two frames that differ by less, round the robot, are one
_WOBBLE_M, _WOBBLE_RAD = 0.3, 0.15  # a localiser strays this far from a frame that is right


class Placing:
    """The two are taken to be one frame, or as they last were, until a search shows otherwise."""

    def __init__(self, cells: PackedCells, last: Rigid, is_settled: bool = False) -> None:
        self._own = MapFit(cells)  # always tested, as the robot may be localised again at any time
        self.fit = self._own if last == Rigid() else self._own.in_frame(last)
        self.aligner = Aligner(cells)
        # A frame that fits, while the robot is on floor that says nothing of the one in use.
        self.rival: Rigid | None = None
        self._is_settled = is_settled  # a snug reading or a search has borne out the frame in use
        self._has_the_same_map = False

    def start_again(self) -> None:
        """After the pose has changed. The last word stands until enough has been seen afresh."""
        for test in (self._own, self.fit, self.aligner):
            test.start_again()

    def heed_map(self, given: GivenMap) -> None:
        """On the map that the place was made on, a small misfit is the localiser's error."""
        self._has_the_same_map = self._own.was_made_on(given)

    def weigh(self, sensed: Sensed) -> None:
        held, own = self.fit.holds, self._own
        self.fit.weigh(sensed)
        if own is not self.fit:
            own.weigh(sensed)
            is_as_good = self.fit.holds and (held or self.fit.share >= own.share)
            if own.holds_well and (self._has_the_same_map or not is_as_good):
                self.fit = own
        if self.fit.holds is not None:
            self.rival = None
        self.aligner.add(sensed)
        is_snug = self.fit is own and own.holds and own.latest_share >= _SNUG
        self._is_settled |= bool(is_snug)
        if not is_snug:  # a frame that was found by a search is kept true by more of them
            self.search(at_once=bool(held and not self.fit.holds))

    def search(self, at_once: bool = True) -> None:
        self.aligner.search(self.fit.frame, at_once)

    def work(self) -> bool:
        """Do a share of any search. Returns whether that has just ended in a sure match."""
        if (match := self.aligner.work()) is None or match.frame is None:
            return False
        self._heed(match.frame, match.robot)
        return True

    def _heed(self, found: Rigid, robot: Point) -> None:
        def differs(frame: Rigid | None, by_m: float = _SAME_FRAME_M) -> bool:
            return frame is None or found.after(frame.inverse).size_at(robot) > by_m

        if self.fit.holds is None:  # it may well be in an unmapped room that is like a mapped one
            self.rival = found if differs(self.rival) else self.rival
            return
        if self._has_the_same_map and self.fit is self._own and self.fit.holds:
            return
        is_own = not differs(Rigid(), _SAME_FRAME_M / 2)
        # Each change of frame makes the mission begin afresh, so it does not follow a wobble.
        is_wobble = self._is_settled and not is_own and _is_a_wobble(self.fit.frame, found, robot)
        self._is_settled = True
        if not self.fit.holds or (differs(self.fit.frame) and not is_wobble):
            self._own = self._own.in_frame(Rigid(), holds=is_own)
            self.fit = self._own if is_own else self._own.in_frame(found, holds=True)


def _is_a_wobble(old: Rigid, new: Rigid, robot: Point) -> bool:
    move = new.after(old.inverse)
    return math.dist(move.point(robot), robot) <= _WOBBLE_M and abs(wrap(move.yaw)) <= _WOBBLE_RAD


def frame_by_sight(cells: PackedCells, last: Rigid | None, sweep: Sensed | None) -> Rigid | None:
    """Where the place lies, by one sweep and no mission. None if that cannot be told.

    `last` is where a mission found it to lie, which stands unless the sweep speaks against it.
    """
    if sweep is None:
        return last
    placing = Placing(cells, last or Rigid(), is_settled=last is not None)
    placing.weigh(sweep)
    while placing.aligner.is_searching:
        placing.work()
    if placing.fit.holds is None:
        return None if placing.rival else last
    return placing.fit.frame if placing.fit.holds else None
