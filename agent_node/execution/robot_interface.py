"""The robot as a mission sees it: a clock, a pose, a base, a camera and a model to ask.

Each verb that takes time is a generator, which yields to wait for the mission's next input. Every
wait has a limit, and dropping the generator abandons it cleanly.
"""

import math
from collections import deque
from collections.abc import Callable, Generator
from typing import NamedTuple, TypeVar

import numpy as np

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.policy.camera_geometry import CameraGeometry
from sightline.errors import SightlineError
from sightline.events import (
    BasePlan,
    BaseResult,
    Capture,
    Captured,
    Goto,
    Halt,
    Input,
    Output,
    Terrain,
)
from sightline.findings import Question
from sightline.geometry import Array, Point, Pose
from sightline.settings import Settings
from sightline.views import GLANCE

T = TypeVar("T")
Activity = Generator[None, Input, T]

_CAPTURE_S = 5.0
_VIEWS_TO_ASK_AGAIN = 24  # the newest. The grounding node holds more, for calls that are queued.
_RETRY_S = 1.0
_STOP_S = 0.5  # for a base that was halted to stand
_MOST_ABORTS = 12  # in a row, each within `_UNMOVED_M` of where its goal was sent
_UNMOVED_M = 0.1
_TF_ERRORS = (102, 202, 9002)  # of Nav2's controller, planner and navigator


class Breach(NamedTuple):
    """Why the guard stopped the base."""

    reason: str
    unseen: Point | None = None  # floor that it was about to drive onto


