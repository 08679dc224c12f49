"""The belief weighed at one moment: the costmap, what the words mean, the risks and the budget."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from shapely.geometry.base import BaseGeometry

from agent_node.belief.budget import Budget, Spent, time_limit_s
from agent_node.belief.ctx import Ctx
from agent_node.mapping.grid import distances
from agent_node.objects.all_in_view import Shown, fullest_picture, shown_together
from agent_node.objects.distinct import Individual
from agent_node.objects.track import BELIEVED, Track
from agent_node.planning.costmap import CostMap, away_from, route_length
from agent_node.planning.fit import standoff_for
from agent_node.planning.keep_outs import KeepOut
from agent_node.policy.attempts import Tried
from agent_node.policy.camera_geometry import CameraGeometry
from agent_node.policy.exploration.information_gain import GainField
from agent_node.policy.keep_out.locate import locate_keep_outs
from agent_node.policy.keep_out.risk import Hazards
from agent_node.policy.resolver_dispatch import choose
from agent_node.policy.tour.plan import TourPlan, plan_tour
from agent_node.policy.tour.samples import Samples
from agent_node.policy.tour.so_far import SoFar
from agent_node.policy.tour.territory import Territory
from agent_node.reference_resolution.choice import LIKELY, Choice, Option
from agent_node.reference_resolution.room_words import to_box
from agent_node.reference_resolution.unseen import Unseen
from sightline.geometry import Array, Pose
from sightline.instruction import Constraint
from sightline.views import View

LEAST_DRIVE_M = 0.45  # a base may take a nearer goal as reached

_WAY_BACK_FACTOR = 1.25  # on the time at full speed
_LAST_STOP_S = 12.0  # a look, and the turn for home, once a tour's time is found to be up


class Assessment:
    """It changes nothing. The executive has `ctx` adopt its keep-outs and its best option."""

    def __init__(
        self,
        ctx: Ctx,
        pose: Pose,
        camera: CameraGeometry,
        spent: Spent,
        tried: Tried,
        in_hand: Sequence[View] = (),  # pictures taken on the way, not yet shown to the model
    ) -> None:
        self.ctx, self.pose, self.camera = ctx, pose, camera
        self.spent, self.tried, self.in_hand = spent, tried, in_hand
        self.unseen = self._survey(ctx.avoid)
        self._choices: dict[Constraint, Choice] = {}
        self.keep_outs = locate_keep_outs(ctx, self.choice)
        # Keep-outs change the costmap, which changes where an unseen thing can be.
        self.zones_have_changed = _outlines(self.keep_outs) != _outlines(ctx.avoid)
        if self.zones_have_changed:
            self.unseen, self._choices = self._survey(self.keep_outs), {}

    @property
    def costmap(self) -> CostMap:
        return self.unseen.costmap

    def choice(self, constraint: Constraint | None = None) -> Choice:
        """What a constraint may mean; by default, this leg."""
        constraint = constraint or self.ctx.leg
        if constraint not in self._choices:
            self._choices[constraint] = choose(self.ctx, self.unseen, constraint, self.tried)
        return self._choices[constraint]

    @property
    def best(self) -> Option | None:
        return self.choice().best

    @property
    def is_a_count(self) -> bool:
        """A question with a yes or a no is one too."""
        return self.ctx.leg.kind in ("count", "exists")

    @cached_property
    def counted(self) -> list[Individual]:
        """Only what this mission has boxed. A remembered thing may have gone."""
        shown = self.all_in_view or fullest_picture(self._likely)
        more = len(shown) - len(self._placed)
        if more > 0 or (more and self.all_in_view):
            return [Individual(thing, view.lift.position[:2]) for thing, view in shown]
        return self._placed

    @cached_property
    def all_in_view(self) -> Shown:
        """The things of a count, if one picture has shown them all."""
        return shown_together(self.ctx.leg_state.totals, self._likely, len(self._placed))

    @cached_property
    def _placed(self) -> list[Individual]:
        things = self.ctx.memory.distinct(self.ctx.leg.phrases[0].name)
        return [one for one in things if one.track in self._likely]

    @cached_property
    def _likely(self) -> list[Track]:
        likely = (o.things[0] for o in self.choice().instances if o.confidence > LIKELY)
        return [*filter(_is_borne_out, likely)]

    def no_go_over(self, floor: BaseGeometry) -> KeepOut | None:
        """The standing zone, if any, that bars all of that floor."""
        return next((z for z in self.keep_outs if z.standing and z.region.covers(floor)), None)

    def trusted(self, track: Track) -> bool:
        """Whether this very leg has seen it well enough to bind it. A sighting never has."""
        ctx = self.ctx
        return ctx.leg_number in (track.confirmed_in if ctx.uses.memory else track.asked_in)

    @cached_property
    def budget(self) -> Budget:
        ctx, limits = self.ctx, self.ctx.settings.mission
        found = [
            all(any(t.belief > BELIEVED for t in ctx.memory.of(p.name)) for p in to_box(leg))
            for leg in ctx.later_legs
        ]
        limit_s = time_limit_s(limits, ctx.instruction.legs[: ctx.leg_number])
        at_start = ctx.leg_state.spent_before or self.spent
        if ctx.is_touring:  # its limits are its own, so later legs need no reserve
            limit_s, found = at_start.seconds + time_limit_s(limits, [ctx.leg]) - _LAST_STOP_S, []
        return Budget.of(self.spent, at_start, limit_s, self._most_calls, found)

    @property
    def may_call(self) -> bool:
        return self.spent.calls < self._most_calls

    @property
    def _most_calls(self) -> int:
        """For looks. One is kept for a question about a photo."""
        return self.ctx.most_calls - bool(self.ctx.leg.question)

    @cached_property
    def over_budget(self) -> bool:
        """Whether the leg must now go for its best guess. There is no going back on that."""
        if any(one.over_budget for one in self.tried.attempts):
            return True
        if not self.ctx.uses.economy:
            return not self.may_call
        drive_s, costmap = 0.0, self.costmap
        if best := self.best:
            there = best.things[0].front if best.things else best.position[:2]
            nearest = np.asarray(distances(costmap.xy, there).argmin())
            drive_s = float(costmap.seconds(nearest, self.ctx.settings.robot.speed_m_s))
            if self.ctx.is_touring:  # the way back may wind, and must not be cut off
                metres = route_length(costmap.route(int(nearest)))
                drive_s = max(drive_s, _WAY_BACK_FACTOR * metres / costmap.robot.speed_m_s)
        return self.budget.seconds < drive_s or self.budget.calls <= 0

    def field(self) -> GainField:
        """An empty one, for whatever a look is to settle."""
        number = self.ctx.leg_number
        return GainField(self.unseen, self.camera, self.ctx.pending.up_to(number), number)

    @cached_property
    def hazards(self) -> Hazards:
        choices = {keep_out: self.choice(keep_out) for keep_out in self.ctx.watched_keep_outs}
        return Hazards(choices, self.unseen, self.ctx.settings.mission.keep_out_m)

    @cached_property
    def reachable(self) -> Array:
        """The vertices that the base can be sent to, less those that it was sent to in vain."""
        costmap = self.costmap
        untried = away_from(self.ctx.failed_goals, costmap.xy, LEAST_DRIVE_M)
        roomy = costmap.at(costmap.clearance) >= standoff_for(self.ctx.settings.robot)
        return np.asarray(costmap.outside_zones & untried & roomy)

    @cached_property
    def stops(self) -> Array:
        """Those of them that are known to be free floor."""
        return np.asarray(self.reachable & self.costmap.at(self.costmap.known))

    @cached_property
    def territory(self) -> Territory:
        return Territory.of(self.ctx, self.unseen)

    @cached_property
    def tour(self) -> TourPlan:
        """What is left of this leg's, if it explores or patrols."""
        ctx = self.ctx
        awaited = [frame.view for one in ctx.pending.looks for frame in one.frames]
        so_far = SoFar.of(self.tried, [*awaited, *self.in_hand])
        end = None if ctx.later_legs or not self.best else self.best.position[:2]
        samples = Samples(self.territory, self.costmap, ctx.settings.sensor, so_far)
        return plan_tour(samples, self.costmap, self.stops, so_far, end)

    @property
    def summary(self) -> str:
        """Where the leg stands, in words."""
        if self.ctx.is_touring:
            return self.tour.summary(self.territory)
        best, phrases = self.best, self.ctx.leg.phrases
        if self.is_a_count:
            return f'{len(self.counted)} so far for "{phrases[0].name}"'
        if not best:
            return f"no {' and '.join(phrase.name for phrase in phrases)} seen yet"
        if not best.things:
            sure = "" if best.confidence == 1 else f"{best.confidence:.0%} sure of "
            return sure + best.label
        things = " and ".join(
            f"the {t.name} at ({t.centre[0]:.1f}, {t.centre[1]:.1f})" for t in best.things
        )
        return f"{best.confidence:.0%} sure of {things}"

    def _survey(self, keep_outs: list[KeepOut]) -> Unseen:
        ctx = self.ctx
        robot, wary = ctx.settings.robot, bool(ctx.watched_keep_outs)
        costmap = CostMap(
            ctx.floor, robot, self.pose.xy, keep_outs, ctx.crossed, wary, ctx.refusals
        )
        layout = ctx.rough_layout if ctx.knows_rooms else None
        way = (pointed := ctx.way_on()) and pointed.after(len(self.tried.viewpoints))
        return Unseen(costmap, ctx.coverage, ctx.hints(), way, layout)


def _outlines(zones: list[KeepOut]) -> list[tuple[object, ...]]:
    return [(zone.region, zone.chance, zone.standing and zone.way_out) for zone in zones]


def _is_borne_out(thing: Track) -> bool:
    """Misses from two spots outweigh one box, and clear misses as many clear boxes."""
    boxed, clear = [vote.boxed for vote in thing.evidence.votes], thing.evidence.clear_looks
    seen_once = boxed.count(True) < 2 <= boxed.count(False)
    denied = clear(boxed=False) >= max(clear(boxed=True), 2)
    return bool(thing.pictures) and not (seen_once or denied)
