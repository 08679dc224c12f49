"""Shows a model each key frame, and hands the views and its answers to a learner."""

import dataclasses
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from multiprocessing.pool import AsyncResult, ThreadPool

from agent_node.learner import Learner, survey_of
from grounding_node.detectors import Detector
from grounding_node.grounder import detect, ground
from grounding_node.image_sources.key_frames import SampledFrame
from sightline.errors import SightlineError
from sightline.records import ModelReply
from sightline.settings import Settings
from sightline.views import View

_MOST_FAILURES = 3  # calls in a row
_POLL_S = 0.1


@dataclasses.dataclass
class FootageSurvey:
    learner: Learner
    detector: Detector
    settings: Settings
    note: Callable[[str], None]
    caught: Sequence[int]  # it stops once this holds a signal
    answered: int = 0
    failures: list[str] = dataclasses.field(default_factory=list)
    _in_a_row: int = 0
    _has_glossary: bool = False

    def run(self, moments: Iterable[SampledFrame]) -> None:
        """The model works on one frame while the last is lifted and the next is read."""
        ahead: deque[tuple[View, AsyncResult[ModelReply | None] | None]] = deque()
        # Unlike an executor's, this pool's thread cannot keep the program from ending.
        with ThreadPool(1) as worker:
            for number, (view, is_key) in enumerate(moments):
                if view:
                    view = dataclasses.replace(view, look=f"frame-{number}", image_index=0)
                    ahead.append((view, worker.apply_async(self._ask, [view]) if is_key else None))
                # A second call waits its turn only while the model is answering.
                while len(ahead) > (1 if self.answered and not self._in_a_row else 0):
                    self._take(*ahead.popleft())
                if self.caught:
                    break
            while ahead:
                self._take(*ahead.popleft())

    def _ask(self, view: View) -> ModelReply | None:
        if self.caught:
            return None
        request = survey_of(view, first=not self._has_glossary)
        reply = detect(self.detector, request, [view], self.settings)
        self._has_glossary |= reply.glossary is not None
        return reply

    def _take(self, view: View, call: AsyncResult[ModelReply | None] | None) -> None:
        if call is None:
            self.learner.see(view)
            return
        # A signal does not wait for a server. The local models are quick, and must not be cut off.
        while not (call.ready() or (self.caught and self.settings.model.backend == "chat")):
            call.wait(_POLL_S)
        if call.ready() and (reply := call.get()):
            self._learn(view, reply)

    def _learn(self, view: View, reply: ModelReply) -> None:
        for said in reply.notes:
            self.note(said)
        answer = ground(survey_of(view), [view], reply, self.settings)
        self.learner.see(view, None if answer.error else answer)
        if not answer.error:
            self.answered, self._in_a_row = self.answered + bool(reply.attempts), 0
            return
        self.failures.append(answer.error)
        self._in_a_row += 1
        if reply.fatal:
            raise SightlineError(f"the model cannot be used: {answer.error}")
        if self._in_a_row >= _MOST_FAILURES:
            raise SightlineError(f"{self._in_a_row} model calls in a row failed: {answer.error}")
