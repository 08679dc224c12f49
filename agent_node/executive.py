"""The loop: assess, decide, act, and log what came of it. Nothing else writes the log."""

from functools import partial

from agent_node.belief.budget import Spent
from agent_node.belief.ctx import Ctx
from agent_node.challenge_base.base import ChallengeBase
from agent_node.execution.actuator import ActionResult, Actuator
from agent_node.execution.base import Nav2Base
from agent_node.execution.bearings import await_search, find_bearings
from agent_node.execution.calls import Calls
from agent_node.execution.guard import Guard
from agent_node.execution.model_queries import Asker
from agent_node.execution.reporting import Reporter
from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.execution.understanding import why_unable
from agent_node.mapping.correction import PoseCorrection
from agent_node.policy.actions import Action, Await, Check, CloseLeg, Look, Travel
from agent_node.policy.assessment import Assessment
from agent_node.policy.attempts import Attempt, AttemptLog
from agent_node.policy.decide import decide, may_go_on
from agent_node.policy.leg_report import is_elsewhere
from agent_node.policy.questions.answers import best_so_far
from agent_node.policy.questions.sights import photos_so_far
from sightline.errors import SightlineError
from sightline.events import Captured, Cloud
from sightline.instruction import QUESTIONS, SIGHTS, TOURS
from sightline.records import Outcome

_MOST_IDLE_STEPS = 40  # decisions in a row in which no time passes


