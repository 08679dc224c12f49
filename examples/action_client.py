"""One instruction through the action, with rclpy and `sightline_msgs` alone. Ctrl-C cancels it.

python examples/action_client.py "Go to the chair."
"""

import sys
from typing import Any

import rclpy
from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from sightline_msgs.action import FollowInstruction


def wait(node: Node, future: Any) -> Any:
    while not future.done():
        rclpy.spin_once(node, timeout_sec=0.1)
    return future.result()


def show(message: Any) -> None:
    if message.feedback.step:
        print(f"leg {message.feedback.leg}, {message.feedback.action}: {message.feedback.reason}")


def follow(node: Node, instruction: str) -> bool:
    client = ActionClient(node, FollowInstruction, "sightline/follow_instruction")
    if not client.wait_for_server(timeout_sec=20.0):
        sys.exit("No action server: is Sightline running, with sightline_msgs built?")
    goal = FollowInstruction.Goal(instruction=instruction)
    handle = wait(node, client.send_goal_async(goal, feedback_callback=show))
    try:
        ended = wait(node, handle.get_result_async())
    except KeyboardInterrupt:
        wait(node, handle.cancel_goal_async())
        return False
    print(ended.result.error_msg or ended.result.reason)
    for leg in ended.result.legs:
        print(f"{leg.state}: {leg.text}, at ({leg.position.x:.1f}, {leg.position.y:.1f})")
    return bool(ended.status == GoalStatus.STATUS_SUCCEEDED)


if __name__ == "__main__":
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)  # so that a cancel can still be sent
    sys.exit(0 if follow(Node("errand"), " ".join(sys.argv[1:])) else 1)
