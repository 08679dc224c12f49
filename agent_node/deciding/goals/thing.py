"""A goal beside a thing."""

import math

import numpy as np
import shapely

from agent_node.deciding.goals.goal import Goal
from agent_node.deciding.plan import Travel
from agent_node.objects.track import Track
from agent_node.routing import approach
from agent_node.routing.approach import Arrived, Blocked
from agent_node.routing.challenge_base import has_challenge_base, is_pressed
from agent_node.routing.leading import can_lead_far
from agent_node.routing.route_map import away_from
from sightline.geometry import ahead, bearing

_MOST_SIDLES, _MOST_SQUEEZES, _MOST_EDGINGS = 4, 3, 2
_FAILED_DRIVES, _EDGE_FROM_M, _EDGE_POINTS = 3, 2.6, 16
_WORTH_A_SQUEEZE_M = 0.15
# A base takes a nearer goal as reached.
_LEAST_DRIVE_M, _LEAST_CHALLENGE_DRIVE_M = 0.32, 0.45


class ThingGoal(Goal):
    @property
    def thing(self) -> Track:
        return self.option.things[0]

    def next_move(self) -> Travel | Arrived | Blocked:
        moment, thing = self.moment, self.thing
        now, terrain, router = moment.now, moment.now.terrain, moment.ctx.strategies.router
        distance = approach.distance_from(thing, now.pose.xy)
        if self._need_not_go and now.trusted(thing):
            return Arrived()
        if (distance <= terrain.reach.at and router.is_beside(now, thing)) or self._has_been_there:
            return Arrived()
        if self._is_hemmed_in and distance <= terrain.reach.at + _WORTH_A_SQUEEZE_M:
            return Arrived()
        place = router.place_by(now, thing, not now.trusted(thing) and not moment.leg.hurried)
        coarse = has_challenge_base(moment.ctx.settings.robot)
        least = _LEAST_CHALLENGE_DRIVE_M if coarse else _LEAST_DRIVE_M
        if place is not None and (
            math.dist(terrain.xy[place], now.pose.xy) < least
            or (coarse and self._is_no_nearer(place))
        ):
            place = self._sidle() if coarse else None
        stuck = place is None or moment.leg.detours >= _FAILED_DRIVES
        if coarse and stuck and (edge := self._edge_up(most=1)):
            return edge
        if place is None and coarse and distance > terrain.reach.at + _WORTH_A_SQUEEZE_M:
            place = self._squeeze()
            if place is None and (edge := self._edge_up(_MOST_EDGINGS)):
                return edge
        if place is not None:
            route = terrain.route(place)
            goes_on = moment.settled and moment.ctx.later_legs and moment.ctx.later_legs[0].phrases
            facing = None if goes_on else bearing(tuple(route[-1]), thing.centre)
            return Travel("approach", f"{moment.summary()}; driving up to it", route, facing)
        if distance < terrain.reach.near_enough:
            return Arrived()
        return Blocked(f"no way nearer than {distance:.1f} m was found")

    def doubts(self) -> list[str]:
        now, thing = self.moment.now, self.thing
        distance = approach.distance_from(thing, now.pose.xy)
        short = {
            f"the robot got no nearer than {distance:.1f} m": distance > now.terrain.reach.done,
            "a wall may be in the way": not now.ctx.strategies.router.is_beside(now, thing),
        }
        excused = self._need_not_go or self._has_been_there
        return [doubt for doubt, holds in short.items() if holds and not excused]

    def notes(self) -> list[str]:
        now = self.moment.now
        has_left = approach.distance_from(self.thing, now.pose.xy) > now.terrain.reach.done
        return ["the robot was beside it earlier in this leg"] * (has_left and self._has_been_there)

    @property
    def _has_been_there(self) -> bool:
        """During this leg, as before it went off to look at a rival."""
        now, thing, trail = self.moment.now, self.thing, np.array(self.moment.leg.trail)
        if not (now.ctx.is_on_the_way and now.trusted(thing)):
            return False
        near = trail[shapely.dwithin(thing.footprint, shapely.points(trail), now.terrain.reach.at)]
        return bool(approach.on_its_side(thing, now.terrain, near).any())

    @property
    def _is_hemmed_in(self) -> bool:
        """Each new start beside furniture takes the challenge's base nearer to it."""
        now, ctx = self.moment.now, self.moment.ctx
        return (
            has_challenge_base(ctx.settings.robot)
            and is_pressed(now.pose.xy, ctx.floor, ctx.settings.robot)
            and ctx.strategies.router.is_beside(now, self.thing)
        )

    @property
    def _need_not_go(self) -> bool:
        """The challenge marks a `find` by its box alone."""
        ctx = self.moment.ctx
        return ctx.leg.kind == "find" and has_challenge_base(ctx.settings.robot)

    def _is_no_nearer(self, place: int) -> bool:
        now, thing = self.moment.now, self.thing
        there, here = (
            approach.distance_from(thing, xy) for xy in (now.terrain.xy[place], now.pose.xy)
        )
        return there > here and now.ctx.strategies.router.is_beside(now, thing)

    def _edge_up(self, most: int) -> Travel | None:
        """Straight at it, from close by. The base's own planner keeps it off what is between."""
        tries, now, thing = self.moment.leg.tries, self.moment.now, self.thing
        distance, reach = approach.distance_from(thing, now.pose.xy), now.terrain.reach
        if not (
            distance < _EDGE_FROM_M
            and tries["edge up", self.option.things] < most
            and not self.moment.leg.hurried
            and can_lead_far(now.ctx.settings)
            and now.ctx.strategies.router.is_beside(now, thing)
        ):
            return None
        tries["edge up", self.option.things] += 1
        tries["sidle", self.option.things] -= 1  # to win back what a swerve may lose
        end = ahead(now.pose.xy, bearing(now.pose.xy, thing.centre), distance - reach.at)
        reason = f"{self.moment.summary()}; edging up to it"
        return Travel(
            "approach",
            reason,
            np.linspace(now.pose.xy, end, _EDGE_POINTS),
            edge_up_to=thing.footprint,
        )

    def _squeeze(self) -> int | None:
        """A nearer place with no room for a way point. The base may be led past it, and halted."""
        tries, now, terrain = self.moment.leg.tries, self.moment.now, self.moment.now.terrain
        if tries["squeeze", self.option.things] >= _MOST_SQUEEZES or not can_lead_far(
            now.ctx.settings
        ):
            return None
        tries["squeeze", self.option.things] += 1
        stops = terrain.outside_zones & terrain.known[terrain.cells]
        stops &= away_from(now.ctx.failed_goals, terrain.xy, _LEAST_DRIVE_M)
        place = approach.approach_place(self.thing, terrain, stops, own_side=True, will_look=False)
        return None if place is None or self._is_no_nearer(place) else place

    def _sidle(self) -> int | None:
        """The challenge's base stops short of every goal, and can edge nearer by going sideways."""
        tries, now = self.moment.leg.tries, self.moment.now
        if tries["sidle", self.option.things] >= _MOST_SIDLES:
            return None
        tries["sidle", self.option.things] += 1
        return approach.sidle_place(self.thing, now.terrain, now.reachable)
