"""A tour's `objects.json`, and the marks that beliefs and answers earn against it."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from scorer.metrics.object_accuracy import distance_to_box
from sightline.geometry import Point3
from sightline.language.labels import label_fits
from sightline.truth.scene import Box

RIGHT_M = 0.3
_CEILING_LAMP_M = 2.1  # a lamp above this is not labelled

Beliefs = Mapping[str, Sequence[Point3]]  # the centres of the things of each noun


class TourMarks(NamedTuple):
    right: int
    wrong: int
    missed: int

    @property
    def precision(self) -> float:
        return self.right / max(self.right + self.wrong, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.right + self.missed, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(2 * self.right + self.wrong + self.missed, 1)


def total(marks: Sequence[TourMarks]) -> TourMarks:
    return TourMarks(*np.sum(np.reshape(marks, (-1, 3)), axis=0, dtype=int).tolist())


class Truth:
    def __init__(self, tour: Path) -> None:
        fields = json.loads((tour / "objects.json").read_text())
        self.nouns: list[str] = fields["nouns"] + fields["absent"]
        self.questions: list[dict[str, Any]] = fields["questions"]
        self._ignored, objects = fields["ignore"], fields["objects"]
        self._hard = np.array([one.get("hard", False) for one in objects], bool)
        self._boxes = [
            Box(one["id"], one["centre"], one["size"], one["heading"], one["label"])
            for one in objects
        ]

    def marks(self, beliefs: Beliefs) -> dict[str, TourMarks]:
        """For each noun. A count of tables takes in the foosball table, which is judged as that."""
        marks = {}
        for noun in self.nouns:
            kinds = [other for other in self.nouns if other != noun and label_fits(other, noun)]
            elsewhere = {centre for kind in kinds for centre in beliefs[kind]}
            marks[noun] = self._match(noun, [c for c in beliefs[noun] if c not in elsewhere])
        return marks

    def is_right(self, question: Mapping[str, Any], centres: Sequence[Point3]) -> bool:
        """`centres` are of the things that were counted, or of the one that was found."""
        if question["kind"] == "count":
            return bool(sum(not self._is_ignored(one) for one in centres) == question["count"])
        box = next(box for box in self._boxes if box.id == question["id"])
        return any(distance_to_box(centre, box) <= RIGHT_M for centre in centres)

    def _match(self, noun: str, centres: Sequence[Point3]) -> TourMarks:
        """One to one: as many required objects as can be, and then as many hard ones."""
        own = [number for number, box in enumerate(self._boxes) if box.label == noun]
        required = ~self._hard[own]
        near = [[distance_to_box(c, self._boxes[n]) <= RIGHT_M for n in own] for c in centres]
        worth = np.reshape(near, (len(centres), len(own))) * (1 + len(centres) * required)
        pairs = zip(*linear_sum_assignment(worth, maximize=True), strict=True)
        matched = {row: column for row, column in pairs if worth[row, column]}
        right = sum(bool(required[column]) for column in matched.values())
        spare = [centre for row, centre in enumerate(centres) if row not in matched]
        if label_fits(noun, "lamp"):
            spare = [centre for centre in spare if centre[2] < _CEILING_LAMP_M]
        wrong = sum(not self._is_ignored(centre) for centre in spare)
        return TourMarks(right, wrong, int(required.sum()) - right)

    def _is_ignored(self, centre: Point3) -> bool:
        x, y, _ = centre
        return any(
            r["x"][0] <= x <= r["x"][1] and r["y"][0] <= y <= r["y"][1] for r in self._ignored
        )
