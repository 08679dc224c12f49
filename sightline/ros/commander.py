"""Give a robot instructions from Python. It needs neither `rclpy.init` nor any spinning.

with Commander() as robot:
    asked = robot.run("Is there a cup on the table?")
    if asked.success and asked.answer.yes:
        robot.run("Go to the table.")
"""

import contextlib
import math
import threading
import time
from collections.abc import Callable
from pathlib import Path

from std_srvs.srv import Trigger

from sightline.errors import InputError, SightlineError
from sightline.records import Status, Step
from sightline.ros.mission_link import MissionLink
from sightline.ros.operator import ANSWER_S, Client
from sightline.runtime import nodes
from sightline.runtime.following import Followed
from sightline.runtime.signals import before_dying

_POLL_S = 0.02
_CONFIRM_S = 5.0  # for a cancel, a pause, or a run folder


class RefusedError(InputError):
    """The sentence was not understood. The robot carries on as it was, unless it may mean stop."""


class Result(Status):
    """A mission's last status."""

    run_folder: Path | None = None  # on the robot


class Task:
    """One instruction. It hears only of its own mission, whoever else sends the same words."""

    def __init__(self, commander: "Commander", followed: Followed) -> None:
        self._commander, self._link, self._followed = commander, commander._link, followed
        self._process = self._link.process

    @property
    def mission(self) -> str:
        return self._followed.mission

    def feedback(self) -> Step | None:
        """The newest decision, with its `leg`, `action` and `reason`."""
        return self._followed.step

    def status(self) -> Status | None:
        return self._followed.status

    def is_complete(self) -> bool:
        """Whether `result` has anything to say, even if only that the mission node has died."""
        lost = self._link.process != self._process or not self._commander._is_open()
        return self._followed.has_ended or lost

    def cancel(self) -> bool:
        """Whether the mission node has confirmed that it is over."""
        if not self.is_complete():
            self._link.cancel(self._followed)
            _wait(self.is_complete, _CONFIRM_S)
        return self._followed.has_ended

    def result(self, timeout_s: float = math.inf) -> Result:
        """Wait for the end. A `TimeoutError` leaves the mission running."""
        if not _wait(self.is_complete, timeout_s):
            raise TimeoutError(f"mission {self.mission} is still running")
        receipt, status = self._followed.receipt, self._followed.status
        if not (receipt and self._followed.has_ended):
            raise SightlineError("the mission node has gone: make sure that the robot has stopped")
        if status is None:
            return Result(**dict(receipt.as_status()))
        _wait(self._is_on_disk, _CONFIRM_S)
        return Result(**dict(status), run_folder=Path(receipt.run_dir))

    def _is_on_disk(self) -> bool:
        beat = self._link.mission_node.last
        return not (beat and self.mission in beat.recording and self._commander._is_open())


class Commander:
    """It has a ROS context and a thread of its own. Closing it cancels what it has running.

    If its program dies or is cut off first, the mission node does so when the lease lapses.
    """

    def __init__(
        self, namespace: str = "", domain: int | None = None, wait_s: float = 20.0
    ) -> None:
        """`wait_s` is how long to look for the mission node. `domain` defaults to ROS_DOMAIN_ID."""
        self._client, self._wait_s = Client("sightline_commander", namespace, domain), wait_s
        node = self._client.node
        self._link = MissionLink(node)
        self._services = {n: node.create_client(Trigger, n) for n in (nodes.PAUSE, nodes.RESUME)}
        self._tasks: list[Task] = []
        self._closing = threading.Event()
        self._entered = contextlib.ExitStack()
        self._thread = threading.Thread(target=self._spin, name="sightline commander", daemon=True)
        self._thread.start()

    def __enter__(self) -> "Commander":
        self._entered.enter_context(before_dying(self.close))
        return self

    def __exit__(self, *_: object) -> None:
        with self._entered:
            self.close()

    def start(self, text: str) -> Task:
        """Returns once the sentence is understood, and has replaced any running mission."""
        if not self._is_open():
            raise SightlineError("this commander is closed")
        if not _wait(self._link.is_connected, self._wait_s):
            raise self._link.nobody_listens()
        followed = Followed()
        task = Task(self, followed)
        self._tasks = [*(one for one in self._tasks if not one.is_complete()), task]
        self._link.start(text, followed)
        if _wait(lambda: followed.receipt, ANSWER_S):  # the node limits a model's reading itself
            _wait(lambda: followed.is_decided or task.is_complete(), math.inf)
        if not (followed.receipt and followed.is_decided):
            self._link.cancel(followed)
            raise SightlineError("the mission node did not take the instruction")
        if followed.receipt.state == "refused":
            raise RefusedError(followed.receipt.reason)
        return task

    def run(self, text: str) -> Result:
        return self.start(text).result()

    def pause(self) -> bool:
        """Hold the robot, whoever's mission it is on. Returns whether that was confirmed."""
        return self._call(nodes.PAUSE)

    def resume(self) -> bool:
        return self._call(nodes.RESUME)

    def close(self) -> None:
        if self._closing.is_set():
            return
        try:
            for task in self._tasks:
                task.cancel()
        finally:
            self._closing.set()
            self._thread.join()
            self._client.close()

    def _is_open(self) -> bool:
        return self._thread.is_alive()

    def _call(self, name: str) -> bool:
        service = self._services[name]
        if not _wait(service.service_is_ready, self._wait_s):
            raise self._link.nobody_listens()
        future = service.call_async(Trigger.Request())
        return _wait(future.done, _CONFIRM_S) and bool(future.result().success)

    def _spin(self) -> None:
        def is_closing() -> bool:
            self._link.mission_node.silent()  # a silence is measured only while it is asked about
            return self._closing.is_set()

        self._client.wait(is_closing, math.inf)


def _wait(condition: Callable[[], object], limit_s: float) -> bool:
    deadline = time.monotonic() + limit_s
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(_POLL_S)
    return True
