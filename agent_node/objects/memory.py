"""A mission's memory: every thing, and a track for each that may bear a name of the instruction."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations

import numpy as np
import shapely

from agent_node.mapping.correction import PoseCorrection
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.occupancy import Occupancy
from agent_node.objects.distinct import Individual, distinct
from agent_node.objects.misses import count_misses
from agent_node.objects.naming import share_of
from agent_node.objects.priors import Prior, prior_for_phrase
from agent_node.objects.recalled import RecalledTrack
from agent_node.objects.record import record_of
from agent_node.objects.thing import MappedThing
from agent_node.objects.things import Things
from agent_node.objects.track import BELIEVED, Observation, Track
from agent_node.sensor_model import (
    DEFAULT_SENSOR,
)
from sightline.geometry import Point3
from sightline.language.labels import label_fits
from sightline.language.nouns import said_noun
from sightline.place import Remembered
from sightline.records import Detection, Verdict
from sightline.settings.sensor import SensorModel

_MOST_RIVALS = 40  # of one name, unless it is counted; it keeps a step's work level

_SUREST, _MOSTLY = 0.99, 0.5
_OUTSHONE = 0.15  # of the best chance: embeddings give nearly every thing some, and those add up
_SUPPORT_BY_SHARE = (0.15, 0.5), (0.3, 1.0)  # two names may both be true of a thing
_COARSE_GATE_M = 1.5  # between their rims; a cheap first test

# Merging tracks that are parts of one object.
_TWIN_SHARE = 0.35  # of their size, between their centres
_TOUCHING_M = 0.08
_HEIGHT_OVERLAP_SLACK_M = 0.05
_LONG_FURNITURE_M = 2.0
_END_BELIEF = 0.6  # each end must be believed this much
_SAME_TOP_M = 0.12
_ENDS_APART_SHARE = 0.7  # of the widest that such a thing can be

_RULED_OUT_M, _RULED_OUT_HEIGHT_M = 0.1, 0.4  # from a track's footprint; from its middle


class Memory:
    def __init__(
        self,
        priors: Mapping[str, Prior | None],
        floor: Occupancy,
        sensor: SensorModel = DEFAULT_SENSOR,
        keeps_crops: bool = False,
    ) -> None:
        self.things = Things(sensor, keeps_crops)
        self.nouns: dict[str, str] = {}  # of the names that are more than a noun
        self._priors, self._floor, self._sensor = dict(priors), floor, sensor
        self._tracks: dict[str, list[Track]] = {}
        self.counted: set[str] = set()  # names of which every track matters
        self.weighs_all = False  # or of every name, as for an answer from memory
        self._distinct: tuple[object, list[Individual]] = None, []  # after what it came from
        self._notes: dict[MappedThing, tuple[int, Track | None]] = {}
        self.gone: list[RecalledTrack] = []  # recalled, looked for, and not there
        self.ruled_out: dict[str, list[Point3]] = {}  # by name: where `of` offers nothing

    def __contains__(self, track: Track) -> bool:
        return track in self._tracks.get(track.name, ())

    def __iter__(self) -> Iterator[Track]:
        """Every thing that is known of, whatever its name."""
        tracked = {track.thing for track in self.tracks() if track.belief > BELIEVED}
        noted = (self._noted(thing) for thing in self.things if thing not in tracked)
        return chain(self.tracks(), filter(None, noted))

    def tracks(self) -> Iterator[Track]:
        """Those that this mission's looks are weighed against."""
        return chain.from_iterable(self._tracks.values())

    def of(self, name: str) -> list[Track]:
        """The tracks of a name, the most believed first."""
        rivals, barred = (
            self._tracks.get(name, [])[: self._most(name)],
            self.ruled_out.get(name, ()),
        )
        rivals = [track for track in rivals if not any(is_at(track, spot) for spot in barred)]
        least = _OUTSHONE * max((track.chance or 0.0 for track in rivals), default=0.0)
        return [track for track in rivals if track.chance is None or track.chance >= least]

    def distinct(self, name: str) -> list[Individual]:
        """The things that this mission has boxed, each once, however its tracks have run."""
        boxes = {track: len(track.pictures) for track in self.of(name)}
        if boxes != self._distinct[0]:
            self._distinct = boxes, distinct(list(boxes))
        return self._distinct[1]

    def recall(self, name: str, things: Iterable[tuple[MappedThing, float]]) -> None:
        """Make these remembered things, each with its belief, the name's unseen candidates."""
        tracks, beliefs = self._tracks.setdefault(name, []), dict(things)
        tracks[:] = [t for t in tracks if t.pictures or t.evidence.votes or t.thing in beliefs]
        known = {track.thing for track in tracks}
        tracks += (
            self._recalled(name, thing, thing.record, belief)
            for thing, belief in beliefs.items()
            if thing.record and thing not in known
        )
        tracks.sort(key=lambda track: -track.belief)

    def hear(self, track: Track, verdict: Verdict) -> None:
        """Take in the model's word on a crop."""
        if track.by_user:  # the user's word stands
            verdict = verdict.model_copy(update={"fits": True})
        track.evidence.verdict, noun = verdict, self._noun(track.name)
        if track.thing:
            agrees = verdict.fits or label_fits(verdict.what, noun)
            track.thing.hear(said_noun(noun if agrees else verdict.what), verdict.appearance)
            self.things.compare_with_photo()
            self._weigh(track.name)

    def drop_gone(self, name: str, stood_by: Collection[Track]) -> list[RecalledTrack]:
        """After a look, drop the recalled things that are not where they were, and return them."""
        recalled = [t for t in self._tracks.get(name, ()) if isinstance(t, RecalledTrack)]
        for track in recalled:
            track.looks_in_vain += track in stood_by
        gone = [track for track in recalled if track.is_gone]
        for track in gone:
            self._tracks[name].remove(track)
        self.gone += gone
        unseen = (track.thing for track in gone if track.thing and not track.thing.looks)
        self.things.remove(t for t in unseen if t.share(self._noun(name)) > _MOSTLY)
        return gone

    def forget(self, but: Iterable[Track] = ()) -> None:
        self._tracks = {}
        for track in but:
            self._tracks.setdefault(track.name, []).append(track)

    def observe(
        self,
        name: str,
        observations: Sequence[Observation],
        boxes: Sequence[Detection],
        frames: Sequence[DepthFrame],
        thoroughness: float,
    ) -> None:
        """Update a name's tracks from one look. `boxes` includes those with no depth.

        `thoroughness` is how far the absence of a box may be held against a track.
        """
        tracks = self._tracks.setdefault(name, [])
        self._fuse(name, observations, frames)
        self._merge_those_of_one_thing(name)
        if observations:
            self._merge_twins(name)
        for frame in frames:
            shown = [box for box in boxes if box.image_index == frame.view.image_index]
            if len(shown) < self._sensor.most_boxes:
                count_misses(tracks, shown, frame, thoroughness, self._sensor)
        self._weigh(name)

    def carry(self, correction: PoseCorrection) -> None:
        """Call once the map has moved."""
        self.things.carry(correction)
        for track in self.tracks():
            track.carry(correction)
        for name in self._tracks:
            self._merge_those_of_one_thing(name)
            self._weigh(name)
        self._distinct = None, []

    def join_across(self, name: str) -> None:
        """Join the two ends of a long piece of furniture whose middle is always hidden."""
        tracks = self._tracks.get(name, [])
        for one, other in combinations(filter(_may_be_an_end, self.of(name)), 2):
            if one in tracks and other in tracks and _are_two_ends(one, other, self._floor):
                span = math.dist(one.centre, other.centre) + max(one.radius, other.radius)
                one.known_span = other.known_span = span
                self._merge(one, other)

    def _most(self, name: str) -> int | None:
        return None if self.weighs_all or name in self.counted else _MOST_RIVALS

    def _prior(self, name: str) -> Prior | None:
        if name not in self._priors:
            self._priors[name] = prior_for_phrase(name)
        return self._priors[name]

    def _noun(self, name: str) -> str:
        return self.nouns.get(name, name)

    def _recalled(self, name: str, thing: MappedThing, record: Remembered, belief: float) -> Track:
        belief, prior = min(belief, _SUREST), self._prior(name)
        return RecalledTrack(record, name, belief, prior, self._floor, self._sensor, thing)

    def _noted(self, thing: MappedThing) -> Track | None:
        """It under its best name, if that is believed. It is made again only after a change."""
        if self._notes.get(thing, (None,))[0] != thing.changed:
            belief = self.things.chance(thing, thing.noun)
            track = None
            if belief > BELIEVED and not thing.is_background:
                track = self._recalled(thing.noun, thing, record_of(thing, 0.0), belief)
            self._notes[thing] = thing.changed, track
        return self._notes[thing][1]

    def _fuse(
        self, name: str, observations: Sequence[Observation], frames: Sequence[DepthFrame]
    ) -> None:
        """Give each to its thing's track. A local detector's parts are folded elsewhere."""
        tracks = self._tracks[name]
        for frame in frames:
            in_view = [one for one in observations if one.picture[1] == frame.view.image_index]
            for track, observation in [
                (self._add(tracks, observation), observation) for observation in in_view
            ]:
                if track in tracks and not (track.thing and track.thing.is_embedded):
                    for part in _parts(track, observation, tracks, frame):
                        self._merge(track.survivor, part)

    def _merge_those_of_one_thing(self, name: str) -> None:
        first: dict[object, Track] = {}
        for track in list(self._tracks[name]):
            self._merge(first.setdefault(track.thing or track, track).survivor, track)

    def _merge_twins(self, name: str) -> None:
        tracks = self._tracks[name]
        unweighed = [t for t in tracks[: self._most(name)] if t.chance is None]
        for one, other in combinations(unweighed, 2):
            if _are_twins(one, other, name in self.counted) and one in tracks and other in tracks:
                self._merge(one, other)

    def _add(self, tracks: list[Track], observation: Observation) -> Track:
        thing = observation.thing.survivor if observation.thing else None
        if track := next((track for track in tracks if thing and track.thing is thing), None):
            track.add(observation)
        else:
            tracks.append(
                track := Track(observation, self._prior(observation.detection.name), self._floor)
            )
        if thing and thing.is_embedded:
            track.chance = 0.0  # until it is weighed
        return track

    def _merge(self, one: Track, other: Track) -> None:
        """The better seen goes on, with all that has been tried for its sake."""
        if one is other or (one.by_user and other.by_user and one.thing is not other.thing):
            return
        track, other = sorted((one, other), key=lambda track: -len(track.pictures))
        if track.thing and other.thing:
            self.things.join(track.thing, other.thing)
        track.absorb(other)
        self._tracks[track.name].remove(other)

    def _weigh(self, name: str) -> None:
        """Let the other names of each track's thing have their say."""
        noun, tracks = self._noun(name), self._tracks.get(name, [])
        tracks[:] = [track for track in tracks if not (track.thing and track.thing.cannot_be(noun))]
        for track in tracks:
            if (thing := track.thing) and thing.looks:
                if thing.is_embedded:
                    track.chance = min(self.things.chance(thing, noun), _SUREST)
                else:
                    share = share_of(thing.names, noun)
                    track.support = float(np.interp(share, *_SUPPORT_BY_SHARE))
        tracks.sort(key=lambda track: -track.belief)


