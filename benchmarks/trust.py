"""Whether the robot's own word can be trusted, from finished benches.

    python benchmarks/make_flats.py SET --kind keep-outs --seed 1     # or false, or true
    sightline bench SET --out RUNS --no-bags
    python benchmarks/trust.py RUNS...

It prints the keep-outs that were broken and what the robot said of them, how legs ended whose
clause is false or true of the place, and how often "N% sure" was the right object.
"""

import argparse
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from scorer.metrics.keep_outs import TITLES, keep_out_checks, keep_out_figures
from scorer.metrics.object_accuracy import claims
from scorer.reporting.run_report import describe, printable
from scorer.runs import Run, score_runs
from sightline.formats.text_files import read_json

BANDS = (0.0, 0.5, 0.7, 0.9, 0.97, 1.0)
STATES = ("done", "unsure", "missed")


def traits(run: Run) -> dict[str, str | bool]:
    """What the generator made the question to test, if it made it."""
    path = Path(run.info.scene_dir or "") / "traits.json"
    return read_json(path, 16).get(run.question, {}) if path.is_file() else {}


def keep_outs(runs: list[Run]) -> None:
    by_form = defaultdict(list)
    for run in runs:
        if run.task.instruction.keep_outs:
            by_form[traits(run).get("form", "other")].append(run)
    if not by_form:
        return
    groups = {**by_form, "all": [run for group in by_form.values() for run in group]}
    figures = [keep_out_figures(group) for group in groups.values()]
    rows = [[title, *(one[name] for one in figures)] for name, title in TITLES.items()]
    rows.append(["Strict mean of 6", *map(_mean_marks, groups.values())])
    _table(["Keep-outs", *groups], rows)
    for run in groups["all"]:
        for index, check in keep_out_checks(run).items():
            if check.figures != ("scored",):
                _name(run, f"said {check.reported}; {describe(check.mark, run.task, index)}")


def clauses(runs: list[Run], holds: bool) -> None:
    every = [run for run in runs if traits(run).get("holds") is holds]
    if not every:
        return
    groups = defaultdict(list)
    for key in ("form", "candidates"):
        for run in every:
            groups[traits(run)[key] + (" candidate(s)" if key == "candidates" else "")].append(run)
    rows = []
    for name, group in (groups | {"all": every}).items():
        ends = Counter(map(_state, group))
        other = len(group) - sum(ends[state] for state in STATES)
        rows.append([name, len(group), *(ends[s] for s in STATES), other, _mean_marks(group)])
    _table([f"{holds} clauses", "Runs", *STATES, "Cut short", "Strict mean of 6"], rows)
    for run in every:
        if _state(run) != ("done" if holds else "missed") or (holds and run.score_strict < 6):
            marks = f", {run.score_strict:g} of 6" if holds else ""
            reason = run.info.legs[0].reason if run.info.legs else run.info.reason
            _name(run, f"{_state(run)}{marks}: {reason}")


def calibration(runs: list[Run]) -> None:
    """Whatever is taken for a false clause is wrong. A leg that was missed makes no claim."""
    said = []
    for run in runs:
        false = traits(run).get("holds") is False
        for index, claim in claims(run).items() if run.info.legs else ():
            leg, right = run.info.legs[index], False if false else claim.right
            if leg.confidence is not None and right is not None and leg.state in STATES[:2]:
                said.append((leg.confidence, right, run, "a false clause" if false else claim.text))
    if not said:
        return
    rows = []
    for low, high in pairwise(BANDS):
        band = [row for row in said if low <= row[0] < high or row[0] == high == BANDS[-1]]
        means = [f"{fmean(row[n] for row in band):.0%}" if band else "-" for n in (0, 1)]
        rows.append([f"{low:.0%} to {high:.0%}", len(band), *means])
    _table(["Said to be sure", "Legs", "Mean said", "Right object"], rows)
    for confidence, right, run, text in said:
        if not right and confidence >= BANDS[-3]:
            _name(run, f"{confidence:.0%} sure. {text}")


def _state(run: Run) -> str:
    return run.info.legs[0].state if run.info.legs else run.info.outcome


def _mean_marks(runs: list[Run]) -> str:
    marks = [run.score_strict for run in runs if run.score_strict is not None]
    return f"{fmean(marks):.2f}" if marks else "-"


def _table(header: list[str], rows: list[list[object]]) -> None:
    lines = (header, ["---"] * len(header), *rows)
    print("", *(f"| {' | '.join(map(str, line))} |" for line in lines), "", sep="\n")


def _name(run: Run, fault: str) -> None:
    print(printable(f'- {run.path} "{run.task.instruction.text}" {fault}'))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("benches", nargs="+", type=Path, metavar="RUNS")
    found, problems = score_runs(parser.parse_args().benches)
    runs = [run for run in found if run.info]
    problems += [f"{run.path}: has no run.json" for run in found if not run.info]
    if not runs:
        parser.error(problems[0] if problems else "no runs were found")
    print(f"{len(runs)} runs", *(f"Left out: {printable(line)}" for line in problems), sep="\n")
    keep_outs(runs)
    clauses(runs, holds=False)
    clauses(runs, holds=True)
    calibration(runs)


if __name__ == "__main__":
    main()
