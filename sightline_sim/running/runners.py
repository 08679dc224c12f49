"""Chooses how a simulated mission is run. ROS and Gazebo are imported only when asked for."""

from importlib import import_module
from typing import Literal

from sightline.errors import InputError
from sightline.settings import Settings
from sightline_sim.fake_vlm.stand_in_server import MODEL_NAME
from sightline_sim.running.runs import Runner

Graph = Literal["inprocess", "ros"]
Sim = Literal["embedded", "gazebo"]

_MODULES = {
    ("inprocess", "embedded"): "sightline_sim.running.inprocess",
    ("ros", "embedded"): "sightline_sim.running.on_ros",
    ("ros", "gazebo"): "sightline_sim.running.on_gazebo",
}


def find_runner(graph: Graph, sim: Sim) -> Runner:
    if (graph, sim) not in _MODULES:
        raise InputError(f"--sim {sim} needs --graph ros")
    runner: Runner = import_module(_MODULES[graph, sim]).run_mission
    return runner


def for_simulation(settings: Settings) -> Settings:
    """Naming a model's server replaces the stand-in, which otherwise needs lossless pictures."""
    model = settings.model
    named = (
        bool(model.base_url or model.name or model.backend == "local") and model.name != MODEL_NAME
    )
    if settings.sim.stand_in and not named:
        camera = settings.camera.model_copy(update={"picture_format": "png"})
        return settings.model_copy(update={"camera": camera})
    if model.backend == "chat" and not (model.base_url and model.name):
        raise InputError("a real model needs both --base-url URL and --model NAME")
    return settings.model_copy(update={"sim": settings.sim.model_copy(update={"stand_in": False})})
