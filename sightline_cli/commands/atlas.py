"""`sightline atlas`: many runs, as pictures."""

import json
from pathlib import Path
from typing import Annotated

import typer

from scorer.atlas import atlas_data, write_atlas
from sightline.errors import InputError
from sightline_cli.options import scoring as options

_INPUTS = ("run.json", "bench.json", "questions.json", "referents.json", "answers.json")


def atlas(
    paths: options.Paths,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The page to write.")],
    data: Annotated[
        Path | None, typer.Option("--json", metavar="FILE.json", help="Also write its data.")
    ] = None,
    svg: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write each plan as SVG.")
    ] = None,
    png: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write each plan as PNG.")
    ] = None,
    questions: options.Questions = None,
    *,
    scoring: options.ScoringOptions,
) -> None:
    """Draw runs in one HTML page that works offline."""
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out {out}: the name must end in .html")
    if data is not None and data.suffix.lower() != ".json":
        raise InputError(f"--json {data}: the name must end in .json")
    if data is not None and data.name.lower() in _INPUTS and data.exists():
        raise InputError(f"--json {data}: that is an input, and is left as it is. Choose another.")
    given, tau = scoring.given(questions=questions), scoring.tau
    runs, unmarked, skipped = options.load_any_runs(paths, given, tau)
    write_atlas(runs, out, skipped, unmarked)
    count = len(runs) + len(unmarked)
    print(f"{out}: {count} {'run' if count == 1 else 'runs'}")
    if data is not None:
        data.parent.mkdir(parents=True, exist_ok=True)
        export = atlas_data(runs, skipped, unmarked)
        data.write_text(json.dumps(export, indent=2) + "\n", encoding="utf-8")
    for suffix, folder in (("svg", svg), ("png", png)):
        if folder is not None:
            from scorer.atlas.figure import write_plans  # Matplotlib is slow to import

            write_plans(runs, folder, suffix, unmarked)
