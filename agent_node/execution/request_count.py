"""How many requests a mission has sent to the model's server, retries included."""

from collections.abc import Iterable

from sightline.events import Answer, Input, Output, Parsed
from sightline.records import GroundingRequest, ParseRequest
from sightline.settings.model import ModelSettings


class RequestCount:
    """A question counts as one until its reply says how many it took, as a reply may never come."""

    def __init__(self, model: ModelSettings) -> None:
        self._has_server = model.backend == "chat"
        self._by_id: dict[str, int] = {}
        self._pictures: dict[str, int] = {}

    @property
    def total(self) -> int:
        return sum(self._by_id.values()) if self._has_server else 0

    @property
    def pictures(self) -> int:
        return sum(self._pictures.values())

    def note(self, event: Input, outputs: Iterable[Output]) -> None:
        """A reply that comes twice counts once, and one to another mission not at all."""
        if isinstance(event, Answer | Parsed) and event.reply.request_id in self._by_id:
            self._by_id[event.reply.request_id] = event.reply.attempts
        for output in outputs:
            if isinstance(output, GroundingRequest | ParseRequest):
                self._by_id.setdefault(output.id, 1)
            if isinstance(output, GroundingRequest):
                self._pictures[output.id] = output.pictures_sent
