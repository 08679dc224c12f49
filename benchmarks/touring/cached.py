"""A detector whose calls are counted and timed, and whose replies may be kept on disk."""

import hashlib
import time
from collections.abc import Sequence
from pathlib import Path

from grounding_node.detectors import Detector, open_detector
from sightline.records import GroundingRequest, ModelReply
from sightline.settings.model import ModelSettings
from sightline.views import View


class CachedDetector:
    """A reply is kept by the model's settings, the request and the pictures."""

    def __init__(self, settings: ModelSettings, folder: Path | None) -> None:
        self._settings, self._folder = settings, folder
        self._detector: Detector | None = None if folder else open_detector(settings)
        self.problem = self._detector.problem if self._detector else ""
        self.calls = self.hits = 0
        self.opened_at = time.monotonic()

    def detect(self, request: GroundingRequest, views: Sequence[View]) -> ModelReply:
        self.calls += 1
        asked = self._settings.model_dump_json() + request.model_dump_json(exclude={"id", "look"})
        key = hashlib.sha256(b"".join([asked.encode(), *(view.picture for view in views)]))
        file = self._folder and self._folder / f"{key.hexdigest()}.json"
        if file and file.exists():
            self.hits += 1
            reply = ModelReply.from_json(file.read_bytes())
            return reply.model_copy(update={"request_id": request.id})
        if self._detector is None:
            began, self._detector = time.monotonic(), open_detector(self._settings)
            self.opened_at += time.monotonic() - began  # loading is no frame's time
        reply = self._detector.detect(request, views)
        if file and not reply.error:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.with_suffix(".part").write_text(reply.model_dump_json())
            file.with_suffix(".part").replace(file)
        return reply

    def close(self) -> None:
        if self._detector:
            self._detector.close()
