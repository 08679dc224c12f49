"""Asks the model about a look, on a thread of its own, and lifts the boxes of its reply."""

import array
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from rclpy.node import Node
from sensor_msgs.msg import Image

from grounding_node.annotate import annotate
from grounding_node.detectors import open_detector
from grounding_node.grounder import ground, read_parse
from sightline import topics
from sightline.events import Answer, Captured, Parsed
from sightline.records import Grounding, GroundingRequest, ModelReply, ParseRequest
from sightline.ros.convert import header
from sightline.ros.heartbeat import Heart
from sightline.ros.link import Sender, listen
from sightline.ros.process import Part, every, run_node
from sightline.ros.qos import latched
from sightline.runtime import nodes
from sightline.settings import Settings
from sightline.views import View

VIEWS_KEPT = 24
VIEWS_WAIT_S = 10.0  # a request can overtake its own pictures

Result = tuple[Answer | Parsed, Image | None]


class GroundingNode(Part):
    def __init__(self, node: Node, settings: Settings) -> None:
        self._settings, self._log = settings, node.get_logger()
        self._detector = open_detector(settings.model)
        self._sender = Sender(node, (topics.ANSWER, topics.PARSED))
        self._pictures = node.create_publisher(Image, nodes.ANNOTATED, latched())
        self._heart = Heart(node, nodes.GROUNDING)
        self._views: deque[View] = deque(maxlen=VIEWS_KEPT)
        self._taken: deque[str] = deque(maxlen=16)  # a request is repeated until it is answered
        self._waiting: GroundingRequest | None = None
        self._waiting_since = 0.0
        self._finished: deque[Result] = deque()
        self._wake = node.create_guard_condition(self._send_finished)
        self._open, self._closing = True, threading.Lock()
        self._summary = self._detector.problem or "no call yet"
        if self._detector.problem:
            self._log.warning(f"Every mission will fail: {self._detector.problem}")
        listen(node, topics.VIEW_PARTS, self._on_views)
        listen(node, (topics.REQUEST, topics.PARSE_REQUEST), self._on_request)
        every(node, 0.2, self._beat)

    def close(self) -> None:
        with self._closing:
            self._open = False

    def _on_views(self, captured: Captured) -> None:
        self._views.extend(captured.views)
        self._start_waiting()

    def _on_request(self, request: GroundingRequest | ParseRequest) -> None:
        if request.id in self._taken:
            return
        self._taken.append(request.id)
        if isinstance(request, ParseRequest):
            self._in_background(partial(self._parse, request))
        else:
            self._waiting, self._waiting_since = request, time.monotonic()
            self._start_waiting()

    def _start_waiting(self) -> None:
        request = self._waiting
        if request is None:
            return
        held = {view.image_index: view for view in self._views if view.look == request.look}
        views = [held[index] for index in range(request.pictures) if index in held]
        if len(views) == request.pictures:
            self._waiting = None
            self._in_background(partial(self._ground, request, views))
        elif time.monotonic() - self._waiting_since > VIEWS_WAIT_S:
            self._waiting, error = None, "the look's pictures did not reach the grounding node"
            reply = ModelReply(request_id=request.id, model="", error=error, attempts=0)
            self._sender.send(Answer(0.0, reply, Grounding(request_id=request.id, error=error)))

    def _in_background(self, work: Callable[[], Result]) -> None:
        """A thread for each call, so that a cancelled mission's call cannot hold up the next."""

        def run() -> None:
            self._finished.append(work())
            with self._closing:
                if self._open:
                    self._wake.trigger()

        threading.Thread(target=run, name="model call", daemon=True).start()

    def _ground(self, request: GroundingRequest, views: list[View]) -> Result:
        reply = self._detector.detect(request, views)
        grounding = ground(request, views, reply, self._settings)
        picture = self._annotated(views, grounding) if views else None
        return Answer(0.0, reply, grounding), picture  # the mission node dates what it receives

    def _parse(self, request: ParseRequest) -> Result:
        reply = self._detector.parse(request)
        return Parsed(0.0, reply, read_parse(request, reply)), None

    def _annotated(self, views: list[View], grounding: Grounding) -> Image:
        sheet = annotate(views, grounding)
        picture = Image(header=header(views[0].stamp, self._settings.graph.base_frame))
        picture.height, picture.width = sheet.shape[:2]
        picture.encoding, picture.step = "bgr8", 3 * picture.width
        picture.data = array.array("B", sheet.tobytes())
        return picture

    def _send_finished(self) -> None:
        while self._finished:
            event, picture = self._finished.popleft()
            self._sender.send(event)
            if picture:
                self._pictures.publish(picture)
            reply = event.reply
            self._summary = reply.error or f"the last call took {reply.latency_s:.1f} s"
            if reply.error:
                self._log.warning(f"A model call failed: {reply.error}")

    def _beat(self) -> None:
        self._start_waiting()
        self._heart.beat(summary=self._summary)


def main() -> int:
    return run_node(nodes.GROUNDING, GroundingNode)


if __name__ == "__main__":
    sys.exit(main())
