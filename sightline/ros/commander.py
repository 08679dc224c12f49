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
from typing import Literal

from rclpy.node import Node
from std_srvs.srv import Trigger

from sightline.errors import InputError, SightlineError
from sightline.findings import Pick, Question
from sightline.records import Status, Step
from sightline.ros.mission_link import MissionLink
from sightline.ros.operator import ANSWER_S, Client
from sightline.runtime import nodes
from sightline.runtime.following import Followed
from sightline.runtime.queue_state import QueueState
from sightline.runtime.signals import before_dying

_POLL_S = 0.02
_CONFIRM_S = 5.0  # for a cancel, a pause, or a run folder


class RefusedError(InputError):
    """The sentence was not understood. The robot carries on as it was, unless it may mean stop."""


class QueueFullError(RefusedError):
    """As many errands wait their turn as `graph.queue_limit` allows."""


class Result(Status):
    """A mission's last status."""

    run_folder: Path | None = None  # on the robot


class Task:
    """One instruction. It hears only of its own mission, whoever else sends the same words."""

    def __init__(
        self, commander: "Commander", followed: Followed, text: str = "", sender: str = ""
    ) -> None:
        self.id, self.text, self.sender = followed.ticket, text, sender
        self._commander, self._link, self._followed = commander, commander._link, followed
        self._process = self._link.process

    @property
    def mission(self) -> str:
        return self._followed.mission

    @property
    def state(self) -> Literal["queued", "running", "asking", "ended"]:
        """A paused errand is `running`, and its status says more."""
        if self.is_complete():
            return "ended"
        if self._followed.question:
            return "asking"
        return "running" if self.mission else "queued"

    def feedback(self) -> Step | None:
        """The newest decision, with its `leg`, `action` and `reason`."""
        return self._followed.step

    def status(self) -> Status | None:
        return self._followed.status

    def question(self) -> Question | None:
        """What the robot stands and asks, if it was started with `may_ask`."""
        return None if self.is_complete() else self._followed.question

    def answer(self, choice: Pick, question_id: str | None = None) -> bool:
        """1, 2, or None for neither. False if that question is no longer open."""
        if choice not in (1, 2, None) or not isinstance(choice, int | None):
            raise InputError(f"an answer is 1, 2, or None for neither, and not {choice!r}")
        if not (question := self.question()) or question_id not in (None, question.id):
            return False
        self._link.answer(self.id, question.id, choice)
        return _wait(lambda: self.question() != question, _CONFIRM_S)

    def is_complete(self) -> bool:
        """Whether `result` has anything to say, even if only that the mission node has died."""
        lost = self._link.process != self._process or not self._commander._is_open()
        return self._followed.has_ended or lost

    def cancel(self) -> bool:
        """Withdraw it, queued or running. Returns whether the mission node has confirmed that."""
        if not self.is_complete():
            self._link.cancel(self.id)
            _wait(self.is_complete, _CONFIRM_S)
        return self._followed.has_ended

    def result(self, timeout_s: float = math.inf) -> Result:
        """Wait for the end. A `TimeoutError` leaves the mission running."""
        if not _wait(self.is_complete, timeout_s):
            raise TimeoutError(f"errand {self.mission or self.id} is still {self.state}")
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
        names = (nodes.CANCEL, nodes.PAUSE, nodes.RESUME)
        self._services = {name: node.create_client(Trigger, name) for name in names}
        self._tasks: list[Task] = []
        self._adding = threading.Lock()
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

    @property
    def node(self) -> Node:
        """The one that it spins, for a program's own subscriptions."""
        return self._client.node

    def start(
        self, text: str, queue: bool = False, sender: str = "", may_ask: bool = False
    ) -> Task:
        """Returns once the sentence is understood, and has replaced any running mission.

        With `queue` it replaces nothing, and waits its turn under the name of its `sender`.
        With `may_ask`, watch the task for a `question`.
        """
        if not self._is_open():
            raise SightlineError("this commander is closed")
        if not _wait(self._link.is_connected, self._wait_s):
            raise self._link.nobody_listens()
        followed = Followed()
        task = Task(self, followed, text, sender)
        self._link.start(text, followed, sender, leased=True, queue=queue, may_ask=may_ask)
        with self._adding:
            self._tasks = [*(one for one in self._tasks if not one.is_complete()), task]

        def is_taken() -> bool:
            return followed.is_decided or followed.is_queued

        if _wait(lambda: followed.receipt, ANSWER_S):  # the node limits a model's reading itself
            _wait(lambda: is_taken() or task.is_complete(), math.inf)
        if not (followed.receipt and is_taken()):
            self._link.cancel(task.id)
            raise SightlineError("the mission node did not take the instruction")
        if followed.receipt.state == "refused":
            raise (QueueFullError if followed.receipt.full else RefusedError)(
                followed.receipt.reason
            )
        return task

    def run(self, text: str, queue: bool = False, sender: str = "") -> Result:
        return self.start(text, queue, sender).result()

    def is_connected(self) -> bool:
        return self._is_open() and self._link.is_connected()

    def status(self) -> Status | None:
        """The newest, whoever's mission it is about."""
        return self._link.following.status

    def feedback(self) -> Step | None:
        """That mission's newest decision."""
        step, status = self._link.following.step, self.status()
        return step if step and status and step.mission == status.mission else None

    def queue(self) -> QueueState:
        """Everybody's errands. They end with the mission node."""
        return self._link.queue if self.is_connected() else QueueState()

    def withdraw(self, errand: str) -> bool:
        """Anybody's, by its id. Returns whether it was queued or running, and is no longer."""
        if own := next((task for task in self._tasks if task.id == errand), None):
            return not own.is_complete() and own.cancel()

        def is_there() -> bool:
            queue = self._link.queue
            return any(one and one.id == errand for one in (queue.running, *queue.waiting))

        if not (errand and is_there()):
            return False
        self._link.cancel(errand)
        return _wait(lambda: not is_there(), _CONFIRM_S)

    def stop(self) -> bool:
        """Cancel whoever's mission, and hold the queue. Returns whether that was confirmed."""
        return self._call(nodes.CANCEL) is not None

    def pause(self) -> bool:
        """Hold the robot, whoever's mission it is on. Returns whether that was confirmed."""
        return bool(self._call(nodes.PAUSE))

    def resume(self) -> bool:
        return bool(self._call(nodes.RESUME))

    def close(self) -> None:
        if self._closing.is_set():
            return
        try:
            tasks = [task for task in self._tasks if not task.is_complete()]
            for task in tasks:
                self._link.cancel(task.id)
            _wait(lambda: all(task.is_complete() for task in tasks), _CONFIRM_S)
        finally:
            self._closing.set()
            self._thread.join()
            self._client.close()

    def _is_open(self) -> bool:
        return self._thread.is_alive()

    def _call(self, name: str) -> bool | None:
        """Whether there was anything to act on. None if no answer came."""
        service = self._services[name]
        if not _wait(service.service_is_ready, self._wait_s):
            raise self._link.nobody_listens()
        future = service.call_async(Trigger.Request())
        return bool(future.result().success) if _wait(future.done, _CONFIRM_S) else None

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
