"""`sightline bench`: every question of a set, in simulation."""

import os
import time
from pathlib import Path
from typing import Annotated

import typer

from agent_node.place.store import Store
from scorer.reporting.table import table_text
from scorer.runs import score_runs
from sightline.bags.run_folder import RUN_JSON, read_run
from sightline.errors import InputError, SightlineError
from sightline_cli.options.settings import SettingsOptions
from sightline_cli.options.simulation import SimulationOptions
from sightline_cli.progress import say, summary
from sightline_sim.running.bench import BenchPlan, Job, claim, pick_questions, run_jobs
from sightline_sim.running.runners import find_runner
from sightline_sim.worlds.loading import load_world


def bench(
    set_dir: Annotated[Path, typer.Argument(help="A folder that holds questions.json.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the runs go. Runs already there are kept.")
    ],
    passes: Annotated[
        int, typer.Option(metavar="N", min=1, max=1000, help="Runs of each question.")
    ] = 1,
    jobs: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=256,
            help="Missions at once: one a core, or 1 with ROS or a real model.",
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SCENE[/qN]",
            help="Just these. Repeat it, or use wildcards. A type does for qN: instruction, count, "
            "find or room.",
        ),
    ] = None,
    bags: Annotated[
        bool, typer.Option(help="Record bags. Without them runs score, but cannot be replayed.")
    ] = True,
    places: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Start each run from a copy of the place DIR/SCENE."),
    ] = None,
    *,
    simulation: SimulationOptions,
    options: SettingsOptions,
) -> None:
    """Run every question of a set that can be driven, and print the table. It resumes."""
    settings, graph, sim = simulation.load(options), simulation.graph, simulation.sim
    find_runner(graph, sim)
    questions = pick_questions(set_dir, only or [])
    for scene_dir in sorted({question.scene_dir for question in questions}):
        load_world(scene_dir).for_robot(settings.robot)  # refused now, and not an hour in
        if places and Store(places / scene_dir.name).read().floor is None:
            raise InputError(f"{places / scene_dir.name}: holds no place with a map")
    # A real model's latency, and a graph's timing, would suffer from sharing the machine.
    alone = graph == "ros" or not settings.sim.stand_in
    workers = jobs or (1 if alone else os.cpu_count() or 1)
    wanted = [Job(question, n) for n in range(1, passes + 1) for question in questions]
    plan = BenchPlan(set_dir, out, settings, graph, sim, bags, places)
    with claim(plan):
        _run_missing(plan, wanted, workers)
    folders = [out / job.name for job in wanted if (out / job.name / RUN_JSON).exists()]
    runs, problems = score_runs(folders)
    for problem in problems:
        say(f"Not scored: {problem}")
    if runs:
        print(f"\n{table_text(runs)}")
    sound = sum(read_run(folder).outcome != "failed" for folder in folders)
    if sound < len(wanted):
        raise SightlineError(f"{len(wanted) - sound} of {len(wanted)} missions failed")


def _run_missing(plan: BenchPlan, wanted: list[Job], workers: int) -> None:
    missing = [job for job in wanted if not (plan.out / job.name).exists()]
    say(f"{len(missing)} missions to run, and {len(wanted) - len(missing)} already in {plan.out}")
    started = time.monotonic()
    for number, (job, result) in enumerate(run_jobs(plan, missing, workers), start=1):
        if isinstance(result, str):
            told = f"crashed with seed {job.seed(plan.settings.sim.seed)}: {result}"
        else:
            told = summary(result) + (f" ({result.reason})" if result.outcome == "failed" else "")
        say(f"[{number}/{len(missing)}, {time.monotonic() - started:.0f} s] {job.name} {told}")
