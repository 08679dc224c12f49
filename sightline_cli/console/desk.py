"""All that can be asked of the console. The HTTP API and the MCP tools both call this."""

import asyncio
import math
import time
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TypeVar

import anyio
from anyio import to_thread

from sightline.errors import InputError, SightlineError
from sightline.grammar.cursor import MAX_CHARACTERS
from sightline.grammar.interjections import interjection_in
from sightline.ros.commander import Commander, QueueFullError
from sightline.runtime.queue_state import MOST_SENDER_CHARACTERS
from sightline_cli.console import narration, schema
from sightline_cli.console.archive import Archive
from sightline_cli.console.ledger import Ledger
from sightline_cli.console.limits import (
    SENDING_AT_ONCE,
    ConflictError,
    NotFoundError,
    Rates,
    TooManyError,
)
from sightline_cli.console.lookout import BoxedPicture, RobotLookout

T = TypeVar("T")

_ENDED_SHOWN, _FOLLOW_S, _SKETCH_S = 6, 0.1, 1.0
_LOST = "the console cannot reach the robot"
_NOT_PLACED = "the robot cannot tell where it is on the map: give it an errand, and try again"
_UNCONFIRMED = "the robot has not confirmed that it stopped: use its own emergency stop"
_STANDING: dict[schema.RobotState, str] = {
    "lost": "The robot is not answering",
    "idle": "Ready for an errand",
    "asking": "Waiting for an answer",
    "paused": "Paused",
    "waiting": "Held up",
}
_jpeg = lru_cache(maxsize=16)(BoxedPicture.jpeg)  # every open page asks for the same ones


