"""What a mission carries from step to step and from leg to leg: its view of the place."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from agent_node.deciding import remembering, requests
from agent_node.deciding.awaited import Asked, Awaited
from agent_node.deciding.leg import LegState
from agent_node.deciding.strategies import choose_strategies
from agent_node.mapping.coarse_depth import Sight
from agent_node.mapping.occupancy import Occupancy
from agent_node.objects.bearings import Bearing, cross_bearings
from agent_node.objects.coverage import IN_PASSING, Coverage
from agent_node.objects.lying import laid_flat
from agent_node.objects.memory import Memory
from agent_node.objects.priors import prior_for_phrase
from agent_node.objects.readings import read_look
from agent_node.objects.sightings import file_sightings
from agent_node.objects.things import Question
from agent_node.objects.track import Track
from agent_node.place.fit import Sensed
from agent_node.place.recall import Recall
from agent_node.resolving.binding import passes_size_gate
from agent_node.resolving.room_words import to_box
from agent_node.resolving.unseen import BOX_HINT_STRENGTH, Hint, Way
from agent_node.rooms.layout import Layout, Surveyor
from agent_node.routing.keep_outs import KeepOut
from sightline.appearance import IN_THE_PHOTO, Like
from sightline.geometry import Point, Pose
from sightline.instruction import Constraint, Instruction
from sightline.place import Arrival
from sightline.records import (
    MOST_OTHERS,
    Detection,
    Finding,
    Grounding,
    GroundingRequest,
    LegReport,
    Sighting,
)
from sightline.settings import Settings

_PASSING_SHARE = 0.5  # of the recall, for a thing that is listed only if it is among the largest
_SHORT_LIST_SHARE = 0.8  # where the list had room for more
_M2_PER_LOOK = 500.0  # on a floor of n times this, the rough layout lasts for n looks
_TRAIL_SPACING_M = 0.07
_DEPTHLESS_KEPT = 24
_DEPTHLESS_BEYOND_M = 3.0  # a box with no depth is taken to be further off than this
# A way's depth is that of what shows through it, or of its frame. The opening is nearer than that.
_WAY_RANGE_SHARE, _WAY_RANGES_M = 0.6, (1.0, 3.0)


class Visit(NamedTuple):
    xy: Point
    step: int  # the leg's number
    here: str
    room: str = ""  # the model's word for the kind of room


def _of_leg(name: str) -> Any:
    return property(
        lambda ctx: getattr(ctx.leg_state, name),
        lambda ctx, value: setattr(ctx.leg_state, name, value),
    )


def _leads_to_things(leg: Constraint) -> bool:
    is_drive = leg.kind in ("goto", "pass_near", "pass_between")
    return is_drive and all(p.is_thing and not (p.is_doorway or p.from_robot) for p in leg.phrases)


class Ctx:
    def __init__(
        self,
        instruction: Instruction,
        settings: Settings,
        start: Point,
        recall: Recall | None = None,
        like: Like | None = None,
    ) -> None:
        self.instruction, self.settings, self.recall = instruction, settings, recall or Recall()
        self.asked = {p.name: p for c in instruction.constraints for p in to_box(c)}  # to box
        pictured = (p.noun for name, p in self.asked.items() if IN_THE_PHOTO in name)
        self._like = like and like.model_copy(update={"noun": next(pictured, "")})
        self.strategies = choose_strategies(settings.mission, instruction)
        self.done: list[LegReport] = []  # the last is `active` while it is left open
        self.left_open: LegState | None = None
        self.answer: Finding | None = None  # of a question's leg, if it closed with one
        self.guess: Finding | None = None  # the best answer so far, however little it rests on
        self.avoid: list[KeepOut] = []
        self.passed_unseen: dict[Constraint, float] = {}  # as of the last leg to close
        # All the rest is tied to the map's frame, and goes with the bearings.
        self.floor, self.memory, self.coverage = self._empty_maps(start)
        self.leg_state = self._new_leg(start)
        self.track = [start]  # where the robot has driven, over all the legs
        self.visited: list[Visit] = []
        self.failed_goals: list[Point] = []
        self.refusals: list[Point] = []  # where the base would not follow a route
        self.crossed: list[tuple[Point, Point]] = []
        self.sightings: list[Sighting] = []
        self._depthless: list[Bearing] = []
        self._surveyor = Surveyor(self.recall.names)
        self._rough: tuple[Layout, int] | None = None  # with the number of looks when it was made
        self.arrival: Arrival | None = None  # the last thing that a leg ended at
        self.awaited = Awaited()
        self.last_request: GroundingRequest | None = None  # of those that were answered with boxes
        remembering.take_up(self)

    def lose_bearings(self, xy: Point) -> None:
        """Start again with nothing placed, as after a jump in localisation."""
        self.floor, self.memory, self.coverage = self._empty_maps(xy)
        waits_until = self.leg_state.waits_until  # time does not hang on the bearings
        self.leg_state, self._rough, self.guess = self._new_leg(xy), None, None
        self.leg_state.waits_until = waits_until
        self.track, self.visited, self.failed_goals, self.crossed = [xy], [], [], []
        self.sightings, self._depthless, self.refusals, self.arrival = [], [], [], None
        remembering.take_up(self)

    def recognise(self, sensed: Sensed) -> bool:
        """Take up a remembered place once it fits. False if one in use turns out not to."""
        before = self.recall.place
        self.recall.weigh(sensed)
        if before is None and self.recall.place:
            remembering.take_up(self)
        return before is None or self.recall.place is before

    @property
    def errand_start(self) -> Pose | None:
        """Where the last mission that drove began."""
        place = self.recall.place
        return place.errand.start if place and place.errand else None

    @property
    def leg_number(self) -> int:
        """Of the leg being driven, from 1."""
        return len(self.done) + 1

    @property
    def leg(self) -> Constraint:
        return self.instruction.legs[len(self.done)]

    @property
    def later_legs(self) -> tuple[Constraint, ...]:
        return self.instruction.legs[self.leg_number :]

    @property
    def is_on_the_way(self) -> bool:
        """Whether it is enough to have been at this leg's end, wherever the robot is by now.

        It is not for the last leg, or before a turn or a move, which begins from there.
        """
        return bool(self.later_legs) and all(map(_leads_to_things, (self.leg, self.later_legs[0])))

    @property
    def awaiting(self) -> list[Asked]:
        """The unanswered questions of this leg and those before it."""
        return self.awaited.up_to(self.leg_number)

    @property
    def watched_keep_outs(self) -> tuple[Constraint, ...]:
        return self.strategies.router.watched_keep_outs(self)

    def move(self, xy: Point) -> None:
        trail = self.leg_state.trail
        if math.dist(xy, trail[-1]) > _TRAIL_SPACING_M:
            trail.append(xy)
            self.track.append(xy)
            self.floor.add_pose(xy)
            if (way := self.way_on()) and way.is_reached_at(xy):
                self.leg_state.way = None  # the robot can see for itself from here

    def finish_leg(self, report: LegReport) -> None:
        if gone := remembering.gone_note(self):
            report = report.model_copy(update={"reason": f"{report.reason}; {gone}"})
        if report.state != "missed":
            self.arrival = remembering.arrival_at_binding(self) or self.arrival
        self._next_leg(report)

    def leave_open(self, arrived: Pose) -> None:
        """Go on to the next leg before this one's verdict."""
        self.leg_state.went_on_from, self.left_open = arrived, self.leg_state
        self._next_leg(LegReport(kind=self.leg.kind, text=self.leg.text, state="active"))

    def reopen(self) -> None:
        """Make the leg that was left open the current one again."""
        if self.left_open:
            self.done.pop()
            self.left_open.next_leg = self.leg_state
            self.leg_state, self.left_open = self.left_open, None
            remembering.rule_out(self)

    def turn_back(self) -> None:
        """The reopened leg needs more of the robot, so the next one's start counts for nothing."""
        state = self.leg_state
        state.trail += state.next_leg.trail if state.next_leg else []
        state.went_on_from = state.next_leg = None

    def _next_leg(self, report: LegReport) -> None:
        self.done.append(report)
        self.leg_state = self.leg_state.next_leg or self._new_leg(self.leg_state.trail[-1])
        self.strategies.retention.after_leg(self)
        remembering.rule_out(self)

    def leads(self, step: int | None = None) -> list[Sighting]:
        """The sightings for the leg of that number, or else for this one."""
        return [lead for lead in self.sightings if lead.step == (step or self.leg_number)]

    @property
    def needs_glossary(self) -> bool:
        return self.settings.model.backend == "local" and self.memory.things.words is None

    @property
    def knows_rooms(self) -> bool:
        """Whether things were noted in passing, without which the rooms' kinds cannot be told."""
        return self.recall.is_kept or bool(self.last_request and self.last_request.survey)

    def layout(self) -> Layout:
        """The rooms. They cost nothing until they are asked for."""
        earlier = self.recall.place.rooms if self.recall.place else ()
        looks = [(w.xy, w.kind) for w in earlier] + [(v.xy, v.room) for v in self.visited]
        return self._surveyor.layout(self.floor, self.memory, looks)

    def rough_layout(self) -> Layout:
        """The rooms as they lately were, which will do to steer a search on a large floor."""
        looks = len(self.visited)
        if (
            self._rough is None
            or looks - self._rough[1] >= self._rough[0].plan.areas[1:].sum() // _M2_PER_LOOK
        ):
            self._rough = self.layout(), looks
        return self._rough[0]

    def hints(self) -> list[Hint]:
        hints = [
            Hint(box.name, box.origin, box.bearing, _DEPTHLESS_BEYOND_M, BOX_HINT_STRENGTH)
            for box in (ray.box for ray in self._depthless)
        ]
        return hints + self.strategies.retention.lead_hints(self)

    def way_on(self) -> Way | None:
        if (way := self.leg_state.way) is None:
            return None
        nearest, furthest = _WAY_RANGES_M
        through = _WAY_RANGE_SHARE * way.lift.range if way.lift else furthest
        names = frozenset(phrase.name for phrase in to_box(self.leg))
        return Way(names, way.origin, way.bearing, min(max(through, nearest), furthest))

    def crop_request(self, things: Sequence[Track], request_id: str) -> GroundingRequest:
        """A direct question about each thing's latest box. They are all from one look."""
        return requests.about_crops(self, things, request_id)

    def mission_for(
        self, step: int, request_id: str = "", look: str = "", pictures: int = 0
    ) -> GroundingRequest:
        """The request to the model for leg number `step`, with its leads and searches alone."""
        return requests.about_a_look(self, step, request_id, look, pictures)

    def learn(self, request: GroundingRequest, answer: Grounding, sights: Sequence[Sight]) -> None:
        """Update the memory and the coverage from the model's answer about `sights`.

        It counts for the leg that asked, which may be over by now.
        """
        self.coverage.note_blank([s for s in sights if s.view.image_index in answer.blank])
        if not (sights := [s for s in sights if s.view.image_index not in answer.blank]):
            return
        retention, leg = self.strategies.retention, request.step
        self.visited.append(Visit(sights[-1].view.base.xy, leg, answer.here, answer.room))
        self.last_request = self.awaited.held[request.look] = request
        # A way stands until another is boxed, as a call may hold only a part of a look.
        if leg == self.leg_number and (answer.way or not self.strategies.overlaps):
            self.leg_state.way = answer.way
        file_sightings(self.sightings, answer.sightings, leg)
        retention.before_answer(self)
        thoroughness = {wanted.name: 1.0 for wanted in request.candidates + request.anchors}
        boxes = [*answer.candidates, *answer.anchors]
        if retention.spans_legs:
            later = [wanted.name for step in request.later for wanted in step.wanted]
            thoroughness = dict.fromkeys(later, self.settings.sensor.sighting_share) | thoroughness
            boxes += [seen.detection for seen in answer.sightings if seen.detection]
        by_index = {sight.view.image_index: sight for sight in sights}
        boxes = [
            self._placed(box, by_index[box.image_index])
            for box in boxes
            if box.image_index in by_index and box.name in thoroughness
        ]
        if answer.glossary and self.needs_glossary:
            self.memory.things.take_up(answer.glossary)
            remembering.match_things(self)
        question = Question({name: self.asked[name].noun for name in thoroughness}, request.survey)
        others = answer.unnamed or answer.others
        readings = read_look(
            self.memory.things, sights, [*boxes, *others], question, leg, self.settings.sensor
        )
        for name, share in thoroughness.items():
            own = [box for box in boxes if box.name == name]
            fair = [
                r for r in readings[name] if passes_size_gate(r.lift, self.strategies.has_priors)
            ]
            self.memory.observe(name, fair, own, sights, share if retention.counts_misses else 0.0)
            if fair:
                self.memory.join_across(name)
            remembering.drop_gone(self, name)
        if request.survey:
            for sight in sights:
                listed = sum(box.image_index == sight.view.image_index for box in answer.others)
                share = _PASSING_SHARE if listed >= MOST_OTHERS else _SHORT_LIST_SHARE
                self.coverage.add([sight], {IN_PASSING: share})
        self.coverage.add(sights, thoroughness)

    def _placed(self, box: Detection, sight: Sight) -> Detection:
        """A box with no depth is placed by an earlier one of the thing, or kept for a later."""
        if box.lift:
            lift = laid_flat(box, self.asked[box.name].noun, sight.view)
            return box.model_copy(update={"lift": lift})
        ray = Bearing(box, sight)
        lift = cross_bearings(ray, self._depthless, self.settings.sensor.search_range_m)
        self._depthless = [*self._depthless, ray][-_DEPTHLESS_KEPT:]
        return box.model_copy(update={"lift": lift})

    def _empty_maps(self, xy: Point) -> tuple[Occupancy, Memory, Coverage]:
        has_priors = self.strategies.has_priors
        priors = {n: prior_for_phrase(p) if has_priors else None for n, p in self.asked.items()}
        sensor = self.settings.sensor
        floor = Occupancy(self.settings.robot, xy, sensor)
        memory = Memory(priors, floor, sensor, keeps_crops=self.recall.is_kept)
        memory.things.like = self._like
        memory.nouns = {name: phrase.noun for name, phrase in self.asked.items()}
        memory.counted = {c.phrases[0].name for c in self.instruction.legs if c.kind == "count"}
        return floor, memory, Coverage(floor.grid, priors, sensor)

    def _new_leg(self, xy: Point) -> LegState:
        chosen = self.strategies
        look_due = chosen.schedule.looks_at_every_stop or not chosen.retention.spans_legs
        return LegState([xy], look_due)

    # Released names.
    step = leg_number
    binding, way, trail = _of_leg("binding"), _of_leg("way"), _of_leg("trail")
    spent = property(lambda ctx: ctx.failed_goals, lambda ctx, v: setattr(ctx, "failed_goals", v))
    uses = property(lambda ctx: ctx.settings.mission.uses)
