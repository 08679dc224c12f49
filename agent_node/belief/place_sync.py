"""Brings what a place remembers into one mission's map, memory and coverage."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from agent_node.mapping.occupancy import Occupancy
from agent_node.mapping.saved import Saved
from agent_node.objects.coverage import Coverage
from agent_node.objects.memory import Memory
from agent_node.objects.naming import moves_by_itself
from agent_node.objects.recalled import RecalledTrack
from agent_node.objects.track import Track
from agent_node.place.packing import unpack
from agent_node.place.recall import Recall
from agent_node.place.searches import restore_searches
from agent_node.place.things import recall_things
from sightline.geometry import Point
from sightline.instruction import Constraint, Instruction, Phrase
from sightline.place import Place

_BELIEVED = 0.6
_SAME_THING_M = 0.5


@dataclass(frozen=True)
class PlaceSync:
    recall: Recall
    instruction: Instruction
    asked: Mapping[str, Phrase]
    floor: Occupancy
    memory: Memory
    coverage: Coverage
    keeps_things: bool  # or else only the map is taken up

    def stored_floor(self) -> Saved | None:
        place = self.recall.place
        return unpack(place.floor) if place and place.floor else None

    def take_up(self, robot: Point) -> None:
        """Fill in, from the place that fits, whatever the mission has not seen for itself."""
        if stored := self.stored_floor():
            self.floor.restore(stored)
        if place := self._with_things:
            self.memory.things.heed(place.corrections)
            crowded = self.match_things(robot)
            now, frame = self.recall.now, self.recall.frame_in_use
            restore_searches(self.coverage, place.searches, self.asked, now, frame)
            living = [name for name, phrase in self.asked.items() if moves_by_itself(phrase.noun)]
            self.coverage.forget([*sorted(self._barred & self.asked.keys()), *crowded, *living])

    def match_things(self, robot: Point) -> list[str]:
        """Make candidates of the place's things. Returns the names that have too many."""
        if not (place := self._with_things):
            return []
        now = self.recall.now
        return recall_things(self.memory, place.things, self.asked, self._barred, robot, now)

    def knows_the_floor(self, needs_glossary: bool) -> bool:
        """Whether a first look all round would only show what the place holds already.

        It would not if it brings a glossary, by which new words may find things in the place.
        """
        if not (place := self._with_things):
            return False
        new = any(name != p.noun or not self.memory.of(name) for name, p in self.asked.items())
        return not (new and needs_glossary and any(thing.appearance for thing in place.things))

    def rule_out(self, leg: Constraint | None) -> None:
        """Hide the things that the user has said this leg's words do not mean."""
        spots = self.recall.not_meant_by(leg) if leg else []
        self.memory.ruled_out = {leg.phrases[0].name: spots} if leg and spots else {}

    def drop_gone(self, name: str, stood_by: Collection[Track]) -> None:
        """After a look. A thing that was moved may be anywhere, so earlier searches are void."""
        if any(map(_was_believed, self.memory.drop_gone(name, stood_by))):
            self.coverage.forget([name])

    def gone_note(self, leg: Constraint) -> str:
        """Which of a leg's remembered things are not where they were, in words."""
        names = {phrase.name for phrase in leg.walk()}
        return "; ".join(
            "the {} that was at ({:.1f}, {:.1f}) is gone from there".format(lost.name, *lost.centre)
            for lost in self.memory.gone
            if lost.name in names and _was_believed(lost)
            if not any(
                track.pictures and math.dist(track.position, lost.position) < _SAME_THING_M
                for track in self.memory.of(lost.name)
            )
        )

    @property
    def _with_things(self) -> Place | None:
        place = self.recall.place
        return place if place and place.floor and self.keeps_things else None

    @property
    def _barred(self) -> set[str]:
        return {p.name for keep_out in self.instruction.keep_outs for p in keep_out.walk()}


def _was_believed(lost: RecalledTrack) -> bool:
    return lost.first_belief >= min(_BELIEVED, lost.best.sensor.done_belief)
