"""Which resolver a constraint goes to."""

from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from agent_node.belief.ctx import Ctx
from agent_node.policy.attempts import Tried
from agent_node.policy.tour.territory import choose_tour
from agent_node.reference_resolution import named
from agent_node.reference_resolution.baseline_resolver import bind
from agent_node.reference_resolution.choice import Choice, Option
from agent_node.reference_resolution.clauses import Clauses
from agent_node.reference_resolution.doorways import choose_doorway, is_about_a_doorway
from agent_node.reference_resolution.in_sight import in_sight
from agent_node.reference_resolution.moves import choose_move, is_a_move
from agent_node.reference_resolution.room_words import is_about_a_room
from agent_node.reference_resolution.spots import Standpoint
from agent_node.reference_resolution.told_which import as_told, is_about_one_thing
from agent_node.reference_resolution.unseen import Unseen
from agent_node.reference_resolution.visiting import still_to_visit
from sightline.geometry import Pose, bearing
from sightline.instruction import SIGHTS, TOLD, TOURS, Constraint, Phrase
from sightline.language.labels import label_fits
from sightline.place import Name

_AT_A_NAME = ("goto", "pass_near", "avoid_near", "face", *SIGHTS)
_WALL_M = 0.5  # in from a barred room's edge, so that what is next door is not barred with it


def choose(ctx: Ctx, unseen: Unseen, constraint: Constraint, tried: Tried) -> Choice:
    """What it may mean, given all that is known. It may be a later leg, or a keep-out."""
    state, is_current = ctx.leg_state, constraint == ctx.leg
    if constraint.kind in TOLD and not (constraint.kind == "where" and constraint.phrases):
        return Choice()  # it has no goal. A room that is not known is looked for.
    if constraint.kind in TOURS:
        return choose_tour(ctx, unseen) if is_current else Choice()
    if constraint.kind in _AT_A_NAME and (name := _name_of(ctx, constraint.phrases)):
        return _named_choice(ctx, constraint, name)
    if is_about_a_room(constraint):  # whatever the policy: the baseline has no way of its own
        where = state.trail[0], _standpoint(ctx, constraint)
        return Clauses(ctx.memory, unseen, *where, layout=ctx.layout).choose(constraint)
    if is_a_move(constraint):  # a later one depends on where the legs before it end
        course = state.course if is_current else None
        return choose_move(constraint, course, ctx.errand_start) if course else Choice()
    choice = _among_things(ctx, unseen, constraint)
    if is_about_one_thing(constraint) and (spot := ctx.recall.meant_by(constraint)):
        choice = as_told(choice, spot)
    if constraint.kind in ("count", "exists"):
        return replace(choice, options=[], instances=choice.options)
    return _given_what_was_tried(ctx, unseen, choice, tried) if is_current else choice


def _name_of(ctx: Ctx, phrases: tuple[Phrase, ...]) -> Name | None:
    return ctx.recall.named(phrases[0]) if phrases and phrases[0].is_named else None


def _among_things(ctx: Ctx, unseen: Unseen, constraint: Constraint) -> Choice:
    has_names = any(phrase.is_named for phrase in constraint.walk())
    has_picks = any(phrase.picks for phrase in constraint.walk())
    if not (has_names or has_picks or ctx.uses.clauses):  # the baseline has no way for those
        held = ctx.leg_state.binding if constraint is ctx.leg else None
        return bind(constraint, held, ctx.memory, unseen, ctx.settings.mission.relation_max_m)
    barred = _barred(ctx) if constraint in ctx.instruction.legs else []
    where = ctx.leg_state.trail[0], _standpoint(ctx, constraint)
    asks = constraint.is_about_all
    choice = Clauses(ctx.memory, unseen, *where, barred, ctx.layout, asks).choose(constraint)
    for phrase in constraint.phrases if has_names else ():
        for region in named.containers(phrase, ctx.layout()):
            _confine(choice, constraint, phrase, region, unseen)
    return choice


