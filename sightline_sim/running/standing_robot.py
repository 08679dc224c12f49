"""A simulated robot that stays up between errands."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from sightline.runtime import nodes
from sightline.settings import Settings
from sightline_sim.processes import LOOPBACK, Processes, private_domain
from sightline_sim.ros.live_graph import as_parameters
from sightline_sim.running.on_ros import on_the_graph
from sightline_sim.worlds.loading import load_world


class StandingRobot(NamedTuple):
    domain: int
    processes: Processes
    settings: Settings

    def trouble(self, count_publishers: Callable[[str], int]) -> str:
        """Why it must end, if it must. Any node in its domain and namespace can do the counting."""
        goals = f"{self.settings.graph.navigate_action}/_action/status"
        if any(count_publishers(topic) > 1 for topic in (goals, nodes.MISSION.heartbeat)):
            return f"another robot has joined ROS domain {self.domain}, so the simulation ends"
        return self.processes.casualty()


@contextlib.contextmanager
def standing_robot(
    scene_dir: Path, settings: Settings, namespace: str = "", fast: bool = False
) -> Iterator[StandingRobot]:
    """On loopback, as this process is from now on. With `fast`, its clock skips the waiting.

    It takes the usual domain, where `sightline send` looks, unless anything on this computer has.
    """
    load_world(scene_dir).for_robot(settings.robot)  # bad input is refused before anything starts
    settings, usual = on_the_graph(settings), os.environ.get("ROS_DOMAIN_ID") or "0"
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="sightline-"))
        domain = stack.enter_context(private_domain(int(usual) if usual.isdecimal() else None))
        os.environ.update(LOOPBACK, ROS_LOG_DIR=folder)
        processes = stack.enter_context(contextlib.closing(Processes(Path(folder), domain)))
        stack.callback(processes.stop, nodes.MISSION)  # first, while a base can hear its cancel
        body = {"scene": str(scene_dir.absolute()), "drive": "base" if fast else "real_time"}
        for spec in (*nodes.ROBOT_NODES, nodes.SIMULATOR):
            own = {"use_sim_time": spec.needs_clock, **(body if spec == nodes.SIMULATOR else {})}
            processes.start(spec, as_parameters(settings) | own, namespace.strip("/"))
        yield StandingRobot(domain, processes, settings)
