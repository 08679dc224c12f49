"""A mission's steps, from the sentence to the last leg: look, ask, decide, drive."""

import math

from agent_node.acting.asking import Asker
from agent_node.acting.calls import Calls
from agent_node.acting.drive import Drive
from agent_node.acting.edge_up import EdgeUp
from agent_node.acting.guard import Guard, firm_zones
from agent_node.acting.lead import Lead
from agent_node.acting.look import take_pictures, turn_news
from agent_node.acting.robot_io import Activity, Body
from agent_node.acting.turn import turn
from agent_node.acting.wait import wait_for_way
from agent_node.deciding.budget import Spent
from agent_node.deciding.ctx import Ctx
from agent_node.deciding.meaning import needs_a_look
from agent_node.deciding.plan import (
    Await,
    Check,
    CloseLeg,
    Decision,
    GoOn,
    Look,
    Stand,
    Travel,
    Turn,
    TurnBack,
    Wait,
)
from agent_node.deciding.policy import Policy
from agent_node.deciding.situation import Situation
from agent_node.routing.challenge_base import has_challenge_base
from agent_node.routing.drops import DROP
from agent_node.routing.keep_out_audit import KeepOutAudit
from sightline.errors import SightlineError
from sightline.events import Captured, Cloud, KeepOuts
from sightline.geometry import Pose
from sightline.instruction import QUESTIONS
from sightline.records import KeepOutReport, Outcome, Step, Thing, Zone

_MOST_IDLE_STEPS = 40  # decisions in a row in which no time passes
_FIRST_HALF = 3  # so many pictures of a long look are sent while it turns on
_COMMITTED_M = 3.0  # from the end of a passage
_ROUTE_STRIDE = 3  # a step records every so many of its route's points


