"""The mission's knowledge weighed at one moment: the terrain, the choices and the keep-outs."""

import math
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from agent_node.deciding.ctx import Ctx
from agent_node.deciding.view_gain import Eye, Interests
from agent_node.objects.track import BELIEVED, Track
from agent_node.resolving.binding import bind
from agent_node.resolving.choice import Choice, Option
from agent_node.resolving.clauses import Clauses
from agent_node.resolving.unseen import Unseen
from agent_node.routing.challenge_base import standoff_for
from agent_node.routing.keep_outs import KeepOut
from agent_node.routing.route_map import Terrain, away_from, route_length
from sightline.geometry import Array, Pose
from sightline.instruction import Constraint
from sightline.records import Thing

# What other doubts count for beside this leg's, in a look that is being taken anyway.
_LATER = 0.35
_KEEP_OUTS = 1.8  # a crossing cannot be undone
_KEEP_OUT_RISK = 0.05


class Situation:
    def __init__(self, ctx: Ctx, pose: Pose, eye: Eye) -> None:
        self.ctx, self.pose, self._eye = ctx, pose, eye
        self._survey()
        before = [(zone.region, zone.chance) for zone in ctx.avoid]
        self._locate_keep_outs()
        if before != [(zone.region, zone.chance) for zone in ctx.avoid]:
            self._survey()

    def choice(self, constraint: Constraint) -> Choice:
        ctx = self.ctx
        if constraint not in self._choices:
            if ctx.uses("clauses"):
                choice = Clauses(ctx.memory, self._unseen, ctx.trail[0]).choose(constraint)
            else:
                held = ctx.binding if constraint is ctx.leg else None
                limit = ctx.settings.mission.relation_max_m
                choice = bind(constraint, held, ctx.memory, self._unseen, limit)
            self._choices[constraint] = choice
        return self._choices[constraint]

    def interests(self) -> Interests:
        return Interests(self._unseen, self._eye)

    def safe_length(self, route: Array) -> float:
        """How far the route can be driven before it may well meet a keep-out not yet seen."""
        points, risk = route[::2], np.zeros(len(route[::2]))
        for constraint in self.ctx.watched_keep_outs:
            ends, chance = np.split(self.choice(constraint).elsewhere, [4], axis=1)
            reach = self.ctx.settings.mission.keep_out_m if len(constraint.phrases) == 1 else 0.2
            lines = np.linspace(ends[:, :2], ends[:, 2:], 1 if len(constraint.phrases) == 1 else 12)
            met = np.any([cdist(points, line) < reach for line in lines], axis=0)
            risk += np.maximum.accumulate(met, axis=0) @ chance[:, 0]
        risky = np.flatnonzero(risk > _KEEP_OUT_RISK)
        return route_length(points[: risky[0] + 1]) if len(risky) else math.inf

    def all_doubts(self) -> Interests:
        """Everything that a picture could settle."""
        ctx = self.ctx
        interests = self.interests().add(self.choice(ctx.leg))
        for constraint in ctx.watched_keep_outs:
            interests.add(self.choice(constraint), _KEEP_OUTS, samples=100)
        if ctx.uses("memory") and ctx.uses("sightings"):
            for leg in ctx.later_legs[:3]:
                interests.add(self.choice(leg), _LATER, samples=80)
        return interests

    @cached_property
    def reachable(self) -> Array:
        """The places that the base can be sent to, less those that it was sent to in vain."""
        terrain = self.terrain
        usable = terrain.outside_zones & away_from(self.ctx.spent, terrain.xy, 0.45)
        roomy = terrain.clearance[terrain.cells] >= standoff_for(self.ctx.settings.robot)
        return np.asarray(usable & roomy)

    @cached_property
    def stops(self) -> Array:
        """Those of them that are known to be free floor."""
        return np.asarray(self.reachable & self.terrain.known[self.terrain.cells])

    def things(self) -> tuple[Thing, ...]:
        """What is believed, for people to see."""
        ctx = self.ctx
        bound = ctx.binding.things if ctx.binding else ()
        targets = {phrase.name for phrase in ctx.leg.phrases}
        now = {p.name for c in (ctx.leg, *ctx.instruction.keep_outs) for p in c.walk()}

        def describe(track: Track) -> Thing:
            asked = ctx.step in track.asked_in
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
        return tuple(describe(track) for track in tracks if track.belief > 0.1)

    def trusted(self, track: Track) -> bool:
        """Boxed during this very leg, which a sighting never is; with memory, from close by."""
        legs = track.confirmed_in if self.ctx.uses("memory") else track.asked_in
        return self.ctx.step in legs

    def _survey(self) -> None:
        ctx = self.ctx
        self.terrain = Terrain(ctx.floor, ctx.settings.robot, self.pose.xy, ctx.avoid, ctx.crossed)
        self._unseen = Unseen(self.terrain, ctx.coverage, ctx.hints())
        self._choices: dict[Constraint, Choice] = {}

    def _locate_keep_outs(self) -> None:
        """A located keep-out stays, unless a closer look shows that its objects are not there."""
        ctx = self.ctx
        zones = [
            self._zone(zone.constraint, zone.things, 1.0) if zone.things else zone
            for zone in ctx.avoid
            if zone.firm and all(thing.belief > BELIEVED for thing in zone.things)
        ]
        for constraint in ctx.watched_keep_outs:
            options = sorted(self.choice(constraint).options, key=lambda option: -option.chance)
            for option in options[:5]:
                located = option.fit > 0.45 and option.confidence > 0.6
                chance = 1.0 if located else min(option.chance + 0.2 * option.fit, 0.9)
                if chance > 0.01 and not any(_same(option, zone) for zone in zones):
                    zones.append(self._zone(constraint, option.things, round(chance, 2)))
        ctx.avoid = zones

    def _zone(self, constraint: Constraint, things: tuple[Track, ...], chance: float) -> KeepOut:
        return KeepOut.around(constraint, things, chance, self.ctx.floor, self.ctx.settings)


def _same(option: Option, zone: KeepOut) -> bool:
    return len(option.things) == len(zone.things) and all(
        any(math.dist(thing.centre, other.centre) < 0.2 for other in zone.things)
        for thing in option.things
    )
