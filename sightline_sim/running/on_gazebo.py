"""One mission on the real ROS 2 graph, with Gazebo as the robot."""

from pathlib import Path

from sightline.appearance import Like
from sightline.runtime.nodes import GAZEBO
from sightline.settings import Settings
from sightline.settings.load import load_settings
from sightline_sim.gazebo.base import check_settings
from sightline_sim.gazebo.install import require_gazebo
from sightline_sim.running import on_ros
from sightline_sim.running.runs import OnOutput, SimulatedRun

# These two limits are on the wall's clock, which a busy machine's Gazebo falls far behind.
STALE_S = 20.0
STAND_IN_DEADLINE_S = 150.0


def with_patience(settings: Settings) -> Settings:
    patience = {"graph.stale_s": max(settings.graph.stale_s, STALE_S)}
    if settings.sim.stand_in:
        patience["model.deadline_s"] = max(settings.model.deadline_s, STAND_IN_DEADLINE_S)
    return load_settings((), patience, settings)


def run_mission(
    scene_dir: Path,
    text: str,
    settings: Settings,
    out: Path | None,
    on_output: OnOutput | None = None,
    *,
    like: Like | None = None,
) -> SimulatedRun:
    check_settings(settings)
    require_gazebo()
    settings = with_patience(settings)
    return on_ros.run_mission(
        scene_dir, text, settings, out, on_output, GAZEBO, "gazebo", like=like
    )
