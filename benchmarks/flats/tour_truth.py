"""A rendered tour's `objects.json`: what it shows, and questions with known answers."""

import math
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any

from flats.furniture import MODELS
from flats.layout import footprint
from sightline.language.labels import label_fits
from sightline.truth.scene import Box
from sightline_sim.worlds.world import STRUCTURE

_WELL_FRAMES = 3  # an object that shows well in fewer is `hard`
_ABSENT = 5
_EACH_KIND = 4  # of question
_MARGIN_M = 0.7  # by which the closest thing is the closest


def truth_of(boxes: Sequence[Box], shown: Mapping[int, int], random: Random) -> dict[str, Any]:
    """`shown` has, for the id of each object that was in view, the frames that show it well."""
    seen = [box for box in boxes if box.id in shown and box.label.lower() not in STRUCTURE]
    nouns = sorted({box.label for box in seen if shown[box.id] >= _WELL_FRAMES})
    groups = {noun: [box for box in seen if label_fits(box.label, noun)] for noun in nouns}

    def is_hard(box: Box, noun: str) -> bool:
        """An armchair may be counted among the chairs, or not."""
        return shown[box.id] < _WELL_FRAMES or box.label != noun

    others = [
        noun
        for noun in MODELS
        if not any(label_fits(box.label, noun) or label_fits(noun, box.label) for box in seen)
    ]
    clear = {n: group for n, group in groups.items() if not any(is_hard(box, n) for box in group)}
    kinds = (list(_counts(clear)), list(_finds(clear)))
    return {
        "by": "known by construction",
        "nouns": nouns,
        "absent": random.sample(others, min(_ABSENT, len(others))),
        "ignore": [],
        "objects": [_fields(box, n, is_hard(box, n)) for n in nouns for box in groups[n]],
        "questions": [q for one in kinds for q in random.sample(one, min(_EACH_KIND, len(one)))],
    }


def count_question(noun: str) -> str:
    """The grammar reads "mouses" and "persons" too."""
    return f"How many {noun}{'es' if noun.endswith(('s', 'x', 'ch', 'sh')) else 's'} are there?"


def _fields(box: Box, noun: str, hard: bool) -> dict[str, Any]:
    place = {"centre": box.center, "size": box.size, "heading": box.yaw}
    return {"id": box.id, "label": noun, **place, **({"hard": True} if hard else {})}


def _counts(groups: Mapping[str, list[Box]]) -> Iterator[dict[str, Any]]:
    for noun, group in groups.items():
        text, ids = count_question(noun), [box.id for box in group]
        yield {"kind": "count", "text": text, "count": len(group), "ids": ids}


def _finds(groups: Mapping[str, list[Box]]) -> Iterator[dict[str, Any]]:
    anchors = [group[0] for group in groups.values() if len(group) == 1]
    for noun, group in groups.items():
        if len(group) == 1:
            continue
        for anchor in anchors:
            best = min(group, key=lambda box, anchor=anchor: _distances(box, anchor))
            leads = [
                theirs - ours
                for rival in group
                if rival is not best
                for theirs, ours in zip(
                    _distances(rival, anchor), _distances(best, anchor), strict=True
                )
            ]
            if min(leads) >= _MARGIN_M:
                text = f"Find the {noun} closest to the {anchor.label}."
                yield {"kind": "find", "text": text, "id": best.id}


def _distances(one: Box, other: Box) -> tuple[float, float]:
    """Between their edges, and between their centres."""
    return footprint(one).distance(footprint(other)), math.dist(one.center[:2], other.center[:2])
