"""An instruction's legs, driven on paper: each route is taken to be followed to its end."""

from dataclasses import replace

import numpy as np

from agent_node.belief.budget import Spent
from agent_node.belief.ctx import Ctx
from agent_node.enquiry.counting import count
from agent_node.enquiry.recollection import AsKnown
from agent_node.enquiry.rivals import rival_doubts
from agent_node.mapping.grid import CELL
from agent_node.objects.extent import box_of
from agent_node.objects.track import Track
from agent_node.planning.costmap import SPECKS_M, cut_route, route_length
from agent_node.planning.keep_out_audit import KeepOutAudit
from agent_node.planning.way_points import WayPoints
from agent_node.policy import evidence, leg_report
from agent_node.policy.actions import Action, CloseLeg, Stand, Travel, Turn
from agent_node.policy.attempts import Attempt, AttemptLog
from agent_node.policy.goals.goal import Arrived, Blocked, Goal
from agent_node.policy.goals.kinds import goal_of
from agent_node.policy.goals.thing import ThingGoal
from agent_node.policy.need import Need
from agent_node.policy.needs import of_arrival
from agent_node.policy.questions.answers import close_a_find
from agent_node.policy.telling import whereabouts
from agent_node.policy.telling.known import Known
from agent_node.policy.telling.questions import may_be_told, tell
from agent_node.policy.telling.telling import Telling
from agent_node.policy.visit_each import after_visit
from agent_node.reference_resolution.choice import Option
from sightline.errors import InputError
from sightline.geometry import Array, Point, Pose, wrap
from sightline.instruction import SIGHTS, TOLD, Constraint
from sightline.records import Found, KeepOutReport, LegReport

_MOST_MOVES, _MOST_DETOURS = 10, 3  # for one goal
_REFUSAL_STRIDE = 3  # of a longer one's points, which the next route keeps away from