class Executive:
    def __init__(self, robot: RobotInterface, ctx: Ctx, calls: Calls) -> None:
        self._robot, self._ctx, self._calls = robot, ctx, calls
        self._base = ChallengeBase() if ctx.settings.robot.kind == "panorama" else Nav2Base()
        self._log = AttemptLog()
        self._asker = Asker(robot, ctx, calls, self._log)
        self._actuator = Actuator(robot, ctx, self._asker, self._base, self._still_stands)
        self.reporter = Reporter(robot, ctx)
        self._steps = self._loop()

    def carry(self, correction: PoseCorrection) -> None:
        """Call before the pose is corrected. The step is dropped, and the model's calls go on."""
        self._steps.close()
        self._steps = self._loop()
        self._log.carry(correction)
        if self._robot.has_goal:
            self._robot.halt("localisation was corrected")

    def run(self) -> Activity[tuple[Outcome, str]]:
        """Start, or carry on after an interruption, from wherever the robot stands."""
        self._steps = self._loop()
        steps, guard = self._steps, Guard(self._robot, self._ctx)
        try:
            next(steps)
            while True:
                if self._robot.coasting:  # the next step is no drive, and takes time
                    self._robot.halt("the drive is over")
                event = yield
                guard.check(event)
                if isinstance(event, Captured | Cloud):  # it may have shown a drop
                    self.reporter.announce_zones()
                self._asker.handle(event)
                if steps is self._steps:
                    steps.send(event)
                else:
                    steps, guard = self._steps, Guard(self._robot, self._ctx)
                    next(steps)
        except StopIteration as end:
            outcome: tuple[Outcome, str] = end.value
            return outcome
        finally:
            steps.close()
            self._ctx.reopen()
            self._asker.drop_all()

    def _loop(self) -> Activity[tuple[Outcome, str]]:
        ctx = self._ctx
        yield from self._set_out()
        while not ctx.is_finished:
            yield from self._place_itself()
            now = self._assess()
            action = decide(now, self._base.thing_goal) if now else self._first_look()
            if now and self._changes_leg(now, action):
                continue
            self._record(now, action)
            if self._is_withheld(action):
                return "cancelled", f"dry run, so nothing was sent: {action.name}: {action.reason}"
            if now and isinstance(action, CloseLeg):
                self._close(now, action)
            elif self._is_idling():
                return "gave_up", f"the robot is boxed in: {self._last_news or action.reason}"
            else:
                yield from self._attempt(now, action)
        return self.reporter.outcome()

    def _set_out(self) -> Activity[None]:
        robot, ctx = self._robot, self._ctx
        if why := why_unable(ctx.instruction, ctx.settings.model):
            raise SightlineError(why)
        ctx.set_out(robot.pose)
        if not (ctx.floor.is_pictured or ctx.needs_a_first_look):
            yield from robot.picture()  # for the camera's geometry, and for the obstacles ahead
        robot.new_look()
        self.reporter.news, self._last_news = [], ""

    def _place_itself(self) -> Activity[None]:
        robot, ctx = self._robot, self._ctx
        if len(ctx.track) == 1:  # it sets off only once a doubtful fit has been looked into
            yield from await_search(robot, ctx)
        if ctx.in_need_of_the_place:
            announce = partial(self._record, None)
            yield from find_bearings(robot, ctx, announce, self._actuator.carry_out)

    def _first_look(self) -> Look:
        if not self._asker.calls_left:
            raise SightlineError("the cap on model calls was reached with nothing seen")
        return Look.all_round("a first look all round")

    def _assess(self) -> Assessment | None:
        """Weigh the belief, and adopt what follows from it. None before the first look."""
        ctx = self._ctx
        if not ctx.pending.up_to(len(ctx.done)):
            ctx.reopen()  # the answers for a leg that was left open are in
        ctx.pending.release(self._robot.recent_looks)
        if ctx.needs_a_first_look or (now := self._assessment()) is None:
            return None
        ctx.adopt(now.keep_outs, now.best, now.spent)
        if ctx.leg.kind in (*QUESTIONS, *TOURS) and not is_elsewhere(now):
            ctx.guess, ctx.account = best_so_far(now)
        if ctx.leg.kind in SIGHTS:
            ctx.hold_photos(photos_so_far(now))
        return now

    def _assessment(self) -> Assessment | None:
        """A leg that was left open is judged from where the robot arrived."""
        robot, ctx, left = self._robot, self._ctx, self._ctx.leg_state.went_on_from
        spent = Spent(robot.seconds, self._calls.count, self._calls.typical_seconds)
        in_hand = [] if left else [frame.view for frame in robot.frames]
        tried = self._log.of(ctx.leg_state)
        if robot.camera is None:
            return None
        return Assessment(ctx, left or robot.pose, robot.camera, spent, tried, in_hand)

    def _still_stands(self) -> bool:
        """Whether the leg means what it did, and the keep-outs are where they were."""
        now, was = self._assessment(), self._ctx.leg_state.binding
        if now is None or now.zones_have_changed:
            return False
        return (was and was.things) == (now.best and now.best.things)

    def _changes_leg(self, now: Assessment, action: Action) -> bool:
        """Start the next leg while the model confirms this one, and turn back if it does not."""
        ctx, has_left = self._ctx, self._ctx.leg_state.went_on_from is not None
        if isinstance(action, Await) and may_go_on(now, self._base.thing_goal):
            self._log.add(ctx.leg_state, Attempt(action, now.spent.seconds, now.pose.xy))
            if not has_left:
                self.reporter.news.append(f"going on while the model confirms leg {ctx.leg_number}")
            self._leave_leg(now)
            ctx.leave_open(now.pose)
            return True
        if has_left and not isinstance(action, Check | CloseLeg):
            self.reporter.news.append("taking this leg up again, after the model's answer")
            ctx.turn_back()
            return True
        return False

    def _close(self, now: Assessment, close: CloseLeg) -> None:
        self._leave_leg(now)
        self._ctx.conclude(close.answer, close.reply, close.age_s, close.photos)
        self._ctx.finish_leg(close.report, now.pose.xy)

    def _leave_leg(self, now: Assessment) -> None:
        self._ctx.passed_unseen = now.hazards.passed_unseen(self._ctx.track)
        if not self._ctx.leg_state.went_on_from:  # or else the next leg is under way
            self._robot.new_look()  # the pictures in hand were for this one

    def _record(self, now: Assessment | None, action: Action) -> None:
        way_point = None
        if isinstance(action, Travel):
            follower = self._base.follower(self._robot, self._ctx, action, self._asker)
            way_point = follower.first_way_point()
        self.reporter.step(now, action, self._asker.newest, way_point)

    def _attempt(self, now: Assessment | None, action: Action) -> Activity[None]:
        robot, leg, began = self._robot, self._ctx.leg_state, self._robot.seconds
        result, over_budget = ActionResult(interrupted=True), bool(now and now.over_budget)
        try:
            result = yield from self._actuator.carry_out(action)
        finally:  # a pause or a fault drops the action where it stands
            xy, cut_off = robot.pose.xy, result.interrupted
            attempt = Attempt(action, began, xy, cut_off, over_budget, result.shot)
            self._log.add(leg, attempt)
        yield from self._asker.catch_up()
        self.reporter.news = [result.news, *self._asker.take_news()]
        self._last_news = "; ".join(filter(None, self.reporter.news))

    def _is_withheld(self, action: Action) -> bool:
        """A dry run only takes its first look, and asks about crops of that."""
        ctx = self._ctx
        return ctx.settings.mission.dry_run and not (
            ctx.needs_a_first_look or action.name == "check"
        )

    def _is_idling(self) -> bool:
        attempts = self._log.of(self._ctx.leg_state).attempts
        return sum(one.began == self._robot.seconds for one in attempts) > _MOST_IDLE_STEPS
