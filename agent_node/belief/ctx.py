"""A mission's one belief: the world, and how far the instruction has got in it.

Only events change it: a pose, a sweep, an answer, and the end of a step. Planning only reads it.
"""

import math
from collections import deque
from collections.abc import Sequence

from agent_node.belief import carrying
from agent_node.belief.budget import Spent, call_limit
from agent_node.belief.leg import LegState
from agent_node.belief.pending_queries import PendingQueries
from agent_node.belief.world_model import AFRESH, WorldModel
from agent_node.mapping.correction import PoseCorrection
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.objects.all_in_view import AllInView
from agent_node.objects.track import Track
from agent_node.place.names import find_name
from agent_node.place.recall import Recall
from agent_node.planning.approach import distance_from
from agent_node.planning.keep_outs import KeepOut
from agent_node.planning.no_go import NoGoZones
from agent_node.planning.reach import Reach
from agent_node.reference_resolution.choice import Option, is_fair
from agent_node.reference_resolution.moves import Course
from agent_node.reference_resolution.room_words import to_box
from agent_node.reference_resolution.unseen import BOX_HINT_STRENGTH, Hint, Way
from agent_node.rooms.layout import Surveyor
from sightline.appearance import Like
from sightline.findings import Photo, filed
from sightline.geometry import Point, Point3, Pose
from sightline.instruction import TOLD, TOURS, Constraint, Instruction
from sightline.place import Arrival, Place
from sightline.records import (
    Finding,
    Grounding,
    GroundingRequest,
    KeepOutReport,
    LegReport,
    Sighting,
)
from sightline.settings import Settings
from sightline.spatial.rigid import Rigid
from sightline.views import View

_TRAIL_SPACING_M = 0.07
_DEPTHLESS_BEYOND_M = 3.0  # a box with no depth is taken to be further off than this
_LEAD_RANGE_SLACK_M = 1.0  # a lead's thing may be this much nearer than it seemed
_CLOSER_M = 1.5  # a look from this near is the closer one that the model asked for
# A way's depth is that of what shows through it, or of its frame. The opening is nearer than that.
_WAY_RANGE_SHARE, _WAY_RANGES_M = 0.6, (1.0, 3.0)


