"""Sightline on a robot that already runs Nav2 and a depth camera.

ros2 launch sightline robot.launch.py camera:=realsense model:=gemini
"""

from launch import LaunchDescription
from launch.actions import OpaqueFunction

from sightline.ros import launching
from sightline.runtime.nodes import ROBOT_NODES


def start(context):
    return launching.on_a_robot(context, ROBOT_NODES)


def generate_launch_description():
    return LaunchDescription([*launching.declare_for_a_robot(), OpaqueFunction(function=start)])
