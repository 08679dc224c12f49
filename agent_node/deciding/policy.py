"""The one loop that every policy runs: given what is known, look, drive, or close the leg.

What differs between `full` and `baseline` is in `strategies`.
"""

import math
from collections import Counter
from collections.abc import Sequence

from agent_node.deciding import answering, closer_look, verdict
from agent_node.deciding.budget import Spent
from agent_node.deciding.caution import resumed
from agent_node.deciding.ctx import Ctx
from agent_node.deciding.goals import goal_of
from agent_node.deciding.going_on import may_go_on
from agent_node.deciding.grounds import SURE
from agent_node.deciding.meaning import names_things
from agent_node.deciding.moment import LIKELY, Moment
from agent_node.deciding.patience import wait_for_the_way
from agent_node.deciding.plan import Await, Check, CloseLeg, Decision, GoOn, Look, Travel, TurnBack
from agent_node.deciding.rounds import after_visit
from agent_node.deciding.situation import Situation
from agent_node.resolving.choice import Option
from agent_node.resolving.moves import Course
from agent_node.routing.approach import Arrived, Blocked
from agent_node.routing.route_map import route_length
from sightline.geometry import Array, Point, Pose
from sightline.views import View

# The most tries in one leg, at one thing or gap.
_MOST_DRIVES, _SECOND_TRY_DRIVES = 16, 4

_FAR_OFF_M, _STILL_FAR_M = 2.5, 1.8  # from a thing: to begin a second try, and to go on with it
_PASSAGE_END_M = 0.5  # a passage was driven if the robot stopped this near its end
_UNMOVED_M, _REAL_DRIVE_M = 0.15, 0.7  # a goal has failed if so long a route gave so little


