"""What a count rests on: the things that are in it, and those in doubt."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from agent_node.objects.extent import ENOUGH_SIDES, sides_seen
from agent_node.objects.track import Track
from agent_node.policy import evidence
from agent_node.policy.assessment import Assessment
from agent_node.policy.need import Need, is_settled
from agent_node.reference_resolution.choice import LIKELY
from agent_node.reference_resolution.explanations import listed_places

_POSSIBLE = 0.15  # the probability from which a thing is worth a closer look
_LANDMARK_SIDES = 4


@dataclass(frozen=True)
class Tally:
    now: Assessment

    @property
    def things(self) -> list[Track]:
        return [one.track for one in self.now.counted]

    @property
    def is_yes(self) -> bool:
        return self.now.ctx.leg.kind == "exists" and len(self.things) >= self._few

    @cached_property
    def proof(self) -> list[Track]:
        """The things that make it a yes, once they and the landmarks lack nothing."""
        settled = [thing for thing in self.things if not self._lacks[thing]]
        is_proved = self.is_yes and len(settled) >= self._few
        return settled if is_proved and not evidence.of_landmarks(self.now) else []

    def needs(self) -> Iterator[Need]:
        """Of the things that were seen. Those that the answer does not rest on only earn looks."""
        now = self.now
        claimed = self.proof or (self.things if self.is_yes or now.ctx.leg.kind == "count" else [])
        yield from evidence.unjudged(now, claimed) if claimed else ()
        if self.proof:
            return
        yield from self._of_each(claimed)
        for need in evidence.of_landmarks(now) if self._lacks else ():
            yield need if claimed else need._replace(code=None)
        yield from self._of_none()
        if not now.all_in_view:
            yield from (
                Need(None, "another may be behind", "other side", t) for t in self._hiding()
            )

    def _of_each(self, claimed: list[Track]) -> Iterator[Need]:
        lacking, undecided = [thing for thing in claimed if self._lacks[thing]], self._undecided()
        for thing, lacks in self._lacks.items():
            if thing in lacking:
                text = f"{len(lacking)} of them in doubt, as {self._lacks[lacking[0]][0].text}"
                yield from (need._replace(text=text) for need in lacks)
            elif thing in undecided:
                places = listed_places([one.centre for one in undecided])
                text = f"{len(undecided)} more could not be ruled out{places}"
                yield from (need._replace(code="undecided", text=text) for need in lacks)
            else:
                yield from (need._replace(code=None) for need in lacks)

    def _of_none(self) -> Iterator[Need]:
        """A landmark that was only half seen can part a thing from it."""
        none = math.prod(1 - option.confidence for option in self.now.choice().instances)
        if not (self.things or self._undecided()) and none < evidence.DONE_CONFIDENCE:
            text = f"there is a {1 - none:.0%} chance that one of those seen suits the words"
            yield Need("undecided", text)

    @property
    def _few(self) -> int:
        """How many make it a yes: "are there two chairs?"."""
        return self.now.ctx.leg.phrases[0].count or 1

    @cached_property
    def _lacks(self) -> dict[Track, list[Need]]:
        """For each thing that may be in the count, what an arrival at it would still need."""
        if shown := dict(self.now.all_in_view):
            return {
                thing: []
                if thing in shown and evidence.is_vouched_for(thing, shown[thing])
                else evidence.of_option(self.now, option)
                for option in self.now.choice().instances
                if (thing := option.things[0]) in self.things
            }
        return {
            option.things[0]: evidence.of_option(self.now, option)
            for option in self.now.choice().instances
            if option.things[0] in self.things
            or (option.chance > _POSSIBLE and not evidence.is_refuted(option.things[0]))
        }

    def _undecided(self) -> list[Track]:
        """Those that are not counted, though nothing has shown that they should not be."""
        ctx, counted = self.now.ctx, self.things
        apart = {one.track for one in ctx.memory.distinct(ctx.leg.phrases[0].name)}
        return [
            thing
            for thing, lacks in self._lacks.items()
            if lacks and thing not in counted and (thing in apart or not thing.pictures)
            if thing.evidence.lead >= 0 and not self.is_yes
        ]

    def _hiding(self) -> Iterator[Track]:
        """What may hide another: a thing in doubt, and what the things are on or by."""
        for thing, lacks in self._lacks.items():
            if (
                not is_settled(lacks)
                and self.now.trusted(thing)
                and sides_seen(thing) < ENOUGH_SIDES
            ):
                yield thing
        for thing in evidence.landmarks(self.now):
            if self.now.choice().stakes[thing] > LIKELY and sides_seen(thing) < _LANDMARK_SIDES:
                yield thing