class RobotInterface:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.outbox: list[Output] = []
        self.mission = ""
        self.clock = 0.0  # the robot's own reading, which may jump
        self.seconds = 0.0  # of the mission, which does not
        self.pose = Pose(0.0, 0.0, 0.0)
        self._sent_from = self.pose.xy
        self.terrain: Terrain | None = None  # the challenge base's newest
        self.camera: CameraGeometry | None = None
        self.turn_shortfall = 0.0  # radians by which the base has been ending its turns short
        self.unturned_looks: set[str] = set()  # those in which the base did not make a turn
        self.result: BaseResult | None = None  # of the newest goal
        self.plan: Array | None = None  # the base's own path (n, 2) to that goal
        self.breach: Breach | None = None  # if that goal was overruled
        self.has_goal = False  # the base may be acting on one
        self.pictured_from = self.pose  # where the camera was last asked for anything
        self.frames: list[DepthFrame] = []  # the pictures of the current look
        self.coasting = False  # the base still has the goal of a drive that is over
        self.recent_looks: deque[str] = deque(maxlen=_VIEWS_TO_ASK_AGAIN)  # one for each view
        self.question: Question | None = None  # that the sender has yet to answer
        self.questions = 0  # how many have been asked
        self._goal = self._aborts = 0
        self._looks, self._glances = 1, 0
        self._glance_until = -math.inf  # the newest glance is awaited
        self._refused: tuple[float, Point] | None = None  # since when, and where

    @property
    def look(self) -> str:
        return f"{self.mission}/look-{self._looks}"

    @property
    def is_glancing(self) -> bool:
        return self.seconds < self._glance_until

    @property
    def is_refused(self) -> bool:
        """Whether the newest goal has ended for a cause that would have ended any goal."""
        result = self.result
        return bool(result and (result.status == "rejected" or result.error_code in _TF_ERRORS))

    def new_look(self) -> None:
        self._looks += 1
        self.frames = []

    def goto(self, pose: Pose) -> None:
        self._goal += 1
        self.result, self._sent_from, self.coasting = None, self.pose.xy, False
        self.plan, self.breach, self.has_goal = None, None, True
        self.outbox.append(Goto(self._goal, pose))

    def halt(self, reason: str) -> None:
        self.coasting = self.has_goal = False
        if self._goal > 0:  # a base that this mission never drove is not its to stop
            self.outbox.append(Halt(reason))

    def overrule(self, breach: Breach) -> None:
        """Stop the base. To whatever sent its goal, that goal has been cancelled."""
        self.halt(breach.reason)
        self.breach, self.result = breach, BaseResult(self.clock, self._goal, "cancelled")

    def take_plan(self, plan: BasePlan) -> None:
        self.plan = np.array(plan.points) if plan.points else None

    def take_result(self, result: BaseResult) -> None:
        # A goal that another took over from ends as aborted, which says nothing of the new one.
        if result.goal != self._goal or self.breach:
            return
        self.result = result
        self.has_goal &= result.status != "succeeded"  # after an abort, Nav2 can drive on
        if self.is_refused:
            return
        self._refused = None
        stuck = result.status == "aborted" and math.dist(self.pose.xy, self._sent_from) < _UNMOVED_M
        self._aborts = self._aborts + 1 if stuck else 0
        if self._aborts >= _MOST_ABORTS:
            raise SightlineError(
                f"the base aborted {self._aborts} goals in a row without moving "
                f"(error code {result.error_code})"
            )

    def take_views(self, captured: Captured) -> list[DepthFrame]:
        """Keep the views if they are the ones awaited, and return those that are for the map."""
        views = captured.views
        if views and views[0].is_glance:
            if views[0].look != self._glance:
                return []
            self._glance_until = -math.inf
            return [DepthFrame(view, self.settings.robot.radius_m) for view in views]
        self.recent_looks.extend(view.look for view in views)
        if not views or (views[0].look, views[0].image_index) != (self.look, len(self.frames)):
            return []
        self.camera = CameraGeometry.of(views)
        new = [DepthFrame(view, self.settings.robot.radius_m) for view in views]
        self.frames += new
        return new

    def ask_for_picture(self) -> None:
        self._capture(self.look, len(self.frames))

    def ask_for_glance(self) -> None:
        self._glances += 1
        self._capture(self._glance, 0)
        self._glance_until = self.seconds + _CAPTURE_S

    def picture(self) -> Activity[None]:
        count = len(self.frames)
        yield from self._insist(self.ask_for_picture, lambda: len(self.frames) > count)

    def glance(self) -> Activity[None]:
        yield from self._insist(self.ask_for_glance, lambda: self._glance_until == -math.inf)

    @property
    def _glance(self) -> str:
        return f"{self.mission}/{self._glances}-{GLANCE}"

    def _capture(self, look: str, image_index: int) -> None:
        self.pictured_from, self._glance_until = self.pose, -math.inf  # the camera holds only one
        self.outbox.append(Capture(look, image_index, self.clock))

    def _insist(self, ask: Callable[[], None], has_come: Callable[[], bool]) -> Activity[None]:
        limit = self.settings.mission.wait_limit_s
        for _ in range(math.ceil(limit / _CAPTURE_S)):
            ask()
            if (yield from self.until(has_come, _CAPTURE_S)):
                return
        raise SightlineError(f"the camera gave no view for {limit:.0f} s")

    def come_to_rest(self) -> Activity[None]:
        """After a breach. Goals that followed at once would each let the base creep further."""
        yield from self.wait(_STOP_S)

    def wait_out_refusal(self) -> Activity[None]:
        """Nav2 rejects goals until it is active, and aborts them while its transforms are late."""
        if self._refused is None or math.dist(self._refused[1], self.pose.xy) >= _UNMOVED_M:
            self._refused = self.seconds, self.pose.xy
        if self.seconds - self._refused[0] > self.settings.mission.wait_limit_s:
            if code := self.result and self.result.error_code:
                raise SightlineError(
                    f"the base aborts every goal for want of a transform (error code {code}): "
                    "is localisation running?"
                )
            raise SightlineError("the base rejects every goal: is Nav2 active?")
        yield from self.wait(_RETRY_S)

    def wait(self, seconds: float) -> Activity[None]:
        yield from self.until(lambda: False, seconds)

    def until(self, done: Callable[[], object], seconds: float) -> Activity[bool]:
        deadline = self.seconds + seconds
        while not done():
            if self.seconds >= deadline:
                return False
            yield
        return True

    def expect(self, wanted: Callable[[Input], T | None], seconds: float) -> Activity[T | None]:
        """What `wanted` returns for the first input that it accepts, or None if time runs out."""
        deadline = self.seconds + seconds
        while self.seconds < deadline:
            if (found := wanted((yield))) is not None:
                return found
        return None
