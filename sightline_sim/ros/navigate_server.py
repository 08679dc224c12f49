"""The stand-in base behind Nav2's own action."""

import itertools
from collections.abc import Callable
from typing import Any

from action_msgs.srv import CancelGoal
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import Path
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.node import Node
from rclpy.task import Future

from sightline.events import BaseResult
from sightline.geometry import Array, Pose
from sightline.ros.convert import header, planar_pose, pose_stamped
from sightline.settings.graph import GraphSettings
from sightline_sim.bases.navigator import Navigator

_ORPHAN = 0  # our own goals are numbered from 1


class NavigateServer:
    """Call `report` after each `Navigator.command`, with the results that it gave."""

    def __init__(
        self,
        node: Node,
        names: GraphSettings,
        navigator: Navigator,
        now: Callable[[], float],
        pose: Callable[[], Pose],
        new_plan: Callable[[], Array | None],
    ) -> None:
        self._node, self._names, self._navigator = node, names, navigator
        self._now, self._pose, self._new_plan = now, pose, new_plan
        self._plans = node.create_publisher(Path, names.plan_topic, 1)
        self._numbers = itertools.count(1)
        self._goals: dict[int, tuple[Any, Future]] = {}
        self._server = ActionServer(
            node,
            NavigateToPose,
            names.navigate_action,
            self._execute,
            goal_callback=self._judge,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            result_timeout=10,
        )
        self._controller = node.create_service(
            CancelGoal, "follow_path/_action/cancel_goal", self._cancel_motion
        )

    def report(self, results: list[BaseResult]) -> None:
        if any(handle.is_cancel_requested for handle, _ in self._goals.values()):
            self._navigator.cancel(self._now())
        for result in [*results, *self._navigator.take_results()]:
            if result.goal in self._goals:
                self._goals.pop(result.goal)[1].set_result(result)
        if (path := self._new_plan()) is not None:
            time, frame = self._now(), self._names.map_frame
            poses = [pose_stamped(time, frame, Pose(x, y, 0.0)) for x, y in path.tolist()]
            self._plans.publish(Path(header=header(time, frame), poses=poses))
        for handle, _ in self._goals.values():
            remaining_m, recoveries = self._navigator.feedback
            feedback = NavigateToPose.Feedback(
                current_pose=pose_stamped(self._now(), self._names.map_frame, self._pose()),
                distance_remaining=float(remaining_m),
                number_of_recoveries=recoveries,
            )
            handle.publish_feedback(feedback)

    def die(self) -> None:
        """As a crash would: the robot stops, and no goal gets a result."""
        self._goals.clear()
        self._stop()
        self._server.destroy()
        self._node.destroy_service(self._controller)
        self._node.destroy_publisher(self._plans)

    def _judge(self, _request: Any) -> Any:
        return GoalResponse.REJECT if self._navigator.faults.inactive else GoalResponse.ACCEPT

    async def _execute(self, handle: Any) -> Any:
        number, ended = next(self._numbers), Future(executor=self._node.executor)
        self._goals[number] = handle, ended
        goal = handle.request.pose
        frame = "map" if goal.header.frame_id == self._names.map_frame else ""
        self._navigator.send(self._now(), number, planar_pose(goal.pose), frame)
        self.report([])
        result = await ended
        if result.status == "succeeded":
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        reply = NavigateToPose.Result()
        if hasattr(reply, "error_code"):  # Humble has none
            reply.error_code = result.error_code
        return reply

    def _cancel_motion(self, _request: Any, response: Any) -> Any:
        """The controller's own cancel: all that stops a base which drives on with no goal."""
        if not self._goals:
            self._stop()
        return response

    def _stop(self) -> None:
        if self._navigator.busy:
            self._navigator.send(self._now(), _ORPHAN, self._pose())
            self._navigator.cancel(self._now())