class Pilot:
    def __init__(self, body: Body, ctx: Ctx, calls: Calls) -> None:
        self._body, self._ctx, self._calls = body, ctx, calls
        self._policy = Policy(ctx)
        self._audit = KeepOutAudit(ctx.instruction.keep_outs, ctx.settings)
        self._steps = 0
        self._asker, self._overlaps = Asker(body, ctx, calls), ctx.strategies.overlaps
        self.zones: tuple[Zone, ...] = ()

    def run(self) -> Activity[tuple[Outcome, str]]:
        """Start, or carry on after an interruption, from wherever the robot stands."""
        steps, guard = self._take_steps(), Guard(self._body, self._ctx)
        try:
            next(steps)
            while True:
                if self._body.coasting:  # the next step is no drive, and takes time
                    self._body.halt("the drive is over")
                event = yield
                guard.check(event)
                if isinstance(event, Captured | Cloud):  # it may have shown a drop
                    self._announce_zones()
                self._asker.handle(event)
                steps.send(event)
        except StopIteration as end:
            outcome: tuple[Outcome, str] = end.value
            return outcome
        finally:
            self._ctx.reopen()
            self._asker.drop_all()

    def _take_steps(self) -> Activity[tuple[Outcome, str]]:
        body, ctx = self._body, self._ctx
        self._policy.set_out(body.pose)
        if not (ctx.floor.is_pictured or needs_a_look(ctx)):
            yield from body.picture()  # for the camera's geometry, and for the obstacles ahead
        body.new_look()
        news: str | None = None  # what went wrong in the last step
        idle = 0
        while len(ctx.done) < len(ctx.instruction.legs):
            if ctx.left_open and not ctx.awaited.up_to(len(ctx.done)):
                ctx.reopen()
            started, leg_number, first = body.seconds, ctx.leg_number, needs_a_look(ctx)
            went_on_from = ctx.leg_state.went_on_from
            plan, things = self._decide(went_on_from)
            if isinstance(plan, GoOn | TurnBack):
                news = "; ".join(filter(None, [news, self._change_leg(plan, went_on_from)]))
                continue
            self._record(leg_number, went_on_from or body.pose, plan, news, things)
            if went_on_from and isinstance(plan, CloseLeg):  # the next leg is under way
                news = None
                continue
            if body.settings.mission.dry_run and not (first or isinstance(plan, Check)):
                return "cancelled", f"dry run, so nothing was sent: {plan.action}: {plan.reason}"
            problem = yield from self._carry_out(plan)
            while self._asker.is_far_behind or not (self._overlaps or self._asker.is_idle):
                yield from self._asker.next_answer()
            news = "; ".join(filter(None, [problem, *self._asker.take_news()]))
            if isinstance(plan, CloseLeg):
                idle = 0
            idle = idle + 1 if body.seconds == started else 0
            if idle > _MOST_IDLE_STEPS:
                return "gave_up", f"the robot is boxed in: {news or plan.reason}"
        return self._verdict()

    def keep_outs(self) -> tuple[KeepOutReport, ...]:
        """How each keep-out has fared so far."""
        ctx = self._ctx
        return self._audit.reports(ctx.avoid, ctx.track, ctx.floor, ctx.passed_unseen)

    def _change_leg(self, plan: GoOn | TurnBack, went_on_from: Pose | None) -> str:
        """Returns the news of it."""
        if isinstance(plan, TurnBack):
            return "taking this leg up again, after the model's answer"
        if went_on_from:
            return ""
        self._body.new_look()  # the pictures in hand were for that leg
        return f"going on while the model confirms leg {len(self._ctx.done)}"

    def _decide(
        self, went_on_from: Pose | None
    ) -> tuple[Decision | GoOn | TurnBack, tuple[Thing, ...]]:
        """The plan, and the beliefs that it was made on."""
        body, ctx, calls = self._body, self._ctx, self._calls
        if needs_a_look(ctx) or body.eye is None:
            if calls.count >= body.settings.mission.max_model_calls:
                raise SightlineError("the cap on model calls was reached with nothing seen")
            return Look.all_round("a first look all round"), ()
        held = ctx.awaited.held
        for look in [k for k, v in held.items() if body.recent_looks.count(k) < v.pictures]:
            del held[look]
        now = Situation(ctx, went_on_from or body.pose, body.eye)
        things = now.things()  # first, as the decision may move `ctx` on to the next leg
        spent = Spent(body.seconds, calls.count, calls.typical_seconds)
        in_hand = [] if went_on_from else [sight.view for sight in body.sights]
        return self._policy.decide(now, spent, in_hand), things

    def _carry_out(self, plan: Decision) -> Activity[str | None]:
        """Returns any news for the next step's reason, such as what went wrong."""
        body = self._body
        match plan:
            case Look():
                return (yield from self._look(plan))
            case Check():
                self._asker.about_crops(plan.things)
                return None
            case Await():
                yield from self._asker.next_answer()
                return None
            case Wait():
                return (yield from wait_for_way(body, self._ctx, plan))
            case Turn():
                yield from turn(body, plan.angle)
                return None
            case Stand():
                yield from body.wait(plan.seconds)
                return None
            case Travel():
                return (yield from self._travel(plan))
            case CloseLeg():
                body.new_look()  # the pictures in hand were for that leg
                return None

    def _look(self, plan: Look) -> Activity[str]:
        body, asker, answers = self._body, self._asker, self._asker.answers

        in_halves = self._overlaps and (plan.whole or self._ctx.strategies.thorough)

        def is_outdated() -> bool:
            all_at_once = body.eye is not None and body.eye.all_round
            return asker.answers != answers and not (plan.whole or all_at_once)

        def goes_on() -> bool:
            half = len(body.sights) == _FIRST_HALF and in_halves
            if half and self._calls.count + 2 <= body.settings.mission.max_model_calls:
                asker.for_boxes()
            return not is_outdated()

        yield from take_pictures(body, plan, goes_on)
        news = turn_news(body)
        if is_outdated():
            self._policy.broke_off(plan)
        else:
            asker.for_boxes()
        return news

    def _travel(self, plan: Travel) -> Activity[str]:
        """Drive until the route's end, or until an answer calls for a new decision."""
        body, answers = self._body, self._asker.answers
        drive = self._drive(plan).run()
        try:
            next(drive)
            while True:
                event = yield
                if answers != (answers := self._asker.answers) and not self._is_committed(plan):
                    self._policy.broke_off(plan)
                    body.coasting = True
                    return ""
                drive.send(event)
        except StopIteration as end:
            self._policy.drove(plan, body.pose.xy)
            return str(end.value)

    def _is_committed(self, plan: Travel) -> bool:
        """A passage that was begun again from half way would have to be lined up anew."""
        body = self._body
        if not (plan.whole_passage and body.eye):
            return False
        near = math.dist(body.pose.xy, plan.route[-1]) < _COMMITTED_M
        return near and self._policy.still_stands(Situation(self._ctx, body.pose, body.eye))

    def _drive(self, plan: Travel) -> Drive | Lead | EdgeUp:
        body, ctx = self._body, self._ctx
        if plan.edge_up_to is not None:
            return EdgeUp(body, ctx, plan)
        if has_challenge_base(body.settings.robot):
            return Lead(body, ctx, plan)
        return Drive(body, ctx, plan, self._asker if self._overlaps else None)

    def _announce_zones(self) -> None:
        zones = tuple(outline for zone in firm_zones(self._ctx) for outline in zone.outlines())
        if zones != self.zones:
            self.zones = zones
            self._body.outbox.append(KeepOuts(zones, self._body.pose.xy))

    def _record(
        self,
        leg_number: int,
        pose: Pose,
        plan: Decision,
        news: str | None,
        things: tuple[Thing, ...],
    ) -> None:
        body = self._body
        self._announce_zones()
        route, way_point = [], None
        if isinstance(plan, Travel):
            route = [*plan.route[:-1:_ROUTE_STRIDE], plan.route[-1]]
            way_point = self._drive(plan).first_way_point()
        self._steps += 1
        body.outbox.append(
            Step(
                number=self._steps,
                time=body.clock,
                leg=leg_number,
                pose=pose,
                action=plan.action,
                reason=f"{news}; {plan.reason}" if news else plan.reason,
                request_id=self._asker.newest,
                route=tuple((round(x, 3), round(y, 3)) for x, y in route),
                way_point=way_point,
                things=things,
                zones=self.zones,
            )
        )

    def _verdict(self) -> tuple[Outcome, str]:
        done = self._ctx.done
        notes = [
            f"leg {number} {'was missed' if leg.state == 'missed' else 'is unsure'}: {leg.reason}"
            for number, leg in enumerate(done, start=1)
            if leg.state != "done"
        ]
        if done[-1].kind in QUESTIONS:
            notes = [done[-1].reason]
        kept: list[str] = []  # what went wrong is said first
        for report in self.keep_outs():
            why = f": {report.reason}" if report.reason else ""
            note = f'the keep-out "{report.text}" was {report.state}{why}'
            (kept if report.state == "kept" else notes).append(note)
        missed = any(leg.state == "missed" for leg in done)
        notes = [*(notes or ["every leg was driven"]), *kept]
        by_a_drop = any(zone.text == DROP.text for zone in self.zones)
        if missed and by_a_drop and DROP.text not in "".join(notes):
            notes.append(f"the robot kept clear of {DROP.text}")
        return "gave_up" if missed else "completed", "; ".join(notes)
