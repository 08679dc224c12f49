"""The options that `run` and `bench` share. One that is not given leaves its setting alone."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from grounding_node.detectors.local import open_finder
from sightline.settings import Settings
from sightline_cli.options.settings import settings_from
from sightline_sim.running.runners import Graph, Sim, for_simulation

RobotOption = Annotated[
    Literal["rgbd", "panorama"] | None,
    typer.Option("--robot", help="A Nav2 robot with a depth camera (default), or the challenge's."),
]
NoiseOption = Annotated[
    Literal["typical", "none", "harsh", "field", "person"] | None,
    typer.Option("--noise", help="The simulator's errors; typical by default."),
]
PolicyOption = Annotated[
    Literal["full", "baseline"] | None,
    typer.Option("--policy", help="Which mechanisms are on; full by default."),
]
GraphOption = Annotated[
    Graph, typer.Option("--graph", help="One process, or the ROS 2 nodes over DDS.")
]
SimOption = Annotated[Sim, typer.Option("--sim", help="The simulator. Gazebo needs --graph ros.")]
SeedOption = Annotated[
    int | None, typer.Option("--seed", metavar="N", help="Seeds the errors; 0 by default.")
]


def sim_settings(
    files: list[Path] | None,
    assignments: list[str] | None,
    robot: str | None,
    noise: str | None,
    policy: str | None,
    seed: int | None,
    base_url: str | None,
    model: str | None,
    model_profile: str | None,
) -> Settings:
    flags = {
        "robot.kind": robot,
        "sim.noise": noise,
        "mission.policy": policy,
        "sim.seed": seed,
        "model.base_url": base_url,
        "model.name": model,
        "model.profile": model_profile,
    }
    settings = for_simulation(settings_from(files, assignments, flags))
    if settings.model.backend == "local":  # now, so that no node times out while it is fetched
        print("Loading the detector. The first time takes a few minutes.", file=sys.stderr)
        open_finder(settings.model)
    return settings
