"""An instruction in a scene, ready to score any number of paths on both readings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

from numpy.typing import ArrayLike

from scorer.rules.constraints import TAU_M, ConstraintMark, Judge, Marking, Pins, any_instance
from scorer.rules.legs import why_not_judged
from scorer.rules.referents import (
    answer_count,
    answer_object,
    answer_region,
    reference_pins,
    referent_pins,
)
from scorer.rules.scenes import Scene, load_scene
from scorer.rules.targets import boxes_for, instances, is_about_rooms, room_name
from sightline.errors import InputError
from sightline.formats.text_files import version
from sightline.formats.trajectory import read_trajectory
from sightline.geometry import Array
from sightline.grammar import ParseError, parse
from sightline.instruction import Constraint, Instruction, Phrase
from sightline.truth.questions import SceneQuestion
from sightline.truth.scene import Box, find_file

Role = Literal["pinned", "rival", "candidate"]  # a candidate is where nothing is pinned


class NoMarks(InputError):
    """Nothing is wrong with the run, but there is nothing to score it against."""


@dataclass(frozen=True, eq=False)
class ScoringTask:
    scene: Scene
    instruction: Instruction
    reference: Array | None = None  # (n, 3)
    pins: Pins | None = None
    strict_by: Literal["referents", "reference", "answer"] | None = None
    notes: tuple[str, ...] = ()
    expected: int | Box | None = None  # the right answer to "how many" or to "find"

    @property
    def is_question(self) -> bool:
        """These are judged by `answers.json`, apart from the means of 6."""
        return self.strict_by == "answer"

    @property
    def is_room_question(self) -> bool:
        return self.is_question and self.expected is None

    def boxes(self, index: int) -> dict[int, Box]:
        """The objects or the rooms, whichever the ids of constraint `index` refer to."""
        return boxes_for(self.instruction.constraints[index], self.scene)

    @cached_property
    def candidates(self) -> Pins:
        """What counts on any instance. A referent does, whatever its label."""
        labelled = any_instance(self.scene, self.instruction)
        return tuple(
            (*found, *(ids for ids in pin if ids not in found and ids[::-1] not in found))
            for found, pin in zip(labelled, self.pins or labelled, strict=True)
        )

    def roles(self, index: int) -> dict[int, Role]:
        """Each box that constraint `index` names, by id."""
        named = sorted({one for ids in self.candidates[index] for one in ids})
        if self.pins is None:
            return dict.fromkeys(named, "candidate")
        pinned = {one for ids in self.pins[index] for one in ids}
        return {one: "pinned" if one in pinned else "rival" for one in named}

    def why_unscored(self, index: int) -> str:
        """Empty for a constraint that can be scored."""
        if self.candidates[index]:
            return ""
        if reason := why_not_judged(self.instruction, index):
            return reason
        constraint = self.instruction.constraints[index]
        if is_about_rooms(constraint):
            if not self.scene.regions:
                return "the scene has no regions.txt"
            return f'no region matches "{room_name(constraint)}"'
        phrases = constraint.phrases
        absent = dict.fromkeys(
            f"{p.noun} in the {p.room}" if p.room else p.noun
            for p in phrases
            if not instances(p, self.scene)
        )
        if not absent:
            return f"only one box is a {phrases[0].noun}, so there is no gap"
        return "no label matches " + " or ".join(f'"{noun}"' for noun in absent)

    def score(self, path: ArrayLike, tau: float = TAU_M) -> "Score":
        return self.sweep(path, [tau])[0]

    def sweep(self, path: ArrayLike, taus: Sequence[float]) -> list["Score"]:
        """A score for each tolerance, at little more than the cost of one."""
        judge = Judge(path, self.scene, self.instruction, max(taus))
        return [
            Score(
                self,
                tau,
                judge.read(self.candidates, tau),
                None if self.pins is None else judge.read(self.pins, tau),
            )
            for tau in taus
        ]


@dataclass(frozen=True)
class ConstraintScore:
    """One constraint, on both readings."""

    constraint: Constraint
    any: ConstraintMark
    strict: ConstraintMark | None
    ambiguous: bool  # more than one instance or pair has the label

    @property
    def on_rival(self) -> bool:
        """Credited only because some other instance than the one meant will do."""
        strict = self.strict
        return self.any.ok and strict is not None and not strict.ok and self.any.ids != strict.ids


@dataclass(frozen=True, eq=False)
class Score:
    task: ScoringTask
    tau: float
    any: Marking
    strict: Marking | None  # absent where nothing is pinned

    @property
    def score(self) -> float:
        return self.any.score

    @property
    def score_strict(self) -> float | None:
        return self.strict.score if self.strict else None

    @property
    def constraints(self) -> list[ConstraintScore]:
        return [
            ConstraintScore(
                constraint,
                self.any.marks[index],
                self.strict.marks[index] if self.strict else None,
                ambiguous=len(self.task.candidates[index]) > 1,
            )
            for index, constraint in enumerate(self.task.instruction.constraints)
        ]


def score_question(question: SceneQuestion, path: ArrayLike, tau: float = TAU_M) -> Score:
    """Score points (n, 2+) held in memory. The scene and the pins are kept between calls."""
    return question_task(question).score(path, tau)


def question_task(question: SceneQuestion) -> ScoringTask:
    """Strict by the scene's `referents.json` where that has the question, and else by pins."""
    if question.is_room:
        return _room_task(question)
    if question.type != "instruction":
        return _answer_task(question)
    task = make_task(question.scene_dir, question.text, question.reference)
    referents = find_file(question.scene_dir, "referents.json")
    return _with_referents(task, referents, question.id, version(referents)) if referents else task


