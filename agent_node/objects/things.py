"""Every thing that is known of: things first, and names after.

Boxes are joined in 3D whatever they were called. A thing is believed by how many of the views that
should have shown it did. Missions, places and footage all use this, with any detector.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from agent_node.mapping.correction import PoseCorrection
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.grid import distances
from agent_node.objects import hull
from agent_node.objects.association import assign, guessed_at, same_things, twins
from agent_node.objects.boxes import Boxed, gather
from agent_node.objects.crops import keep_crops
from agent_node.objects.denials import Denials, same_spot
from agent_node.objects.naming import Words, if_asked, share_of
from agent_node.objects.thing import MappedThing
from agent_node.objects.visibility import in_plain_view
from agent_node.objects.wholes import whole_of
from agent_node.sensor_model import chance_of_noticing
from sightline.appearance import Glossary, Like
from sightline.geometry import Array
from sightline.pixel_boxes import area
from sightline.place import Correction, Remembered, new_id
from sightline.records import MOST_OTHERS, Detection
from sightline.settings.sensor import SensorModel

_IN_SIGHT_M = 12.0
_THIN_M = 0.1  # half the least width of a thing that may be on a wall
_SEEN_THROUGH_MISSES = 2.0
_PART = 0.1  # the chance that what is taken for a part is a thing of its own
_ASKED_SHARE = 0.5  # of its names
_LIST_MARGIN = 1.5  # times the area of the smallest box in a full list, to be sure of a place in it
_HOPELESS, _HOPELESS_MISSES = 0.03, 4.0  # a presence; such a thing is dropped
_RECENT_SHARE = 0.5  # of a correction to the pose


class Query(NamedTuple):
    """What a look was searched for."""

    nouns: Mapping[str, str]  # the noun of each name that was asked
    survey: bool = False

    def is_for(self, thing: MappedThing) -> bool:
        return any(share_of(thing.names, noun) > _ASKED_SHARE for noun in self.nouns.values())


class Things:
    def __init__(self, sensor: SensorModel, keeps_crops: bool) -> None:
        self._sensor, self._keeps_crops = sensor, keeps_crops
        self._things: list[MappedThing] = []
        self._rows: dict[MappedThing, int] = {}
        self._hulls: Array = np.empty((0, hull.WIDTH))
        self._wholes: dict[MappedThing, MappedThing | None] = {}  # since the last change
        self._recalled: set[str] = set()
        self._denials = Denials()
        self.words: Words | None = None
        self.like: Like | None = None  # a photo of the goal, for the words to come

    def __iter__(self) -> Iterator[MappedThing]:
        return iter(self._things)

    def recall(self, records: Iterable[tuple[Remembered, float]]) -> None:
        """Each comes with the share of its belief that time has left. None is taken twice."""
        new = [(record, kept) for record, kept in records if record.id not in self._recalled]
        self._recalled.update(record.id for record, _ in new)
        recalled = [MappedThing.recalled(*pair, self.words) for pair in new]
        seen_again = same_things(self._things, recalled)  # before the place was recognised
        self._set([*self._things, *recalled])
        for pair in seen_again:
            self.join(*pair)
        self.compare_with_photo()

    def heed(self, corrections: Iterable[Correction]) -> None:
        """From now on, no thing is what the user has said is not at its spot."""
        self._denials = Denials(corrections)
        self._deny(self._things)

    def take_up(self, glossary: Glossary) -> None:
        self.words, self._wholes = Words(glossary, self.like), {}
        for thing in self._things:
            thing.take_up(self.words)
        self.compare_with_photo()

    def compare_with_photo(self) -> None:
        """After any change in how the things look."""
        if self.words and self.words.photo:
            self.words.photo.compare(thing.embeddings[1] for thing in self._things)

    def see(
        self, frames: Sequence[DepthFrame], detections: Collection[Detection], question: Query
    ) -> dict[Detection, MappedThing]:
        """Take in one look. Returns the thing of each box, but for one that could not be placed."""
        found: dict[Detection, MappedThing] = {}
        pictures = []
        for frame in frames:
            shown = (one for one in detections if one.image_index == frame.view.image_index)
            gathered = gather(shown, frame.view, question.nouns, self.words)
            boxes = list(dict.fromkeys(gathered.values()))
            pictures.append((frame, [boxed.detection for boxed in boxes]))
            things = self._add(boxes, frame)
            found |= {one: things[boxed] for one, boxed in gathered.items() if boxed in things}
        seen = {thing.survivor for thing in found.values()}
        self._deny(seen)
        self._count_misses(pictures, seen, question)
        self.compare_with_photo()
        return {one: thing.survivor for one, thing in found.items()}

    def carry(self, correction: PoseCorrection) -> None:
        """One that was taken for a new thing, since the pose was off, now meets its old self."""
        shares = {t: [*map(correction.share_of, t.looks)] for t in self._things if t.views}
        moved = [thing for thing in shares if any(shares[thing])]
        for thing in moved:
            thing.carry(correction)
        self._set(self._things)
        recent = dict.fromkeys(thing for thing in moved if min(shares[thing]) > _RECENT_SHARE)
        for one, old in same_things([*recent], [t for t in self._things if t not in recent]):
            if not one.boxed_with(old) and not (one.record and old.record):
                self.join(one, old)
        self._deny(thing.survivor for thing in moved)

    def whole_of(self, thing: MappedThing) -> MappedThing | None:
        """The thing that it is only a part of, if any."""
        if thing.by_user or not (thing.changed and thing in self._rows):  # a place has only wholes
            return None
        if thing not in self._wholes:
            self._wholes[thing] = whole_of(
                thing, self._things, self._hulls, lambda other: self.whole_of(other) is None
            )
        return self._wholes[thing]

    def chance(self, thing: MappedThing, noun: str) -> float:
        """The probability that it is there, and is a whole such thing."""
        share = thing.share(noun)
        chance = thing.presence * (share if thing.objectness is None else if_asked(share))
        return chance * _PART if chance > _HOPELESS and self.whole_of(thing) else chance

    def join(self, one: MappedThing, other: MappedThing) -> None:
        """The user's, or the one that the place knows, or else the better seen, goes on."""
        lesser, greater = sorted(
            (one, other), key=lambda t: (t in self._rows, t.by_user, bool(t.record), t.strength)
        )
        if one is not other and greater in self._rows and not lesser.by_user:
            greater.absorb(lesser)
            self._hulls[self._rows[greater]] = greater.hull
            self.remove([lesser])

    def remove(self, things: Iterable[MappedThing]) -> None:
        self._wholes = {}
        if rows := {
            self._rows[thing] for thing in things if thing in self._rows and not thing.by_user
        }:
            kept = [thing for row, thing in enumerate(self._things) if row not in rows]
            self._set(kept, np.delete(self._hulls, list(rows), axis=0))

    def _deny(self, things: Iterable[MappedThing]) -> None:
        seen, parts = [*things], list[MappedThing]()
        for thing in seen:
            if thing.changed and self._denials.follow(thing.id, thing.noun, thing.hull):
                parts += compress(self._things, same_spot(thing.hull, self._hulls))
        for thing in (*seen, *parts):
            if not thing.by_user:
                thing.is_not = self._denials.of(thing.id, thing.hull)

    def _set(self, things: list[MappedThing], hulls: Array | None = None) -> None:
        self._things, self._rows = things, {thing: row for row, thing in enumerate(things)}
        self._hulls = (
            np.reshape([t.hull for t in things], (-1, hull.WIDTH)) if hulls is None else hulls
        )
        self._wholes = {}

    def _near(self, frame: DepthFrame) -> tuple[list[MappedThing], Array]:
        apart = distances(hull.centre(self._hulls)[:, :2], frame.view.origin)
        rows = np.flatnonzero(apart < _IN_SIGHT_M)
        return [self._things[row] for row in rows], self._hulls[rows]

    def _add(self, boxes: Sequence[Boxed], frame: DepthFrame) -> dict[Boxed, MappedThing]:
        things, new = assign(boxes, *self._near(frame), frame, self._sensor), []
        for boxed in boxes:
            if boxed in things:
                things[boxed].add(boxed)
                self._hulls[self._rows[things[boxed]]] = things[boxed].hull
            elif boxed.hull is not None:
                identity = new_id(boxed.view.look, boxed.view.stamp, boxed.detection.lift)
                things[boxed] = thing = MappedThing(identity, self.words)
                thing.add(boxed)
                new.append(thing)
        self._set([*self._things, *new], np.vstack([self._hulls, *(t.hull for t in new)]))
        near, hulls = self._near(frame)
        for thing in things.values():
            for twin in twins(thing, near, hulls) if thing.survivor is thing else ():
                self.join(thing.survivor, twin)
            for guess in () if thing.survivor.record else guessed_at(thing.survivor, near):
                self.join(guess, thing.survivor)
        if self._keeps_crops:
            keep_crops(frame.view, boxes, things)
        return things

    def _count_misses(
        self,
        pictures: Iterable[tuple[DepthFrame, list[Detection]]],
        boxed: Collection[MappedThing],
        question: Query,
    ) -> None:
        """A look misses a thing once, by the picture that should have shown it best."""
        misses: dict[MappedThing, float] = {}
        for frame, listed in pictures:
            for thing, worth in self._misses(frame, listed, boxed, question):
                misses[thing] = max(worth, misses.get(thing, 0.0))
        for thing, worth in misses.items():
            thing.miss(worth)
        self.remove(t for t in misses if t.missed > _HOPELESS_MISSES and t.presence < _HOPELESS)

    def _misses(
        self,
        frame: DepthFrame,
        listed: Sequence[Detection],
        boxed: Collection[MappedThing],
        asked: Query,
    ) -> Iterator[tuple[MappedThing, float]]:
        """The things that the picture should have shown, each with what its miss is worth."""
        things, hulls = self._near(frame)
        if not things:
            return
        view, sensor = frame.view, self._sensor
        seen_from = np.array([thing.seen_from for thing in things])
        slack = hull.widths(hulls)[:, :-1].min(axis=1) / 2
        shown, empty = in_plain_view(frame, hull.centre(hulls), seen_from, slack, slack < _THIN_M)
        least = _least_listed_area(listed)
        for row, box in zip(
            np.flatnonzero(shown), hull.in_picture(hulls[shown], view), strict=True
        ):
            thing = things[row]
            sought = thing.is_embedded or (asked.survey and area(box) > least)
            if thing not in boxed and (sought or asked.is_for(thing)):
                pixels = (box[2:] - box[:2]).max() * sensor.focal_px / view.camera.fx
                worth = float(chance_of_noticing(pixels, sensor)) / sensor.recall
                if worth:
                    yield thing, worth * (_SEEN_THROUGH_MISSES if empty[row] else 1.0)


def _least_listed_area(listed: Sequence[Detection]) -> float:
    """How large a box must be to be sure of a place in the list of what else is in view."""
    others = [area(one.box) for one in listed if one.role == "other"]
    return _LIST_MARGIN * min(others) if len(others) >= MOST_OTHERS else 0.0
