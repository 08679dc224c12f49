"""The count of a mission's model calls, and of what they cost."""

from agent_node.acting.robot_io import Body
from sightline.records import ModelReply


class Calls:
    def __init__(self, body: Body) -> None:
        self._body = body
        self.count = self.input_tokens = self.output_tokens = 0
        self.typical_seconds = 6.0
        # The client keeps its own deadline. This one is for a grounding node that never answers.
        self.patience = body.settings.model.deadline_s + 8.0

    def new_id(self) -> str:
        self.count += 1
        return f"{self._body.mission}/call-{self.count}"

    def note(self, reply: ModelReply, seconds: float) -> None:
        self.input_tokens += reply.input_tokens or 0
        self.output_tokens += reply.output_tokens or 0
        self.typical_seconds += 0.4 * (seconds - self.typical_seconds)
