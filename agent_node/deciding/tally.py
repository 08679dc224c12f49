"""What a count rests on: the things that are in it, those in doubt, and where more may hide."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from agent_node.deciding import grounds
from agent_node.deciding.grounds import Lack
from agent_node.deciding.view_gain import Interests
from agent_node.objects.distinct import Individual
from agent_node.objects.extent import ENOUGH_SIDES, sides_seen
from agent_node.objects.track import Track
from agent_node.resolving.choice import Choice

if TYPE_CHECKING:
    from agent_node.deciding.moment import Moment

_COUNTED = 0.5  # the probability from which a thing is in the count
_POSSIBLE = 0.15  # and from which it is worth a closer look
_LANDMARK_STAKE, _LANDMARK_SIDES, _LANDMARK_LOOKS = 0.5, 4, 5


@dataclass(frozen=True)
class Tally:
    moment: Moment
    choice: Choice

    @classmethod
    def of(cls, moment: Moment) -> Tally:
        return cls(moment, moment.now.choice(moment.ctx.leg))

    @cached_property
    def counted(self) -> list[Individual]:
        """Only what this mission has boxed. A remembered thing may have gone."""
        ctx = self.moment.ctx
        likely = {o.things[0] for o in self.choice.instances if o.confidence > _COUNTED}
        things = ctx.memory.distinct(ctx.leg.phrases[0].name)
        return [one for one in things if one.track in likely and _is_borne_out(one.track)]

    @property
    def tracks(self) -> list[Track]:
        """Of each thing that is counted."""
        return [one.track for one in self.counted]

    def lacks(self, thing: Track) -> list[Lack]:
        """The evidence that an arrival at it would still need."""
        option = next(o for o in self.choice.instances if o.things[0] is thing)
        return grounds.of_option(self.moment.now, option)

    def undecided(self) -> list[Track]:
        """Those that are not counted, though nothing has shown that they should not be."""
        ctx, counted = self.moment.ctx, self.tracks
        apart = {one.track for one in ctx.memory.distinct(ctx.leg.phrases[0].name)}
        return [
            thing
            for thing in self._possible()
            if thing not in counted and (thing in apart or not thing.pictures)
            if thing.evidence.lead >= 0 and self.lacks(thing)
        ]

    def chance_of_none(self) -> float:
        """That nothing seen suits the words. A landmark that was half seen can part it from all."""
        return math.prod(1 - option.confidence for option in self.choice.instances)

    def all_lacks(self) -> list[Lack]:
        """Of each thing that may be in the count, and of the landmarks."""
        lacks = [lack for thing in self._possible() for lack in self.lacks(thing)]
        return lacks + (grounds.of_landmarks(self.moment.now) if self._possible() else [])

    def doubted(self) -> list[Track]:
        """Those that a look would help, and that have had few looks of their own."""
        moment = self.moment
        wanting = (
            lack.thing
            for lack in self.all_lacks()
            if lack.remedy and (lack.remedy != "crop" or moment.needs_a_picture_to_crop(lack.thing))
        )
        return [
            thing
            for thing in dict.fromkeys(wanting)
            if self._looks_at(thing) < grounds.MOST_SECOND_LOOKS
        ]

    def to_go_round(self) -> list[Track]:
        """What the things are on or by. Its far side may hide another."""
        return [
            thing
            for thing in grounds.landmarks(self.moment.now)
            if self.choice.stakes[thing] > _LANDMARK_STAKE
            if sides_seen(thing) < _LANDMARK_SIDES and self._looks_at(thing) < _LANDMARK_LOOKS
        ]

    def add_doubts(self, interests: Interests) -> Interests:
        doubted, trusted = self.doubted(), self.moment.now.trusted
        interests.confirm(thing for thing in doubted if not trusted(thing))
        interests.recheck(filter(trusted, doubted))
        # A new side comes first, as it may show another behind.
        one_sided = [t for t in doubted if trusted(t) and sides_seen(t) < ENOUGH_SIDES]
        return interests.go_round([*one_sided, *self.to_go_round()])

    def _possible(self) -> list[Track]:
        things = (option.things[0] for option in self.choice.instances if option.chance > _POSSIBLE)
        counted = self.tracks
        return [thing for thing in things if thing in counted or not grounds.is_refuted(thing)]

    def _looks_at(self, thing: Track) -> int:
        return self.moment.leg.tries["recheck", (thing,)]


def _is_borne_out(thing: Track) -> bool:
    """Misses from two spots outweigh one box, and clear misses as many clear boxes."""
    boxed, clear = [vote.boxed for vote in thing.evidence.votes], thing.evidence.clear_looks
    seen_once = boxed.count(True) < 2 <= boxed.count(False)
    denied = clear(boxed=False) >= max(clear(boxed=True), 2)
    return bool(thing.pictures) and not (seen_once or denied)
