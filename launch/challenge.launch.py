"""Sightline as an entry to the CMU VLN Challenge, beside the organisers' own system.

ros2 launch sightline challenge.launch.py model:=gemini
"""

from launch import LaunchDescription
from launch.actions import OpaqueFunction

from sightline.ros import launching
from sightline.runtime.nodes import ROBOT_NODES


def start(context):
    sim_time = launching.is_true(context, "use_sim_time")
    settings = launching.given_settings(context)
    settings["settings"] = (
        f"{launching.config_file('challenge.yaml')},{settings.get('settings', '')}"
    )
    nodes = launching.nodes(context, ROBOT_NODES, settings, sim_time)
    return nodes + launching.rviz(context, sim_time)


def generate_launch_description():
    clock = launching.argument("use_sim_time", "false", "Follow /clock.")
    return LaunchDescription([*launching.declare(), clock, OpaqueFunction(function=start)])
