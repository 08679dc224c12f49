"""The model of an in-process run, and the simulated time that its calls take."""

import time
from contextlib import ExitStack

from grounding_node.detectors import open_detector
from grounding_node.grounder import detect, ground
from grounding_node.vlm.sentence import read_parse
from sightline.events import Answer, Parsed
from sightline.records import GroundingRequest, ModelReply, ParseRequest
from sightline.settings import Settings
from sightline.views import View
from sightline_sim.fake_vlm.stand_in import StandIn
from sightline_sim.fake_vlm.stand_in_server import StandInServer


class ModelLink:
    """Calls block, and the event that they return is dated when the reply would have come.

    The stand-in's calls and the waits between retries take no real time. A real model's take as
    long on the simulated clock as they took on the wall, and so does a wait for its rate limit.
    `sim.call_s` fixes the time of each call that is answered.
    """

    def __init__(self, stack: ExitStack, stand_in: StandIn, settings: Settings) -> None:
        self._spent = 0.0
        self._limited_from = self._limited_until = 0.0  # on the simulated clock; on the wall's
        self.settings = settings
        if settings.sim.stand_in:
            server = stack.enter_context(StandInServer(stand_in, settings.sim, self._spend))
            self.settings = server.configure(settings)
            self._detector = open_detector(
                self.settings.model, lambda: self._spent, self._spend, waits=False
            )
        else:
            self._detector = open_detector(settings.model, waits=False)
        stack.callback(self._detector.close)

    def ground(self, now: float, request: GroundingRequest, views: list[View]) -> Answer:
        reply = self._noted(now, detect(self._detector, request, views, self.settings))
        return Answer(now + reply.latency_s, reply, ground(request, views, reply, self.settings))

    def parse(self, now: float, request: ParseRequest) -> Parsed:
        reply = self._noted(now, self._detector.parse(request))
        return Parsed(now + reply.latency_s, reply, read_parse(request, reply))

    def pace(self, now: float, seconds: float) -> None:
        """Call at each tick. A real server's rate limit runs out on the wall's clock."""
        if self._limited_from <= now and time.monotonic() < self._limited_until:
            time.sleep(seconds)

    def _noted(self, now: float, reply: ModelReply) -> ModelReply:
        if not self.settings.sim.stand_in:
            if self.settings.sim.call_s and reply.attempts and not reply.error:
                reply = reply.model_copy(update={"latency_s": self.settings.sim.call_s})
            self._limited_from = now + reply.latency_s
            self._limited_until = time.monotonic() + reply.retry_after_s
        return reply

    def _spend(self, seconds: float) -> None:
        self._spent += seconds
