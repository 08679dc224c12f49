"""The stand-in model: it boxes things by noun, and judges crops, with the error model's errors.

It is told which object each pixel shows, and what the objects are called. It never judges an
attribute. The objects' places serve only its word on a clause, and with the true pose, its errors.
"""

import math
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat

from sightline.errors import InputError
from sightline.geometry import Array
from sightline.pixel_boxes import overlap
from sightline.records import LaterStep, PixelBox, Wanted
from sightline.settings.sim import SimSettings
from sightline_sim.fake_vlm.clause_reading import ClauseJudge
from sightline_sim.fake_vlm.mistakes import Mistakes, Vantage
from sightline_sim.fake_vlm.picture_reading import Patch, find_patches, find_way
from sightline_sim.fake_vlm.untidy_boxes import UntidyBoxes
from sightline_sim.worlds import noise
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.viewpoints import Viewpoints
from sightline_sim.worlds.world import STRUCTURE, World

MOST_FOR_A_NOUN = 8
MOST_OTHERS = 8  # in each picture of a survey
_AGREES = 0.25  # an object's box is the one asked about from this intersection over union
_FLOORS = frozenset({"floor", "carpet", "rug", "mat"})

Json = dict[str, Any]


class TaskLine(BaseModel):
    """The prompt's TASK line, which is all of it that the stand-in reads."""

    candidates: tuple[Wanted, ...]
    anchors: tuple[Wanted, ...] = ()
    later: tuple[LaterStep, ...] = ()
    survey: bool = False


class AskedCrop(BaseModel):
    noun: str
    image_index: int = Field(ge=0)  # the whole view
    box_2d: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
    crop_index: int  # the box cut out of it, which the stand-in has no need to look at


class CropTask(BaseModel):
    """The TASK line of a direct question: is the thing in each box what the noun says?"""

    crops: tuple[AskedCrop, ...]


@dataclass(frozen=True, eq=False)
class _CodedPicture:
    number: int
    bgr: Array  # in the palette's colours
    vantage: Vantage
    shown: list[Patch]  # largest first
    patches: list[Patch]  # those of them that are large enough to see


_Found = tuple[Wanted, _CodedPicture, Patch]


