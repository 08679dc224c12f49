"""`sightline table`: many runs, as figures."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, cast, get_args

import typer

from scorer.reporting.table import Format, render, table_data
from sightline.errors import InputError
from sightline_cli.options import scoring as options


def table(
    paths: options.Paths,
    strict_instance: Annotated[
        bool, typer.Option("--strict-instance", help="Show the strict reading alone.")
    ] = False,
    form: Annotated[
        str, typer.Option("--format", metavar="text|markdown|csv|json", help="How to print it.")
    ] = "text",
    as_json: Annotated[bool, typer.Option("--json", help="Short for --format json.")] = False,
    sweep: Annotated[bool, typer.Option("--sweep", help="Add the mean at each tau.")] = False,
    against: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="Compare with these runs, question by question."),
    ] = None,
    per_run: Annotated[bool, typer.Option("--per-run", help="Add a row for each run.")] = False,
    questions: options.Questions = None,
    *,
    scoring: options.ScoringOptions,
) -> None:
    """Sum up runs, strict and any-instance side by side."""
    form = "json" if as_json else {"md": "markdown"}.get(form.lower(), form.lower())
    if form not in get_args(Format):
        raise InputError(f"--format {form}: choose from {', '.join(get_args(Format))}")
    if form == "csv" and per_run and (sweep or against):
        raise InputError("a CSV holds one table: leave out --per-run, or --sweep and --against")
    given, tau = scoring.given(questions=questions), scoring.tau
    runs, unmarked, skipped = options.load_any_runs(paths, given, tau)
    theirs = replace(given, model=None)
    others, more = options.load_runs(against, theirs, tau) if against else ([], [])
    if others and not {run.key for run in runs} & {run.key for run in others}:
        raise InputError("--against: the two sets of runs have no question in common")
    data = table_data(
        runs,
        strict_only=strict_instance,
        sweep=sweep,
        against=others,
        per_run=per_run,
        skipped=skipped + more,
        unmarked=unmarked,
    )
    print(render(data, cast(Format, form)))
