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
    return nodes + launching.rviz(context, sim_time)


def generate_launch_description():
    clock = launching.argument("use_sim_time", "false", "Follow /clock.")
    return LaunchDescription([*launching.declare("camera"), clock, OpaqueFunction(function=start)])
