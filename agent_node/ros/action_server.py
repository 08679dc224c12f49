"""The action `sightline/follow_instruction`. It is served if `sightline_msgs` has been built."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future
from sightline_msgs.action import FollowInstruction

from agent_node.ros.action_messages import feedback_message, result_message
from agent_node.supervisor import Supervisor
from sightline.records import Status, Step
from sightline.runtime import nodes
from sightline.runtime.following import Followed, Following
from sightline.runtime.liveness import Leases
from sightline.runtime.receipt import Receipt

_WRITING_S = 2.0  # a result waits at most this long for its run folder
_SENDING_S = 0.3


@dataclass(eq=False)
class _AcceptedGoal:
    handle: Any
    followed: Followed
    ended: Any  # a future for the result
    ended_at: float | None = None


class InstructionServer:
    """Every goal is accepted at once: a client that times out first has no handle to cancel by.

    As in Nav2, a goal that another replaces is aborted.
    """

    def __init__(
        self,
        node: Node,
        supervisor: Supervisor,
        frame: str,
        is_recording: Callable[[str], bool],
        leases: Leases,
    ) -> None:
        self._node, self._supervisor, self._leases = node, supervisor, leases
        self._frame, self._is_recording = frame, is_recording
        self._following = Following()
        self._goals: list[_AcceptedGoal] = []
        self._answered_at = -math.inf
        self._server = ActionServer(
            node,
            FollowInstruction,
            nodes.FOLLOW_INSTRUCTION,
            self._execute,
            callback_group=ReentrantCallbackGroup(),  # several goals may await their ends
            handle_accepted_callback=self._on_accepted,
            cancel_callback=self._on_cancel,
        )

    @property
    def is_busy(self) -> bool:
        """Whether the node should spin on, for a client to hear its result."""
        return bool(self._goals) or time.monotonic() - self._answered_at < _SENDING_S

    def take(self, record: Receipt | Step | Status) -> None:
        self._following.take(record)

    def check(self) -> None:
        """Call several times a second. It answers the goals that have ended."""
        for goal in self._goals:
            # A server is not told whose goal it has, but every client takes the feedback.
            if self._node.count_subscribers(f"{nodes.FOLLOW_INSTRUCTION}/_action/feedback"):
                self._leases.grant(goal.followed.ticket)
            if goal.followed.has_ended and not goal.ended.done():
                goal.ended_at = goal.ended_at or time.monotonic()
                late = time.monotonic() - goal.ended_at > _WRITING_S
                if late or not self._is_recording(goal.followed.mission):
                    goal.ended.set_result(None)

    def _on_accepted(self, handle: Any) -> None:
        """The acceptance has been sent, and only now may the robot move."""
        goal = _AcceptedGoal(
            handle, self._following.add(Followed()), Future(executor=self._node.executor)
        )
        self._goals.append(goal)
        self.check()
        self._supervisor.start(handle.request.instruction, goal.followed.ticket, read_first=True)
        goal.followed.on_output = lambda _: self._send_feedback(goal)
        handle.execute()

    def _on_cancel(self, handle: Any) -> Any:
        for goal in (goal for goal in self._goals if goal.handle is handle):
            self._supervisor.withdraw(goal.followed.ticket)
        return CancelResponse.ACCEPT

    def _send_feedback(self, goal: _AcceptedGoal) -> None:
        if (status := goal.followed.status) and not status.outcome:
            goal.handle.publish_feedback(feedback_message(status, goal.followed.step))

    async def _execute(self, handle: Any) -> Any:
        goal = next(goal for goal in self._goals if goal.handle is handle)
        self._send_feedback(goal)
        await goal.ended
        self._answered_at = time.monotonic()
        self._goals.remove(goal)
        receipt = goal.followed.receipt
        assert receipt is not None
        status = goal.followed.status or receipt.as_status()
        result = result_message(status, self._frame, receipt, handle.request.require_done)
        if handle.is_cancel_requested and status.outcome == "cancelled":
            handle.canceled()
        elif result.error_code:
            handle.abort()
        else:
            handle.succeed()
        return result
