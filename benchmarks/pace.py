"""How long missions take, and where the seconds go, beside the reference path at full speed.

    python benchmarks/pace.py OUT SET... [--passes 3] [--set NAME=VALUE]...

Each row is a `sightline bench` of a set's instructions in OUT, so it resumes. `--passes 0`
only prints the table.
"""

import argparse
import math
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median

import numpy as np

from scorer.runs import Run, score_runs
from sightline.bags.recording import read_events
from sightline.events import Tick
from sightline.geometry import wrap
from sightline_sim.bases.body import SPEED_M_S

_MOVING_M_S, _TURNING_RAD_S = 0.05, 0.1
_MOTIONS = ("Driving", "Turning", "Still")


def seconds_by_motion(bag: Path) -> dict[str, float]:
    seconds = dict.fromkeys(_MOTIONS, 0.0)
    ticks = (event for event in read_events(bag, depth=False) if isinstance(event, Tick))
    for before, after in pairwise(ticks):
        passed = after.time - before.time
        if before.pose and after.pose:
            driving = math.dist(before.pose.xy, after.pose.xy) > _MOVING_M_S * passed
            turning = abs(wrap(after.pose.yaw - before.pose.yaw)) > _TURNING_RAD_S * passed
            seconds["Driving" if driving else "Turning" if turning else "Still"] += passed
    return seconds


def figures(runs: list[Run]) -> dict[str, str]:
    infos = [run.info for run in runs if run.info]
    seconds = [info.mission_seconds for info in infos]
    references = [run.task.reference for run in runs if run.task.reference is not None]
    limits = [np.hypot(*np.diff(path[:, :2], axis=0).T).sum() / SPEED_M_S for path in references]
    motion: Counter[str] = Counter()
    for run in runs:
        motion.update(seconds_by_motion(run.path))
    return {
        "Runs": str(len(runs)),
        "Marks": f"{fmean(run.score_strict or 0.0 for run in runs):.2f}",
        "Median s": f"{median(seconds):.0f}",
        "Mean s": f"{fmean(seconds):.0f}",
        "Reference, mean s": f"{fmean(limits):.0f}",
        "Median calls": f"{median(info.model_calls for info in infos):g}",
        **{name: f"{motion[name] / motion.total():.0%}" for name in _MOTIONS},
        "Collisions": str(sum(info.collisions or 0 for info in infos)),
    }


def bench(folder: Path, out: Path, options: list[str]) -> None:
    command = [sys.executable, "-m", "sightline_cli", "bench", str(folder), "--out", str(out)]
    command += ["--only", "*/instruction", *options]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--passes", type=int, default=3)
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    args = parser.parse_args()
    options = ["--passes", str(args.passes), *(f"--set={setting}" for setting in args.set)]
    rows = {}
    both: list[Run] = []
    for folder in args.sets:
        if args.passes:
            bench(folder, args.out / folder.name, options)
        both += (runs := score_runs([args.out / folder.name])[0])
        rows[folder.name] = figures(runs)
    if len(args.sets) > 1:
        rows["all"] = figures(both)
    columns = ["Set", *next(iter(rows.values()))]
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for name, row in rows.items():
        print(f"| {' | '.join([name, *row.values()])} |")


if __name__ == "__main__":
    main()