def _standpoint(ctx: Ctx, constraint: Constraint) -> Standpoint:
    """A leg's sides are those of where it begins, and a keep-out's of where it was said."""
    course = ctx.leg_state.course
    if course is None:
        return Standpoint(Pose(*ctx.leg_state.trail[0], 0.0))
    if constraint in ctx.instruction.keep_outs:
        return Standpoint(course.leg if course.jumped else course.start)
    earlier = zip(ctx.instruction.legs, ctx.done, strict=False)
    been_to = [(leg, done.position) for leg, done in earlier if done.state != "missed"]
    errand = ctx.recall.place.errand if ctx.recall.place else None
    if errand and errand.arrival and not any(leg.nouns == constraint.nouns for leg, _ in been_to):
        been_to = [(errand.arrival.instruction.legs[0], errand.arrival.position)]
    alike = (at for leg, at in been_to if at and _are_akin(leg, constraint))
    return Standpoint(course.leg, tuple((x, y) for x, y, _ in alike))


def _are_akin(leg: Constraint, other: Constraint) -> bool:
    pairs = ((one, phrase.noun) for one in leg.nouns for phrase in other.walk())
    return any(label_fits(a, b) or label_fits(b, a) for a, b in pairs)


def _given_what_was_tried(ctx: Ctx, unseen: Unseen, choice: Choice, tried: Tried) -> Choice:
    """An instance is visited once, and a doorway that the robot has made for is kept."""
    leg, state = ctx.leg, ctx.leg_state
    if leg.kind == "face":
        return in_sight(choice, leg.phrases[0], unseen.costmap)
    if leg.visits_each:
        return still_to_visit(choice, tried.visits, unseen.costmap)
    if state.course and is_about_a_doorway(leg):
        has_set_off = any(not one.action.things for one in tried.finished("passage", "goal"))
        held = state.binding if has_set_off else None
        return choose_doorway(leg, unseen.costmap, state.course.leg, choice, held)
    return choice


def _named_choice(ctx: Ctx, constraint: Constraint, name: Name) -> Choice:
    start, shape = ctx.leg_state.trail[0], named.shape_of(name)
    region, pose = None if name.position else shape, None
    if name.position and constraint.kind == "avoid_near":
        region = shape.buffer(ctx.settings.mission.keep_out_m)
        if named.is_a_rooms(name):
            room = named.floor_of(name, ctx.layout(), whole_room=True)
            # Until its walls are mapped, a room runs on into the one that the robot is in.
            region = region if shapely.contains_xy(room, *ctx.track[0]) else region | room
    elif name.position:
        yaw = name.yaw if constraint.kind in ("goto", *SIGHTS) else None
        pose = Pose(*name.position, bearing(start, name.position) if yaw is None else yaw)
    return Choice([Option((), 1.0, 1.0, 1.0, pose=pose, region=region, label=name.name)])


def _confine(
    choice: Choice, constraint: Constraint, phrase: Phrase, region: BaseGeometry, unseen: Unseen
) -> None:
    """Only that floor is worth searching. What cannot be reached of it may hold anything."""
    choice.options = [option for option in choice.options if option.chance]  # and no guess outside
    inside = named.vertices_in(region, unseen.costmap)
    choice.floor = choice.floor * inside
    if phrase.name in choice.unseen:
        choice.unseen[phrase.name] *= inside
    if constraint.is_about_all:
        row = (*region.centroid.coords[0] * 2, named.out_of_reach(region, unseen))
        choice.elsewhere = np.vstack([choice.elsewhere, row])


def _barred(ctx: Ctx) -> list[BaseGeometry]:
    """A leg does not mean what a keep-out does, or a thing in a room that is barred."""
    firm = [zone for zone in ctx.avoid if zone.firm]
    things = [zone.core for zone in firm if len(zone.things) == 1]
    return things + [zone.core.buffer(-_WALL_M) for zone in firm if zone.way_out]
