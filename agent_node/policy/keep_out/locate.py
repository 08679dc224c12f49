"""Where each keep-out is, or may be."""

import math
from collections.abc import Callable
from dataclasses import replace

from agent_node.belief.ctx import Ctx
from agent_node.objects.track import BELIEVED, Track
from agent_node.planning.drops import drop_zones
from agent_node.planning.keep_outs import KeepOut, bars_all
from agent_node.reference_resolution.choice import Choice, Option
from sightline.instruction import Constraint

_MOST_OPTIONS = 5  # for a keep-out that names one thing
_LOCATED_FIT, _LOCATED_CONFIDENCE = 0.45, 0.6
_RIVAL_FIT_SHARE = 0.2  # a thing that fits the words is given room, even if another fits better
_LEAST_CHANCE, _MOST_CHANCE = 0.01, 0.9  # for one that is only possible
_UNLIKELY, _APPROACH_M = 0.3, 0.8
_BY_THE_DESTINATION = 0.02  # the robot then enters it only as far as it must
_SAME_THING_M = 0.2
_OUT_OF_RANGE_M = 15.0  # of the sensors


def locate_keep_outs(ctx: Ctx, choice: Callable[[Constraint], Choice]) -> list[KeepOut]:
    """A located keep-out stays, unless a closer look shows that its objects are not there."""
    zones = [
        _zone(ctx, zone.constraint, zone.things, 1.0) if zone.things else zone
        for zone in ctx.avoid
        if _stays(ctx, zone)
    ]
    for constraint in ctx.watched_keep_outs:
        located = [zone for zone in zones if zone.constraint == constraint]
        zones += _new_zones(ctx, constraint, choice(constraint), located)
    zones += ctx.no_go.keep_outs(ctx.floor, ctx.track[-1])
    return [*zones, *drop_zones(ctx.floor.ground, ctx.settings.robot)]


def _stays(ctx: Ctx, zone: KeepOut) -> bool:
    is_located = zone.firm and not (zone.redrawn or zone.standing)
    return is_located and all(_stands(thing) and thing in ctx.memory for thing in zone.things)


def _new_zones(
    ctx: Ctx, constraint: Constraint, choice: Choice, located: list[KeepOut]
) -> list[KeepOut]:
    """One for each option that is likely enough, and has none yet."""
    options = sorted(choice.options, key=lambda option: -option.chance)
    is_open = not bars_all(constraint) and not any(zone.is_proven for zone in located)
    radius_m, zones = ctx.settings.robot.radius_m, list[KeepOut]()
    for option in options if bars_all(constraint) else options[:_MOST_OPTIONS]:
        chance = _chance(option, is_open)
        if option.region:
            zones.append(KeepOut.of_room(constraint, option.region, chance, ctx.track, radius_m))
        elif chance > _LEAST_CHANCE and not any(_same(option, zone) for zone in located + zones):
            zone = _eased_by_destination(ctx, option, _zone(ctx, constraint, option.things, chance))
            if zone.chance > _LEAST_CHANCE:
                zones.append(zone)
    return zones


def _eased_by_destination(ctx: Ctx, option: Option, zone: KeepOut) -> KeepOut:
    if option.chance <= _UNLIKELY and _bars_destination(ctx, zone):
        return replace(zone, chance=min(_chance(option), _BY_THE_DESTINATION))
    return zone


def _chance(option: Option, is_open: bool = False) -> float:
    """While what was taken for the keep-out may be a lookalike, any thing of its noun may be it."""
    if option.fit > _LOCATED_FIT and option.confidence > _LOCATED_CONFIDENCE:
        return 1.0
    fit = option.things[0].belief if is_open and len(option.things) == 1 else option.fit
    return round(min(option.chance + _RIVAL_FIT_SHARE * fit, _MOST_CHANCE), 2)


def _stands(thing: Track) -> bool:
    return thing.belief > BELIEVED and not thing.evidence.is_outvoted


def _zone(ctx: Ctx, constraint: Constraint, things: tuple[Track, ...], chance: float) -> KeepOut:
    """Far from the robot, neither a thing nor the map round it changes, so its zone is kept."""
    if all(math.dist(thing.centre, ctx.track[-1]) > _OUT_OF_RANGE_M for thing in things):
        for zone in ctx.avoid:
            if zone.things == things and zone.constraint == constraint:
                return replace(zone, chance=chance)
    return KeepOut.around(constraint, things, chance, ctx.floor, ctx.settings)


def _bars_destination(ctx: Ctx, zone: KeepOut) -> bool:
    """The speaker would hardly mean a keep-out that stands in the way of this very leg."""
    bound = ctx.leg_state.binding
    things = bound.things if bound and bound.confidence > _UNLIKELY else ()
    return any(zone.region.distance(thing.footprint) < _APPROACH_M for thing in things)


def _same(option: Option, zone: KeepOut) -> bool:
    return len(option.things) == len(zone.things) and all(
        any(math.dist(thing.centre, other.centre) < _SAME_THING_M for other in zone.things)
        for thing in option.things
    )
