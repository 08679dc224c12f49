"""Check the scorer on question sets: the references, the pins, and paths that should lose.

    python benchmarks/validate_scorer.py SET_DIR...

No model takes part. The controls are scored by `referents.json`, on the questions that have one.
"""

import argparse
import math
from pathlib import Path
from statistics import fmean

import numpy as np
from flats.routes import ReferenceRouter

from scorer.reporting.run_report import describe
from scorer.rules.targets import GateTarget, target
from scorer.tasks import ScoringTask, make_task, question_task
from scorer.validation import CONTROLS, check_pins
from sightline.geometry import Array, Point
from sightline.truth.questions import SceneQuestion, read_questions


def references(questions: list[SceneQuestion]) -> None:
    full = 0
    for question in questions:
        task = make_task(question.scene_dir, question.text, question.reference)
        score = task.score(task.reference)
        full += score.score == score.score_strict == 6
        for index, result in enumerate(score.constraints):
            if lost := [mark for mark in (result.strict, result.any) if not mark.ok]:
                print(f"  {question.scene} {question.id}: {describe(lost[0], task, index)}")
    print(f"{full} of {len(questions)} references score 6 on both readings, by their own pins")


def pins(questions: list[SceneQuestion]) -> None:
    checks = list(check_pins(questions))
    print("| Question | Constraint | Pinned | Meant |\n|---|---|---|---|")
    for check in checks:
        if not check.agrees:
            cells = (check.constraint.text, check.pinned, check.meant)
            print(f"| {check.question.scene} {check.question.id} | {' | '.join(map(str, cells))} |")
    print(f"{sum(check.agrees for check in checks)} of {len(checks)} pins agree with the referents")


def nearest_noun_path(task: ScoringTask) -> Array:
    """A robot that knows the map and ignores every clause and keep-out."""
    router, legs, path = ReferenceRouter(list(task.scene.world)), [], np.zeros((1, 2))
    for candidates in task.candidates[: len(task.instruction.legs)]:
        ways: list[list[Point]] = []
        for thing in (target(ids, task.scene) for ids in candidates):
            gate = isinstance(thing, GateTarget)
            ways.append(
                router.stops_through(thing.one.box, thing.other.box)
                if gate
                else router.stop_by(thing.box)
            )
        for stops in sorted(filter(None, ways), key=lambda way: math.dist(way[0], path[-1])):
            if (longer := router.route([*legs, stops])) is not None:
                legs, path = [*legs, stops], longer
                break
    return path


def controls(questions: list[SceneQuestion]) -> None:
    tasks = [task for task in map(question_task, questions) if task.strict_by == "referents"]
    if not tasks:
        return
    paths = {name: [make(task.reference) for task in tasks] for name, make in CONTROLS.items()}
    if all(task.scene.world for task in tasks):
        paths["To the nearest thing with the right noun"] = list(map(nearest_noun_path, tasks))
    print(f"| Path ({len(tasks)} questions) | Strict | Any instance |\n|---|---|---|")
    for name, driven in paths.items():
        scores = [task.score(path) for task, path in zip(tasks, driven, strict=True)]
        strict, loose = fmean(s.score_strict for s in scores), fmean(s.score for s in scores)
        print(f"| {name} | {strict:.2f} | {loose:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET_DIR")
    for set_dir in parser.parse_args().sets:
        questions = [question for question in read_questions(set_dir) if question.reference]
        print(f"## {set_dir}")
        for check in (references, pins, controls):
            check(questions)
            print()


if __name__ == "__main__":
    main()
