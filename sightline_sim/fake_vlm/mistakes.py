"""Which things the stand-in misses, and which it takes for something else."""

import math
import statistics
from functools import cached_property
from typing import NamedTuple

from sightline.errors import InputError
from sightline.geometry import Point, bearing
from sightline.language.labels import label_fits
from sightline.settings.sim import SimSettings
from sightline_sim.fake_vlm.picture_reading import Patch
from sightline_sim.worlds import noise
from sightline_sim.worlds.visited import PERSON_ID
from sightline_sim.worlds.world import STRUCTURE, World


class Vantage(NamedTuple):
    place: Point  # where the picture was really taken
    scale: float  # the picture's pixels for each pixel of the error model


class Mistakes:
    """Each is drawn from a key and not from a stream, so asking again gets the same mistake."""

    def __init__(self, world: World, settings: SimSettings) -> None:
        self._world, self._noise, self._seed = world, noise.LEVELS[settings.noise], settings.seed
        self.labels = [box.label.lower() for box in world.boxes]
        self._fitting: dict[str, frozenset[int]] = {}
        self._forced = self._read_forced(settings.lookalike)

    def fitting(self, noun: str) -> frozenset[int]:
        """The indices of the objects that the noun truly names."""
        if noun not in self._fitting:
            labels = {label for label in set(self.labels) if label_fits(label, noun)}
            self._fitting[noun] = frozenset(
                index for index, label in enumerate(self.labels) if label in labels
            )
        return self._fitting[noun]

    def lookalike(self, noun: str) -> int | None:
        """The index of the object that is mistaken for this noun, all run long."""
        if self._forced and label_fits(self._forced[0], noun):
            return self._forced[1]
        fitting, boxes = self.fitting(noun), self._world.boxes
        if not fitting or noise.draw(self._seed, "has", noun) >= self._noise.lookalike_share:
            return None
        height = statistics.median(boxes[index].size[2] for index in fitting)
        similar = [
            index
            for index, box in enumerate(boxes)
            if index not in fitting
            and self.labels[index] not in STRUCTURE
            and box.id != PERSON_ID
            and height / 2 <= box.size[2] <= height * 2
        ]
        if not similar:
            return None
        return similar[int(noise.draw(self._seed, "which", noun) * len(similar))]

    def taken_for(self, patch: Patch, vantage: Vantage) -> str:
        """What it calls a thing when no noun was asked: a lookalike may get the other's name."""
        noun = self._resembles.get(patch.index)
        return noun if noun and self.mistaken(patch, vantage) else self.labels[patch.index]

    @cached_property
    def _resembles(self) -> dict[int | None, str]:
        return {self.lookalike(noun): noun for noun in sorted(set(self.labels) - STRUCTURE)}

    def noticed(self, patch: Patch, vantage: Vantage) -> bool:
        return self._draw("miss", patch, vantage) >= self._miss_chance(patch, vantage)

    def is_sure(self, patch: Patch, vantage: Vantage) -> bool:
        """It doubts a box as often as it misses a thing, whether the box is right or wrong."""
        return self._draw("doubt", patch, vantage) >= self._miss_chance(patch, vantage)

    def misjudged(self, patch: Patch, vantage: Vantage) -> bool:
        """Whether its word on a clause about the thing is wrong, which is as often again."""
        return self._draw("clause", patch, vantage) < self._miss_chance(patch, vantage)

    def overlooks(self, landmark: Patch, vantage: Vantage) -> bool:
        """Whether it takes a picture that hides some for complete, at its worst error's rate."""
        chance = noise.LOOKALIKE_FAR if self._noise.missed else 0.0
        return self._draw("overlook", landmark, vantage) < chance

    def _miss_chance(self, patch: Patch, vantage: Vantage) -> float:
        small = patch.longer_side < noise.SMALL_PX * vantage.scale
        return self._noise.missed * (2 if small else 1)

    def mistaken(self, patch: Patch, vantage: Vantage) -> bool:
        """Whether a lookalike is reported as its noun."""
        far = patch.longer_side < noise.CLOSE_PX * vantage.scale
        chance = noise.LOOKALIKE_FAR if far else self._noise.lookalike_close
        return self._draw("mistake", patch, vantage) < chance

    def passes_as(self, noun: str, patch: Patch, vantage: Vantage) -> bool:
        """The answer to a direct question: is this thing a `noun`?"""
        drawn = noise.draw(self._seed, "crop", patch.index)
        if patch.index in self.fitting(noun):
            return drawn >= self._noise.crop_denies
        if patch.index != self.lookalike(noun):
            return False
        passes = self._noise.crop_passes
        return self.mistaken(patch, vantage) if passes is None else drawn < passes

    def _draw(self, kind: str, patch: Patch, vantage: Vantage) -> float:
        if not self._noise.by_sector:
            cell = tuple(math.floor(along / noise.CELL_M) for along in vantage.place)
            return noise.draw(self._seed, kind, patch.index, cell)
        towards = bearing(vantage.place, self._world.boxes[patch.index].center[:2])
        sector = int(math.degrees(towards) % 360 // noise.SECTOR_DEG)
        return noise.draw(self._seed, kind, patch.index, sector)

    def _read_forced(self, setting: str) -> tuple[str, int] | None:
        if not setting:
            return None
        noun, _, wanted = setting.rpartition("=")
        for index, box in enumerate(self._world.boxes):
            if box.id == int(wanted):
                return noun, index
        raise InputError(f"sim.lookalike: the world has no box {wanted}")
