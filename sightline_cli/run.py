"""`sightline run`: one mission in simulation."""

import os
from pathlib import Path
from typing import Annotated

import typer

from scorer.tasks import Task, make_task, question_task
from sightline.errors import InputError, SightlineError
from sightline.grammar import ParseError, parse
from sightline.questions import Question, read_questions
from sightline.run_folder import write_run
from sightline.scene import find_file
from sightline.settings import Settings
from sightline_cli import sim_options as options
from sightline_cli.options import Assignments, BaseUrl, ModelName, SettingsFiles
from sightline_cli.progress import Progress, exit_status, new_folder, say, summary
from sightline_sim.runners import Graph, Sim, find_runner
from sightline_sim.runs import Run


def run(
    scene_dir: Annotated[Path, typer.Argument(help="A folder that holds world.txt.")],
    text: Annotated[str, typer.Argument(help="The instruction.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The run folder; by default a new one under bags/."),
    ] = None,
    robot: options.RobotOption = None,
    noise: options.NoiseOption = None,
    policy: options.PolicyOption = None,
    graph: options.GraphOption = "inprocess",
    sim: options.SimOption = "embedded",
    seed: options.SeedOption = None,
    base_url: BaseUrl = None,
    model: ModelName = None,
    files: SettingsFiles = None,
    assignments: Assignments = None,
) -> int:
    """Run one mission in simulation, record it, and score it if the scene is annotated."""
    settings = options.sim_settings(files, assignments, robot, noise, policy, seed, base_url, model)
    return drive(scene_dir, text, settings, out or new_folder("run"), graph, sim)


def drive(scene_dir: Path, text: str, settings: Settings, out: Path, graph: Graph, sim: Sim) -> int:
    """Run, tell and score a mission, and return the exit status."""
    problem = _parse_problem(text)
    if problem and settings.sim.stand_in:  # only a real model can read what the grammar cannot
        raise problem
    result = find_runner(graph, sim)(scene_dir, text, settings, out, Progress())
    info = result.info
    question = _question(scene_dir, text)
    if question:
        place = {"set_dir": str(question.scene_dir.parent), "question": question.id}
        write_run(out, info.model_copy(update=place))
    if problem and info.outcome == "failed" and not info.legs:
        raise InputError(info.reason)
    say(summary(info))
    if info.outcome != "failed" and info.reason:
        say(f"Reason: {info.reason}")
    _tell_score(scene_dir, question, result)
    say(f"Run folder: {out}")
    if info.outcome == "failed":
        raise SightlineError(f"the mission failed: {info.reason}")
    return exit_status(info)


def _parse_problem(text: str) -> ParseError | None:
    try:
        parse(text)
    except ParseError as error:
        return error
    return None


def _question(scene_dir: Path, text: str) -> Question | None:
    """The question that this is, if the scene is part of a set: it then has a strict score."""
    scene_dir = Path(os.path.abspath(scene_dir))
    try:
        questions = read_questions(scene_dir.parent)
    except InputError:
        return None
    wanted = (scene_dir.name, text.lower().split())
    return next((q for q in questions if (q.scene, q.text.lower().split()) == wanted), None)


def _tell_score(scene_dir: Path, question: Question | None, result: Run) -> None:
    if not any(find_file(scene_dir, name) for name in ("object_list.txt", "*object_result.csv")):
        return
    try:
        task: Task = (
            question_task(question) if question else make_task(scene_dir, result.info.instruction)
        )
        score = task.score(result.path)
    except InputError as error:
        say(f"Not scored: {error}")
        return
    say(f"Score {score.score} strict {score.score_strict} (model: {result.info.model})")
