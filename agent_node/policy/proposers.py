"""What could be done next, each with its value and its time. None of these changes anything."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from agent_node.planning.costmap import away_from, route_length
from agent_node.planning.fit import turns_on_the_spot
from agent_node.policy import baseline, evidence, looks
from agent_node.policy.actions import Action, Await, Check, Look, Travel, Wait
from agent_node.policy.arbiter import FADE, STICKINESS, Offer
from agent_node.policy.assessment import Assessment
from agent_node.policy.exploration.information_gain import GainField
from agent_node.policy.exploration.next_best_view import Pace, best_viewpoint
from agent_node.policy.goals.goal import Arrived, Blocked, Goal
from agent_node.policy.need import Need, is_settled
from agent_node.reference_resolution.choice import LIKELY

_LONGEST_WAIT_S = 30.0  # for a way to clear
_WORTH_A_DETOUR_S = 12.0  # a way round that costs less than this is taken at once
_SPARE_PICTURES = 2  # with no more room than this left in a call, stop and ask
_AT_VIEWPOINT_M = 1.0
_NEW_VIEWPOINT_M = 0.6
_AWAITED_SHARE = 0.15  # of what the awaited answers should settle: for less, wait for them first


@dataclass(frozen=True)
class Proposers:
    now: Assessment
    needs: Sequence[Need]
    goal: Goal | None  # none for a count, or while nothing fits

    def on_the_spot(self) -> Iterator[Offer]:
        """What driving off would forfeit."""
        yield from self._wait_for_the_way()
        if self.now.may_call:
            yield from self._crop_check()
            yield from self._look_that_is_due()

    def further(self) -> Iterator[Offer]:
        if not self.now.over_budget:
            yield from self._approach()
            yield from self._wait_for_evidence()
            yield from self._next_view()

    @property
    def is_there(self) -> bool:
        """Whether the robot is as near to the goal as it can get."""
        return self.goal is None or isinstance(self.goal.progress, Arrived | Blocked)

    @property
    def lacks_a_look(self) -> bool:
        """Whether a thing needs a look that is not among those on their way to the model."""
        return bool(self._evidence.weights.any())

    def wait(self) -> Await:
        return Await(f"{self.now.summary}; waiting for the model", purpose="evidence")

    @cached_property
    def _evidence(self) -> GainField:
        return looks.add_evidence(self.now.field(), self.now, self.needs)

    @cached_property
    def _has_been_there(self) -> bool:
        """Until then, the drive to the goal is the best way to the evidence."""
        if self.goal is None or self.is_there:
            return True
        tried, things = self.now.tried, self.goal.option.things
        drove = (
            a.things == things and not (a.beyond or b.fell_short) for a, b in tried.drives("goal")
        )
        return any(drove) or any(map(tried.looks_for, things))

    def _wait_for_the_way(self) -> Iterator[Offer]:
        """People stand in doorways, and then move on. So wait, unless a way round is quick."""
        now, costmap, last = self.now, self.now.costmap, self.now.tried.last
        if not (last and last.fell_short and isinstance(last.action, Travel)):
            return
        route = last.action.route
        ahead = route[np.linalg.norm(route - costmap.start, axis=1).argmin() :]
        blocked = ahead[now.ctx.floor.dynamic_obstacles.block(ahead)]
        vertex = int(costmap.vertex_at(ahead[-1]))
        # The cost, and not the length: a way round over unknown floor is only a guess.
        way_round = float(costmap.cost[vertex]) if vertex >= 0 else math.inf
        detour_s = (way_round - route_length(ahead)) / now.ctx.settings.robot.speed_m_s
        if len(blocked) and (detour_s >= _WORTH_A_DETOUR_S or now.ctx.leg.kind == "pass_between"):
            reason = "something has come into the way at ({:.1f}, {:.1f})"
            reason = reason.format(*blocked[len(blocked) // 2])
            yield Offer(Wait(reason, blocked, _LONGEST_WAIT_S, purpose="blocked_way"), 1.0, 0.0)

    def _crop_check(self) -> Iterator[Offer]:
        """Before the drive, only of an option that is likely, and plain to see."""
        now, best, things = self.now, self.now.best, []
        for need in self.needs:
            if need.remedy == "crop" and need.thing:
                is_plain = evidence.has_crop_of(now, need.thing, clear=True)
                is_own = best is not None and need.thing in best.things
                is_likely = best is not None and best.confidence >= LIKELY
                early = not need.code or (is_likely and (is_plain or not is_own))
                things += [need.thing] * ((early and not now.over_budget) or self.is_there)
        # One call takes crops from one look, and each with its whole view.
        same_look = (t for t in things if t.latest.picture[0] == things[0].latest.picture[0])
        if chosen := tuple(dict.fromkeys(same_look))[: now.ctx.settings.sensor.most_pictures // 2]:
            names = " and the ".join(dict.fromkeys(thing.name for thing in chosen))
            reason = f"{now.summary}; asking what a crop of the {names} shows"
            yield Offer(Check(reason, purpose="evidence", things=chosen), 1.0, 0.0)

    def _look_that_is_due(self) -> Iterator[Offer]:
        """The one that a drive was made for, or that sends the pictures taken on the way."""
        now, uses, risky = self.now, self.now.ctx.uses, self.now.tried.risky_route
        room = now.ctx.settings.sensor.most_pictures - _SPARE_PICTURES
        is_full = uses.economy and len(now.in_hand) >= max(room, 1)
        if not (now.ctx.names_things and (self._stands_to_look() or is_full)):
            return
        if not uses.economy:
            yield Offer(Look.all_round("a look all round"), 1.0, 0.0)
        elif risky is not None or not (now.over_budget or is_settled(self.needs)):
            doubts, thorough = looks.all_doubts(now, self.needs, risky), looks.is_thorough(now)
            look = looks.look_at(now, now.summary, doubts)
            gain = float(look.gains.sum()) + doubts.gain_of(now.in_hand)
            if is_full or thorough:
                yield Offer(look, gain + bool(now.in_hand), 0.0)
            else:
                yield Offer(look, gain * looks.search_worth(now), looks.look_seconds(now))

    def _stands_to_look(self) -> bool:
        last, uses = self.now.tried.last, self.now.ctx.uses
        if last is None:  # a new leg, which may know nothing from the last
            return not (uses.economy and uses.memory)
        if isinstance(last.action, Travel):
            is_near = last.short_by <= _AT_VIEWPOINT_M or not uses.economy
            return last.action.then_look and is_near and not last.interrupted
        return isinstance(last.action, Look) and last.interrupted

    def _approach(self) -> Iterator[Offer]:
        """A close look may settle everything, and only a drive to the wrong one is wasted."""
        now, goal = self.now, self.goal
        if goal and isinstance(travel := goal.progress, Travel) and not self._has_been_there:
            wanted = any(need.remedy and need.thing in travel.things for need in self.needs)
            if wanted or not now.ctx.uses.clauses:
                drive_s = route_length(travel.route) / now.ctx.settings.robot.speed_m_s
                wasted_s = (1 - goal.option.confidence) * drive_s
                yield Offer(travel, looks.claim_worth(now), wasted_s + looks.look_seconds(now))

    def _wait_for_evidence(self) -> Iterator[Offer]:
        """At the goal, for an answer that may call for another look from close by."""
        now = self.now
        if self.goal and self.is_there and not (is_settled(self.needs) or self.lacks_a_look):
            cropped = now.ctx.pending.has_crop_of(self.goal.option.things)
            if cropped or self._evidence.awaited_gain:
                yield Offer(self.wait(), looks.claim_worth(now), now.spent.call_seconds)

    def _next_view(self) -> Iterator[Offer]:
        """One look serves both the search and the evidence."""
        now, field = self.now, self.now.field()
        searches = any(need.remedy == "search" for need in self.needs)
        if searches and now.ctx.uses.frontiers:
            looks.add_search(field, now)
        elif searches and (travel := baseline.wander(now)):
            drive_s = route_length(travel.route) / now.ctx.settings.robot.speed_m_s
            doubt = 1 - now.best.confidence if now.best else 1.0
            yield Offer(travel, doubt**2, drive_s + looks.look_seconds(now))
        if self._has_been_there:
            looks.add_evidence(field, now, self.needs, FADE)
        if field.weights.any() and now.may_call:
            yield self._best_view(field)

    def _best_view(self, field: GainField) -> Offer:
        now, costmap, robot = self.now, self.now.costmap, self.now.ctx.settings.robot
        stops = now.stops & away_from(now.tried.viewpoints, costmap.xy, _NEW_VIEWPOINT_M)
        counts_turns = now.ctx.uses.overlap and turns_on_the_spot(robot)
        pace = Pace(
            robot.speed_m_s, looks.look_seconds(now), now.pose.yaw if counts_turns else None
        )
        drive = now.tried.under_way
        held = (
            int(costmap.vertex_at(drive.beyond or drive.end))
            if drive and drive.name == "explore"
            else -1
        )
        exact = self._has_been_there and self.lacks_a_look
        view = best_viewpoint(
            field, costmap, stops, pace, {held: STICKINESS} if held >= 0 else {}, exact
        )
        route = None if view.vertex is None else costmap.route(view.vertex)
        things = tuple(field.shown_from(now.pose.xy if route is None else tuple(route[-1])))
        wanted = next(
            (need.text for need in self.needs if need.remedy and need.thing in things), ""
        )
        settles = f"a look would settle about {min(view.gain, 1.0):.0%} of it"
        reason = "; ".join(filter(None, [now.summary, wanted, settles]))
        action: Action
        if route is None:
            action = looks.look_at(now, reason, field, looks.all_doubts(now, self.needs, None))
        else:
            action = Travel(reason, route)
        action = replace(action, purpose="evidence" if things else "search", things=things)
        if view.gain < _AWAITED_SHARE * field.awaited_gain:
            action = self.wait()
        must_return = self.goal is not None and self._has_been_there and not now.ctx.is_on_the_way
        return Offer(action, view.gain, view.seconds + must_return * (view.seconds - pace.look_s))
