"""The robot's side, where workstation.launch.py runs the model on another computer.

ros2 launch sightline onboard.launch.py camera:=realsense model:=local namespace:=r1
"""

from launch import LaunchDescription
from launch.actions import OpaqueFunction

from sightline.ros import launching
from sightline.runtime.nodes import ONBOARD_NODES


def start(context):
    return launching.for_a_lossy_link() + launching.on_a_robot(context, ONBOARD_NODES)


def generate_launch_description():
    return LaunchDescription([*launching.declare_for_a_robot(), OpaqueFunction(function=start)])
