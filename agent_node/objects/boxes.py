"""What one picture shows of one thing, under however many names it was boxed."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from agent_node.objects import hull, naming
from agent_node.objects.lying import LYING_M
from agent_node.objects.naming import Names, Words
from sightline.appearance import unpack
from sightline.geometry import Array
from sightline.language.nouns import canonical_noun
from sightline.pixel_boxes import overlap
from sightline.records import Detection
from sightline.views import View

_SAME_BOX_IOU = 0.5
_SAME_RANGE_SHARE = 0.15
_ASKED_VOTE = 0.5  # a model that is asked for chairs boxes a stool, and otherwise calls it one
_CLEAR_PX = 100.0  # in the picture's own pixels, which are what the detector had to go on
_CUT_FOR_NAME, _CUT_FOR_SHAPE, _INFERRED_FOR_SHAPE = 0.5, 0.3, 0.5
_HALF_WEIGHT_M = 3.0
NOTHING = np.empty(0, np.float32)


@dataclass(eq=False)
class Boxed:
    detection: Detection
    view: View  # without its pixels, as this outlives them
    votes: dict[str, float] = field(default_factory=dict)  # a chat model's words for it
    names: Names = field(default_factory=dict)

    @cached_property
    def hull(self) -> Array | None:
        """None for a dark chair that was lifted flat onto the floor behind it."""
        lift = self.detection.lift
        if lift is None or (
            lift.top < LYING_M and naming.stands_on_the_floor(next(iter(self.names), ""))
        ):
            return None
        return hull.of_lift(lift)

    @property
    def embeddings(self) -> tuple[Array, Array]:
        looks = self.detection.appearance
        return (unpack(looks.box), unpack(looks.crop)) if looks else (NOTHING, NOTHING)

    @cached_property
    def weight(self) -> float:
        """What it counts for in naming its thing."""
        left, top, right, bottom = self.detection.box
        clear = min(max(right - left, bottom - top) / _CLEAR_PX, 1.0)
        return math.sqrt(self._sureness) * clear * (_CUT_FOR_NAME if self.detection.cut else 1.0)

    @cached_property
    def shape_weight(self) -> float:
        """And in placing it."""
        if (lift := self.detection.lift) is None or self.hull is None:
            return 0.0
        weight = self._sureness / (1 + lift.range / _HALF_WEIGHT_M)
        weight *= _INFERRED_FOR_SHAPE if lift.inferred else 1.0
        return weight * (_CUT_FOR_SHAPE if self.detection.cut else 1.0)

    def vote(self, noun: str, by: Detection) -> None:
        """Take in a chat model's word for it."""
        vote = (1.0 if by.role == "other" else _ASKED_VOTE) * (by.score or 1.0)
        self.votes[noun] = max(vote, self.votes.get(noun, 0.0))
        self.names = naming.of_votes(self.votes)

    @property
    def _sureness(self) -> float:
        return float(expit(self.detection.objectness))


def gather(
    detections: Iterable[Detection], view: View, nouns: Mapping[str, str], words: Words | None
) -> dict[Detection, Boxed]:
    """One picture's boxes, each with those of other names that are round the same thing.

    `nouns` has the noun of each name that was asked.
    """
    bare = replace(view, picture=b"", depth_mm=NOTHING)
    found: dict[Detection, Boxed] = {}
    for one in sorted(detections, key=lambda one: one.appearance is None):
        noun = canonical_noun(nouns.get(one.name, one.name))
        others = () if one.appearance else (b for b in found.values() if _same(one, b, found))
        boxed = max(others, key=lambda b: overlap(one.box, b.detection.box), default=None)
        found[one] = boxed = boxed or Boxed(one, bare)
        if one.lift and not boxed.detection.lift:  # it was placed by an earlier bearing
            boxed.detection = boxed.detection.model_copy(update={"lift": one.lift})
        if not boxed.detection.appearance:
            boxed.vote(noun, one)
        elif words and one.appearance:
            boxed.names = words.names(*boxed.embeddings)
    return found


def _same(new: Detection, boxed: Boxed, found: Mapping[Detection, Boxed]) -> bool:
    """Two boxes under one name are two things, however they overlap."""
    old = boxed.detection
    if overlap(new.box, old.box) < _SAME_BOX_IOU:
        return False
    if any(one.name == new.name for one, its in found.items() if its is boxed):
        return False
    if not (new.lift and old.lift):
        return new.lift is old.lift or old.appearance is not None
    return abs(new.lift.range - old.lift.range) < _SAME_RANGE_SHARE * old.lift.range