class Policy:
    def __init__(self, ctx: Ctx) -> None:
        self._ctx, chosen = ctx, ctx.strategies
        self._resolver, self._searcher = chosen.resolver, chosen.searcher
        self._schedule, self._router = chosen.schedule, chosen.router
        self._course: Course | None = None
        self._last_leg = ctx.leg_state  # that the last decision was for
        self._tries_before = ctx.leg_state.tries.copy()  # that decision

    def set_out(self, pose: Pose) -> None:
        """At the start, and after each interruption: note where the robot stands and faces."""
        leg = self._ctx.leg_state
        if leg is self._last_leg:  # what was interrupted is no failed try, but a turn has begun
            leg.tries &= self._tries_before | Counter({("turn", ()): 1})
        if self._ctx.leg_state.course is None:
            self._course = self._course.after_jump(pose) if self._course else Course(pose, pose)
            self._ctx.leg_state.course = self._course

    def decide(
        self, now: Situation, spent: Spent, in_hand: Sequence[View]
    ) -> Decision | GoOn | TurnBack:
        """Adopt the situation's conclusions, choose a plan, and note in `ctx` what it commits to.

        `in_hand` are the pictures taken on the way here, not yet shown to the model.
        """
        ctx, leg = self._ctx, self._ctx.leg_state
        leg.spent_before = leg.spent_before or spent
        ctx.avoid, leg.binding = now.keep_outs, now.choice(ctx.leg).best
        leg.hurried = leg.hurried or self._schedule.out_of_time(now, spent, leg.binding)
        moment = Moment(now, spent, in_hand)
        answering.note_guess(moment)
        self._last_leg, self._tries_before = leg, leg.tries.copy()
        plan: Decision | GoOn = self._plan(moment)
        if isinstance(plan, Await):
            leg.tries = self._tries_before
            if may_go_on(moment):
                plan = GoOn(plan.reason)
        if leg.went_on_from and not isinstance(plan, Check | GoOn | CloseLeg):
            leg.tries = self._tries_before
            ctx.turn_back()
            return TurnBack(plan.reason)
        if isinstance(plan, CloseLeg) and ctx.leg.kind == "find":
            plan = answering.with_whereabouts(moment, plan)
        if isinstance(plan, CloseLeg) and ctx.leg.kind == "visit_each":
            plan = after_visit(moment, plan)
        leg.cut_short = None
        if isinstance(plan, Look):
            leg.in_vain = 0
        if not isinstance(plan, Check):
            leg.heading_for = None
            leg.look_due = isinstance(plan, Travel) and plan.then_look
        if isinstance(plan, CloseLeg | GoOn):
            if leg.course:
                self._course = leg.course.after(ctx.leg, leg.binding, [*leg.trail, now.pose.xy])
            ctx.passed_unseen = now.hazards.passed_unseen(ctx.track)
            if isinstance(plan, GoOn):
                ctx.leave_open(now.pose)
            else:
                ctx.answer = plan.answer
                ctx.finish_leg(plan.report)
            ctx.leg_state.course = self._course
            ctx.failed_goals.clear()  # what was in the way may have moved
        return plan

    def drove(self, plan: Travel, stopped: Point) -> None:
        """Note how a drive ended."""
        leg, short_by = self._ctx.leg_state, math.dist(stopped, plan.route[-1])
        if plan.whole_passage and short_by < _PASSAGE_END_M:
            leg.passes += 1
        leg.look_due = leg.look_due and self._schedule.still_looks(short_by)
        if short_by > _PASSAGE_END_M:
            leg.cut_short = plan.route
            leg.detours += plan.action == "approach"
        unmoved = math.dist(stopped, plan.route[0]) < _UNMOVED_M
        if unmoved and route_length(plan.route) > _REAL_DRIVE_M:
            self._ctx.failed_goals.append(tuple(plan.route[-1]))

    def still_stands(self, now: Situation) -> bool:
        """Whether the leg means what it did, and the keep-outs are where they were."""
        ctx = self._ctx
        was, best = ctx.leg_state.binding, now.choice(ctx.leg).best
        return (was and was.things) == (best and best.things) and not now.zones_have_changed

    def broke_off(self, plan: Look | Travel) -> None:
        """An answer came during it. That is no failed try, and the choice is made again."""
        leg = self._ctx.leg_state
        leg.tries, leg.look_due, leg.unfinished = self._tries_before, isinstance(plan, Look), None
        if isinstance(plan, Travel) and plan.action == "explore":
            leg.heading_for, leg.peeked = tuple(plan.route[-1]), False

    def _plan(self, moment: Moment) -> Decision:
        leg, best = moment.leg, moment.leg.binding
        if wait := wait_for_the_way(moment):
            return wait
        rest, leg.unfinished = resumed(moment), None
        if not leg.hurried and (check := closer_look.check(moment, best, arrived=False)):
            return check
        if moment.may_call and names_things(self._ctx) and self._schedule.look_is_due(moment):
            if look := self._schedule.look(moment):
                return look
            leg.fruitless.append(moment.now.pose.xy)
            leg.in_vain += 1
        if rest and not leg.hurried:
            return self._schedule.pace(moment, rest)
        if self._ctx.leg.kind in ("count", "exists"):
            return answering.next_step(moment)
        if best and (leg.hurried or best.confidence >= SURE or self._worth_a_visit(moment, best)):
            return self._pursue(moment, best)
        if not leg.hurried and (search := self._searcher.search(moment)):
            return search
        in_vain = (best is None or verdict.is_hopeless(best)) and not leg.visits
        if (in_vain or not best) and self._ctx.awaited.asked:
            return moment.wait()
        if in_vain and not leg.hurried and (again := self._searcher.try_again(moment)):
            return again
        return self._pursue(moment, best) if best else verdict.not_found(moment)

    def _worth_a_visit(self, moment: Moment, option: Option) -> bool:
        """A likely candidate is driven at once, since a close look may settle everything."""
        return (
            option.confidence >= LIKELY
            and not all(self._resolver.has_inspected(moment.now, t) for t in option.things)
            and moment.leg.tries["confirm", option.things] < closer_look.MOST_CLOSE_LOOKS
        )

    def _pursue(self, moment: Moment, option: Option) -> Decision:
        """Drive to it. Once there, look closely, rule out its rivals, and close the leg."""
        leg, things, goal = moment.leg, option.things, goal_of(moment, option)
        if leg.tries["measure", things] and (look := closer_look.measure(moment, option)):
            return look  # before it goes back to the thing
        if leg.approached.intersection(things) and _has_yet_to_look(moment, option):
            look = closer_look.confirm(moment, option) or closer_look.recheck(moment, option)
            if look:
                return look
        progress = goal.next_move()
        still_shut = isinstance(progress, Travel) and _far_off(
            progress.route[-1], option, _STILL_FAR_M
        )
        if still_shut and leg.to_revisit and (again := self._searcher.try_again(moment)):
            return again
        if not isinstance(progress, Arrived | Blocked):
            extra = 0 if leg.second_try_at is None else _SECOND_TRY_DRIVES
            if leg.tries["drive", things] < _MOST_DRIVES + extra:
                plan: Decision = progress
                if isinstance(progress, Travel):
                    plan = self._schedule.pace(moment, progress)
                else:
                    leg.tries[progress.action, ()] += 1
                # A drive that caution cut short is no failed try.
                leg.tries["drive", things] += leg.risky_route is None
                return plan
            progress = Blocked("the base kept stopping short of it")
        leg.approached.update(things)

        if check := closer_look.check(moment, option, arrived=True):
            return check
        if not moment.settled and moment.awaits_news_of(things) and not moment.lacks_a_look(option):
            return moment.wait()
        if look := closer_look.confirm(moment, option):
            return look
        if not verdict.is_hopeless(option) and (look := closer_look.recheck(moment, option)):
            return look
        if isinstance(progress, Arrived) and (look := closer_look.last_look(moment, option)):
            return look
        in_doubt = option.confidence < SURE and not leg.hurried
        if in_doubt and (search := self._searcher.search(moment)):
            return search

        if not verdict.is_hopeless(option) and (look := closer_look.measure(moment, option)):
            return look
        if moment.awaits_news():
            return moment.wait()

        if isinstance(progress, Blocked):
            may_open = _far_off(moment.now.pose.xy, option) and not leg.hurried
            again = self._searcher.try_again(moment) if may_open else None
            return again or verdict.blocked(moment, option, progress.reason)
        close = verdict.reached(goal)
        if option.is_gap and close.report.state != "missed":
            self._ctx.crossed.append((things[0].centre, things[1].centre))
        return close


def _has_yet_to_look(moment: Moment, option: Option) -> bool:
    """Whether the looks so far cannot be enough, so that it is too soon to go back to the thing."""
    leg = moment.leg
    if leg.heading_for is not None or (
        moment.lacks_a_look(option) and not verdict.is_hopeless(option)
    ):
        return True
    return leg.fruitless[-1:] == [moment.now.pose.xy] and not moment.awaits_news_of(option.things)


def _far_off(xy: Point | Array, option: Option, metres: float = _FAR_OFF_M) -> bool:
    """Whether a shut door, and not furniture, may be what keeps the robot there."""
    return option.pose is None and math.dist(xy, option.position[:2]) > metres
