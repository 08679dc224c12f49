"""Instructions whose referents are known by construction, each with a path that earns 6 marks."""

import math
from dataclasses import dataclass, field
from itertools import combinations
from random import Random

import shapely

from flats.layout import FlatLayout, footprint
from flats.phrases import Describer
from flats.routes import ReferenceRouter
from scorer.rules.constraints import FULL_MARKS, TAU_M, score_trajectory
from scorer.rules.scenes import Scene
from scorer.rules.targets import Ids
from sightline.geometry import Array, Point
from sightline.instruction import Constraint, Instruction, Kind
from sightline.truth.scene import Box

FORMS: tuple[tuple[Kind, ...], ...] = (
    ("goto", "goto"),
    ("goto", "pass_between", "goto"),
    ("goto", "goto", "avoid_between"),
    ("goto", "pass_near", "goto"),
    ("goto", "goto", "goto"),
    ("pass_between", "goto"),
    ("goto", "goto", "avoid_near"),
)
_VERBS = {
    "goto": ("go to", "head to", "drive to", "move to", "go near", "visit", "walk over to"),
    "last": ("stop at", "finish at", "end at", "stop by", "go to", "come to a stop at"),
    "pass_near": ("pass by", "go past", "take the path near", "drive past"),
    "pass_between": ("take the path between", "pass between", "go between", "drive between"),
}
_JOINS = (", then ", ", and then ", ". Then ", ". After that, ", "; next, ")
_KEEP_OUTS = {
    "avoid_between": (
        "{legs}, avoiding the path between {things}.",
        "{legs}, without passing between {things}.",
        "Do not go between {things}. {legs}.",
    ),
    "avoid_near": (
        "{legs}, avoiding the path near {things}.",
        "{legs}, staying away from {things}.",
        "Keep away from {things}. {legs}.",
    ),
}
_ATTEMPTS = 60


@dataclass(frozen=True)
class SentencePart:
    kind: Kind
    boxes: tuple[Box, ...]
    words: str
    stops: list[Point]

    @property
    def pin(self) -> tuple[Ids, ...]:
        """The scorer's targets: one gap, or each object."""
        ids = tuple(box.id for box in self.boxes)
        return (ids,) if self.kind.endswith("between") else tuple((one,) for one in ids)


@dataclass(frozen=True, eq=False)
class Made:
    text: str
    parts: list[SentencePart]
    path: Array | None  # a sentence that is false of the place has no parts, and no path
    traits: dict[str, str | bool] = field(default_factory=dict)  # what it was made to test


def zones(keep_out: SentencePart) -> list[shapely.Polygon]:
    """What the reference stays out of: the scorer's zone, and room to spare."""
    if keep_out.kind == "avoid_between":
        return [shapely.LineString([box.center[:2] for box in keep_out.boxes]).buffer(0.4)]
    return [footprint(box).buffer(TAU_M + 0.35) for box in keep_out.boxes]


class Writer:
    def __init__(self, plan: FlatLayout, random: Random) -> None:
        self._plan, self._random = plan, random
        self._describer = Describer(plan, random)
        self._router = ReferenceRouter(plan.objects + plan.structure)
        self._scene = Scene("", plan.objects, plan.objects + plan.structure)
        standing = [box for box in plan.objects if box.bottom < 0.05]
        self._gates = [
            (one, other)
            for one, other in combinations(standing, 2)
            if 0.9 <= self._describer.gaps[one.id, other.id] <= 2.8
        ]

    def write(self, form: tuple[Kind, ...]) -> Made | None:
        """None if this plan seems to have no such question."""
        for _ in range(_ATTEMPTS):
            legs = [self._part(kind) for kind in form if kind not in _KEEP_OUTS]
            places = [(0.0, 0.0), *(leg.stops[0] for leg in legs if leg)]
            if None in legs or min(math.dist(a, b) for a, b in combinations(places, 2)) < 2.5:
                continue
            parts, path = legs, self._router.route([leg.stops for leg in legs])
            if path is not None and form[-1] in _KEEP_OUTS:
                parts, path = self._with_keep_out(form[-1], legs, path)
            if path is not None and self._score(parts, path) == FULL_MARKS:
                return Made(self._sentence(parts), parts, path)
        return None

    def _part(self, kind: Kind) -> SentencePart | None:
        """A few draws, so that one unlucky object does not lose the whole question."""
        for _ in range(10):
            if kind.endswith("between"):
                boxes = self._random.choice(self._gates) if self._gates else ()
                stops = self._router.stops_through(*boxes) if boxes else None
            else:
                boxes = (self._random.choice(self._plan.objects),)
                stops = self._router.stop_by(*boxes)
            nested = kind == "goto" and self._random.random() < 0.35
            words = [self._describer.describe(box, nested) for box in boxes] if stops else [None]
            if None not in words:
                return SentencePart(kind, boxes, " and ".join(words), stops)
        return None

    def _with_keep_out(
        self, kind: Kind, legs: list[SentencePart], direct: Array
    ) -> tuple[list[SentencePart], Array | None]:
        """A keep-out that the shortest way would break, so that it has to be obeyed."""
        for _ in range(8):
            part = self._part(kind)
            if part and self._score([*legs, part], direct) < FULL_MARKS:
                return [*legs, part], self._router.route([leg.stops for leg in legs], zones(part))
        return legs, None

    def _score(self, parts: list[SentencePart], path: Array) -> float:
        """From the parts, not the sentence: whether the grammar reads it is for a bench to find."""
        made = [Constraint(kind=part.kind, phrases=(), text="") for part in parts]
        count = sum(part.kind not in _KEEP_OUTS for part in parts)
        instruction = Instruction(text="", legs=made[:count], keep_outs=made[count:])
        pins = tuple(part.pin for part in parts)
        return score_trajectory(path, self._scene, instruction, pins).score

    def _sentence(self, parts: list[SentencePart]) -> str:
        choice = self._random.choice
        legs = [part for part in parts if part.kind not in _KEEP_OUTS]
        clauses = [f"{choice(_VERBS[leg.kind])} {leg.words}" for leg in legs[:-1]]
        text = ""
        if clauses:
            text = choice(("", "", "first ", "first, ", "please ")) + clauses[0]
            text += "".join(choice(_JOINS) + clause for clause in clauses[1:])
            text += choice((*_JOINS, " and ", ", and finally "))
        text += f"{choice(_VERBS['last'])} {legs[-1].words}"
        form = choice(_KEEP_OUTS.get(parts[-1].kind, ("{legs}.",)))
        return form.format(legs=text[0].upper() + text[1:], things=parts[-1].words)
