"""What every way of running a simulated mission shares: its signature, and its result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from sightline.appearance import Like
from sightline.bags.run_folder import TRAJECTORY, RunInfo, write_run
from sightline.events import Output
from sightline.formats.trajectory import write_ply
from sightline.geometry import Array, Point
from sightline.settings import Settings

OnOutput = Callable[[Output], None]


@dataclass(frozen=True, eq=False)
class SimulatedRun:
    info: RunInfo
    path: Array  # (n, 2): where the robot really drove


class Runner(Protocol):
    def __call__(
        self,
        scene_dir: Path,
        text: str,
        settings: Settings,
        out: Path | None,
        on_output: OnOutput | None,
        /,
        *,
        like: Like | None = None,
    ) -> SimulatedRun: ...


def was_interrupted(info: RunInfo) -> bool:
    """A dry run ends as cancelled too, and so does "Stop", but each has done what was asked."""
    stopped = any(leg.kind in ("stop", "pause") for leg in info.legs)
    return info.outcome == "cancelled" and not (info.settings.mission.dry_run or stopped)


def finish_run(out: Path | None, info: RunInfo, path: Sequence[Point] | Array) -> SimulatedRun:
    """Write the driven path and `run.json` beside the bag, if there is a run folder."""
    points = np.array(path, float).reshape(-1, 2)
    moved = np.ones(len(points), bool)
    moved[1:] = np.diff(points, axis=0).any(axis=1)
    run = SimulatedRun(info, points[moved])
    if out is not None:
        write_ply(out / TRAJECTORY, run.path)
        write_run(out, info)
    return run
