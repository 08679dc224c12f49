"""Asks the model about a look, on a thread of its own, and lifts the boxes of its reply."""

import sys
import threading
import traceback
from collections import deque
from typing import TypeAlias

from rclpy.exceptions import NameValidationException
from rclpy.node import Node
from rclpy.validate_namespace import validate_namespace
from sensor_msgs.msg import Image

from grounding_node.annotate import annotate
from grounding_node.detectors import Detector, open_detector
from grounding_node.grounder import detect, ground
from grounding_node.request_queue import Request, RequestQueue, failed
from grounding_node.vlm.sentence import read_parse
from sightline import topics
from sightline.errors import InputError
from sightline.events import Answer, Parsed
from sightline.records import Grounding, ParseRequest
from sightline.ros.convert import header, image
from sightline.ros.heartbeat import Heart
from sightline.ros.link import Sender, listen
from sightline.ros.parameters import text_parameter
from sightline.ros.process import NodeComponent, every, run_node
from sightline.ros.qos import latched
from sightline.runtime import nodes
from sightline.settings import Settings
from sightline.views import View

Result: TypeAlias = Answer | Parsed | Image  # what a call's thread makes


class GroundingNode(NodeComponent):
    """One detector, for the node's own namespace or for each of those in `robots`."""

    def __init__(self, node: Node, settings: Settings) -> None:
        served = [_node_in(namespace, node) for namespace in _namespaces(node)]
        self.other_nodes = [one for one in served if one is not node]
        detector = open_detector(settings.model, waits=False)
        if detector.problem:
            node.get_logger().warning(f"Every mission will fail: {detector.problem}")
        self._robots = [_ServedRobot(one, settings, detector) for one in served]

    def close(self) -> None:
        for robot in self._robots:
            robot.close()


def _namespaces(node: Node) -> list[str]:
    given = text_parameter(node, nodes.ROBOTS) or node.get_namespace()
    names = ["/" + name.strip().strip("/") for name in given.split(",") if name.strip()]
    if not names:
        raise InputError(f"{nodes.ROBOTS} names no namespace: write it as r1,r2")
    return list(dict.fromkeys(names))


def _node_in(namespace: str, node: Node) -> Node:
    if namespace == node.get_namespace():
        return node
    try:
        validate_namespace(namespace)
    except NameValidationException as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"{nodes.ROBOTS} cannot hold {namespace!r}: {cause}") from None
    return Node(
        node.get_name(),
        context=node.context,
        namespace=namespace,
        use_global_arguments=False,  # which would put it in the first node's namespace
        start_parameter_services=False,
    )


class _ServedRobot:
    """One robot's views, requests and answers."""

    def __init__(self, node: Node, settings: Settings, detector: Detector) -> None:
        self._settings, self._log, self._detector = settings, node.get_logger(), detector
        self._sender = Sender(node, (topics.ANSWER, topics.PARSED))
        self._pictures = node.create_publisher(Image, nodes.ANNOTATED, latched())
        self._heart = Heart(node, nodes.GROUNDING)
        self._queue = RequestQueue(self._start, self._sender.send)
        self._finished: deque[Result] = deque()
        self._wake = node.create_guard_condition(self._send_finished)
        self._open, self._closing = True, threading.Lock()
        self._summary = self._detector.problem or "no call yet"
        listen(node, topics.VIEW_PARTS, lambda captured: self._queue.add_views(captured.views))
        listen(node, (topics.REQUEST, topics.PARSE_REQUEST), self._queue.add_request)
        every(node, 0.2, self._beat)

    def close(self) -> None:
        with self._closing:
            self._open = False

    def _start(self, request: Request, views: list[View]) -> None:
        """A thread for each call, so that a cancelled mission's call cannot hold up the next."""
        arguments = (request, views)
        threading.Thread(target=self._work, args=arguments, name="model call", daemon=True).start()

    def _work(self, request: Request, views: list[View]) -> None:
        answer = self._answer(request, views)
        self._hand_over(answer)
        asks_for_boxes = not isinstance(request, ParseRequest) and request.asks_for_boxes
        if isinstance(answer, Answer) and asks_for_boxes and views:
            try:
                self._hand_over(self._annotated(views, answer.grounding))
            except Exception:  # the picture is only for people
                self._log.error(f"The boxes could not be drawn: {traceback.format_exc()}")

    def _answer(self, request: Request, views: list[View]) -> Answer | Parsed:
        """Its time is 0: the mission node dates what it receives."""
        reply = None
        try:
            if isinstance(request, ParseRequest):
                reply = self._detector.parse(request)
                return Parsed(0.0, reply, read_parse(request, reply))
            reply = detect(self._detector, request, views, self._settings)
            return Answer(0.0, reply, ground(request, views, reply, self._settings))
        except Exception as error:  # even after a bug of ours, the mission must not wait in vain
            self._log.error(f"Request {request.id} failed: {traceback.format_exc()}")
            return failed(request, f"the grounding node failed: {error!r}", reply)

    def _hand_over(self, result: Result) -> None:
        """From a call's thread to the executor's, which does all the publishing."""
        self._finished.append(result)
        with self._closing:
            if self._open:
                self._wake.trigger()

    def _annotated(self, views: list[View], grounding: Grounding) -> Image:
        stamped = header(views[0].stamp, self._settings.graph.base_frame)
        return image(stamped, annotate(views, grounding), "bgr8")

    def _send_finished(self) -> None:
        while self._finished:
            result = self._finished.popleft()
            if not isinstance(result, Answer | Parsed):
                self._pictures.publish(result)
                continue
            self._sender.send(result)
            reply = result.reply
            self._summary = reply.error or f"the last call took {reply.latency_s:.1f} s"
            if reply.retry_after_s:
                self._log.info(f"A model call is put off: {reply.error}")
            elif reply.error:
                self._log.warning(f"A model call failed: {reply.error}")

    def _beat(self) -> None:
        self._queue.check()
        self._heart.beat(summary=self._summary)


def main() -> int:
    return run_node(nodes.GROUNDING, GroundingNode, own=(nodes.ROBOTS,))


if __name__ == "__main__":
    sys.exit(main())