class Desk:
    """Its methods belong to one event loop, and none blocks that."""

    def __init__(self, robot: Commander, lookout: RobotLookout, simulated: bool = False) -> None:
        self.rates = Rates()
        self.archive = Archive(lookout.folders, self.rates.jobs)
        self._robot, self._lookout, self._simulated = robot, lookout, simulated
        self._ledger, self._sending = Ledger(robot, lookout), 0
        self._threads = anyio.CapacityLimiter(math.inf)  # so a stop never waits for a thread
        self._sketch, self._changes, self._sketched_at = ("", b""), 0, -math.inf

    async def stop(self) -> str:
        try:
            confirmed = await self._call(self._robot.stop)
        except SightlineError:
            confirmed = False
        if not confirmed:
            raise SightlineError(_UNCONFIRMED)
        return "The robot is stopping."  # the mission node has said so, and not yet the base

    async def pause(self) -> str:
        if not await self._call(self._robot.pause):
            raise SightlineError(_UNCONFIRMED)
        return "The robot is paused."

    async def resume(self) -> str:
        self._check_reachable()
        freed = await self._call(self._robot.resume)
        return "The robot carries on." if freed else "The robot was not held."

    async def start(self, wanted: schema.NewErrand) -> schema.ErrandReport:
        """It waits its turn. A sentence that says to stop or to pause meets no limit."""
        said = interjection_in(wanted.text[:MAX_CHARACTERS])
        if said and said.kind in ("stop", "pause"):
            text, sender = wanted.text[:MAX_CHARACTERS], wanted.sender[:MOST_SENDER_CHARACTERS]
            return await self._send(schema.NewErrand(text=text, sender=sender))
        if (length := len(wanted.text)) > MAX_CHARACTERS:
            raise InputError(f"that has {length} characters, and the limit is {MAX_CHARACTERS}")
        self.rates.errands.take()
        self._check_reachable()
        if self._sending >= SENDING_AT_ONCE:
            raise TooManyError("the robot is still reading other sentences: try again in a moment")
        return await self._send(wanted)

    def errand(self, identity: str) -> schema.ErrandReport:
        return self._ledger.page(identity).errand

    def file_errands(self) -> None:
        """Call it often: an errand that has ended keeps its pictures only once it is filed."""
        self._ledger.errands(0)

    async def follow(self, identity: str, wait_s: float) -> schema.ErrandReport:
        """As it stands once it has ended or asks, or when the time is up."""
        deadline = time.monotonic() + wait_s
        while self.errand(identity).state in ("queued", "running") and time.monotonic() < deadline:
            await asyncio.sleep(_FOLLOW_S)
        return self.errand(identity)

    async def withdraw(self, identity: str) -> schema.ErrandReport:
        if self.errand(identity).state == "ended":
            raise ConflictError("that errand has already ended")
        self._check_reachable()
        if not await self._call(partial(self._robot.withdraw, identity)):
            raise ConflictError("that errand was not withdrawn: if it is running, use Stop")
        return self.errand(identity)

    async def answer(self, identity: str, given: schema.WhichOneAnswer) -> schema.ErrandReport:
        self.errand(identity)
        task = self._ledger.task(identity)
        if task is None or not await self._call(partial(task.answer, given.choice, given.question)):
            raise ConflictError("that question is no longer open")
        return self.errand(identity)

    async def ask(self, text: str) -> schema.Recollection:
        return await self.archive.ask(text, None if self._lookout.is_lost else self._lookout.pose)

    async def spot(self) -> schema.RobotSpot:
        """SLAM may have started again since a mission found the place, so it is found afresh."""
        self._check_reachable()
        lookout = self._lookout
        if (frame := await self.archive.find_frame(lookout.place_frame, lookout.sweep)) is not None:
            lookout.place_frame = frame
        if frame is None or (pose := lookout.pose) is None:
            raise ConflictError(_NOT_PLACED)
        return schema.RobotSpot(pose=pose)

    def overview(self) -> schema.Overview:
        lookout, survey = self._lookout, self.archive.survey
        running, waiting, ended = self._ledger.errands(_ENDED_SHOWN)
        state, status = self._state(running), self._robot.status()
        step = self._robot.feedback() if running else None
        step = step and lookout.on_the_map(step)
        chosen = (
            (thing.position for thing in step.things if thing.role == "binding") if step else ()
        )
        return schema.Overview(
            state=state,
            doing=narration.doing(status, step, survey.rooms)
            if status and state == "running"
            else _STANDING.get(state, ""),
            problems=lookout.beat.problems if lookout.beat and state != "lost" else (),
            pose=lookout.pose,
            room=narration.the(survey.rooms.at(lookout.pose)) if lookout.pose else "",
            route=tuple((round(x, 2), round(y, 2)) for x, y in step.route) if step else (),
            target=next(iter(chosen), None),
            keep_outs=tuple(zone.polygon for zone in step.zones) if step else (),
            running=running,
            waiting=tuple(waiting),
            held=self._robot.queue().held,
            ended=tuple(ended),
            simulated=self._simulated,
            versions=schema.Versions(
                place=survey.version,
                sketch=f"{lookout.mission}/{self._sketch_version()}",
                picture="/".join(map(str, lookout.latest_view or ())),
            ),
        )

    def sketch(self) -> bytes:
        """As JSON."""
        sketch = self._lookout.sketch
        if self._sketch[0] != (version := f"{id(sketch)}/{self._sketch_version()}"):
            drawn = sketch.drawn(self._lookout.to_place)
            self._sketch = version, drawn.model_dump_json().encode()
        return self._sketch[1]

    async def latest_picture(self) -> bytes:
        if not (views := self._lookout.views):
            raise NotFoundError("the robot has taken no picture yet")
        return await to_thread.run_sync(_jpeg, BoxedPicture(next(reversed(views.values()))))

    async def errand_picture(self, identity: str, key: str) -> bytes:
        if (snapshot := self._ledger.page(identity).pictures.get(key)) is None:
            raise NotFoundError("that errand has no such picture")
        return await to_thread.run_sync(_jpeg, snapshot)

    def _sketch_version(self) -> int:
        """It moves on once a second at most, however many pages ask."""
        if time.monotonic() - self._sketched_at > _SKETCH_S:
            self._changes, self._sketched_at = self._lookout.sketch.changes, time.monotonic()
        return self._changes

    def _state(self, running: schema.ErrandReport | None) -> schema.RobotState:
        status = self._robot.status()
        if self._lookout.is_lost or not self._robot.is_connected():
            return "lost"
        if status and status.state in ("paused", "waiting", "asking"):
            return status.state
        return "running" if running else "idle"

    def _check_reachable(self) -> None:
        if self._lookout.is_lost:
            raise SightlineError(_LOST)

    async def _send(self, wanted: schema.NewErrand) -> schema.ErrandReport:
        def send() -> schema.ErrandReport:
            task = self._robot.start(
                wanted.text, queue=True, sender=wanted.sender, may_ask=wanted.may_ask
            )
            return self._ledger.add(task)

        self._sending += 1
        try:
            return await self._call(send)
        except QueueFullError as error:
            raise TooManyError(str(error)) from None
        finally:
            self._sending -= 1

    async def _call(self, blocking: Callable[[], T]) -> T:
        return await to_thread.run_sync(blocking, limiter=self._threads)
