"""What became of a sentence that was sent to the mission node."""

from typing import Literal

from sightline.records import Outcome, Record, Status

Fate = Literal[
    "reading", "queued", "started", "answered", "stopped", "paused", "resumed", "refused"
]


class Receipt(Record):
    """It has a topic of its own, so that a refusal cannot pass for the running mission's end."""

    mission: str  # the id that its mission has, or would have had
    instruction: str
    state: Fate  # another receipt follows `reading`, and `queued`
    reason: str = ""
    ticket: str = ""  # its sender's, if it came in a `Command`
    run_dir: str = ""  # if it has started
    halted: bool = False  # it could not be read at once and may mean stop, so the robot was stopped
    dropped: bool = False  # it is refused because something overtook it, and not for its wording
    full: bool = False  # it is refused because the queue has no room
    result: Status | None = None  # if memory has `answered` it, with no mission

    @property
    def is_obeyed(self) -> bool:
        """It was "stop", "pause" or "resume", which need no mission."""
        return self.state in ("stopped", "paused", "resumed")

    def as_status(self) -> Status:
        """The result of a sentence that has no mission to give one."""
        if self.result:
            return self.result
        said = self.model_dump(include={"mission", "instruction", "reason"})
        refused: Outcome = "cancelled" if self.dropped else "failed"
        return Status(**said, state="ended", outcome="completed" if self.is_obeyed else refused)
