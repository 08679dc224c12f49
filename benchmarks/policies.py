"""The policy's table: each noise level, the baseline, and each mechanism switched off.

    python benchmarks/policies.py OUT SET... [--passes 3] [--row NAME]...

Each row is a `sightline bench` in OUT/ROW/SET, so it resumes. `--passes 0` only prints the table.
"""

import argparse
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean, median
from typing import get_args

from scorer.reporting.corpus import compare, models, summary
from scorer.runs import Run, score_runs
from sightline.settings.mission import Switch

ROWS = {
    "full": [],
    "none": ["--noise", "none"],
    "harsh": ["--noise", "harsh"],
    "field": ["--noise", "field"],
    "baseline": ["--policy", "baseline"],
    **{
        f"no-{switch.replace('_', '-')}": ["--set", f"use_{switch}=false"]
        for switch in get_args(Switch)
    },
    "low-camera": ["--set", "sim.camera_fov_deg=69", "--set", "sim.camera_height_m=0.3"],
    "slow-calls": ["--set", "sim.call_s=29"],
    "panorama": ["--robot", "panorama"],
    "panorama-5m": ["--robot", "panorama", "--set", "way_max_m=5"],
}


def strict_mean(runs: list[Run]) -> str:
    return f"{summary(runs)['strict']['mean']:.2f}" if runs else ""


def against(runs: list[Run], full: list[Run]) -> str:
    """Paired by question, over the passes that both have, since a pass fixes the seeds."""
    passes = {run.info.pass_number for run in runs if run.info}
    same = [run for run in full if run.info and run.info.pass_number in passes]
    gain = compare(runs, same)["strict"]["difference"]
    return f"{gain['mean']:+.2f} ({gain['low']:+.2f} to {gain['high']:+.2f})"


def print_table(out: Path, sets: list[str]) -> None:
    found = {
        row: [
            score_runs([out / row / name])[0] if (out / row / name).is_dir() else []
            for name in sets
        ]
        for row in ROWS
    }
    every = {row: [run for runs in by_set for run in runs] for row, by_set in found.items()}
    columns = [
        "Row",
        "Runs",
        *sets,
        "Against full (95%)",
        "Calls",
        "Seconds",
        "Collisions",
        "Timed out",
    ]
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for row, runs in every.items():
        if infos := [run.info for run in runs if run.info]:
            cells = [
                row,
                len(runs),
                *map(strict_mean, found[row]),
                against(runs, every["full"]) if row != "full" and every["full"] else "",
                f"{fmean(info.model_calls for info in infos):.1f}",
                f"{fmean(info.mission_seconds for info in infos):.0f}",
                sum(info.collisions or 0 for info in infos),
                sum(info.outcome == "timed_out" for info in infos),
            ]
            print(f"| {' | '.join(map(str, cells))} |")
    print(f"\nModels: {models(run for runs in every.values() for run in runs)}")
    for name, runs in zip(sets, found["full"], strict=True):
        if infos := [run.info for run in runs if run.info]:
            calls = median(info.model_calls for info in infos)
            seconds = median(info.mission_seconds for info in infos)
            print(f"full, {name}: median {calls:g} calls and {seconds:.0f} s")
    for row in ("none", "full", "harsh", "panorama"):
        lost = Counter(
            f"{c.constraint.kind} {'on a rival' if c.any.ok else c.strict.verdict}"
            for run in every[row]
            for c in run.scored.constraints
            if c.strict and not c.strict.ok
        )
        print(f"{row}, marks lost: {dict(lost.most_common())}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--passes", type=int, default=3)
    parser.add_argument("--row", action="append", choices=ROWS)
    args = parser.parse_args()
    for row in (args.row or ROWS) if args.passes else ():
        for folder in args.sets:
            bench = [sys.executable, "-m", "sightline_cli", "bench", str(folder), "--no-bags"]
            bench += ["--out", str(args.out / row / folder.name), "--passes", str(args.passes)]
            subprocess.run([*bench, *ROWS[row]], check=True, stdout=subprocess.DEVNULL)
    print_table(args.out, [folder.name for folder in args.sets])


if __name__ == "__main__":
    main()
