"""Sightline on a robot that already runs Nav2 and a depth camera.

ros2 launch sightline robot.launch.py camera:=realsense model:=gemini
"""

from launch import LaunchDescription
from launch.actions import OpaqueFunction

from sightline.ros import launching
from sightline.runtime.nodes import ROBOT_NODES


def start(context):
    sim_time = launching.is_true(context, "use_sim_time")
    nodes = launching.nodes(context, ROBOT_NODES, launching.given_settings(context), sim_time)
    return nodes + launching.console(context) + launching.rviz(context, sim_time)


def generate_launch_description():
    clock = launching.argument("use_sim_time", "false", "Follow /clock.")
    arguments = [*launching.declare("camera"), clock, *launching.declare_console()]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])
