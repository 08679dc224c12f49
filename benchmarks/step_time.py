"""The robot's own work in a step, with its memory as it is and with ten times as much in it.

    python benchmarks/step_time.py SET [--only SCENE/qN]...

A step's work is the CPU time of taking in its pictures, lifting the reply's boxes, learning from
them and deciding. The model's time and the simulator's are left out.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2
import numpy as np

from agent_node.deciding.ctx import Ctx
from agent_node.mission import Mission
from agent_node.objects.track import Track
from sightline import events
from sightline.records import Step
from sightline.settings import Settings
from sightline.truth.questions import SceneQuestion
from sightline_sim.running import model_link
from sightline_sim.running.bench import pick_questions
from sightline_sim.running.inprocess import run_mission


class Stopwatch:
    def __init__(self, times: int) -> None:
        self.steps: list[float] = []
        self.remembered: list[int] = []
        self._times, self._spent = times, 0.0
        self._decoys: set[Track] = set()
        self._random = np.random.default_rng(0)

    def timed(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*args: Any) -> Any:
            started = time.thread_time()
            result = function(*args)
            self._spent += time.thread_time() - started
            return result

        return run

    def handling(self, handle: Callable[..., Any]) -> Callable[..., Any]:
        def run(mission: Mission, event: events.Input) -> Any:
            if isinstance(event, events.Answer) and mission._ctx:
                self._pad(mission._ctx)
            before = self._spent
            outputs = self.timed(handle)(mission, event)
            if any(isinstance(output, Step) for output in outputs):
                self.steps.append(self._spent)
                self._spent = 0.0
            elif not isinstance(event, events.Captured):
                self._spent = before  # following a route is spread over the drive
            return outputs

        return run

    def _pad(self, ctx: Ctx) -> None:
        """Add doubted copies of each object at random places. They cost as much as real ones."""
        spots = ctx.floor.grid.centres(*np.nonzero(ctx.floor.occupied))
        for tracks in ctx.memory._tracks.values():
            real = [track for track in tracks if track not in self._decoys]
            while len(tracks) < self._times * len(real):
                model = real[len(tracks) % len(real)]
                lift = model.best.lift
                x, y = self._random.choice(spots) - lift.position[:2]
                moved = {
                    "position": tuple(np.add(lift.position, (x, y, 0))),
                    "outline": tuple((px + x, py + y) for px, py in lift.outline),
                }
                reading = replace(model.best, lift=lift.model_copy(update=moved), leg=0)
                tracks.append(decoy := Track(reading, model.prior, ctx.floor))
                decoy.miss((1e3, 1e3), 7.0)
                self._decoys.add(decoy)
        self.remembered.append(sum(map(len, ctx.memory._tracks.values())))


def measure(questions: list[SceneQuestion], times: int) -> Stopwatch:
    watch = Stopwatch(times)
    with (
        patch.object(Mission, "handle", watch.handling(Mission.handle)),
        patch.object(model_link, "ground", watch.timed(model_link.ground)),
    ):
        for question in questions:
            run_mission(question.scene_dir, question.text, Settings(), None)
    return watch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--only", action="append", default=[])
    args = parser.parse_args()
    cv2.setNumThreads(1)
    for times in (1, 10):
        watch = measure(pick_questions(args.set, args.only or ["*/instruction"]), times)
        middle, high = np.percentile(watch.steps, (50, 95)) * 1000
        print(
            f"memory x{times}: {len(watch.steps)} steps, {np.mean(watch.remembered):.0f} objects "
            f"on average, median {middle:.0f} ms, p95 {high:.0f} ms"
        )


if __name__ == "__main__":
    main()
