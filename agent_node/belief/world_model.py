"""What is known of the world in the map's frame, and how a model's answer adds to it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from agent_node.belief.carrying import carried_bearing, carried_lead
from agent_node.belief.mechanisms import Mechanisms
from agent_node.belief.place_sync import PlaceSync
from agent_node.mapping.correction import PoseCorrection
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.occupancy import Occupancy
from agent_node.objects.bearings import Bearing, cross_bearings
from agent_node.objects.coverage import IN_PASSING, Coverage
from agent_node.objects.lying import laid_flat
from agent_node.objects.memory import Memory
from agent_node.objects.observations import read_look
from agent_node.objects.priors import prior_for_phrase
from agent_node.objects.sightings import file_sightings
from agent_node.objects.things import Query
from agent_node.objects.track import Track
from agent_node.place.recall import Recall
from agent_node.reference_resolution.baseline_resolver import passes_size_gate
from agent_node.reference_resolution.room_words import to_box
from agent_node.rooms.layout import Layout, Surveyor
from sightline.appearance import IN_THE_PHOTO, Like
from sightline.geometry import Point
from sightline.instruction import TOLD, TOURS, Instruction
from sightline.place import Place
from sightline.records import MOST_OTHERS, Detection, Grounding, GroundingRequest, Sighting
from sightline.settings import Settings

AFRESH = "*afresh"  # the name under which the coverage counts one tour's own pictures
_PASSING_SHARE = 0.5  # of the recall, for a thing that is listed only if it is among the largest
_SHORT_LIST_SHARE = 0.8  # where the list had room for more
_M2_PER_LOOK = 500.0  # on a floor of n times this, the rough layout lasts for n looks
_DEPTHLESS_KEPT = 24


class Visit(NamedTuple):
    xy: Point
    leg: int  # its number
    here: tuple[str, ...]  # the model's words for each room that the look was in
    room: str = ""  # the model's word for the kind of room


class WorldModel:
    _rough: tuple[Layout, int] | None  # with the number of looks when it was made

    def __init__(
        self,
        instruction: Instruction,
        settings: Settings,
        start: Point,
        recall: Recall,
        like: Like | None,
    ) -> None:
        self.instruction, self.settings, self.recall = instruction, settings, recall
        recall.heed_points(instruction.text)
        self.uses = Mechanisms.of(settings, instruction)
        self.asked = {p.name: p for c in instruction.constraints for p in to_box(c)}  # to box
        pictured = (p.noun for name, p in self.asked.items() if IN_THE_PHOTO in name)
        self._like = like and like.model_copy(update={"noun": next(pictured, "")})
        self._has_surveyed = False
        self._begin_at(start)

    @property
    def needs_glossary(self) -> bool:
        return self.settings.model.backend == "local" and self.memory.things.words is None

    @property
    def knows_rooms(self) -> bool:
        """Whether things were noted in passing, without which the rooms' kinds cannot be told."""
        return self.recall.is_kept or self._has_surveyed

    def layout(self) -> Layout:
        """The rooms. They cost nothing until they are asked for."""
        place = self.recall.place or Place()
        looks = [(w.xy, w.kind) for w in place.rooms] + [(v.xy, v.room) for v in self.visited]
        return self._surveyor.layout(self.floor, self.memory, looks, place.room_kinds)

    def rough_layout(self) -> Layout:
        """The rooms as they lately were, which will do to steer a search on a large floor."""
        looks = len(self.visited)
        if (
            self._rough is None
            or looks - self._rough[1] >= self._rough[0].plan.areas[1:].sum() // _M2_PER_LOOK
        ):
            self._rough = self.layout(), looks
        return self._rough[0]

    def _begin_at(self, xy: Point) -> None:
        """With nothing placed, but for what the place remembers."""
        asked, sensor, uses = self.asked, self.settings.sensor, self.uses
        priors = {n: prior_for_phrase(p) if uses.class_prior else None for n, p in asked.items()}
        self.floor = floor = Occupancy(self.settings.robot, xy, sensor)
        self.memory = memory = Memory(priors, floor, sensor, keeps_crops=self.recall.is_kept)
        memory.things.like = self._like
        memory.nouns = {name: phrase.noun for name, phrase in asked.items()}
        memory.counted = {c.phrases[0].name for c in self.instruction.legs if c.kind == "count"}
        memory.weighs_all = any(c.from_memory or c.kind in TOLD for c in self.instruction.legs)
        self.coverage = Coverage(floor.grid, priors, sensor)
        self.track = [xy]  # where the robot has driven, over all the legs
        self.visited: list[Visit] = []
        self.sightings: list[Sighting] = []
        self.failed_goals: list[Point] = []
        self.refusals: list[Point] = []  # where the base would not follow a route
        self.crossed: list[tuple[Point, Point]] = []
        self._depthless: list[Bearing] = []
        self._surveyor, self._rough = Surveyor(self.recall.names), None
        self.place = PlaceSync(
            self.recall, self.instruction, asked, floor, memory, self.coverage, uses.memory
        )
        self.place.take_up(xy)

    def _carry_world(self, correction: PoseCorrection) -> None:
        for spots in (self.track, self.failed_goals, self.refusals):
            spots[:] = correction.spots(spots)
        self.floor.carry(correction, self.track, self.place.stored_floor())
        self.memory.carry(correction)
        self.coverage.carry(correction)
        self.visited = [visit._replace(xy=correction.spot(visit.xy)) for visit in self.visited]
        self.sightings = [carried_lead(lead, correction) for lead in self.sightings]
        self.crossed = [(correction.spot(a), correction.spot(b)) for a, b in self.crossed]
        self._depthless = [carried_bearing(ray, correction) for ray in self._depthless]
        self._rough = None

    def _take_in(
        self,
        request: GroundingRequest,
        answer: Grounding,
        frames: Sequence[DepthFrame],
        stood_by: Collection[Track],
    ) -> None:
        """Update the memory and the coverage from the model's answer about `frames`."""
        leg, sensor = request.step, self.settings.sensor
        self.visited.append(Visit(frames[-1].view.base.xy, leg, answer.rooms_here, answer.room))
        self._has_surveyed = request.survey
        file_sightings(self.sightings, answer.sightings, leg)
        thoroughness = self._thoroughness(request)
        boxes = self._boxes(answer, frames, thoroughness)
        if answer.glossary and self.needs_glossary:
            self.memory.things.take_up(answer.glossary)
            self.place.match_things(self.track[-1])
        query = Query({name: self.asked[name].noun for name in thoroughness}, request.survey)
        others = answer.unnamed or answer.others
        others += tuple(box for box in answer.anchors if box.name not in self.asked)
        readings = read_look(self.memory.things, frames, [*boxes, *others], query, leg, sensor)
        for name, share in thoroughness.items():
            own = [box for box in boxes if box.name == name]
            fair = [r for r in readings[name] if passes_size_gate(r.lift, self.uses.class_prior)]
            self.memory.observe(name, fair, own, frames, share * self.uses.memory)
            if fair:
                self.memory.join_across(name)
            self.place.drop_gone(name, stood_by)
        if request.survey:
            is_tour = self.instruction.legs[leg - 1].kind in TOURS
            self._cover_in_passing(answer, frames, [IN_PASSING, *[AFRESH] * is_tour])
        self.coverage.add(frames, thoroughness)

    def _thoroughness(self, request: GroundingRequest) -> dict[str, float]:
        """For each name that was asked, how far the lack of a box tells against a thing."""
        later = [wanted.name for leg in request.later for wanted in leg.wanted if self.uses.memory]
        shares = dict.fromkeys(later, self.settings.sensor.sighting_share)
        names = (wanted.name for wanted in request.candidates + request.anchors)
        return shares | {name: 1.0 for name in names if name in self.asked}

    def _boxes(
        self, answer: Grounding, frames: Sequence[DepthFrame], names: Collection[str]
    ) -> list[Detection]:
        sighted = [one.detection for one in answer.sightings if one.detection and self.uses.memory]
        by_index = {frame.view.image_index: frame for frame in frames}
        return [
            self._placed(box, by_index[box.image_index])
            for box in (*answer.candidates, *answer.anchors, *sighted)
            if box.image_index in by_index and box.name in names
        ]

    def _cover_in_passing(
        self, answer: Grounding, frames: Sequence[DepthFrame], names: Sequence[str]
    ) -> None:
        for frame in frames:
            listed = sum(box.image_index == frame.view.image_index for box in answer.others)
            share = _PASSING_SHARE if listed >= MOST_OTHERS else _SHORT_LIST_SHARE
            self.coverage.add([frame], dict.fromkeys(names, share))

    def _placed(self, box: Detection, frame: DepthFrame) -> Detection:
        """A box with no depth is placed by an earlier one of the thing, or kept for a later."""
        if box.lift:
            lift = laid_flat(box, self.asked[box.name].noun, frame.view)
            return box.model_copy(update={"lift": lift})
        ray = Bearing(box, frame)
        lift = cross_bearings(ray, self._depthless, self.settings.sensor.search_range_m)
        self._depthless = [*self._depthless, ray][-_DEPTHLESS_KEPT:]
        return box.model_copy(update={"lift": lift})
