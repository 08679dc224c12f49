"""`sightline demo`: one instruction through the sample flat, scored and drawn."""

from pathlib import Path
from typing import Annotated

import typer

import sightline_sim
from scorer.atlas import write_atlas
from scorer.runs import score_run
from sightline.settings import Settings
from sightline.truth.questions import read_questions
from sightline_cli.commands.run import drive
from sightline_cli.progress import new_folder, say
from sightline_sim.running.on_ros import missing_ros
from sightline_sim.running.runners import Graph, for_simulation

SAMPLE_SET = Path(sightline_sim.__file__).parent / "sample"


def demo(
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The run folder; by default a new one under bags/."),
    ] = None,
    graph: Annotated[
        Graph | None, typer.Option(help="By default ros, where ROS 2 can be imported.")
    ] = None,
) -> int:
    """Drive a three-leg instruction through the sample flat, then score it and draw it."""
    question, out = read_questions(SAMPLE_SET)[0], out or new_folder("demo")
    if graph is None and (missing := missing_ros()):
        say(f"The ROS 2 graph cannot run here: {missing}")
        graph = "inprocess"
    graph = graph or "ros"
    where = "as separate ROS 2 nodes" if graph == "ros" else "in one process"
    say(f"Running {where}, with the embedded simulator and its stand-in for a model.")
    say(f"Instruction: {question.text}")
    settings = for_simulation(Settings())
    status = drive(question.scene_dir, question.text, settings, out, graph, "embedded")
    page = out / "atlas.html"
    write_atlas([score_run(out)], page)
    say(f"Open this in a browser: {page.absolute()}")
    return status
