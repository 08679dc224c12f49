"""One-leg instructions in twins: a clause that is true of one object, and one true of none.

Twins have the same noun and relation and differ in one name, so only the place tells them apart.
"""

import math
from collections.abc import Iterator
from itertools import combinations, product
from random import Random

import shapely

from flats.catalogue import SURFACES
from flats.layout import FlatLayout, footprint
from flats.phrases import NOT_NEAR_M
from flats.questions import Made, SentencePart, Writer
from scorer.rules.constraints import FULL_MARKS
from sightline.language.labels import label_fits
from sightline.truth.scene import Box

_RELATIONS = ("near", "on", "supports", "between", "above", "missing anchor")
CLAUSE_FORMS = (*product(_RELATIONS, ("lone", "several")), ("missing noun", "none"))
# Things that nothing else in the catalogue could be taken for.
_ABSENT = ("aquarium", "bathtub", "bicycle", "fireplace", "guitar", "ladder", "piano", "treadmill")
_APART_M = 1.5  # in plan, for "on", "with ... on it" and "above" to be plainly false
_BETWEEN_M, _NOT_BETWEEN_M = 0.3, 2.5  # from the line that joins the anchors
_WIDEST_PAIR_M = 5.0

Anchors = tuple[Box, ...]


class ClauseWriter(Writer):
    """It draws the same whichever twin it gives, so one seed makes both sets in the same scenes."""

    def __init__(self, plan: FlatLayout, random: Random, holds: bool) -> None:
        super().__init__(plan, random)
        self._holds = holds
        self._used: set[tuple[str, int]] = set()
        labels = {box.label for box in plan.objects}
        self._absent = [noun for noun in _ABSENT if not any(label_fits(x, noun) for x in labels)]
        lone = [b for b in plan.objects if b.bottom < 0.05 and not self._describer.rivals(b)]
        self._pairs = [
            pair
            for pair in combinations(lone, 2)
            if 1.0 <= self._describer.gap(*pair) <= _WIDEST_PAIR_M
            and not self._describer.walled(*pair)
        ]

    def write_clause(self, form: tuple[str, str]) -> Made | None:
        """None if this plan has no such twins."""
        name, candidates = form
        for box in self._random.sample(self._plan.objects, len(self._plan.objects)):
            several = bool(self._describer.rivals(box))
            if several != (candidates == "several") or (name, box.id) in self._used:
                continue
            twins = self._twins(name, box)
            stops = self._router.stop_by(box) if twins else None
            if not stops or math.hypot(*stops[0]) < 2.5:
                continue
            parts, path = (
                [SentencePart("goto", (box,), twins[0], stops)],
                self._router.route([stops]),
            )
            if path is None or self._score(parts, path) < FULL_MARKS:
                continue
            self._used.add((name, box.id))
            text = self._sentence(parts)
            traits = {"form": name, "candidates": candidates, "holds": self._holds}
            if self._holds:
                return Made(text, parts, path, traits)
            return Made(text.replace(*twins), [], None, traits)
        return None

    def _twins(self, name: str, box: Box) -> tuple[str, str] | None:
        """The true phrase, and the false one."""
        choice = self._random.choice
        kind = name if name in _RELATIONS[:-1] else "near"
        true, false = list(self._true_of(kind, box)), list(self._false_of(kind, box))
        if not true or not (false if kind == name else self._absent):
            return None
        form = f"the {box.label} between {{}}"
        if kind != "between":
            form = self._describer.say(box, kind, "{}")
        phrase = form.format(_named(choice(true)))
        if name == "missing noun":
            return phrase, phrase.replace(box.label, choice(self._absent), 1)
        wrong = _named(choice(false)) if kind == name else f"the {choice(self._absent)}"
        return phrase, form.format(wrong)

    def _true_of(self, kind: str, box: Box) -> Iterator[Anchors]:
        """Anchors that pick it out from its rivals."""
        rivals = self._describer.rivals(box)
        for anchors in self._anchors(kind, box):
            if kind != "between":
                if self._describer.only(kind, box, *anchors):
                    yield anchors
                continue
            line, centre = _joining(anchors), shapely.Point(box.center[:2])
            amid = 0.25 <= line.project(centre, normalized=True) <= 0.75
            apart = all(self._describer.gap(box, anchor) > 0.05 for anchor in anchors)
            if amid and apart and line.distance(centre) <= _BETWEEN_M and _off(line, rivals):
                yield anchors

    def _false_of(self, kind: str, box: Box) -> Iterator[Anchors]:
        """Anchors of which it is plainly false, for everything with either name."""
        every = self._describer.instances
        apart = NOT_NEAR_M if kind == "near" else _APART_M
        for anchors in self._anchors(kind, box):
            if kind == "between":
                if _off(_joining(anchors), every(box)):
                    yield anchors
            elif all(
                self._describer.gap(*p) >= apart for p in product(every(box), every(*anchors))
            ):
                yield anchors

    def _anchors(self, kind: str, box: Box) -> list[Anchors]:
        """Those that make sense with the relation: nothing is said to be on a poster."""
        same = self._describer.instances(box)
        if kind == "between":
            return [pair for pair in self._pairs if not set(pair) & set(same)]
        others = [other for other in self._plan.objects if other not in same]
        sensible = {
            "near": others,
            "on": [other for other in others if other.label in SURFACES],
            "supports": [other for other in others if other.id in self._plan.stands_on],
            "above": [other for other in others if other.bottom < 0.05 and other.top < 1.2],
        }
        return [(other,) for other in sensible[kind]]


def _named(anchors: Anchors) -> str:
    return " and ".join(f"the {anchor.label}" for anchor in anchors)


def _joining(anchors: Anchors) -> shapely.LineString:
    return shapely.LineString([anchor.center[:2] for anchor in anchors])


def _off(line: shapely.LineString, boxes: list[Box]) -> bool:
    return all(footprint(box).distance(line) >= _NOT_BETWEEN_M for box in boxes)
