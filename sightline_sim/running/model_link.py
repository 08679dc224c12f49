"""The model of an in-process run, and the simulated time that its calls take."""

from contextlib import ExitStack

from grounding_node.detectors import open_detector
from grounding_node.grounder import ground, read_parse
from sightline.events import Answer, Parsed
from sightline.records import GroundingRequest, ParseRequest
from sightline.settings import Settings
from sightline.views import View
from sightline_sim.fake_vlm.stand_in import StandIn
from sightline_sim.fake_vlm.stand_in_server import StandInServer


class ModelLink:
    """Calls block, and the event that they return is dated when the reply would have come.

    The stand-in's calls and the waits between retries take no real time. A real model's take as
    long on the simulated clock as they took on the wall.
    """

    def __init__(self, stack: ExitStack, stand_in: StandIn, settings: Settings) -> None:
        self._spent = 0.0
        self.settings = settings
        if settings.sim.stand_in:
            server = stack.enter_context(StandInServer(stand_in, settings.sim, self._spend))
            self.settings = server.configure(settings)
            self._detector = open_detector(self.settings.model, lambda: self._spent, self._spend)
        else:
            self._detector = open_detector(settings.model)
        stack.callback(self._detector.close)

    def ground(self, now: float, request: GroundingRequest, views: list[View]) -> Answer:
        reply = self._detector.detect(request, views)
        return Answer(now + reply.latency_s, reply, ground(request, views, reply, self.settings))

    def parse(self, now: float, request: ParseRequest) -> Parsed:
        reply = self._detector.parse(request)
        return Parsed(now + reply.latency_s, reply, read_parse(request, reply))

    def _spend(self, seconds: float) -> None:
        self._spent += seconds
