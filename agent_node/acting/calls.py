"""The count of a mission's model calls, and of what they cost."""

from agent_node.acting.robot_io import Body
from sightline.records import ModelReply

_FIRST_GUESS_S = 6.0  # for a call, until one has been timed
_SMOOTHING = 0.4  # the newest call's weight in the moving average
_GRACE_S = 8.0


class Calls:
    def __init__(self, body: Body) -> None:
        self._body = body
        self.count = self.input_tokens = self.output_tokens = 0
        self.typical_seconds = _FIRST_GUESS_S
        # The client keeps its own deadline. This one is for a grounding node that never answers.
        self.patience = body.settings.model.deadline_s + _GRACE_S

    def new_id(self) -> str:
        self.count += 1
        return f"{self._body.mission}/call-{self.count}"

    def note(self, reply: ModelReply, seconds: float) -> None:
        self.input_tokens += reply.input_tokens or 0
        self.output_tokens += reply.output_tokens or 0
        self.typical_seconds += _SMOOTHING * (seconds - self.typical_seconds)