class StandIn:
    def __init__(
        self,
        world: World,
        palette: Palette,
        viewpoints: Viewpoints,
        settings: SimSettings,
        field_of_view: float,
    ) -> None:
        """`field_of_view` is the horizontal one of the pictures that it will get, in radians."""
        self._palette, self._viewpoints, self._textured = palette, viewpoints, world.textured
        self._noise, self._field_of_view = noise.LEVELS[settings.noise], field_of_view
        self._random = noise.stream(settings.seed, "boxes")
        self._mistakes = Mistakes(world, settings)
        self._objects = world.boxes
        self._untidy = UntidyBoxes(self._noise, settings.seed)
        self._labels = self._mistakes.labels
        self._is_thing = np.array([label not in STRUCTURE for label in self._labels] + [False] * 2)
        self._is_floor = np.array([label in _FLOORS for label in self._labels] + [False] * 2)
        self._is_wall = np.array([label == "wall" for label in self._labels] + [False] * 2)

    def answer(self, task: TaskLine, pictures: list[Array]) -> Json:
        """The reply to a task about BGR pictures."""
        seen = [self._read(number, bgr) for number, bgr in enumerate(pictures)]
        groups = [task.candidates, task.anchors, *(later.wanted for later in task.later)]
        phantoms = self._phantoms(groups, seen)
        candidates = self._find(task.candidates, seen, phantoms[0])
        boxed = self._list(candidates)
        anchors = self._find(task.anchors, seen, phantoms[1])
        readers = {one: ClauseJudge(one, self._objects, self._mistakes) for one in task.candidates}
        named = {picture: _by_name([*candidates, *anchors], picture) for picture in seen}
        for entry, (wanted, picture, patch) in zip(boxed, candidates, strict=True):
            entry["matches_text"] = readers[wanted].verdict(patch, named[picture], picture.vantage)
        totals = (
            {"image_index": picture.number, "count": count}
            for reader, picture in product(readers.values(), seen)
            if (count := reader.total(named[picture], picture.patches, picture.vantage))
        )
        reply = {
            "here": [self._here(seen)],
            "candidates": boxed,
            "anchors": (landmarks := self._list(anchors)),
            "way": self._way(seen),
            "closer": None if candidates else _far_landmark(anchors, landmarks),
            "total": next(totals, None),
            "sightings": [
                self._sighting(later.step, found)
                for later, own in zip(task.later, phantoms[2:], strict=True)
                for found in self._find(later.wanted, seen, own)
            ],
        }
        if task.survey:
            nouns = [wanted.noun for group in groups for wanted in group]
            asked = frozenset().union(*map(self._mistakes.fitting, nouns))
            others = [other for picture in seen for other in self._others(picture, asked)]
            reply |= {"others": others, "room": ""}
        return reply

    def judge(self, task: CropTask, pictures: list[Array]) -> Json:
        """The reply to direct questions about boxes in BGR pictures."""
        numbers = {crop.image_index for crop in task.crops}
        seen = {number: self._read(number, pictures[number]) for number in numbers}
        return {"crops": [self._judge(crop, seen[crop.image_index]) for crop in task.crops]}

    def lookalike(self, noun: str) -> int | None:
        """The index of the object that is mistaken for this noun, all run long."""
        return self._mistakes.lookalike(noun)

    def can_read(self, bgr: Array) -> bool:
        """Whether it was handed this picture's ids, and so needs no exact colours."""
        return self._viewpoints.recall(bgr)[1] is not None

    def _read(self, number: int, bgr: Array) -> _CodedPicture:
        focal = bgr.shape[1] / 2 / math.tan(self._field_of_view / 2)
        scale = round(focal / noise.REFERENCE_FOCAL_PX, 6)
        place, ids = self._viewpoints.recall(bgr)
        if ids is None and self._textured:
            raise InputError(f"picture {number} is not one that the simulator has lately taken")
        bgr = bgr if ids is None else ids
        shown = sorted(find_patches(self._palette, bgr), key=lambda patch: -patch.pixels)
        patches = [patch for patch in shown if patch.longer_side >= self._noise.min_px * scale]
        return _CodedPicture(number, bgr, Vantage(place, scale), shown, patches)

    def _judge(self, crop: AskedCrop, picture: _CodedPicture) -> Json:
        height, width = picture.bgr.shape[:2]
        top, left, bottom, right = np.clip(crop.box_2d, 0, 1000) * ([height, width] * 2) / 1000
        patch = self._filling(picture, (left, top, right, bottom))
        if patch is None:
            return {"crop_index": crop.crop_index, "what": "nothing", "fits": False}
        what = self._labels[patch.index]
        fits = self._mistakes.passes_as(crop.noun, patch, picture.vantage)
        if fits != (patch.index in self._mistakes.fitting(crop.noun)):  # or `what` would tell
            what = crop.noun if fits else "something else"
        return {"crop_index": crop.crop_index, "what": what, "fits": fits}

    def _filling(self, picture: _CodedPicture, box: PixelBox) -> Patch | None:
        """The object whose bounds agree best with the box, or else what has most of its pixels."""
        things = [patch for patch in picture.shown if self._is_thing[patch.index]]
        best = max(things, key=lambda patch: overlap(patch.box, box), default=None)
        if best is not None and overlap(best.box, box) >= _AGREES:
            return best
        left, top, right, bottom = map(round, box)
        inside = self._palette.decode(picture.bgr[top:bottom, left:right]).ravel()
        counts = np.bincount(inside[inside >= 0], minlength=len(self._labels))
        present = [patch for patch in picture.shown if counts[patch.index]]
        return max(present, key=lambda patch: counts[patch.index], default=None)

    def _phantoms(
        self, groups: list[tuple[Wanted, ...]], pictures: list[_CodedPicture]
    ) -> list[list[_Found]]:
        """For each group of things that was asked for, its boxes on nothing."""
        asked = [(place, wanted) for place, group in enumerate(groups) for wanted in group]
        phantoms: list[list[_Found]] = [[] for _ in groups]
        for picture in pictures:
            if (which := self._untidy.phantom_for(len(asked))) is not None:
                things = self._is_thing[self._palette.decode(picture.bgr)]
                place, wanted = asked[which]
                patch = self._untidy.phantom(things, picture.vantage.scale)
                phantoms[place].append((wanted, picture, patch))
        return phantoms

    def _find(
        self, things: tuple[Wanted, ...], pictures: list[_CodedPicture], phantoms: list[_Found]
    ) -> list[_Found]:
        """Everything that it takes for one of the things, in random order."""
        found, mistakes = list(phantoms), self._mistakes
        for wanted in things:
            fitting, lookalike = mistakes.fitting(wanted.noun), mistakes.lookalike(wanted.noun)
            for picture in pictures:
                taken = [
                    patch
                    for patch in picture.patches
                    if (patch.index in fitting and mistakes.noticed(patch, picture.vantage))
                    or (patch.index == lookalike and mistakes.mistaken(patch, picture.vantage))
                ]
                boxed = self._untidy.muddle(taken[:MOST_FOR_A_NOUN])
                found += [(wanted, picture, patch) for patch in boxed]
        return [found[place] for place in self._random.permutation(len(found))]

    def _others(self, picture: _CodedPicture, asked: frozenset[int]) -> list[Json]:
        """The largest things that no noun of the task names. Walls and floors are not things."""
        named: dict[str, list[Patch]] = {}
        unasked = [patch for patch in self._furniture(picture) if patch.index not in asked]
        for patch in unasked[:MOST_OTHERS]:
            named.setdefault(self._mistakes.taken_for(patch, picture.vantage), []).append(patch)
        others = [
            {"name": name, **self._box(picture, patch.box)}
            for name, patches in named.items()
            for patch in self._untidy.muddle(patches)
        ]
        return [others[place] for place in self._random.permutation(len(others))]

    def _list(self, found: list[_Found]) -> list[Json]:
        return [
            {"name": wanted.name, **self._box(picture, patch.box), "matches_phrase": None}
            | {"sure": self._mistakes.is_sure(patch, picture.vantage)}
            for wanted, picture, patch in found
        ]

    def _sighting(self, step: int, found: _Found) -> Json:
        wanted, picture, patch = found
        what = f"the {wanted.noun}{self._neighbour(picture, patch)}"
        return {"step": step, "name": wanted.name, "what": what, **self._box(picture, patch.box)}

    def _box(self, picture: _CodedPicture, box: PixelBox) -> Json:
        """As `box_2d`: top, left, bottom and right, in thousandths, each with its error."""
        height, width = picture.bgr.shape[:2]
        sides = np.array([box[2] - box[0], box[3] - box[1]] * 2)
        sigma = self._noise.edge_share * sides + self._noise.edge_px * picture.vantage.scale
        edges = (box + sigma * self._random.standard_normal(4)) / ([width, height] * 2)
        left, top, right, bottom = np.rint(np.clip(edges, 0, 1) * 1000).astype(int).tolist()
        return {"image_index": picture.number, "box_2d": [top, left, bottom, right]}

    def _furniture(self, picture: _CodedPicture) -> list[Patch]:
        return [
            patch
            for patch in picture.patches
            if self._is_thing[patch.index] and self._mistakes.noticed(patch, picture.vantage)
        ]

    def _neighbour(self, picture: _CodedPicture, patch: Patch) -> str:
        others = [other for other in self._furniture(picture) if other.index != patch.index]
        if not others:
            return ""
        nearest = min(others, key=lambda other: math.dist(other.box, patch.box))
        return f" next to the {self._labels[nearest.index]}"

    def _here(self, pictures: list[_CodedPicture]) -> str:
        patches = [patch for picture in pictures for patch in self._furniture(picture)]
        patches.sort(key=lambda patch: -patch.pixels)
        labels = list(dict.fromkeys(self._labels[patch.index] for patch in patches))[:3]
        return f"A place with: {', '.join(labels)}." if labels else "A bare place."

    def _way(self, pictures: list[_CodedPicture]) -> Json | None:
        ways = [
            (way, picture)
            for picture in pictures
            if (way := find_way(self._palette, self._is_floor, self._is_wall, picture.bgr))
        ]
        if not ways:
            return None
        (_, box), picture = max(ways, key=lambda found: found[0][0])
        return self._box(picture, box)


def _by_name(found: list[_Found], picture: _CodedPicture) -> dict[str, list[Patch]]:
    named: dict[str, list[Patch]] = {}
    for wanted, _, patch in (one for one in found if one[1] is picture):
        named.setdefault(wanted.name, []).append(patch)
    return named


def _far_landmark(anchors: list[_Found], boxes: list[Json]) -> Json | None:
    """The first of its own boxes that is small. It does not know if anything is there to find."""
    for (_, picture, patch), box in zip(anchors, boxes, strict=True):
        if patch.longer_side < noise.CLOSE_PX * picture.vantage.scale:
            return {key: box[key] for key in ("image_index", "box_2d")}
    return None