def _parts(
    track: Track, observation: Observation, tracks: list[Track], frame: DepthFrame
) -> Iterator[Track]:
    """The parts of one large object that were first seen apart, and now share a box."""
    left, top, right, bottom = observation.detection.box
    for other in list(tracks):
        track = track.survivor
        if not _within_reach(other, observation) or not track.pictures.isdisjoint(other.pictures):
            continue
        gap = shapely.distance(track.footprint, other.footprint)
        u, v, _ = frame.view.to_pixels(np.array(other.best.lift.position))
        inside = left < u < right and top < v < bottom
        reach = max(track.size, other.size) if inside else 0.0
        level = min(track.top, other.top) + _HEIGHT_OVERLAP_SLACK_M > max(
            track.bottom, other.bottom
        )
        span = math.dist(track.centre, other.centre) + (track.radius + other.radius) / 2
        if level and gap < max(reach, _TOUCHING_M) and span < track.widest:
            yield other


def _are_twins(one: Track, other: Track, counted: bool) -> bool:
    """Whether they fill the same space. A doubled box starts two, which then share pictures.

    So do two pillows, one behind the other. For a count, such tracks are left apart.
    """
    apart = math.dist(one.position, other.position)
    same = apart < _TWIN_SHARE * min(one.size, other.size, 2 * max(one.radius, other.radius))
    told_apart = counted and not one.pictures.isdisjoint(other.pictures)
    return same and not told_apart and bool(one.pictures or other.pictures)


def _may_be_an_end(track: Track) -> bool:
    """Of a long piece of furniture. A local detector's parts are folded elsewhere."""
    is_long = track.prior is not None and track.widest > _LONG_FURNITURE_M
    return is_long and bool(track.pictures) and track.belief > _END_BELIEF and track.chance is None


def _are_two_ends(one: Track, other: Track, floor: Occupancy) -> bool:
    return (
        one.pictures.isdisjoint(other.pictures)
        and abs(one.top - other.top) < _SAME_TOP_M
        and math.dist(one.centre, other.centre) < _ENDS_APART_SHARE * one.widest
        and floor.solid_between(one.centre, other.centre)
    )


def is_at(track: Track, spot: Point3) -> bool:
    near = shapely.dwithin(track.footprint, shapely.Point(spot[:2]), _RULED_OUT_M + track.sigma)
    return bool(near) and abs(track.position[2] - spot[2]) < _RULED_OUT_HEIGHT_M


def _within_reach(track: Track, observation: Observation) -> bool:
    apart = math.dist(track.centre, observation.lift.position[:2])
    return apart < track.radius + observation.lift.extent + _COARSE_GATE_M
