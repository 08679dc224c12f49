"""The one loop that every policy runs: given what is known, look, drive, or close the leg."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from agent_node.deciding.budget import Spent, out_of_time
from agent_node.deciding.ctx import Ctx
from agent_node.deciding.plan import Plan
from agent_node.deciding.search import best_viewpoint, wander
from agent_node.deciding.situation import Situation
from agent_node.deciding.view_gain import BEARINGS, Interests
from agent_node.objects.track import Track
from agent_node.resolving.choice import Option
from agent_node.routing import approach
from agent_node.routing.challenge_base import standoff_for
from agent_node.routing.route_map import away_from, cut_route, route_length
from sightline.geometry import Array, Point, bearing
from sightline.records import LegReport
from sightline.views import View

SURE = 0.85  # enough to stop searching
_LIKELY = 0.5  # enough to drive up and look
_HOPELESS = 0.15  # too little to call the leg driven
_WORTH_A_LOOK = 0.012  # of the answer
_WORTH_A_SECOND = 0.0015  # of the answer, for each second that a look and the drive to it take
_AT_M = 0.9  # from a thing's edge
_NEAR_ENOUGH_M = 1.6  # where furniture keeps the robot off
_MOST_TRIES = 4


class Policy:
    _hurried: bool  # this leg's time is up, so it goes for its best guess

    def __init__(self, ctx: Ctx) -> None:
        self._ctx, self._settings = ctx, ctx.settings
        self._start_leg()

    def decide(self, now: Situation, spent: Spent, in_hand: Sequence[View]) -> Plan:
        """`in_hand` are the pictures taken on the way here, not yet shown to the model."""
        ctx = self._ctx
        self._now, self._spent, self._in_hand = now, spent, in_hand
        best = ctx.binding = now.choice(ctx.leg).best
        self._hurried = self._hurried or out_of_time(now, spent, best)
        if look := self._due_look():
            return look
        if best and (self._hurried or best.confidence >= SURE):
            return self._pursue(best)
        if best and best.confidence >= _LIKELY and self._worth_a_visit(best):
            return self._pursue(best)
        if not self._hurried and (search := self._search(best)):
            return search
        if best:
            return self._pursue(best)
        why = "time ran short" if self._hurried else "everywhere in reach has been searched"
        return self._close("give_up", "missed", f"nothing like it was seen, and {why}")

    def drove(self, plan: Plan, stopped: Point) -> None:
        """Note how a drive ended. One that was cut short has not come to its viewpoint."""
        assert plan.route is not None
        self._passes += plan.whole_passage and math.dist(stopped, plan.route[-1]) < 0.5
        if math.dist(stopped, plan.route[-1]) > 1.0 and self._ctx.uses("economy"):
            self._came_to_look = False
        if math.dist(stopped, plan.route[0]) < 0.15 and route_length(plan.route) > 0.7:
            self._ctx.spent.append(tuple(plan.route[-1]))

    def _start_leg(self) -> None:
        self._hurried = False
        self._passes: int = 0
        self._came_to_look = not self._ctx.uses("memory") or not self._ctx.uses("economy")
        self._tries: dict[tuple[str, tuple[Track, ...]], int] = {}
        self._visited: set[Track] = set()
        self._in_vain: list[Point] = []  # viewpoints that turned out to show nothing

    def _due_look(self) -> Plan | None:
        ctx, now, in_hand = self._ctx, self._now, self._in_hand
        came_to_look, self._came_to_look = self._came_to_look, False
        if self._spent.calls >= self._settings.mission.max_model_calls:
            return None
        if came_to_look and not ctx.uses("economy"):
            return Plan("look", "a look all round", look=np.ones(len(BEARINGS)))
        if not (came_to_look or len(in_hand) > 3) or (self._hurried and ctx.uses("economy")):
            return None
        gains = self._doubts().by_bearing(now.pose.xy, in_hand)
        if in_hand or gains.sum() > _WORTH_A_LOOK:
            return Plan("look", self._standing(), look=gains)
        self._in_vain.append(now.pose.xy)
        return None

    def _search(self, best: Option | None) -> Plan | None:
        ctx, now = self._ctx, self._now
        if not ctx.uses("frontiers"):
            stops = now.stops & away_from(self._in_vain, now.terrain.xy, 1.0)
            goal = wander(ctx, now.terrain, stops, self._settings.mission.way_max_m)
            return self._drive("explore", goal[1], now.terrain.route(goal[0])) if goal else None
        return self._go_and_look(now.interests().add(now.choice(ctx.leg)), self._standing())

    def _go_and_look(self, interests: Interests, reason: str) -> Plan | None:
        now, speed = self._now, self._settings.robot.speed_m_s
        stops = now.stops & away_from(self._in_vain, now.terrain.xy, 0.6)
        view = best_viewpoint(interests, now.terrain, stops, speed, self._spent.call_seconds + 5.0)
        # With a fair answer in hand, it takes more to be worth the time.
        held = self._ctx.binding
        rate = _WORTH_A_SECOND * (2.5 if held and min(held.confidence, held.fit) > 0.3 else 1.0)
        if view.gain < max(_WORTH_A_LOOK, rate * view.seconds):
            return None
        reason = f"{reason}; a look would settle about {min(view.gain, 1.0):.0%} of it"
        if view.place is None:
            gains = self._doubts().by_bearing(now.pose.xy, self._in_hand)
            gains += interests.by_bearing(now.pose.xy, self._in_hand)
            all_round = not self._ctx.uses("economy")
            return Plan("look", reason, look=np.ones(len(BEARINGS)) if all_round else gains)
        return self._drive("explore", reason, now.terrain.route(view.place))

    def _worth_a_visit(self, option: Option) -> bool:
        """A likely candidate is driven at once, since a close look may settle everything."""
        return (
            not all(
                self._now.trusted(thing) and (self._ctx.uses("clauses") or thing in self._visited)
                for thing in option.things
            )
            and self._tries.get(("confirm", option.things), 0) < _MOST_TRIES
        )

    def _pursue(self, option: Option) -> Plan:
        now = self._now
        gap = len(option.things) == 2
        route, problem = self._through(option) if gap else self._up_to(option.things[0])
        if route is not None and self._may_try("drive", option.things, 5 * _MOST_TRIES):
            reason = f"{self._standing()}; driving {'through the gap' if gap else 'up to it'}"
            facing = None if gap else bearing(tuple(route[-1]), option.things[0].centre)
            return self._drive("pass" if gap else "approach", reason, route, facing)
        problem = problem or ("the base kept stopping short of it" if route is not None else "")
        self._visited.update(option.things)
        doubted = [thing for thing in option.things if not now.trusted(thing)]
        if doubted and not self._hurried and self._may_try("confirm", option.things, _MOST_TRIES):
            reason = f"the {doubted[0].name} needs a close look during this leg"
            if look := self._go_and_look(now.interests().confirm(doubted), reason):
                return look
        if option.confidence < SURE and not self._hurried and (search := self._search(option)):
            return search
        return self._arrive(option, problem, bool(doubted))

    def _up_to(self, thing: Track) -> tuple[Array | None, str]:
        """The route to a thing. With no route, the robot is there, or else there is a problem."""
        now, careful = self._now, self._ctx.uses("routes")
        distance = approach.distance_from(thing, now.pose.xy)
        if distance <= _AT_M and self._beside(thing):
            return None, ""
        will_look = not now.trusted(thing) and not self._hurried
        place = approach.approach_place(thing, now.terrain, now.reachable, careful, will_look)
        if place is not None and math.dist(now.terrain.xy[place], now.pose.xy) < 0.45:
            sidles = standoff_for(self._settings.robot) and self._may_try("sidle", (thing,), 5)
            place = approach.sidle_place(thing, now.terrain, now.reachable) if sidles else None
        if place is None:
            there = distance < _NEAR_ENOUGH_M
            return None, "" if there else f"no way nearer than {distance:.1f} m was found"
        return now.terrain.route(place), ""

    def _beside(self, thing: Track) -> bool:
        now, here = self._now, np.array([self._now.pose.xy])
        return not self._ctx.uses("routes") or approach.on_its_side(thing, now.terrain, here)[0]

    def _through(self, option: Option) -> tuple[Array | None, str]:
        ctx, now = self._ctx, self._now
        if approach.has_crossed(option.things, ctx.trail):
            return None, ""
        if self._passes >= (1 if self._hurried else 3):
            return None, "the track does not show that it went through the gap"
        if ctx.uses("routes"):
            route = approach.passage(option.things, now.terrain, now.reachable)
        elif (gate := approach.gate_place(option.things, now.terrain)) is None:
            route = None
        elif math.dist(now.terrain.xy[gate], now.pose.xy) < 0.4:
            return None, ""
        else:
            route = now.terrain.route(gate)
        return route, "no way through the gap was found" if route is None else ""

    def _drive(self, action: str, reason: str, route: Array, facing: float | None = None) -> Plan:
        ctx = self._ctx
        if ctx.uses("economy"):
            safe = math.inf if self._hurried else max(self._now.safe_length(route), 1.6)
            short = cut_route(route, safe) if route_length(route) > safe + 0.5 else route
        else:
            short = cut_route(route, self._settings.mission.way_max_m)
        best = ctx.binding
        settled = best and best.confidence >= SURE and all(map(self._now.trusted, best.things))
        self._came_to_look = not settled or len(short) < len(route) or not ctx.uses("economy")
        watching = self._came_to_look and ctx.uses("economy") and not self._hurried
        watch = self._doubts() if watching else None
        if len(short) < len(route):
            return Plan(action, reason, short, None, watch)
        return Plan(action, reason, route, facing, watch, whole_passage=action == "pass")

    def _doubts(self) -> Interests:
        now, best = self._now, self._ctx.binding
        doubts = now.all_doubts()
        if best and best.confidence >= _LIKELY:
            doubts.confirm(thing for thing in best.things if not now.trusted(thing))
        return doubts

    def _arrive(self, option: Option, problem: str, unconfirmed: bool) -> Plan:
        if problem:
            return self._close("give_up", "missed", problem)
        if option.confidence < _HOPELESS:
            return self._close("give_up", "missed", f"went to a poor guess: {self._standing()}")
        if len(option.things) == 2:
            self._ctx.crossed.append((option.things[0].centre, option.things[1].centre))
        doubts = {
            "it had no close look": unconfirmed,
            "it may not be the one meant": option.confidence < 0.7,
            "it fits the words poorly": option.fit < 0.15,
        }
        if len(option.things) == 1:
            distance = approach.distance_from(option.things[0], self._now.pose.xy)
            doubts[f"the robot got no nearer than {distance:.1f} m"] = distance > _AT_M + 0.35
            doubts["a wall may be in the way"] = not self._beside(option.things[0])
        why = [doubt for doubt, holds in doubts.items() if holds]
        return self._close(
            "arrive", "unsure" if why else "done", "; ".join([self._standing(), *why])
        )

    def _close(self, action: str, state: Literal["done", "unsure", "missed"], reason: str) -> Plan:
        leg, taken = self._ctx.leg, self._ctx.binding
        position = taken.position if taken else None
        self._ctx.finish_leg(
            LegReport(kind=leg.kind, text=leg.text, state=state, reason=reason, position=position)
        )
        self._start_leg()
        return Plan(action, reason)

    def _may_try(self, what: str, things: tuple[Track, ...], most: int) -> bool:
        key = (what, things)
        self._tries[key] = self._tries.get(key, 0) + 1
        return self._tries[key] <= most

    def _standing(self) -> str:
        """Where the leg stands, in words."""
        best = self._ctx.binding
        if not best:
            return f"no {' and '.join(p.name for p in self._ctx.leg.phrases)} seen yet"
        things = " and ".join(
            f"the {t.name} at ({t.centre[0]:.1f}, {t.centre[1]:.1f})" for t in best.things
        )
        return f"{best.confidence:.0%} sure of {things}"
