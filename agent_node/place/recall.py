"""Which remembered place a mission is in, if any, and what its sentence may refer to there."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from agent_node.mapping.given_map import GivenMap
from agent_node.place import fading
from agent_node.place.fit import MapFit
from agent_node.place.moving import moved_names, moved_place, taken_back
from agent_node.place.names import find_name, points_in
from agent_node.place.placing import Placing
from agent_node.place.readings import Sensed
from sightline.errors import SightlineError
from sightline.events import Map, Recalled
from sightline.geometry import Point3, Pose
from sightline.grammar.recall import with_its_looks
from sightline.grammar.spelling import as_written
from sightline.instruction import Constraint, Instruction, Phrase
from sightline.place import Errand, Name, Place, RuledOut
from sightline.spatial.rigid import Rigid

NOTHING_TO_RULE_OUT = "there is nothing to rule out: the robot has not just gone to a thing"
NOTHING_TO_CHECK = "there is nothing to check: the robot has not just answered a question"
_NOT_ALIGNED = {  # by the search's verdict
    "ambiguous": ", and could be aligned to it in more than one way",
    "too_little": ", and too little has been seen to align it",
}


class Learnt(NamedTuple):
    """A mission's addition to what is remembered."""

    before: Place
    after: Place
    lasting: bool  # `before` is the first place that it was offered, which is the one on disk
    frame: Pose | None = None  # that place's in the map frame. Both are given in its own.


