"""What a mission carries from step to step and from leg to leg."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from agent_node.mapping.coarse_depth import Sight
from agent_node.mapping.occupancy import Occupancy
from agent_node.objects.coverage import Coverage
from agent_node.objects.memory import Memory
from agent_node.objects.priors import prior_for_phrase
from agent_node.objects.sightings import file_sightings
from agent_node.objects.track import Reading
from agent_node.resolving.binding import passes_size_gate
from agent_node.resolving.choice import Option
from agent_node.resolving.unseen import Hint
from agent_node.routing.keep_outs import KeepOut
from sightline.geometry import Point
from sightline.instruction import Constraint, Instruction, Phrase
from sightline.records import (
    Detection,
    Grounding,
    GroundingRequest,
    LaterStep,
    LegReport,
    Sighting,
    Wanted,
)
from sightline.settings import Settings

_VISITS_SHOWN = 10
_HINTS_KEPT = 24


class Visit(NamedTuple):
    xy: Point
    step: int
    here: str


class Ctx:
    def __init__(self, instruction: Instruction, settings: Settings, start: Point) -> None:
        self.instruction, self.settings = instruction, settings
        self.uses = settings.mission.uses
        self.done: list[LegReport] = []
        self.avoid: list[KeepOut] = []
        self.lose_bearings(start)

    def lose_bearings(self, xy: Point) -> None:
        """Start again with nothing placed, as after a jump in localisation."""
        self.visited: list[Visit] = []
        self.spent: list[Point] = []
        self.crossed: list[tuple[Point, Point]] = []
        self.sightings: list[Sighting] = []
        self.way: Detection | None = None
        self.binding: Option | None = None
        self.trail: list[Point] = [xy]  # of this leg
        self._bearings: list[Detection] = []
        priors = {
            phrase.name: prior_for_phrase(phrase) if self.uses("class_prior") else None
            for constraint in self.instruction.constraints
            for phrase in constraint.walk()
        }
        self.floor = Occupancy(self.settings.robot, xy, self.settings.sensor)
        self.memory = Memory(priors, self.floor, self.settings.sensor)
        self.coverage = Coverage(self.floor.grid, priors, self.settings.sensor)

    @property
    def step(self) -> int:
        """The leg being driven, from 1."""
        return len(self.done) + 1

    @property
    def leg(self) -> Constraint:
        return self.instruction.legs[len(self.done)]

    @property
    def later_legs(self) -> tuple[Constraint, ...]:
        return self.instruction.legs[self.step :]

    @property
    def watched_keep_outs(self) -> tuple[Constraint, ...]:
        """The baseline asks about a keep-out only in the last leg, which it is said with."""
        return self.instruction.keep_outs if self.uses("routes") or not self.later_legs else ()

    def move(self, xy: Point) -> None:
        if math.dist(xy, self.trail[-1]) > 0.07:
            self.trail.append(xy)
            self.floor.add_pose(xy)

    def finish_leg(self, report: LegReport) -> None:
        self.done.append(report)
        self.binding, self.way, self.trail = None, None, self.trail[-1:]
        if not self.uses("memory"):
            self.memory.forget()
            self.coverage.forget()

    def leads(self, step: int | None = None) -> list[Sighting]:
        return [lead for lead in self.sightings if lead.step == (step or self.step)]

    def hints(self) -> list[Hint]:
        hints = [Hint(d.name, d.origin, d.bearing, 3.0, 12.0) for d in self._bearings]
        if self.way:
            hints.append(Hint(None, self.way.origin, self.way.bearing, 1.0, 0.5))
        for lead in () if self.uses("memory") else self.leads():
            if (seen := lead.detection) and seen.lift:
                hints.append(Hint(seen.name, seen.origin, seen.bearing, seen.lift.range - 1, 12.0))
        return hints

    def mission_for(
        self, step: int, request_id: str = "", look: str = "", pictures: int = 0
    ) -> GroundingRequest:
        """The question about one leg. It shows that leg's leads and searches, and no other's."""
        leg = self.instruction.legs[step - 1]
        candidates = _wanted(leg.phrases)
        named = [phrase for c in (leg, *self.watched_keep_outs) for phrase in c.walk()]
        anchors = _wanted(named, but=candidates)
        later: list[LaterStep] = []
        asked = candidates + anchors
        for number, other in enumerate(self.instruction.legs[step:], start=step + 1):
            if self.uses("memory"):  # one box serves every leg that names the thing
                wanted = _wanted(other.walk(), but=asked)
                asked += wanted
            else:
                wanted = _wanted(other.phrases)
            if wanted and self.uses("sightings"):
                later.append(LaterStep(step=number, text=other.text, wanted=wanted))
        searched = dict.fromkeys(v.here for v in self.visited if v.step == step and v.here)
        return GroundingRequest(
            id=request_id,
            look=look,
            pictures=pictures,
            instruction=self.instruction.text,
            step=step,
            step_text=leg.text,
            candidates=candidates,
            anchors=anchors,
            later=tuple(later),
            done=tuple(report.text for report in self.done),
            visited=tuple(searched)[-_VISITS_SHOWN:],
            leads=tuple(lead.what for lead in self.leads(step)),
        )

    def learn(self, request: GroundingRequest, answer: Grounding, sights: Sequence[Sight]) -> None:
        self.visited.append(Visit(sights[-1].view.base.xy, self.step, answer.here))
        self.way = answer.way
        file_sightings(self.sightings, answer.sightings, self.step)
        thoroughness = {wanted.name: 1.0 for wanted in request.candidates + request.anchors}
        boxes = [*answer.candidates, *answer.anchors]
        if self.uses("memory"):
            share = self.settings.sensor.sighting_share
            in_passing = {w.name: share for step in request.later for w in step.wanted}
            thoroughness = in_passing | thoroughness
            boxes += [seen.detection for seen in answer.sightings if seen.detection]
        else:
            self.memory.forget(but=self.binding.things if self.binding else ())
        by_index = {sight.view.image_index: sight for sight in sights}
        boxes = [box for box in boxes if box.image_index in by_index and box.name in thoroughness]
        for name, share in thoroughness.items():
            own = [box for box in boxes if box.name == name]
            readings = [r for box in own if (r := self._read(box, by_index[box.image_index]))]
            self.memory.observe(name, readings, own, sights, share if self.uses("memory") else 0.0)
            if readings:
                self.memory.join_across(name)
        self.coverage.add(sights, thoroughness)
        self._bearings = (self._bearings + [box for box in boxes if not box.lift])[-_HINTS_KEPT:]

    def _read(self, box: Detection, sight: Sight) -> Reading | None:
        if not box.lift or not passes_size_gate(box.lift, self.uses("class_prior")):
            return None
        view, (left, top, right, bottom) = sight.view, box.box
        angle = max((right - left) / view.camera.fx, (bottom - top) / view.camera.fy)
        picture, sensor = (view.look, view.image_index), self.settings.sensor
        return Reading(box, box.lift, self.step, picture, sensor.focal_px * angle, sensor)


def _wanted(phrases: Iterable[Phrase], but: tuple[Wanted, ...] = ()) -> tuple[Wanted, ...]:
    named: dict[str, Wanted] = {}
    for phrase in phrases:
        if all(phrase.name != other.name for other in but):
            named.setdefault(
                phrase.name, Wanted(name=phrase.name, noun=phrase.noun, text=phrase.text)
            )
    return tuple(named.values())