class Walk:
    def __init__(self, ctx: Ctx, start: Pose, is_whole: bool) -> None:
        self.ctx, self._pose, self._is_whole = ctx, start, is_whole
        self._now: AsKnown | None = None
        self._log, self._seconds = AttemptLog(), 0.0
        self._guessed_m = 0.0  # the longest stretch of unseen floor on the way to this goal
        self._holes: list[Point] = []  # unseen floor for which a route to it was planned again
        self.way_points: list[Point] = []
        self.chosen: list[list[Track]] = []  # by leg
        self.landmarks: list[Track] = []
        self.doubts: list[str] = []  # about the whole sentence

    def run(self) -> None:
        """It leaves each leg's report in `ctx.done`, and the best answer in `ctx.guess`."""
        ctx = self.ctx
        if sight := next(filter(_needs_a_camera, ctx.instruction.legs), None):
            raise InputError(f'"{sight.text}" needs a fresh look, and no robot takes part here')
        ctx.set_out(self._pose)
        for leg in ctx.instruction.legs:
            if may_be_told(leg) and (telling := self._tell()):
                report, things = self._conclude(telling), list(telling.things)
            elif leg.kind in ("count", "exists"):
                report, ctx.guess, things = count(self._assess(), self._is_whole)
            else:
                report = self._visit_each() if leg.kind == "visit_each" else self._pursue()
                binding, visits = ctx.leg_state.binding, self._assess().tried.visits
                things = [*dict.fromkeys([*visits, *(binding.things if binding else ())])]
            self.chosen.append(things)
            self.landmarks += evidence.landmarks(self._assess()) if things else []
            ctx.finish_leg(report, self._pose.xy)

    def keep_outs(self) -> tuple[KeepOutReport, ...]:
        ctx = self.ctx
        audit = KeepOutAudit(ctx.instruction.keep_outs, ctx.settings)
        standing = ctx.no_go_reports() if self.way_points else ()  # a count has no route
        return (*audit.reports(ctx.avoid, ctx.track, ctx.floor, {}), *standing)

    def _assess(self) -> AsKnown:
        ctx, now = self.ctx, self._now or AsKnown(self.ctx, self._pose)
        now.pose, now.spent, now.tried = (
            self._pose,
            Spent(self._seconds),
            self._log.of(ctx.leg_state),
        )
        ctx.adopt(now.keep_outs, ctx.leg_state.binding, now.spent)
        self._now = now
        return now

    def _note(self, action: Action) -> None:
        self._log.add(self.ctx.leg_state, Attempt(action, self._seconds, self._pose.xy))

    def _tell(self) -> Telling | None:
        """None where a robot would go and look. The leg is then walked, for its best guess."""
        known, ctx = Known(self._assess()), self.ctx
        if (telling := tell(known)) is None:
            unknown = whereabouts.unknown(known, ctx.leg.phrases[0])
            ctx.conclude(None, unknown.close(known.now, is_dated=False).reply, None, ())
        return telling

    def _conclude(self, telling: Telling) -> LegReport:
        ctx, close = self.ctx, telling.close(self._assess(), is_dated=not self._is_whole)
        ctx.conclude(close.answer, close.reply, close.age_s, close.photos)
        ctx.guess = close.answer
        if telling.meant and ctx.leg.kind in ("find", "where") and ctx.leg.phrases:
            self._go_to(telling.meant)
        return close.report

    def _visit_each(self) -> LegReport:
        while True:
            report = self._pursue()
            if isinstance(end := after_visit(self._assess(), report), CloseLeg):
                return end.report
            self._note(end)
            self._assess().reconsider()

    def _pursue(self) -> LegReport:
        ctx, now = self.ctx, self._assess()
        best = ctx.leg_state.binding = now.best
        if best is None:
            return leg_report.not_found(now)
        rivals = rival_doubts(now, best, self._is_whole)
        if ctx.leg.kind == "find":  # where it is does not hang on a way to it
            ctx.guess = Found(object=box_of(best.things[0]))
            report = leg_report.reached(Goal(now, best), [*of_arrival(now, best), *rivals])
            close = close_a_find(now, report)
            self._go_to(best)
            return close.report
        goal, end = self._go_to(best)
        if isinstance(end, Blocked):
            holes = ("; the floor at ({:.1f}, {:.1f}) was not seen".format(*h) for h in self._holes)
            return leg_report.blocked(goal, replace(end, reason=end.reason + next(holes, "")))
        needs = [*of_arrival(goal.now, best), *rivals]
        if self._guessed_m > SPECKS_M:
            text = f"the way crosses {self._guessed_m:.1f} m of floor that was not seen"
            needs.append(Need("unseen_floor", text))
        return leg_report.reached(goal, needs)

    def _go_to(self, option: Option) -> tuple[Goal, Arrived | Blocked]:
        self._guessed_m, self._holes = 0.0, []
        self.way_points = self.way_points or [self._pose.xy]
        for _ in range(_MOST_MOVES):
            now = self._assess()
            if len(self._holes) >= _MOST_DETOURS:
                now.keep_to_seen_floor(SPECKS_M)
            goal = goal_of(now, option, ThingGoal)
            if isinstance(move := goal.progress, Arrived | Blocked):
                return goal, move
            if isinstance(move, Stand):
                self._seconds += move.seconds
            elif isinstance(move, Turn):
                self._pose = self._pose._replace(yaw=wrap(self._pose.yaw + move.angle))
                self._note(move)
            else:
                self._travel(move)
        return goal, Blocked("no way to it was found")

    def _travel(self, plan: Travel) -> None:
        """A route that runs over unseen floor is first planned again, to go round it."""
        ctx, state = self.ctx, self.ctx.leg_state
        route = cut_route(plan.route, route_length(plan.route) - plan.halt_within + CELL / 2)
        unseen, points = self._longest_unseen(route), self._way_points(route)
        guessed_m, self._now = route_length(unseen), None
        if len(unseen) and (points is None or (guessed_m > SPECKS_M and not self._holes)):
            ctx.refusals += [(x, y) for x, y in unseen[::_REFUSAL_STRIDE].tolist()]
            self._holes.append(tuple(unseen[len(unseen) // 2]))
            return
        if points is None:
            ctx.failed_goals.append(tuple(route[-1]))
            return
        driven = [(x, y) for x, y in route[1:].tolist()]
        state.trail += driven
        ctx.track += driven
        self.way_points += points
        self._guessed_m = max(self._guessed_m, guessed_m)
        self._pose = Pose(*state.trail[-1], self._pose.yaw if plan.facing is None else plan.facing)
        self._note(plan)

    def _way_points(self, route: Array) -> list[Point] | None:
        """Those that a drive would send, if they lead to the route's end."""
        ctx, at, points = self.ctx, 0, list[Point]()
        ways = WayPoints(route, ctx.floor, ctx.avoid, ctx.settings)
        while ways.remaining > 0:
            before, aim = ways.progress, ways.next(tuple(route[at]))
            if aim is None or aim.along <= before:
                return None
            while ways.progress < aim.along:
                at += 1
                ways.advance(tuple(route[at]))
            points.append((round(aim.xy[0], 3), round(aim.xy[1], 3)))
        return points

    def _longest_unseen(self, route: Array) -> Array:
        unseen = np.flatnonzero(~self.ctx.floor.known_at(route))
        stretches = np.split(unseen, np.flatnonzero(np.diff(unseen) > 1) + 1)
        return np.asarray(route[max(stretches, key=len)])


def _needs_a_camera(leg: Constraint) -> bool:
    """A count after a drive is taken on paper, as the drive is. People do not stay put."""
    on_paper = leg.there and leg.kind not in TOLD and "person" not in leg.nouns
    return leg.kind in ("in_view", *SIGHTS) or (leg.afresh and not on_paper)