class Recall:
    """A place is used only once its map has been seen to fit, and only for as long as it does.

    All that it gives is in the robot's map frame, wherever the lasting place's own frame lies.
    """

    def __init__(self, recalled: Recalled | None = None, may_ask: bool = False) -> None:
        self.may_ask = may_ask  # the user is there to say which thing is meant
        self.is_kept = recalled is not None  # a later mission will profit from this one
        self.now = recalled.wall_time if recalled else 0.0
        self._places = [*recalled.places] if recalled else []
        self._stored = self._places[0] if self._places else Place()  # in its own frame
        self._stored_zones = self._stored.zones  # they may change as it runs
        self._ruled_out: tuple[RuledOut, ...] = ()
        self._rules_out_arrival = False
        self._points: tuple[Name, ...] = ()  # that the sentence gives by their coordinates
        self.frame = Rigid()  # the lasting place's
        if recalled and recalled.frame and self._stored.floor:
            self._lay_at(Rigid(*recalled.frame))
        self.start_again()

    def start_again(self) -> None:
        """Test each map afresh, as after a jump in localisation."""
        self._placing = Placing(self._stored.floor, self.frame) if self._stored.floor else None
        self._other_fits = [MapFit(p.floor) if p.floor else None for p in self._places[1:]]
        self._disowned: set[int] = set()
        self._chosen = self._first_that_fits()

    def test_again(self) -> None:
        """After a correction to the pose. The place in use stays so until it is seen not to fit."""
        if self._placing:
            self._placing.start_again()
        for fit in filter(None, self._other_fits):
            fit.start_again()
        self._disowned.clear()

    @property
    def zones(self) -> tuple[Name, ...]:
        return moved_names(self._stored_zones, self.frame)

    @zones.setter
    def zones(self, stored: tuple[Name, ...]) -> None:
        self._stored_zones = stored

    @property
    def rival(self) -> Rigid | None:
        """Where else the lasting place may lie, if it has zones for that to matter to."""
        return self._placing.rival if self._placing and self._stored_zones else None

    @property
    def is_lost(self) -> bool:
        """Whether the lasting place is known not to lie where it is taken to."""
        return bool(self._placing and self._placing.fit.holds is not None and not self.is_at_home)

    @property
    def is_searching(self) -> bool:
        return bool(self._placing and self._placing.aligner.is_searching)

    @property
    def may_be_found(self) -> bool:
        """Whether seeing more could show where the lasting place lies."""
        return self._verdict != "misfit"

    @property
    def sees_all_round(self) -> bool:
        return bool(self._placing and self._placing.aligner.reader.sees_all_round)

    @property
    def known_frame(self) -> Pose | None:
        """The lasting place's, while its map fits."""
        return Pose(*self.frame) if self._placing and self.is_at_home else None

    @property
    def frame_in_use(self) -> Rigid:
        """That of the searches of `place`, which are too many to move before they are needed."""
        return self.frame if self.is_at_home else Rigid()

    @property
    def is_confirmed(self) -> bool:
        """Whether the lasting place's map fits well, by what was seen since the last correction."""
        return bool(self.is_at_home and (fit := self._fits[0]) and fit.holds_well)

    @property
    def place(self) -> Place | None:
        return None if self._chosen is None else self._places[self._chosen]

    @property
    def is_at_home(self) -> bool:
        """Whether the lasting place is the one in use."""
        return self._chosen == 0

    @property
    def undecided(self) -> bool:
        return self._chosen is None and any(fit and fit.holds is None for fit in self._fits)

    @property
    def has_sensed(self) -> bool:
        return any(fit and fit.tried for fit in self._fits)

    @property
    def names(self) -> tuple[Name, ...]:
        stored = self._places[0].names if self._places else ()
        if self.frame == Rigid():
            return stored
        return (*stored, *moved_names(self._points, self.frame))

    def heed_points(self, text: str) -> None:
        """People read coordinates off the place's own map, so they move with its names."""
        self._points = tuple(points_in(text))

    @property
    def ruled_out(self) -> tuple[RuledOut, ...]:
        """The user's latest word on some words undoes an earlier choice for them."""
        mine = self._ruled_out
        if self._rules_out_arrival and self._errand and (arrival := self._errand.arrival):
            words = _words(arrival.instruction.legs[0])  # now, as the place may have been aligned
            mine = (RuledOut(words=words, position=arrival.position, at=self.now), *mine)
        said = {one.words for one in mine}
        earlier = self.place.ruled_out if self.place else ()
        every = [one for one in earlier if not (one.instead and one.words in said)]
        every += mine
        return tuple(one for one in every if fading.is_worth_keeping(one, self.now))

    def heed_map(self, given: Map, occupied_from: int) -> None:
        if self._placing:
            self._placing.heed_map(GivenMap(given, occupied_from))

    def weigh(self, sensed: Sensed) -> None:
        """`place` and `frame` may change."""
        if self._placing:
            self._placing.weigh(sensed)
        for index, fit in enumerate(self._other_fits, start=1):
            if fit and self._chosen in (None, index) and index not in self._disowned:
                fit.weigh(sensed)
        self._choose()

    def search(self) -> None:
        """Begin a search for where the lasting place lies, if there is anything new to go by."""
        if self._placing:
            self._placing.search()

    def work(self) -> None:
        """Do a share of any search. `place` and `frame` may change."""
        if self._placing and self._placing.work():
            self._disowned.discard(0)
            self._choose()

    def doubt(self, ended: bool) -> str:
        """Why the lasting place is not in use, if it is not."""
        fit = self._placing.fit if self._placing and self._chosen != 0 else None
        if fit and self.is_lost:
            why = f"does not fit what the robot sees ({fit.share:.0%} of it agrees)"
            why += _NOT_ALIGNED.get(self._verdict, "")
        elif fit and fit.tried and ended:
            why = "has nothing in common with what the robot saw"
        else:
            return ""
        return f"the remembered map {why}, so that place is neither used nor changed"

    @property
    def note(self) -> str:
        """For the mission's final reason."""
        if self.frame == Rigid() or not self.is_at_home:
            return self.doubt(ended=True)
        x, y, yaw = self.frame
        where = f"({x:.1f}, {y:.1f}), turned by {math.degrees(yaw):.0f} degrees"
        return f"the remembered place was aligned, with its origin at {where}"

    def unplaced(self, what: str) -> SightlineError:
        cure = "if that map is wrong, `sightline place DIR forget --map` drops it alone"
        if self.may_be_found:
            cure = "localise the robot, or move it to where it sees more; " + cure
        return SightlineError(f"{what} cannot be placed: {self.doubt(ended=False)}; {cure}")

    def named(self, phrase: Phrase) -> Name:
        """Of a phrase that `is_named`. On a map that does not fit, the mission cannot go on."""
        name = find_name(self.names, phrase)
        if self.is_lost:
            raise self.unplaced(f'"{name.name}"')
        return name

    def not_meant_by(self, constraint: Constraint) -> list[Point3]:
        barred = (one for one in self.ruled_out if fading.still_holds(one, self.now))
        return [one.position for one in barred if one.words == _words(constraint)]

    def meant_by(self, constraint: Constraint) -> Point3 | None:
        """Where the thing is that the user last chose for these words."""
        chosen = [one for one in self.ruled_out if one.instead and one.words == _words(constraint)]
        return chosen[-1].instead if chosen else None

    def rule_out(
        self, constraint: Constraint, spots: Iterable[Point3], instead: Point3 | None = None
    ) -> None:
        """The user says that its words do not mean the things at these spots."""
        words = _words(constraint)
        self._ruled_out += tuple(
            RuledOut(words=words, position=spot, at=self.now, instead=instead) for spot in spots
        )

    def rule_out_arrival(self) -> Instruction:
        """For "not that one". Returns what is left to do."""
        arrival = self._errand.arrival if self._errand else None
        if arrival is None:
            raise SightlineError(NOTHING_TO_RULE_OUT)
        self._rules_out_arrival = True
        said = ", then ".join(constraint.text for constraint in arrival.instruction.legs)
        said += ", but not the one at ({:.1f}, {:.1f})".format(*arrival.position)
        said += "".join(f"; {keep_out.text}" for keep_out in arrival.instruction.keep_outs)
        return arrival.instruction.model_copy(update={"text": said})

    def ask_again(self) -> Instruction:
        """For "go and check". If several things suit a find, the answer was the nearest."""
        if not (self._errand and (asked := self._errand.question)):
            raise SightlineError(NOTHING_TO_CHECK)
        (question,) = asked.legs
        if question.from_memory:
            nearest = question.phrases[0].model_copy(update={"indefinite": True})
            question = question.model_copy(update={"phrases": (nearest,)})
        said = "; ".join([question.text, *(keep_out.text for keep_out in asked.keep_outs)])
        legs = tuple(with_its_looks(question))
        return asked.model_copy(update={"text": said, "legs": legs})

    def learnt(self, after: Place) -> Learnt:
        if not self.is_at_home:
            return Learnt(self.place or Place(), after, lasting=False)
        if self.frame == Rigid():
            return Learnt(self._stored, after, lasting=True)
        after = taken_back(self._stored, self._places[0], after, self.frame)
        return Learnt(self._stored, after, lasting=True, frame=Pose(*self.frame))

    def _choose(self) -> None:
        if self._placing and (frame := self._placing.fit.frame) != self.frame:
            self._lay_at(frame)
            self._disowned.discard(0)
            self._chosen = None
        if self._chosen is not None and (fit := self._fits[self._chosen]) and not fit.holds:
            self._disowned.add(self._chosen)
            self._chosen = None  # and no other until the next reading
        else:
            self._chosen = self._first_that_fits()

    def _lay_at(self, frame: Rigid) -> None:
        self.frame, self._places[0] = frame, moved_place(self._stored, frame)

    @property
    def _fits(self) -> list[MapFit | None]:
        """Of each place that has a map."""
        lasting = self._placing.fit if self._placing else None
        return [lasting, *self._other_fits] if self._places else []

    @property
    def _verdict(self) -> str:
        match = self._placing and self._placing.aligner.match
        return match.verdict if match else ""

    @property
    def _errand(self) -> Errand | None:
        errands = (place.errand for place in self._places if place.errand)
        return max(errands, key=lambda errand: errand.at, default=None)

    def _first_that_fits(self) -> int | None:
        fitting = (index for index, fit in enumerate(self._fits) if fit is None or fit.holds)
        return next((index for index in fitting if index not in self._disowned), None)


def _words(constraint: Constraint) -> str:
    return " and ".join(as_written(phrase.text) for phrase in constraint.phrases)
