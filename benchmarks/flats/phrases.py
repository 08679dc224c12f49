"""Phrases that pick out one object by a clear margin, whichever way distance is measured."""

import math
from collections.abc import Iterator
from random import Random

import numpy as np
import shapely

from flats.layout import FlatLayout, footprint
from sightline.language.labels import label_fits
from sightline.truth.scene import Box

NEAR_M, NOT_NEAR_M = 1.2, 3.5
MARGIN_M = 1.5
_WORDS = {
    "closest": ("closest to {}", "nearest to {}", "nearest {}", "that is closest to {}"),
    "farthest": ("farthest from {}", "furthest from {}", "that is farthest away from {}"),
    "near": ("near {}", "next to {}", "beside {}", "by {}"),
    "on": ("on {}", "on top of {}", "that is on {}"),
    "supports": ("with {} on it", "that has {} on it"),
    "above": ("above {}", "over {}"),
    "below": ("below {}", "under {}"),
}
_CONTACT = ("on", "supports", "above", "below")


class Describer:
    def __init__(self, plan: FlatLayout, random: Random) -> None:
        self._plan, self._random = plan, random
        shapes = np.array([footprint(box) for box in plan.objects])
        self.gaps = shapely.distance(shapes[:, None], shapes[None])
        self._same = {
            label: [box for box in plan.objects if label_fits(box.label, label)]
            for label in {box.label for box in plan.objects}
        }

    def instances(self, box: Box) -> list[Box]:
        """Everything that its label names, itself included."""
        return self._same[box.label]

    def rivals(self, box: Box) -> list[Box]:
        return [other for other in self._same[box.label] if other is not box]

    def describe(self, box: Box, nested: bool = False) -> str | None:
        """None if no phrase was found that sets it apart."""
        if not self.rivals(box):
            return f"the {box.label}"
        options: dict[str, list[str]] = {}
        for kind, anchor in self._nested(box) if nested else self._plain(box):
            options.setdefault(kind, []).append(anchor)
        if self._random.random() < 0.75:  # nearly anything is the farthest from something
            options.pop("farthest", None)
        if not options:
            return None
        kind = self._random.choice(sorted(options))
        return self.say(box, kind, self._random.choice(options[kind]))

    def say(self, box: Box, kind: str, anchor: str) -> str:
        return f"the {box.label} {self._random.choice(_WORDS[kind]).format(anchor)}"

    def _others(self, box: Box) -> list[Box]:
        return [other for other in self._plan.objects if other not in self._same[box.label]]

    def _plain(self, box: Box) -> Iterator[tuple[str, str]]:
        for anchor in self._others(box):
            if not self.rivals(anchor):
                yield from ((kind, f"the {anchor.label}") for kind in self._ranks(box, anchor))
            for kind in ("near", *_CONTACT):
                if self.only(kind, box, anchor):
                    yield kind, f"the {anchor.label}"

    def _nested(self, box: Box) -> Iterator[tuple[str, str]]:
        """The anchor needs a clause of its own, which cannot be read as the head's."""
        for anchor in filter(self.rivals, self._others(box)):
            for kind in self._ranks(box, anchor):
                for inner in self._others(anchor):
                    for contact in _CONTACT:
                        if self.only(contact, anchor, inner) and not self._any(
                            contact, self._same[box.label], inner
                        ):
                            yield kind, self.say(anchor, contact, f"the {inner.label}")

    def _ranks(self, box: Box, anchor: Box) -> Iterator[str]:
        leads = [
            distance(rival, anchor) - distance(box, anchor)
            for rival in self.rivals(box)
            for distance in (self.gap, _between_centres)
        ]
        if min(leads) >= MARGIN_M and self.gap(box, anchor) <= 4:
            yield "closest"
        if max(leads) <= -MARGIN_M:
            yield "farthest"

    def only(self, kind: str, box: Box, anchor: Box) -> bool:
        """It holds of the box, and not even loosely of a rival and anything like the anchor."""
        return self.holds(kind, box, anchor) and not self._any(kind, self.rivals(box), anchor)

    def _any(self, kind: str, boxes: list[Box], anchor: Box) -> bool:
        loosely = NOT_NEAR_M if kind == "near" else 1.0
        return any(self.gap(box, a) < loosely for box in boxes for a in self._same[anchor.label])

    def holds(self, kind: str, box: Box, anchor: Box) -> bool:
        on = self._plan.stands_on
        if kind in ("on", "supports"):
            return on.get(box.id) == anchor.id if kind == "on" else on.get(anchor.id) == box.id
        if kind == "near":
            return 0.05 < self.gap(box, anchor) <= NEAR_M and not self.walled(box, anchor)
        upper, lower = (box, anchor) if kind == "above" else (anchor, box)
        centred = footprint(lower).distance(shapely.Point(upper.center[:2])) < 0.05
        return centred and upper.id not in on and upper.bottom > lower.top

    def walled(self, one: Box, other: Box) -> bool:
        line = shapely.LineString([one.center[:2], other.center[:2]])
        return any(footprint(w).intersects(line) for w in self._plan.structure if w.label == "wall")

    def gap(self, one: Box, other: Box) -> float:
        return float(self.gaps[one.id, other.id])


def _between_centres(one: Box, other: Box) -> float:
    return math.dist(one.center[:2], other.center[:2])
