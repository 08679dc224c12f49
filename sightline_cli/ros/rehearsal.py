"""Does what a mission does before it drives: follows the robot's pose, and asks for views."""

import math
import time

from rosgraph_msgs.msg import Clock

from grounding_node.camera.capture import WANTED_S
from grounding_node.checks.camera_checks import Finding
from grounding_node.checks.robot_checks import Clocks
from grounding_node.ros.feed import Feed
from sightline.errors import InputError
from sightline.events import Capture, Captured, Cloud, Scan
from sightline.geometry import Pose
from sightline.ros.operator import Client
from sightline.settings import Settings
from sightline.views import View
from sightline_cli.ros.topic_checks import Watched, needed_topics

DISCOVERY_S = 2.0
VIEWS = 3
VIEW_PERIOD_S = 1.0  # so that the views span the time in which a stream would go stale


class Rehearsal:
    """The camera node's own feed, with a tap on its topics. It publishes nothing."""

    def __init__(self, client: Client, settings: Settings) -> None:
        self._client, self._settings = client, settings
        self.topics = needed_topics(settings)
        self.swept = False  # whether a scan or a cloud has been placed in the map
        self._clock = Watched("", "/clock", Clock)
        self._captured: list[Captured] = []
        self._pose_stamp: float | None = None
        self._pose_gap_s = 0.0  # the longest, by their stamps
        self._problems: dict[str, None] = {}  # in the order met
        self._tapped: dict[str, list[Watched]] = {}
        node = client.node
        try:
            self.feed = Feed(node, settings, self._on_event, self._on_pose, self._tap)
            for watched in (*self.topics.values(), self._clock):
                if watched.setting.startswith("camera.") or watched.setting == "graph.scan_topic":
                    self._tapped.setdefault(watched.topic, []).append(watched)
                    watched.topic = node.resolve_topic_name(watched.topic)
                else:
                    watched.subscribe(node)
        except Exception as error:  # rclpy has several kinds, with no base of their own
            raise InputError(f"cannot subscribe: {' '.join(str(error).split())}") from None

    @property
    def clocks(self) -> Clocks:
        return Clocks(time.time(), self._clock.stamps[-1] if self._clock.stamps else None)

    @property
    def views(self) -> list[View]:
        return [view for captured in self._captured for view in captured.views]

    def now(self) -> float:
        """By the clock that the pose is on."""
        return self.clocks.nearest(self._pose_stamp or time.time())

    def listen(self, limit_s: float) -> None:
        """Until the pose is fresh, and each topic is heard, or is absent and may be."""
        node, started = self._client.node, time.monotonic()

        def heard(watched: Watched) -> bool:
            absent = watched.without and not node.count_publishers(watched.topic)
            return bool(watched.heard_enough or absent)

        def enough() -> bool:
            discovered = time.monotonic() - started > DISCOVERY_S
            return discovered and self._pose_is_fresh() and all(map(heard, self.topics.values()))

        self._client.wait(enough, limit_s)

    def take_views(self) -> Finding:
        waits, self._pose_gap_s = [], 0.0
        for index in range(VIEWS):
            asked = time.monotonic()
            if not self._take_view(index):
                return self._no_view()
            waits.append(time.monotonic() - asked)
            self._client.wait(self._watch, VIEW_PERIOD_S - waits[-1])
        if (gap := self._pose_gap_s) > self._settings.graph.stale_s:
            fix = f"publish transforms more often, or raise graph.stale_s to {math.ceil(gap + 1)}"
            return Finding("views", False, f"poses come {gap:.1f} s apart", fix)
        if not any(view.depth_mm.any() for view in self.views):
            return Finding(
                "views", False, "none has any depth", "uncover the depth camera or lidar"
            )
        width, height, *_ = self.views[0].camera
        detail = f"{VIEWS} of {width}x{height} were made, each within {max(waits):.1f} s"
        if self._problems:  # they came and went, as when DDS has to send a message again
            fix = "a mission then stops and waits: ease the network, or raise graph.stale_s"
            return Finding("views", True, f"{detail}; at times {'; '.join(self._problems)}", fix)
        return Finding("views", True, detail)

    def _take_view(self, index: int) -> bool:
        """A mission asks afresh, for a newer picture, whenever a request has waited too long."""
        captures, deadline = self.feed.captures, time.monotonic() + self._settings.graph.stale_s

        def answered() -> bool:
            self._watch()
            return bool(captures.fault) or len(self._captured) > index

        while True:
            captures.ask(Capture("doctor", index, self.now()))
            if self._client.wait(answered, WANTED_S) or time.monotonic() > deadline:
                return len(self._captured) > index

    def _no_view(self) -> Finding:
        if self.feed.captures.fault:
            return Finding("views", False, self.feed.captures.fault)
        detail = f"none could be made, for want of {self.feed.pairer.waiting_for}"
        fix = f"a picture, its depth and its pose must arrive within {WANTED_S:g} s, on one clock"
        return Finding("views", False, detail, fix)

    def _watch(self) -> None:
        """Note whatever would stop a mission at this moment."""
        problems = self.feed.problems()
        if not self._pose_is_fresh():
            problems.append("the pose is late")
        self._problems |= dict.fromkeys(problems)

    def _pose_is_fresh(self) -> bool:
        stamp = self._pose_stamp
        return stamp is not None and abs(self.now() - stamp) <= self._settings.graph.stale_s

    def _tap(self, topic: str, data: bytes) -> None:
        for watched in self._tapped[topic]:
            watched.take(data)

    def _on_pose(self, stamp: float, _pose: Pose, _odom: Pose | None) -> None:
        self._pose_gap_s = max(self._pose_gap_s, stamp - (self._pose_stamp or stamp))
        self._pose_stamp = stamp

    def _on_event(self, event: Captured | Scan | Cloud) -> None:
        if isinstance(event, Captured):
            self._captured.append(event)
        else:
            self.swept = True
