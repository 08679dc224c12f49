"""The stand-in model: it boxes things by noun in id-coded pictures, with the error model's errors.

It is told which box each pixel shows, and what the boxes are called. It never judges a clause or
an attribute. The true pose and the boxes' heights only decide which errors it makes.
"""

import math
import statistics
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel

from sightline.errors import InputError
from sightline.geometry import Array
from sightline.language.labels import label_fits
from sightline.records import LaterStep, PixelBox, Wanted
from sightline.settings.sim import SimSettings
from sightline_sim.fake_vlm.picture_reading import Patch, find_patches, find_way
from sightline_sim.worlds import noise
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.viewpoints import Viewpoints
from sightline_sim.worlds.world import STRUCTURE, World

MOST_FOR_A_NOUN = 8
_FLOORS = frozenset({"floor", "carpet", "rug", "mat"})

Json = dict[str, Any]


class Task(BaseModel):
    """The prompt's TASK line, which is all of it that the stand-in reads."""

    candidates: tuple[Wanted, ...]
    anchors: tuple[Wanted, ...] = ()
    later: tuple[LaterStep, ...] = ()


@dataclass(frozen=True, eq=False)
class _Picture:
    number: int
    bgr: Array
    scale: float  # its pixels for each pixel of the error model
    cell: tuple[int, int]
    patches: list[Patch]  # those large enough to see, largest first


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
        self._boxes, self._palette, self._viewpoints = world.boxes, palette, viewpoints
        self._noise, self._seed = noise.LEVELS[settings.noise], settings.seed
        self._field_of_view = field_of_view
        self._random = noise.stream(settings.seed, "boxes")
        self._labels = [box.label.lower() for box in world.boxes]
        self._is_floor = np.array([label in _FLOORS for label in self._labels] + [False] * 2)
        self._is_wall = np.array([label == "wall" for label in self._labels] + [False] * 2)
        self._fitting: dict[str, frozenset[int]] = {}
        self._forced = self._read_forced(settings.lookalike)

    def answer(self, task: Task, pictures: list[Array]) -> Json:
        """The reply to a task about BGR pictures."""
        seen = [self._read(number, bgr) for number, bgr in enumerate(pictures)]
        return {
            "here": self._here(seen),
            "candidates": self._list(task.candidates, seen),
            "anchors": self._list(task.anchors, seen),
            "way": self._way(seen),
            "sightings": [found for later in task.later for found in self._sight(later, seen)],
        }

    def lookalike(self, noun: str) -> int | None:
        """The index of the object that is mistaken for this noun, all run long."""
        if self._forced and label_fits(self._forced[0], noun):
            return self._forced[1]
        fitting = self._fit(noun)
        if not fitting or noise.draw(self._seed, "has", noun) >= self._noise.lookalike_share:
            return None
        height = statistics.median(self._boxes[index].size[2] for index in fitting)
        similar = [
            index
            for index, box in enumerate(self._boxes)
            if index not in fitting
            and self._labels[index] not in STRUCTURE
            and height / 2 <= box.size[2] <= height * 2
        ]
        if not similar:
            return None
        return similar[int(noise.draw(self._seed, "which", noun) * len(similar))]

    def _read_forced(self, setting: str) -> tuple[str, int] | None:
        if not setting:
            return None
        noun, _, wanted = setting.rpartition("=")
        for index, box in enumerate(self._boxes):
            if box.id == int(wanted):
                return noun, index
        raise InputError(f"sim.lookalike: the world has no box {wanted}")

    def _fit(self, noun: str) -> frozenset[int]:
        if noun not in self._fitting:
            labels = {label for label in set(self._labels) if label_fits(label, noun)}
            self._fitting[noun] = frozenset(
                index for index, label in enumerate(self._labels) if label in labels
            )
        return self._fitting[noun]

    def _read(self, number: int, bgr: Array) -> _Picture:
        focal = bgr.shape[1] / 2 / math.tan(self._field_of_view / 2)
        scale = round(focal / noise.REFERENCE_FOCAL_PX, 6)
        (x, y), ids = self._viewpoints.recall(bgr)
        bgr = bgr if ids is None else ids
        cell = math.floor(x / noise.CELL_M), math.floor(y / noise.CELL_M)
        patches = find_patches(self._palette, bgr)
        patches = [patch for patch in patches if patch.longer_side >= self._noise.min_px * scale]
        return _Picture(number, bgr, scale, cell, sorted(patches, key=lambda p: -p.pixels))

    def _noticed(self, patch: Patch, picture: _Picture) -> bool:
        small = patch.longer_side < noise.SMALL_PX * picture.scale
        chance = self._noise.missed * (2 if small else 1)
        return noise.draw(self._seed, "miss", patch.index, picture.cell) >= chance

    def _mistaken(self, patch: Patch, picture: _Picture) -> bool:
        far = patch.longer_side < noise.CLOSE_PX * picture.scale
        chance = noise.LOOKALIKE_FAR if far else noise.LOOKALIKE_CLOSE
        return noise.draw(self._seed, "mistake", patch.index, picture.cell) < chance

    def _find(
        self, things: tuple[Wanted, ...], pictures: list[_Picture]
    ) -> list[tuple[Wanted, _Picture, Patch]]:
        """Everything that it takes for one of the things, in random order."""
        found = []
        for wanted in things:
            fitting, lookalike = self._fit(wanted.noun), self.lookalike(wanted.noun)
            for picture in pictures:
                taken = [
                    (wanted, picture, patch)
                    for patch in picture.patches
                    if (patch.index in fitting and self._noticed(patch, picture))
                    or (patch.index == lookalike and self._mistaken(patch, picture))
                ]
                found += taken[:MOST_FOR_A_NOUN]
        return [found[place] for place in self._random.permutation(len(found))]

    def _list(self, things: tuple[Wanted, ...], pictures: list[_Picture]) -> list[Json]:
        return [
            {"name": wanted.name, **self._box(picture, patch.box), "matches_phrase": None}
            for wanted, picture, patch in self._find(things, pictures)
        ]

    def _sight(self, later: LaterStep, pictures: list[_Picture]) -> list[Json]:
        return [
            {
                "step": later.step,
                "name": wanted.name,
                "what": f"the {wanted.noun}{self._neighbour(picture, patch)}",
                **self._box(picture, patch.box),
            }
            for wanted, picture, patch in self._find(later.wanted, pictures)
        ]

    def _box(self, picture: _Picture, box: PixelBox) -> Json:
        """As `box_2d`: top, left, bottom and right, in thousandths, each with its error."""
        height, width = picture.bgr.shape[:2]
        sides = np.array([box[2] - box[0], box[3] - box[1]] * 2)
        sigma = self._noise.edge_share * sides + self._noise.edge_px * picture.scale
        edges = (box + sigma * self._random.standard_normal(4)) / ([width, height] * 2)
        left, top, right, bottom = np.rint(np.clip(edges, 0, 1) * 1000).astype(int).tolist()
        return {"image_index": picture.number, "box_2d": [top, left, bottom, right]}

    def _furniture(self, picture: _Picture) -> list[Patch]:
        return [
            patch
            for patch in picture.patches
            if self._labels[patch.index] not in STRUCTURE and self._noticed(patch, picture)
        ]

    def _neighbour(self, picture: _Picture, patch: Patch) -> str:
        others = [other for other in self._furniture(picture) if other is not patch]
        if not others:
            return ""
        nearest = min(others, key=lambda other: math.dist(other.box, patch.box))
        return f" next to the {self._labels[nearest.index]}"

    def _here(self, pictures: list[_Picture]) -> str:
        patches = [patch for picture in pictures for patch in self._furniture(picture)]
        patches.sort(key=lambda patch: -patch.pixels)
        labels = list(dict.fromkeys(self._labels[patch.index] for patch in patches))[:3]
        return f"A place with: {', '.join(labels)}." if labels else "A bare place."

    def _way(self, pictures: list[_Picture]) -> Json | None:
        ways = [
            (way, picture)
            for picture in pictures
            if (way := find_way(self._palette, self._is_floor, self._is_wall, picture.bgr))
        ]
        if not ways:
            return None
        (_, box), picture = max(ways, key=lambda found: found[0][0])
        return self._box(picture, box)
