"""Sightline with the embedded simulator as its robot. Give it instructions by `sightline send`.

ros2 launch sightline sim.launch.py rviz:=true
"""

from pathlib import Path

from launch import LaunchDescription
from launch.actions import OpaqueFunction

import sightline_sim
from sightline.ros import launching
from sightline.runtime import nodes

SAMPLE_FLAT = Path(sightline_sim.__file__).parent / "sample" / "flat"


def start(context):
    given = launching.given_settings(context)
    real_model = any(f"model.{name}" in given for name in ("profile", "base_url", "name"))
    settings = nodes.simulation_settings(stand_in=not real_model) | given
    own = {name: context.launch_configurations[name] for name in ("scene", "drive")}
    return [
        *launching.nodes(context, [nodes.SIMULATOR], settings | own, sim_time=True),
        *launching.nodes(context, nodes.ROBOT_NODES, settings, sim_time=True),
        *launching.rviz(context, sim_time=True),
    ]


def generate_launch_description():
    drives = "base, real_time (the base, never sped up), or cmd_vel (for a real Nav2)."
    return LaunchDescription(
        [
            launching.argument("scene", str(SAMPLE_FLAT), "A folder with world.glb or .txt."),
            launching.argument("drive", "base", drives),
            *launching.declare("robot", "noise", "seed"),
            OpaqueFunction(function=start),
        ]
    )
