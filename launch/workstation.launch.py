"""The model for one robot or several, each of which runs onboard.launch.py.

ros2 launch sightline workstation.launch.py model:=local robots:=r1,r2
"""

from launch import LaunchDescription
from launch.actions import OpaqueFunction

from sightline.ros import launching
from sightline.runtime.nodes import GROUNDING, ROBOTS


def start(context):
    values = launching.given_settings(context) | {ROBOTS: context.launch_configurations[ROBOTS]}
    node = launching.nodes(context, [GROUNDING], values, sim_time=False)
    return launching.for_a_lossy_link() + node


def generate_launch_description():
    about = "The robots' namespaces, separated by commas. / is a robot with none."
    return LaunchDescription(
        [
            launching.argument(ROBOTS, "/", about),
            *launching.declare_only("settings", "model", "base_url", "model_name"),
            OpaqueFunction(function=start),
        ]
    )