class Ctx(WorldModel):
    def __init__(
        self,
        instruction: Instruction,
        settings: Settings,
        start: Point,
        recall: Recall,
        like: Like | None = None,
    ) -> None:
        super().__init__(instruction, settings, start, recall, like)
        self.done: list[LegReport] = []  # the last is `active` while it is left open
        self.left_open: LegState | None = None
        self.answer: Finding | None = None  # of a question's leg, if it closed with one
        self.guess: Finding | None = None  # the best answer so far, however little it rests on
        self.account = ""  # and that in words, with how much was searched
        self.reply = ""  # what the closed legs have to say aloud
        self.age_s: float | None = None  # of the knowledge behind an answer from memory
        self.photos: tuple[Photo, ...] = ()
        self.avoid: list[KeepOut] = []
        self.no_go = NoGoZones(settings.robot)
        self.heed_zones()
        self.passed_unseen: dict[Constraint, float] = {}  # as of the last leg to close
        self.pending = PendingQueries()
        self.drives_for_bearings = 0
        self._views = deque[tuple[int, View]](maxlen=settings.sensor.most_pictures)  # with its leg
        self._arrival: Arrival | None = None
        self._course: Course | None = None  # the latest, which outlives a jump in localisation
        self._take_up_leg(LegState([start]))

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
    def is_finished(self) -> bool:
        return len(self.done) == len(self.instruction.legs)

    @property
    def is_touring(self) -> bool:
        return not self.is_finished and self.leg.kind in TOURS

    @property
    def most_calls(self) -> int:
        return call_limit(self.settings.mission, self.instruction.legs[: self.leg_number])

    @property
    def is_on_the_way(self) -> bool:
        """Whether it is enough to have been at this leg's end, wherever the robot is by now.

        It is not for the last leg, or before a turn or a move, which begins from there.
        """
        return bool(self.later_legs) and all(map(_leads_to_things, (self.leg, self.later_legs[0])))

    @property
    def watched_keep_outs(self) -> tuple[Constraint, ...]:
        """The baseline heeds them only in the last leg, since the sentence says them with it."""
        return self.instruction.keep_outs if self.uses.routes or not self.later_legs else ()

    @property
    def names_things(self) -> bool:
        """Whether a look could help this leg. A move, or a user's name, has nothing to box."""
        phrases = (p for c in (self.leg, *self.watched_keep_outs) for p in c.phrases)
        return self.is_touring or any(not phrase.is_named for phrase in phrases)

    @property
    def needs_a_first_look(self) -> bool:
        if self.visited or self.pending.looks or not self.names_things:
            return False
        has_words = self.leg.kind not in TOLD or any(p.is_thing for p in self.leg.walk())
        return not self.place.knows_the_floor(self.needs_glossary and has_words)

    @property
    def in_need_of_the_place(self) -> str:
        """What is left of the mission that cannot be done until the place is found, in words."""
        if not self.recall.is_lost:
            return ""
        if self.recall.zones:
            return "the no-go zones"
        left = (*self.instruction.legs[len(self.done) :], *self.instruction.keep_outs)
        named = (phrase for one in left for phrase in one.walk() if phrase.is_named)
        return next((f'"{find_name(self.recall.names, phrase).name}"' for phrase in named), "")

    @property
    def views_of_this_leg(self) -> list[View]:
        """The latest that the model has answered."""
        return [view for leg, view in self._views if leg == self.leg_number]

    @property
    def errand_start(self) -> Pose | None:
        """Where the last mission that drove began."""
        place = self.recall.place
        return place.errand.start if place and place.errand else None

    @property
    def arrival(self) -> Arrival | None:
        """The thing that the robot last arrived at, or else the one that it is heading for."""
        return self._arrival or self._arrival_at_binding()

    def no_go_reports(self) -> tuple[KeepOutReport, ...]:
        """A robot that has not moved has kept out of them, wherever it is."""
        return self.no_go.reports(self.track, self.recall.is_at_home or len(self.track) == 1)

    def leads(self, leg_number: int) -> list[Sighting]:
        return [lead for lead in self.sightings if lead.step == leg_number]

    def hints(self) -> list[Hint]:
        """Directions to search: of boxes with no depth, and of leads that became no track."""
        boxes = [(ray.box, _DEPTHLESS_BEYOND_M) for ray in self._depthless]
        for lead in () if self.uses.memory else self.leads(self.leg_number):
            if lead.detection and lead.detection.lift:
                boxes.append((lead.detection, lead.detection.lift.range - _LEAD_RANGE_SLACK_M))
        hints = [Hint(b.name, b.origin, b.bearing, near, BOX_HINT_STRENGTH) for b, near in boxes]
        return hints + self._to_look_closer()

    def _to_look_closer(self) -> list[Hint]:
        """The spot that the model has pointed at, until the robot has looked from beside it."""
        box, sensor = self.leg_state.closer, self.settings.sensor
        if box is None or box.lift is None or is_fair(self.leg_state.binding):
            return []
        looks = (visit.xy for visit in self.visited if visit.leg == self.leg_number)
        if any(math.dist(xy, box.lift.position[:2]) < _CLOSER_M for xy in looks):
            return []
        near, far = (box.lift.range + side * _LEAD_RANGE_SLACK_M for side in (-1, 1))
        ray = box.origin, box.bearing, near, sensor.way_odds - 1, far
        return [Hint(phrase.name, *ray) for phrase in self.leg.phrases]

    def way_on(self) -> Way | None:
        if (way := self.leg_state.way) is None:
            return None
        nearest, furthest = _WAY_RANGES_M
        through = _WAY_RANGE_SHARE * way.lift.range if way.lift else furthest
        names = frozenset(phrase.name for phrase in to_box(self.leg))
        return Way(names, way.origin, way.bearing, min(max(through, nearest), furthest))

    # What the sensors and the model say.

    def move(self, xy: Point) -> None:
        trail = self.leg_state.trail
        if math.dist(xy, trail[-1]) > _TRAIL_SPACING_M:
            trail.append(xy)
            self.track.append(xy)
            self.floor.add_pose(xy)
            if (way := self.way_on()) and way.is_reached_at(xy):
                self.leg_state.way = None  # the robot can see for itself from here

    def heed_zones(self) -> bool:
        """Hold the place's no-go zones as they now are. Returns whether they have changed."""
        changed = self.no_go.hold(self.recall.zones, self.track)
        if rival := self.recall.rival:
            self.no_go.suspect(rival.after(self.recall.frame.inverse))
        others = (zone for zone in self.avoid if not zone.standing)
        self.avoid = [*others, *self.no_go.keep_outs(self.floor, self.track[-1])]
        return changed

    def carry(self, correction: PoseCorrection) -> None:
        """Localisation has corrected the pose by which things were placed."""
        self.avoid = [carrying.carried_zone(zone, correction) for zone in self.avoid]
        self._carry_world(correction)
        self.pending.carry(correction)
        for state in {self.leg_state, self.left_open, self.leg_state.next_leg}:
            if state:
                carrying.carry_leg(state, correction)
        self._course = self._course and carrying.carried_course(self._course, correction)
        self._arrival = self._arrival and carrying.carried_result(self._arrival, correction)
        self.done = [carrying.carried_result(report, correction) for report in self.done]
        for _ in range(len(self._views)):
            leg, view = self._views.popleft()
            self._views.append((leg, correction.near(view.origin).view(view)))
        self.no_go.doubt(correction.whole)
        self.heed_zones()

    def carry_keep_outs(self, old: Pose, new: Pose) -> None:
        """After a jump, each holds both where the map had it and where it was from the robot."""
        firm = [zone for zone in self.avoid if zone.firm and not zone.standing]
        self.avoid = [zone.carried(old, to) for zone in firm for to in (old, new)]
        self.no_go.carry(old, new)

    def lose_bearings(self, xy: Point, jump: Rigid) -> None:
        """Start again with nothing placed, as after a jump in localisation. Time runs on."""
        self.no_go.end_track(self.track, jump)
        self._begin_at(xy)
        self.heed_zones()
        self.guess, self.account, self._arrival = None, "", None
        self._take_up_leg(LegState([xy], spent_before=self.leg_state.spent_before))

    def realign(self) -> None:
        """The lasting place has been found to lie elsewhere, or it may do."""
        self.no_go.realign(self.recall.zones)
        self._surveyor, self._rough = Surveyor(self.recall.names), None
        self.heed_zones()

    def recognise(self, before: Place | None) -> bool:
        """Take up a remembered place once it fits. False if the one used `before` does not."""
        if self.recall.is_confirmed and self.no_go.confirm():
            self.heed_zones()
        if before is None and self.recall.place:
            self.place.take_up(self.track[-1])
            self._take_up_leg(self.leg_state)
        return before is None or self.recall.place is before

    def learn(
        self,
        request: GroundingRequest,
        answer: Grounding,
        frames: Sequence[DepthFrame],
        sought: Sequence[Track] = (),
    ) -> None:
        """An answer counts for the leg that asked, which may be over by now."""
        answer, frames = carrying.brought_up_to_date(answer, frames, self.pending.owed)
        self.coverage.note_blank([one for one in frames if one.view.image_index in answer.blank])
        if not (frames := [one for one in frames if one.view.image_index not in answer.blank]):
            return
        self.pending.held[request.look] = request
        self._views.extend((request.step, frame.view) for frame in frames)
        if request.step == self.leg_number:
            self._take_advice(answer, frames)
        bound = self.leg_state.binding.things if self.leg_state.binding else ()
        if not self.uses.memory:
            self.memory.forget(but=bound)
        self._take_in(request, answer, frames, self._beside(bound, frames[-1].view.base.xy))
        for thing in sought:
            thing.survivor.sought = True

    def _take_advice(self, answer: Grounding, frames: Sequence[DepthFrame]) -> None:
        """A way stands until another is boxed, as a call may hold only a part of a look."""
        state, total = self.leg_state, answer.total
        if answer.way or not self.uses.overlap:
            state.way = answer.way
        state.closer = answer.closer or state.closer
        for view in (frame.view for frame in frames):
            if total and total.image_index == view.image_index:
                state.totals.append(AllInView(view.look, view.origin, total.count))

    # What the executive has concluded, or done.

    def set_out(self, pose: Pose) -> None:
        """At the start, and after a jump in localisation: where the robot stands and faces."""
        if self.leg_state.course is None:
            self._course = self._course.after_jump(pose) if self._course else Course(pose, pose)
            self.leg_state.course = self._course

    def adopt(self, keep_outs: list[KeepOut], binding: Option | None, spent: Spent) -> None:
        """What follows from the events so far. The next assessment starts from it."""
        self.avoid, self.leg_state.binding = keep_outs, binding
        self.leg_state.spent_before = self.leg_state.spent_before or spent

    def conclude(
        self, answer: Finding | None, reply: str, age_s: float | None, photos: Sequence[Photo]
    ) -> None:
        """What the leg that is closing brings back. It adds to what earlier legs did."""
        if answer:
            self.answer, self.age_s = answer, age_s
        self.reply = f"{self.reply} {reply}".strip()
        self.hold_photos(photos)

    def hold_photos(self, photos: Sequence[Photo]) -> None:
        """This leg's so far, in place of any that it had. The mission may be cut short."""
        earlier = (photo for photo in self.photos if photo.leg < self.leg_number)
        own = (photo.model_copy(update={"leg": self.leg_number}) for photo in photos)
        self.photos = filed([*earlier, *own])

    def finish_leg(self, report: LegReport, at: Point) -> None:
        binding = self.leg_state.binding
        if gone := self.place.gone_note(self.leg):
            report = report.model_copy(update={"reason": f"{report.reason}; {gone}"})
        if report.state != "missed":
            told = report.position if self.leg.from_memory else None  # the nearest of several
            self._arrival = self._arrival_at_binding(told) or self._arrival
            if binding and binding.is_gap:
                self.crossed.append((binding.things[0].centre, binding.things[1].centre))
        self._next_leg(report, at)

    def leave_open(self, arrived: Pose) -> None:
        """Go on to the next leg before this one's verdict."""
        self.leg_state.went_on_from, self.left_open = arrived, self.leg_state
        report = LegReport(kind=self.leg.kind, text=self.leg.text, state="active")
        self._next_leg(report, arrived.xy)

    def reopen(self) -> None:
        """Make the leg that was left open the current one again."""
        if state := self.left_open:
            self.done.pop()
            state.next_leg, self.left_open = self.leg_state, None
            self._take_up_leg(state)

    def turn_back(self) -> None:
        """The reopened leg needs more of the robot, so the next one's start counts for nothing."""
        state = self.leg_state
        state.trail += state.next_leg.trail if state.next_leg else []
        state.went_on_from = state.next_leg = None

    def _beside(self, things: Sequence[Track], xy: Point) -> list[Track]:
        reach = Reach.of(self.settings.robot).near_enough
        return [thing for thing in things if distance_from(thing, xy) < reach]

    def _next_leg(self, report: LegReport, at: Point) -> None:
        state = self.leg_state
        if state.course:
            self._course = state.course.after(self.leg, state.binding, [*state.trail, at])
        self.done.append(report)
        self.account = ""
        self.failed_goals.clear()  # what was in the way may have moved
        if not self.uses.memory:
            self.memory.forget()
            self.coverage.forget()
        self._take_up_leg(state.next_leg or LegState(state.trail[-1:]))
        self.leg_state.course = self._course

    def _take_up_leg(self, state: LegState) -> None:
        self.leg_state = state
        self.place.rule_out(None if self.is_finished else self.leg)
        if self.is_touring:
            self.coverage.watch(AFRESH, None)
            self.coverage.forget([AFRESH])

    def _arrival_at_binding(self, position: Point3 | None = None) -> Arrival | None:
        binding = self.leg_state.binding
        if not (binding and len(binding.things) == 1):
            return None
        rest = self.instruction.model_copy(update={"legs": self.instruction.legs[len(self.done) :]})
        return Arrival(position=position or binding.position, instruction=rest)


def _leads_to_things(leg: Constraint) -> bool:
    is_drive = leg.kind in ("goto", "pass_near", "pass_between")
    is_relative = any(p.picks for p in leg.walk()) or any(p.from_robot for p in leg.phrases)
    return (
        is_drive and not is_relative and all(p.is_thing and not p.is_doorway for p in leg.phrases)
    )
