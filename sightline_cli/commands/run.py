"""`sightline run`: one mission in simulation."""

import os
from pathlib import Path
from typing import Annotated

import typer

from agent_node.execution.understanding import why_unable
from agent_node.place.names import parse_with_names
from agent_node.place.store import Store
from scorer.reporting.run_report import run_text
from scorer.runs import score_run
from sightline import STAND_IN
from sightline.appearance import Like
from sightline.bags.run_folder import write_run
from sightline.errors import InputError, SightlineError
from sightline.grammar import ParseError, UnsupportedError
from sightline.instruction import Instruction
from sightline.settings import Settings
from sightline.settings.load import load_settings
from sightline.settings.model import ModelSettings
from sightline.truth.questions import SceneQuestion, read_questions
from sightline.truth.scene import find_file
from sightline_cli.main import INTERRUPTED
from sightline_cli.options.settings import SettingsOptions
from sightline_cli.options.simulation import SimulationOptions
from sightline_cli.photo_goal import LikeOption, goal_of
from sightline_cli.progress import (
    NOT_DONE,
    REQUIRE_DONE,
    Progress,
    all_done,
    new_folder,
    say,
    summary,
    tell_answer,
    tell_keep_outs,
)
from sightline_sim.running.runners import Graph, Sim, find_runner
from sightline_sim.running.runs import was_interrupted


def run(
    scene_dir: Annotated[Path, typer.Argument(help="A folder with world.glb or world.txt.")],
    text: Annotated[str | None, typer.Argument(help="The instruction.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The run folder; by default a new one under bags/."),
    ] = None,
    require_done: Annotated[bool | None, REQUIRE_DONE] = None,
    place: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Start from what this folder remembers, and add to it."),
    ] = None,
    photo: LikeOption = None,
    *,
    simulation: SimulationOptions,
    options: SettingsOptions,
) -> int:
    """Run one mission in simulation, record it, and score it if the scene is annotated."""
    settings, graph, sim = simulation.load(options), simulation.graph, simulation.sim
    if place:
        settings = load_settings((), {"graph.place_dir": str(place.absolute())}, settings)
    if require_done is None:  # whoever asks for a dry run expects no leg to be driven
        require_done = not settings.mission.dry_run
    text, like = goal_of(text, photo, settings)
    if like:
        say(f"Understood as: {text}")
    return drive(
        scene_dir, text, settings, out or new_folder("run"), graph, sim, require_done, like
    )


def drive(
    scene_dir: Path,
    text: str,
    settings: Settings,
    out: Path,
    graph: Graph,
    sim: Sim,
    require_done: bool = False,
    like: Like | None = None,
) -> int:
    """Run, tell and score a mission, and return the exit status."""
    read = _read(text, settings.graph.place_dir)
    problem = read if isinstance(read, ParseError) else None
    # Only a real model can read what the grammar cannot.
    if problem and (settings.sim.stand_in or isinstance(problem, UnsupportedError)):
        raise problem
    model = ModelSettings(name=STAND_IN) if settings.sim.stand_in else settings.model
    if isinstance(read, Instruction) and (why := why_unable(read, model)):
        raise InputError(why)
    runner = find_runner(graph, sim)
    if isinstance(read, Instruction) and read.legs[0].kind in ("stop", "pause", "resume"):
        find_runner("inprocess", "embedded")(scene_dir, text, settings, out, None)
        say(f"{'Stopped' if read.legs[0].kind == 'stop' else 'Done'}: no mission was running.")
        return 0
    info = runner(scene_dir, text, settings, out, Progress(), like=like).info
    question = _question(scene_dir, text)
    if question:
        place = {"set_dir": str(question.scene_dir.parent), "question": question.id}
        write_run(out, info.model_copy(update=place))
    if problem and info.outcome == "failed" and not info.legs:
        raise InputError(info.reason)
    say(summary(info))
    if info.outcome != "failed" and info.reason:
        say(f"Reason: {info.reason}")
    tell_keep_outs(info)
    tell_answer(info, out)
    _tell_score(scene_dir, out)
    say(f"Run folder: {out}")
    if info.outcome == "failed":
        raise SightlineError(f"the mission failed: {info.reason}")
    if was_interrupted(info):
        return INTERRUPTED
    return NOT_DONE if require_done and not all_done(info) else 0


def _read(text: str, place_dir: str) -> Instruction | ParseError:
    """This also refuses a place that cannot be read, before anything starts."""
    names = Store(Path(place_dir)).read().names if place_dir else ()
    try:
        return parse_with_names(text, names)
    except ParseError as error:
        return error


def _question(scene_dir: Path, text: str) -> SceneQuestion | None:
    """The question that this is, if the scene is part of a set: it then has a strict score."""
    scene_dir = Path(os.path.abspath(scene_dir))
    try:
        questions = read_questions(scene_dir.parent, every_type=True)
    except InputError:
        return None
    wanted = (scene_dir.name, text.split())
    return next((q for q in questions if (q.scene, q.text.split()) == wanted), None)


def _tell_score(scene_dir: Path, out: Path) -> None:
    if any(find_file(scene_dir, name) for name in ("object_list.txt", "*object_result.csv")):
        try:
            print(f"\n{run_text(score_run(out))}\n")
        except InputError as error:
            say(f"Not scored: {error}")
