"""Takes the challenge's question, and answers it on the organisers' topics: once, and in time."""

import time

from rclpy.node import Node
from std_msgs.msg import Int32, String
from visualization_msgs.msg import Marker

from agent_node.challenge_questions import Response, response_to
from agent_node.ros.markers import box_marker
from agent_node.ros.robot_state import Senses
from agent_node.supervisor import Supervisor
from sightline.events import Control
from sightline.records import Counted, Found, Status
from sightline.ros.convert import header
from sightline.settings.graph import GraphSettings

_DEPTH = 5  # as the organisers' own sample has


class Answers:
    def __init__(
        self, node: Node, names: GraphSettings, supervisor: Supervisor, senses: Senses
    ) -> None:
        self._names, self._supervisor, self._senses = names, supervisor, senses
        self._counts = node.create_publisher(Int32, names.count_topic, _DEPTH)
        self._objects = node.create_publisher(Marker, names.object_topic, _DEPTH)
        self._asked = self._unanswered = ""
        # The system is started afresh for each question, and its ten minutes run from then.
        self._due_at: float | None = time.monotonic() + names.answer_by_s
        node.create_subscription(String, names.question_topic, self._on_question, 1)

    def report(self, status: Status) -> None:
        if status.outcome and self._unanswered and status.instruction == self._unanswered:
            self._unanswered = ""
            pose = self._senses.pose
            self._publish(response_to(status, pose.xy if pose else (0.0, 0.0)))

    def check(self) -> None:
        """Call several times a second. A mission that is out of time ends with what it has."""
        if self._due_at is not None and time.monotonic() > self._due_at:
            self._due_at = None
            if self._unanswered:
                self._supervisor.deliver(Control(0.0, "cancel", "the answer is due"))

    def _on_question(self, message: String) -> None:
        if message.data != self._asked:
            if self._asked:  # a later question has its mission's own time limit
                self._due_at = None
            self._asked = self._unanswered = message.data
        self._supervisor.take_question(message.data)

    def _publish(self, response: Response | None) -> None:
        if response is None:
            return
        if isinstance(response.answer, Counted):
            self._counts.publish(Int32(data=response.answer.count))
        elif isinstance(response.answer, Found):
            marker = box_marker(response.answer.object)
            marker.header = header(self._senses.now(), self._names.map_frame)
            marker.ns = response.label
            self._objects.publish(marker)
