"""Which remembered place a mission is in, if any, and what its sentence may refer to there."""

from collections.abc import Iterable
from typing import NamedTuple

from agent_node.place import fading
from agent_node.place.fit import MapFit, Sensed
from agent_node.place.names import find_name
from sightline.errors import SightlineError
from sightline.events import Recalled
from sightline.geometry import Point3
from sightline.grammar.recall import with_its_looks
from sightline.grammar.spelling import as_written
from sightline.instruction import Constraint, Instruction, Phrase
from sightline.place import Errand, Name, Place, RuledOut

NOTHING_TO_RULE_OUT = "there is nothing to rule out: the robot has not just gone to a thing"
NOTHING_TO_CHECK = "there is nothing to check: the robot has not just answered a question"


class Learnt(NamedTuple):
    """A mission's addition to what is remembered."""

    before: Place
    after: Place
    lasting: bool  # `before` is the first place that it was offered, which is the one on disk


class Recall:
    """A place is used only once its map has been seen to fit, and only for as long as it does."""

    def __init__(self, recalled: Recalled | None = None, may_ask: bool = False) -> None:
        self.may_ask = may_ask  # the user is there to say which thing is meant
        self.is_kept = recalled is not None  # a later mission will profit from this one
        self.now = recalled.wall_time if recalled else 0.0
        self._places = recalled.places if recalled else ()
        self._ruled_out: tuple[RuledOut, ...] = ()
        self.zones = self._places[0].zones if self._places else ()  # they may change as it runs
        self.start_again()

    def start_again(self) -> None:
        """Test each map afresh, as after a jump in localisation."""
        self._fits = [MapFit(place.floor) if place.floor else None for place in self._places]
        self._disowned: set[int] = set()
        self._chosen = self._first_that_fits()

    def test_again(self) -> None:
        """After a correction to the pose. The place in use stays so until it is seen not to fit."""
        for fit in filter(None, self._fits):
            fit.start_again()
        self._disowned.clear()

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
        return self._places[0].names if self._places else ()

    @property
    def ruled_out(self) -> tuple[RuledOut, ...]:
        """The user's latest word on some words undoes an earlier choice for them."""
        said = {one.words for one in self._ruled_out}
        earlier = self.place.ruled_out if self.place else ()
        every = [one for one in earlier if not (one.instead and one.words in said)]
        every += self._ruled_out
        return tuple(one for one in every if fading.is_worth_keeping(one, self.now))

    def weigh(self, sensed: Sensed) -> None:
        """`place` may change: from None to one that fits, or back."""
        for index, fit in enumerate(self._fits):
            if fit and self._chosen in (None, index) and index not in self._disowned:
                fit.weigh(sensed)
        if self._chosen is None:
            self._chosen = self._first_that_fits()
        elif (fit := self._fits[self._chosen]) and not fit.holds:
            self._disowned.add(self._chosen)
            self._chosen = None

    def doubt(self, ended: bool) -> str:
        """Why the lasting place is not in use, if it is not."""
        fit = self._fits[0] if self._fits and self._chosen != 0 else None
        if fit and fit.holds is False:
            why = f"does not fit what the robot sees ({fit.share:.0%} of it agrees)"
        elif fit and fit.tried and ended:
            why = "has nothing in common with what the robot saw"
        else:
            return ""
        return f"the remembered map {why}, so that place is neither used nor changed"

    def named(self, phrase: Phrase) -> Name:
        """Of a phrase that `is_named`. On a map that does not fit, the mission cannot go on."""
        name = find_name(self.names, phrase)
        self._check_placed(f'"{name.name}"')
        return name

    def check_zones(self) -> None:
        """No mission goes on if it cannot tell where the no-go zones are."""
        if self.zones:
            self._check_placed("the no-go zones")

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
        self.rule_out(arrival.instruction.legs[0], [arrival.position])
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
        return Learnt(self.place or Place(), after, lasting=self.is_at_home)

    def _check_placed(self, what: str) -> None:
        if doubt := self.doubt(ended=False):
            cure = "if that map is wrong, `sightline place DIR forget --map` drops it alone"
            raise SightlineError(f"{what} cannot be placed: {doubt}; {cure}")

    @property
    def _errand(self) -> Errand | None:
        errands = (place.errand for place in self._places if place.errand)
        return max(errands, key=lambda errand: errand.at, default=None)

    def _first_that_fits(self) -> int | None:
        fitting = (index for index, fit in enumerate(self._fits) if fit is None or fit.holds)
        return next(fitting, None)


def _words(constraint: Constraint) -> str:
    return " and ".join(as_written(phrase.text) for phrase in constraint.phrases)
