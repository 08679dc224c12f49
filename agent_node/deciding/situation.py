"""The mission's knowledge weighed at one moment: the terrain, the choices and the keep-outs."""

from functools import cached_property

import numpy as np

from agent_node.deciding import budget
from agent_node.deciding.budget import Spent
from agent_node.deciding.ctx import Ctx
from agent_node.deciding.eye import Eye
from agent_node.deciding.hazards import Hazards
from agent_node.deciding.meaning import choose
from agent_node.deciding.time_limit import time_limit_s
from agent_node.deciding.view_gain import Interests
from agent_node.deciding.zones import locate_keep_outs
from agent_node.objects.track import BELIEVED, Track
from agent_node.resolving.choice import Choice
from agent_node.resolving.room_words import to_box
from agent_node.resolving.unseen import Unseen
from agent_node.routing.challenge_base import standoff_for
from agent_node.routing.keep_outs import KeepOut
from agent_node.routing.route_map import Terrain, away_from
from sightline.geometry import Array, Pose
from sightline.instruction import Constraint
from sightline.records import Thing

# What other doubts count for beside this leg's, in a look that is being taken anyway.
_LATER_WEIGHT, _LATER_SAMPLES, _LATER_LEGS = 0.8, 80, 3
_KEEP_OUT_WEIGHT, _KEEP_OUT_SAMPLES = 1.8, 100  # a crossing cannot be undone
_HAZARD_WEIGHT = 3.0  # on top of that, for one beside the route

_FAILED_GOAL_M = 0.45  # no goal is sent this near one that failed
_SHOWN_BELIEF = 0.1


class Situation:
    """It only reads `ctx`. `Policy.decide` adopts its keep-outs and its choice."""

    def __init__(self, ctx: Ctx, pose: Pose, eye: Eye) -> None:
        self.ctx, self.pose, self._eye = ctx, pose, eye
        self.unseen = self._survey(ctx.avoid)
        self._choices: dict[Constraint, Choice] = {}
        self.keep_outs = locate_keep_outs(ctx, self.choice)
        # Keep-outs change the terrain, which changes where an unseen thing can be.
        self.zones_have_changed = _outlines(self.keep_outs) != _outlines(ctx.avoid)
        if self.zones_have_changed:
            self.unseen, self._choices = self._survey(self.keep_outs), {}

    @property
    def terrain(self) -> Terrain:
        return self.unseen.terrain

    def choice(self, constraint: Constraint) -> Choice:
        if constraint not in self._choices:
            self._choices[constraint] = choose(self.ctx, self.unseen, constraint)
        return self._choices[constraint]

    def in_hand(self, spent: Spent) -> tuple[float, float]:
        """The seconds and the calls that this leg may still use."""
        ctx = self.ctx
        found = sum(
            all(any(t.belief > BELIEVED for t in ctx.memory.of(p.name)) for p in to_box(leg))
            for leg in ctx.later_legs
        )
        reserve = budget.reserve_for(len(ctx.later_legs) - found, found)
        limit_s = time_limit_s(ctx.settings.mission, ctx.instruction.legs[: ctx.leg_number])
        limits = ctx.settings.mission.model_copy(update={"time_limit_s": limit_s})
        terms = spent, ctx.leg_state.spent_before or spent, reserve, limits
        return budget.seconds_in_hand(*terms), budget.calls_in_hand(*terms)

    def interests(self) -> Interests:
        return Interests(self.unseen, self._eye, self.ctx.awaiting, self.ctx.leg_number)

    @cached_property
    def hazards(self) -> Hazards:
        choices = {keep_out: self.choice(keep_out) for keep_out in self.ctx.watched_keep_outs}
        return Hazards(choices, self.unseen, self.ctx.settings.mission.keep_out_m)

    def all_doubts(self) -> Interests:
        """Everything that a picture could settle."""
        ctx = self.ctx
        interests = self.interests().add(self.choice(ctx.leg))
        for constraint in ctx.watched_keep_outs:
            interests.add(self.choice(constraint), _KEEP_OUT_WEIGHT, _KEEP_OUT_SAMPLES)
        if (route := ctx.leg_state.risky_route) is not None:
            interests.add(self.hazards.beside(route), _HAZARD_WEIGHT, _KEEP_OUT_SAMPLES)
        return self.add_later_legs(interests, _LATER_WEIGHT)

    def add_later_legs(self, interests: Interests, weight: float) -> Interests:
        """Their doubts, if what a picture shows of them is asked about and kept."""
        ctx = self.ctx
        if ctx.strategies.asks_ahead and ctx.strategies.retention.spans_legs:
            for leg in ctx.later_legs[:_LATER_LEGS]:
                interests.add(self.choice(leg), weight, _LATER_SAMPLES)
        return interests

    @cached_property
    def reachable(self) -> Array:
        """The places that the base can be sent to, less those that it was sent to in vain."""
        terrain = self.terrain
        usable = terrain.outside_zones & away_from(
            self.ctx.failed_goals, terrain.xy, _FAILED_GOAL_M
        )
        roomy = terrain.clearance[terrain.cells] >= standoff_for(self.ctx.settings.robot)
        return np.asarray(usable & roomy)

    @cached_property
    def stops(self) -> Array:
        """Those of them that are known to be free floor."""
        return np.asarray(self.reachable & self.terrain.known[self.terrain.cells])

    def things(self) -> tuple[Thing, ...]:
        """What is believed, for people to see."""
        ctx = self.ctx
        binding = self.choice(ctx.leg).best
        bound = binding.things if binding else ()
        targets = {phrase.name for phrase in ctx.leg.phrases}
        now = {p.name for c in (ctx.leg, *ctx.instruction.keep_outs) for p in to_box(c)}

        def describe(track: Track) -> Thing:
            asked = ctx.leg_number in track.asked_in
            thing = Thing(
                name=track.name,
                role="anchor" if track.name in now - targets else "candidate" if asked else "lead",
                position=tuple(np.round(track.position, 3)),
                radius=round(track.radius, 3),
                belief=round(track.belief, 3),
            )
            if track in bound and self.trusted(track):
                return thing.model_copy(update={"role": "binding"})
            return thing

        tracks = (track for name in ctx.coverage.detectability for track in ctx.memory.of(name))
        return tuple(describe(track) for track in tracks if track.belief > _SHOWN_BELIEF)

    def trusted(self, track: Track) -> bool:
        """Whether this very leg has seen it well enough to bind it. A sighting never has."""
        return self.ctx.leg_number in self.ctx.strategies.retention.confirming_legs(track)

    def _survey(self, keep_outs: list[KeepOut]) -> Unseen:
        ctx = self.ctx
        robot, wary = ctx.settings.robot, bool(ctx.watched_keep_outs)
        terrain = Terrain(
            ctx.floor, robot, self.pose.xy, keep_outs, ctx.crossed, wary, ctx.refusals
        )
        layout = ctx.rough_layout if ctx.knows_rooms else None
        return Unseen(terrain, ctx.coverage, ctx.hints(), ctx.way_on(), layout)


def _outlines(zones: list[KeepOut]) -> list[tuple[object, float]]:
    return [(zone.region, zone.chance) for zone in zones]