def make_task(scene: Path, text: str, reference: Path | None = None) -> ScoringTask:
    """Strict by the pins of `reference`, if there is one."""
    return _pinned_task(load_scene(scene), text, reference, version(reference))


def _room_task(question: SceneQuestion) -> ScoringTask:
    """The robot must end in the answer's region, however the question is worded."""
    scene, text = load_scene(question.scene_dir), question.text
    room = answer_region(_answers_file(question), question.id, scene)
    phrase = Phrase(text=room.label, noun=room.label, is_room=True)
    instruction = Instruction(
        text=text, legs=(Constraint(kind="goto", phrases=(phrase,), text=text),)
    )
    return ScoringTask(scene, instruction, pins=(((room.id,),),), strict_by="answer")


def _answer_task(question: SceneQuestion) -> ScoringTask:
    scene, path, text = load_scene(question.scene_dir), _answers_file(question), question.text
    phrase = _asked_about(text)
    if question.type == "count":
        leg = Constraint(kind="count", phrases=(phrase,), text=text)
        count = answer_count(path, question.id)
        return ScoringTask(
            scene, Instruction(text=text, legs=(leg,)), strict_by="answer", expected=count
        )
    meant = answer_object(path, question.id, scene)
    legs = (Constraint(kind="find", phrases=(phrase,), text=text),)
    return ScoringTask(
        scene, Instruction(text=text, legs=legs), None, (((meant.id,),),), "answer", (), meant
    )


def _asked_about(text: str) -> Phrase:
    """It only picks the boxes to draw, so a question that does not parse is judged too."""
    try:
        return next(parse(text).legs[0].walk())
    except (ParseError, StopIteration):
        return Phrase(text=text, noun=text)


def _answers_file(question: SceneQuestion) -> Path:
    return find_file(question.scene_dir, "answers.json") or question.scene_dir / "answers.json"


@lru_cache(maxsize=1024)
def _pinned_task(scene: Scene, text: str, reference: Path | None, _version: object) -> ScoringTask:
    instruction = parse(text)
    reasons = [why_not_judged(instruction, index) for index in range(len(instruction.legs))]
    if all(reasons):
        raise NoMarks(f"{text!r} earns no marks: {reasons[0]}")
    if reference is None:
        return ScoringTask(scene, instruction)
    path = read_trajectory(reference)
    pins = reference_pins(path.points, scene, instruction)
    return ScoringTask(scene, instruction, path.points, pins, "reference", path.notes)


@lru_cache(maxsize=1024)
def _with_referents(
    task: ScoringTask, referents: Path, question_id: str, _version: object
) -> ScoringTask:
    pins = referent_pins(referents, question_id, task.scene, task.instruction)
    if pins is None:
        return task
    return ScoringTask(task.scene, task.instruction, task.reference, pins, "referents", task.notes)
