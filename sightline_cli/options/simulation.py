"""The options that `run` and `bench` share. One that is not given leaves its setting alone."""

from dataclasses import dataclass
from typing import Annotated, Literal

import typer

from grounding_node.detectors.local import check_installed, open_finder
from sightline.settings import Settings
from sightline_cli.options.settings import SettingsOptions
from sightline_cli.progress import note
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


@dataclass(frozen=True)
class SimulationOptions:
    robot: RobotOption = None
    noise: NoiseOption = None
    policy: PolicyOption = None
    graph: GraphOption = "inprocess"
    sim: SimOption = "embedded"
    seed: SeedOption = None

    def load(self, options: SettingsOptions) -> Settings:
        flags = {
            "robot.kind": self.robot,
            "sim.noise": self.noise,
            "mission.policy": self.policy,
            "sim.seed": self.seed,
        }
        settings = for_simulation(options.load(flags))
        if settings.model.backend == "local":  # now, so that no node times out while it is fetched
            check_installed()
            note("Loading the detector. The first time takes a few minutes.")
            open_finder(settings.model)
        return settings
