"""Drives by Nav2's NavigateToPose action. Every wait has a limit, and none blocks the executor."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatus
from action_msgs.srv import CancelGoal
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient
from rclpy.node import Node

from agent_node.ros.goal_results import Ending, OnResult
from sightline.events import Goto
from sightline.geometry import Pose
from sightline.ros.convert import pose_stamped
from sightline.runtime.liveness import Silence
from sightline.settings.graph import GraphSettings

# The actions through which the navigator moves the robot. When it times out on one of them it
# aborts its own goal, refuses a cancel, and leaves that action driving.
MOTIONS = ("follow_path", "spin", "backup")
RETRY_S = 1.0

_ENDINGS: dict[int, Ending] = {
    GoalStatus.STATUS_SUCCEEDED: "succeeded",
    GoalStatus.STATUS_CANCELED: "cancelled",
}


@dataclass(eq=False)
class _SentGoal:
    goto: Goto
    sent: bool = False
    recoveries: int = 0
    # Times out the acceptance, then the gaps in feedback, if the server gives feedback at all.
    silence: Silence | None = None


class Nav2:
    def __init__(
        self,
        node: Node,
        settings: GraphSettings,
        on_result: OnResult,
        on_recovery: Callable[[], None] = lambda: None,
    ) -> None:
        self._settings, self._on_result, self._on_recovery = settings, on_result, on_recovery
        self._action = ActionClient(node, NavigateToPose, settings.navigate_action)
        folder, slash, _ = settings.navigate_action.rpartition("/")
        self._cancel, *self._motions = (
            node.create_client(CancelGoal, f"{name}/_action/cancel_goal")
            for name in (settings.navigate_action, *(folder + slash + name for name in MOTIONS))
        )
        self._goal: _SentGoal | None = None  # the current one, sent or waiting to be
        self._unfinished: set[_SentGoal] = set()  # sent, with no result yet
        self._moving = False  # a goal has been sent since the last halt
        self._pending_cancel: Any = None  # the cancel that has not been answered
        self._halted_at = -RETRY_S
        self._trouble, self._trouble_until = "", 0.0

    @property
    def driving(self) -> bool:
        return (
            self._moving or self._pending_cancel is not None or bool(self._goal or self._unfinished)
        )

    def goto(self, goto: Goto) -> None:
        """Nav2 lets a new goal take over with no stop, and ends the old one as aborted."""
        self._goal = _SentGoal(goto)
        self._send_when_clear()

    def halt(self) -> None:
        self._goal, self._moving = None, False
        self._cancel_all()

    def check(self, pose: Pose | None) -> None:
        if not self._moving and time.monotonic() - self._halted_at > RETRY_S:
            self._unfinished.clear()
            if (
                self._pending_cancel is not None
                and not self._goal
                and self._cancel.service_is_ready()
            ):
                self._cancel_all()
        self._send_when_clear()
        goal = self._goal
        if goal and goal.silence and goal.silence.too_long():
            self._unfinished.discard(goal)
            self._refused(goal, "timed_out", "Nav2 does not answer")

    def problems(self) -> tuple[str, ...]:
        if not self._action.server_is_ready():
            return (f"Nav2 is not running: nothing serves {self._settings.navigate_action}",)
        return (self._trouble,) if time.monotonic() < self._trouble_until else ()

    def _send_when_clear(self) -> None:
        """A goal that reaches Nav2 while it is cancelling is ended with the old one, so wait."""
        goal = self._goal
        if goal is None or goal.sent:
            return
        unsettled = self._pending_cancel is not None or (self._unfinished and not self._moving)
        if unsettled and time.monotonic() - self._halted_at <= RETRY_S:
            return
        self._forget_cancel()
        goal.sent = self._moving = True
        self._unfinished = {goal}
        self._heard(goal)
        request = NavigateToPose.Goal(
            pose=pose_stamped(0.0, self._settings.map_frame, goal.goto.pose),  # 0: the latest
            behavior_tree=self._settings.behavior_tree,
        )
        sending = self._action.send_goal_async(request, partial(self._on_feedback, goal))
        sending.add_done_callback(partial(self._on_acceptance, goal))

    def _heard(self, goal: _SentGoal) -> None:
        goal.silence = Silence(self._settings.stale_s)
        goal.silence.heard()

    def _on_feedback(self, goal: _SentGoal, message: Any) -> None:
        self._heard(goal)
        before, goal.recoveries = goal.recoveries, message.feedback.number_of_recoveries
        if goal is self._goal and goal.recoveries > before:
            self._on_recovery()

    def _on_acceptance(self, goal: _SentGoal, future: Any) -> None:
        handle, goal.silence = future.result(), None
        if not handle.accepted:
            self._unfinished.discard(goal)
            self._refused(goal, "rejected", "Nav2 rejects goals: it is not active yet")
            return
        handle.get_result_async().add_done_callback(partial(self._on_end, goal))
        if not self._moving:  # the cancel overtook this goal
            self._cancel_all()

    def _on_end(self, goal: _SentGoal, future: Any) -> None:
        self._unfinished.discard(goal)
        if goal is not self._goal:  # replaced or halted: its result says nothing of the new one
            self._send_when_clear()
            return
        self._goal, reply = None, future.result()
        ending = _ENDINGS.get(reply.status, "aborted")
        if ending == "aborted":
            self._cancel_motions()
        self._on_result(goal.goto.goal, ending, getattr(reply.result, "error_code", 0))  # Humble

    def _refused(self, goal: _SentGoal, ending: Ending, trouble: str) -> None:
        """Not the way point's fault. As a problem it makes the mission wait, then try again."""
        if goal is self._goal:
            self._goal = None
            self._trouble, self._trouble_until = trouble, time.monotonic() + RETRY_S
            self._on_result(goal.goto.goal, ending, 0)

    def _cancel_all(self) -> None:
        """An empty request cancels every goal, even one whose handle we never received."""
        self._forget_cancel()
        self._halted_at = time.monotonic()
        self._pending_cancel = self._cancel.call_async(CancelGoal.Request())
        self._pending_cancel.add_done_callback(self._on_cancelled)
        self._cancel_motions()

    def _on_cancelled(self, future: Any) -> None:
        if future is self._pending_cancel:
            self._pending_cancel = None
            self._send_when_clear()

    def _forget_cancel(self) -> None:
        if self._pending_cancel is not None:
            self._cancel.remove_pending_request(self._pending_cancel)
            self._pending_cancel = None

    def _cancel_motions(self) -> None:
        for client in self._motions:
            if client.service_is_ready():
                client.call_async(CancelGoal.Request())
