"""Options that `score`, `table` and `atlas` share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from scorer.reporting.unmarked_runs import sort_runs
from scorer.rules.constraints import TAU_M
from scorer.runs import Given, LoadedRun, Run, score_runs
from sightline.errors import InputError
from sightline_cli.progress import note


def _check_tau(tau: float) -> float:
    if not 0 < tau < math.inf:
        raise InputError(f"--tau {tau}: give a positive number of metres")
    return tau


Paths = Annotated[
    list[Path],
    typer.Argument(metavar="DIR...", help="Run folders, bags, trajectories, or folders of them."),
]
Tau = Annotated[
    float, typer.Option(metavar="METRES", callback=_check_tau, help="How near counts as near.")
]
SceneDir = Annotated[
    Path | None,
    typer.Option("--scene", metavar="SCENE_DIR", help="The scene's folder, or its annotation."),
]
Text = Annotated[
    str | None, typer.Option("--instruction", metavar="TEXT", help="What the robot was told.")
]
Reference = Annotated[
    Path | None,
    typer.Option("--reference", metavar="PLY", help="A right path, to pin the strict reading."),
]
Questions = Annotated[
    Path | None,
    typer.Option(
        "--questions", metavar="SET_DIR", help="The set, for files named like SCENE/qN.csv."
    ),
]
Topic = Annotated[
    str | None, typer.Option("--topic", metavar="TOPIC", help="A bag's pose topic, if in doubt.")
]
Frame = Annotated[
    str | None, typer.Option("--frame", metavar="FRAME", help="The scene's frame, if not map.")
]
Model = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME", help="The model to name beside the score."),
]


@dataclass(frozen=True)
class ScoringOptions:
    tau: Tau = TAU_M
    scene: SceneDir = None
    instruction: Text = None
    reference: Reference = None
    topic: Topic = None
    frame: Frame = None
    model: Model = None

    def given(self, question: str | None = None, questions: Path | None = None) -> Given:
        return Given(
            self.scene,
            self.instruction,
            self.reference,
            question,
            questions,
            self.topic,
            self.frame,
            self.model,
        )


def load_runs(paths: Sequence[Path], given: Given, tau: float) -> tuple[list[Run], list[str]]:
    """Score all that can be. Each of the rest gets a line, and none at all is an error."""
    runs, problems = score_runs(paths, given, tau)
    _tell(problems, paths, found=bool(runs))
    return runs, problems


def load_any_runs(
    paths: Sequence[Path], given: Given, tau: float
) -> tuple[list[Run], list[LoadedRun], list[str]]:
    """As `load_runs`, but Sightline's own runs are kept though they can have no marks."""
    runs, unmarked, problems = sort_runs(paths, given, tau)
    _tell(problems, paths, found=bool(runs or unmarked))
    return runs, unmarked, problems


def _tell(problems: list[str], paths: Sequence[Path], found: bool) -> None:
    if not found and len(problems) == 1:
        raise InputError(problems[0])
    for problem in problems:
        note(f"sightline: skipped {problem}")
    if not found:
        raise InputError(f"{', '.join(map(str, paths[:3]))}: no run could be scored")
