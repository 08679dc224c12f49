"""The stand-in's word on a whole phrase, and on whether one picture shows all of a count.

It judges only among the things that it has boxed in that picture, so a lookalike passes for its
noun here too, and a thing that it missed is left out. Its verdicts then have errors of their own.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import product

import shapely

from sightline.grammar import ParseError, parse_phrase
from sightline.instruction import Phrase
from sightline.records import Wanted
from sightline.truth.scene import Box
from sightline_sim.fake_vlm.mistakes import Mistakes, Vantage
from sightline_sim.fake_vlm.picture_reading import Patch
from sightline_sim.worlds import noise

# In plan, a word is plainly true up to the first distance, and plainly false from the second.
_NEAR_M, _OVER_M, _BETWEEN_M = (1.0, 3.0), (0.1, 0.8), (0.3, 1.5)
_RESTING_M = (0.15, 0.8)  # between a thing's bottom and the top of what it is on

Named = Mapping[str, Iterable[int]]  # for each name, the indices of objects


class ClauseJudge:
    """For one candidate's phrase. `boxed` has a picture's boxes by their names."""

    def __init__(self, wanted: Wanted, objects: Sequence[Box], mistakes: Mistakes) -> None:
        self._wanted, self._objects, self._mistakes = wanted, objects, mistakes

    def verdict(
        self, patch: Patch, boxed: Mapping[str, Sequence[Patch]], vantage: Vantage
    ) -> bool | None:
        """`matches_text`."""
        if self._phrase is None or patch.index < 0:
            return None
        named = {name: [one.index for one in own if one.index >= 0] for name, own in boxed.items()}
        holds = self._holds(self._phrase, patch.index, named)
        return None if holds is None else holds != self._mistakes.misjudged(patch, vantage)

    def total(
        self, boxed: Mapping[str, Sequence[Patch]], shown: Sequence[Patch], vantage: Vantage
    ) -> int | None:
        """How many of its own boxes suit the words, if it takes the picture to show them all."""
        if (phrase := self._phrase) is None:
            return None
        landmarks = [one for a in phrase.relations[0].anchors for one in boxed.get(a.name, ())]
        largest = max(landmarks, key=lambda one: one.pixels, default=None)
        if largest is None or largest.longer_side < noise.CLOSE_PX * vantage.scale:
            return None
        truly = {part.name: self._mistakes.fitting(part.noun) for part in phrase.walk()}
        meant = {index for index in truly[phrase.name] if self._holds(phrase, index, truly)}
        hides_some = not meant <= {one.index for one in shown}
        if hides_some and not self._mistakes.overlooks(largest, vantage):
            return None
        verdicts = [self.verdict(one, boxed, vantage) for one in boxed.get(phrase.name, ())]
        return None if None in verdicts else verdicts.count(True) or None

    @cached_property
    def _phrase(self) -> Phrase | None:
        """None if it has no clause, or has words such as "red", which the stand-in cannot judge."""
        try:
            phrase = parse_phrase(self._wanted.text)
        except ParseError:
            return None
        is_plain = all(part.name == part.noun for part in phrase.walk())
        return phrase if phrase.relations and is_plain else None

    def _holds(self, phrase: Phrase, index: int, named: Named) -> bool | None:
        clauses = []
        for relation in phrase.relations:
            choices = product(*(named.get(anchor.name, ()) for anchor in relation.anchors))
            verdicts = [
                _all(
                    _relates(relation.kind, *(self._objects[one] for one in (index, *chosen))),
                    *map(self._holds, relation.anchors, chosen, [named] * len(chosen)),
                )
                for chosen in choices
                if len({index, *chosen}) > len(chosen)
            ]
            clauses.append(any(verdicts) or (False if set(verdicts) == {False} else None))
        return _all(*clauses)


def _all(*verdicts: bool | None) -> bool | None:
    return False if False in verdicts else None if None in verdicts else True


def _relates(kind: str, thing: Box, anchor: Box, other: Box | None = None) -> bool | None:
    """None where it is not plain, and for a word that one picture cannot settle."""
    if kind in ("supports", "below"):
        return _relates("on" if kind == "supports" else "above", anchor, thing)
    plan, under = (shapely.Polygon(box.corners).convex_hull for box in (thing, anchor))
    if kind == "near":
        return _plainly(plan.distance(under), _NEAR_M)
    if kind == "between" and other:
        line = shapely.LineString([anchor.center[:2], other.center[:2]])
        return _plainly(plan.distance(line), _BETWEEN_M)
    if kind == "on":
        is_raised = thing.bottom > anchor.bottom + _RESTING_M[0]
        rests = _plainly(thing.bottom - anchor.top, _RESTING_M)
        return _all(is_raised, rests, _plainly(plan.centroid.distance(under), _OVER_M))
    if kind == "above":
        return thing.center[2] > anchor.center[2] and _plainly(plan.distance(under), _OVER_M)
    return None


def _plainly(metres: float, limits: tuple[float, float]) -> bool | None:
    return True if metres <= limits[0] else False if metres >= limits[1] else None
