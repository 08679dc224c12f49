"""Checks on the scorer itself: right paths must win, wrong ones lose, and pins be right."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from scorer.tasks import make_task, question_task
from sightline.geometry import Array
from sightline.instruction import Constraint
from sightline.truth.questions import SceneQuestion

# Paths made from a reference, each wrong in its own way but for the first.
CONTROLS: dict[str, Callable[[Array], Array]] = {
    "The reference": lambda path: path,
    "A straight line from its start to its end": lambda path: path[[0, -1]],
    "The reference reversed": lambda path: path[::-1],
    "Its first half": lambda path: path[: max(len(path) // 2, 1)],
    "Standing still": lambda path: path[:1],
}


class PinCheck(NamedTuple):
    question: SceneQuestion
    constraint: Constraint
    pinned: list[list[int]]
    meant: list[list[int]]

    @property
    def agrees(self) -> bool:
        """A leg's pin is one of its referents; a keep-out's pins include all of its referents."""
        pinned, meant = ({frozenset(ids) for ids in side} for side in (self.pinned, self.meant))
        if self.constraint.kind.startswith("avoid"):
            return pinned >= meant
        return bool(pinned) and pinned <= meant


def check_pins(questions: Iterable[SceneQuestion]) -> Iterator[PinCheck]:
    """Each constraint that has both a pin from the reference and a referent."""
    for question in questions:
        meant = question_task(question)
        pinned = make_task(question.scene_dir, question.text, question.reference)
        if meant.strict_by == "referents" and meant.pins and pinned.pins:
            rows = zip(meant.instruction.constraints, pinned.pins, meant.pins, strict=True)
            for constraint, pin, referents in rows:
                yield PinCheck(question, constraint, [*map(list, pin)], [*map(list, referents)])
