"""Carries out one action."""

import math
from collections.abc import Callable
from typing import NamedTuple

from agent_node.belief.ctx import Ctx
from agent_node.execution.asking_back import ask_back, news_of
from agent_node.execution.base import Nav2Base
from agent_node.execution.look import take_pictures, turn_news
from agent_node.execution.model_queries import Asker
from agent_node.execution.photographing import take_photo
from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.execution.turn import turn
from agent_node.execution.wait import wait_for_way
from agent_node.planning.costmap import route_length
from agent_node.policy.actions import Action, Await, Check, Look, Stand, Travel, Turn, Wait
from agent_node.policy.exploration.novelty import worth_sending
from agent_node.policy.photograph import Photograph, Snapshot
from agent_node.policy.proposers.asking import Ask

_FIRST_HALF = 3  # so many pictures of a long look are sent while it turns on
_COMMITTED_M = 3.0  # from the end of a passage
_UNMOVED_M, _REAL_DRIVE_M = 0.15, 0.7  # a goal has failed if so long a route gave so little


class ActionResult(NamedTuple):
    news: str = ""  # for the next step's reason, such as what went wrong
    interrupted: bool = False  # an answer came, which calls for a new decision
    shot: Snapshot | None = None


class Actuator:
    def __init__(
        self,
        robot: RobotInterface,
        ctx: Ctx,
        asker: Asker,
        base: Nav2Base,
        still_stands: Callable[[], bool],  # whether the news has left the leg's meaning as it was
    ) -> None:
        self._robot, self._ctx, self._asker, self._base = robot, ctx, asker, base
        self._still_stands = still_stands

    def carry_out(self, action: Action) -> Activity[ActionResult]:
        match action:
            case Look():
                return (yield from self._look(action))
            case Travel():
                return (yield from self._travel(action))
            case Wait():
                return ActionResult((yield from wait_for_way(self._robot, self._ctx, action)))
            case Photograph():
                return ActionResult(shot=(yield from take_photo(self._robot, self._asker, action)))
            case Ask():
                chosen = yield from ask_back(self._robot, self._ctx, action)
                return ActionResult(news_of(chosen, action), interrupted=chosen is not None)
            case Check():
                self._asker.about_crops(action.things)
            case Await():
                yield from self._asker.next_answer()
            case Turn():
                yield from turn(self._robot, action.angle)
            case Stand():
                yield from self._robot.wait(action.seconds)
                if action.purpose == "recovery":  # what was in the way may have moved
                    self._ctx.failed_goals.clear()
        return ActionResult()

    def _look(self, look: Look) -> Activity[ActionResult]:
        robot, asker, answers, uses = self._robot, self._asker, self._asker.answers, self._ctx.uses
        in_halves = uses.overlap and (look.whole or uses.every_picture)

        def is_outdated() -> bool:
            all_at_once = robot.camera is not None and robot.camera.all_round
            return asker.answers != answers and not (look.whole or all_at_once)

        def goes_on() -> bool:
            if len(robot.frames) >= _FIRST_HALF and in_halves and asker.calls_left >= 2:
                asker.for_boxes()
            return not is_outdated()

        snaps = list(robot.frames)
        yield from take_pictures(robot, look, goes_on)
        result = ActionResult(turn_news(robot), is_outdated())
        if not result.interrupted:
            frames = robot.frames
            if look.watch and uses.spares_calls:
                frames = worth_sending(look.watch, snaps, frames[len(snaps) :])
            asker.for_boxes(frames, look.things if look.purpose == "last_look" else ())
        return result

    def _travel(self, travel: Travel) -> Activity[ActionResult]:
        """Drive until the route's end, or until an answer calls for a new decision."""
        robot, answers = self._robot, self._asker.answers
        review_at = robot.seconds + travel.review_s
        drive = self._base.follower(robot, self._ctx, travel, self._asker).run()
        try:
            next(drive)
            while True:
                event = yield
                has_news = answers != (answers := self._asker.answers)
                if (has_news and not self._is_committed(travel)) or robot.seconds > review_at:
                    robot.coasting = True
                    return ActionResult(interrupted=True)
                drive.send(event)
        except StopIteration as end:
            unmoved = math.dist(robot.pose.xy, travel.route[0]) < _UNMOVED_M
            if unmoved and route_length(travel.route) > _REAL_DRIVE_M:
                self._ctx.failed_goals.append(travel.end)
            return ActionResult(end.value)

    def _is_committed(self, travel: Travel) -> bool:
        """A passage that was begun again from half way would have to be lined up anew."""
        near_end = math.dist(self._robot.pose.xy, travel.end) < _COMMITTED_M
        return travel.whole_passage and near_end and self._still_stands()
