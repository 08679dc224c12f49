"""`sightline score`: the marks of one run."""

import json
from pathlib import Path
from typing import Annotated

import typer

from scorer.reporting.run_report import document, run_data, run_text
from scorer.runs import score_run
from sightline.errors import InputError
from sightline.formats.trajectory import write_tum
from sightline_cli.options.scoring import ScoringOptions


def score(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A run folder, a bag, or a PLY, TUM or CSV file.")
    ],
    question: Annotated[
        str | None,
        typer.Option(metavar="qN", help="Take the text and the reference from the scene's set."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    tum: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the path as TUM, for evo.")
    ] = None,
    *,
    scoring: ScoringOptions,
) -> None:
    """Score a run folder, a bag or a trajectory, strictly and on any instance."""
    if question is not None and scoring.instruction is not None:
        raise InputError("give --question or --instruction, not both")
    if tum is not None and tum.exists():
        raise InputError(f"{tum}: already exists, and is left as it is. Choose another name.")
    run = score_run(path, scoring.given(question), scoring.tau)
    if tum is not None:
        write_tum(tum, run.trajectory)
    print(json.dumps(document(**run_data(run)), indent=2) if as_json else run_text(run))
