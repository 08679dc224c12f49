"""The robot's own work in a step, with its memory as it is and with ten times as much in it.

    python benchmarks/step_time.py SET [--only SCENE/qN]... [--json]

A step's work is the CPU time of taking in its pictures, lifting the reply's boxes, learning from
them and deciding. The model's time and the simulator's are left out.
"""

import argparse
import json
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2
import numpy as np

from agent_node.belief.ctx import Ctx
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

    def figures(self) -> dict[str, float]:
        middle, high = np.percentile(self.steps, (50, 95)) * 1000
        return {"steps": len(self.steps), "median_ms": middle, "p95_ms": high}

    def __str__(self) -> str:
        return "{steps} steps, median {median_ms:.0f} ms, p95 {p95_ms:.0f} ms".format_map(
            self.figures()
        )

    def timed(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*args: Any) -> Any:
            started = time.thread_time()
            result = function(*args)
            self._spent += time.thread_time() - started
            return result

        return run

    def handling(self, handle: Callable[..., Any]) -> Callable[..., Any]:
        def run(mission: Mission, event: events.Input) -> Any:
            if isinstance(event, events.Answer) and self._times > 1 and mission._ctx:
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
    parser.add_argument("--json", action="store_true", help="only with its memory as it is")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    questions = pick_questions(args.set, args.only or ["*/instruction"])
    watch = measure(questions, times=1)
    print(json.dumps(watch.figures()) if args.json else watch)
    if not args.json:
        watch = measure(questions, times=10)
        print(f"With ten times the memory, {np.mean(watch.remembered):.0f} objects: {watch}")


if __name__ == "__main__":
    main()
