"""An instruction's legs, driven on paper: each route is taken to be followed to its end."""

import numpy as np

from agent_node.deciding import answering, grounds, verdict
from agent_node.deciding.ctx import Ctx
from agent_node.deciding.goals import goal_of
from agent_node.deciding.goals.goal import Goal
from agent_node.deciding.plan import CloseLeg, Stand, Travel, Turn
from agent_node.deciding.rounds import after_visit
from agent_node.enquiry.counting import count
from agent_node.enquiry.recollection import AsKnown, box_of
from agent_node.enquiry.rivals import rival_doubts
from agent_node.mapping.grid import CELL
from agent_node.objects.track import Track
from agent_node.resolving.choice import Option
from agent_node.resolving.moves import Course
from agent_node.routing.approach import Arrived, Blocked
from agent_node.routing.keep_out_audit import KeepOutAudit
from agent_node.routing.route_map import cut_route, route_length
from agent_node.routing.way_points import WayPoints
from sightline.geometry import Array, Point, Pose, wrap
from sightline.records import Found, KeepOutReport, LegReport

_MOST_MOVES, _MOST_DETOURS = 10, 3  # for one goal
_SPECKS_M = 1.0  # so much unseen floor in one stretch is a hole in the depth, and no guess
_REFUSAL_STRIDE = 3  # of a longer one's points, which the next route keeps away from


class Walk:
    def __init__(self, ctx: Ctx, start: Pose, is_whole: bool) -> None:
        self.ctx, self._pose, self._is_whole = ctx, start, is_whole
        self._now: AsKnown | None = None
        self._guessed_m = 0.0  # the longest stretch of unseen floor on the way to this goal
        self._holes: list[Point] = []  # unseen floor for which a route to it was planned again
        self.way_points: list[Point] = []
        self.chosen: list[list[Track]] = []  # by leg
        self.landmarks: list[Track] = []
        self.doubts: list[str] = []  # about the whole sentence

    def run(self) -> None:
        """It leaves each leg's report in `ctx.done`, and the best answer in `ctx.guess`."""
        ctx, course = self.ctx, Course(self._pose, self._pose)
        for leg in ctx.instruction.legs:
            state = ctx.leg_state
            state.course = course
            if leg.kind in ("count", "exists"):
                report, ctx.guess, things = count(self._situation(), self._is_whole)
            else:
                report = self._visit_each() if leg.kind == "visit_each" else self._pursue().report
                things = [*state.visits] or [*(state.binding.things if state.binding else ())]
            self.chosen.append(things)
            self.landmarks += grounds.landmarks(self._situation()) if things else []
            course = course.after(leg, state.binding, [*state.trail, self._pose.xy])
            ctx.finish_leg(report)
            ctx.failed_goals.clear()

    def keep_outs(self) -> tuple[KeepOutReport, ...]:
        ctx = self.ctx
        audit = KeepOutAudit(ctx.instruction.keep_outs, ctx.settings)
        return audit.reports(ctx.avoid, ctx.track, ctx.floor, {})

    def _situation(self) -> AsKnown:
        if self._now is None:
            self._now = AsKnown(self.ctx, self._pose)
            self.ctx.avoid = self._now.keep_outs
        return self._now

    def _visit_each(self) -> LegReport:
        while True:
            close = self._pursue()
            if isinstance(end := after_visit(self._situation().moment(), close), CloseLeg):
                return end.report
            self._situation().reconsider()

    def _pursue(self) -> CloseLeg:
        ctx, moment = self.ctx, self._situation().moment()
        best = ctx.leg_state.binding = moment.now.choice(ctx.leg).best
        if best is None:
            return verdict.not_found(moment)
        rivals = rival_doubts(moment, best, self._is_whole)
        if ctx.leg.kind == "find":  # where it is does not hang on a way to it
            ctx.guess = Found(object=box_of(best.things[0]))
            close = answering.with_whereabouts(moment, verdict.reached(Goal(moment, best)))
            self._go_to(best)
            return _with_doubts(close, rivals)
        goal, end = self._go_to(best)
        if isinstance(end, Blocked):
            holes = ("; the floor at ({:.1f}, {:.1f}) was not seen".format(*h) for h in self._holes)
            return verdict.blocked(goal.moment, best, end.reason + next(holes, ""))
        if best.is_gap:
            ctx.crossed.append((best.things[0].centre, best.things[1].centre))
        guessed = [f"the way crosses {self._guessed_m:.1f} m of floor that was not seen"]
        return _with_doubts(verdict.reached(goal), rivals + guessed * (self._guessed_m > _SPECKS_M))

    def _go_to(self, option: Option) -> tuple[Goal, Arrived | Blocked]:
        state, seconds = self.ctx.leg_state, 0.0
        self._guessed_m, self._holes = 0.0, []
        self.way_points = self.way_points or [self._pose.xy]
        for _ in range(_MOST_MOVES):
            now = self._situation()
            if len(self._holes) >= _MOST_DETOURS:
                now.keep_to_seen_floor(_SPECKS_M)
            goal = goal_of(now.moment(seconds), option)
            if isinstance(move := goal.next_move(), Arrived | Blocked):
                return goal, move
            if isinstance(move, Stand):
                seconds += move.seconds
            elif isinstance(move, Turn):
                state.tries["turn", ()] += 1
                self._pose = self._pose._replace(yaw=wrap(self._pose.yaw + move.angle))
                now.pose = self._pose
            else:
                self._travel(move)
        return goal, Blocked("no way to it was found")

    def _travel(self, plan: Travel) -> None:
        """A route that runs over unseen floor is first planned again, to go round it."""
        ctx, state = self.ctx, self.ctx.leg_state
        route = cut_route(plan.route, route_length(plan.route) - plan.halt_within + CELL / 2)
        unseen, points = self._longest_unseen(route), self._way_points(route)
        guessed_m, self._now = route_length(unseen), None
        if len(unseen) and (points is None or (guessed_m > _SPECKS_M and not self._holes)):
            ctx.refusals += [(x, y) for x, y in unseen[::_REFUSAL_STRIDE].tolist()]
            self._holes.append(tuple(unseen[len(unseen) // 2]))
            return
        if points is None:
            ctx.failed_goals.append(tuple(route[-1]))
            return
        driven = [(x, y) for x, y in route[1:].tolist()]
        state.trail += driven
        ctx.track += driven
        state.passes += plan.whole_passage
        self.way_points += points
        self._guessed_m = max(self._guessed_m, guessed_m)
        self._pose = Pose(*state.trail[-1], self._pose.yaw if plan.facing is None else plan.facing)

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


def _with_doubts(close: CloseLeg, doubts: list[str]) -> CloseLeg:
    report = close.report
    if not doubts or report.state == "missed":
        return close
    update = {"state": "unsure", "reason": "; ".join([report.reason, *doubts])}
    return CloseLeg(report.model_copy(update=update))
