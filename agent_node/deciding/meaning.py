"""Which resolver a constraint goes to."""

from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from agent_node.deciding import remembering
from agent_node.deciding.ctx import Ctx
from agent_node.deciding.rounds import still_to_visit
from agent_node.deciding.strategies.full import Posterior
from agent_node.resolving import named
from agent_node.resolving.choice import Choice, Option
from agent_node.resolving.clauses import Clauses
from agent_node.resolving.doorways import choose_doorway, is_about_a_doorway
from agent_node.resolving.moves import MOVES, choose_move
from agent_node.resolving.room_words import is_about_a_room
from agent_node.resolving.unseen import Unseen
from sightline.geometry import Pose, bearing
from sightline.instruction import Constraint, Phrase
from sightline.place import Name

_AT_A_NAME = ("goto", "pass_near", "avoid_near")


def choose(ctx: Ctx, unseen: Unseen, constraint: Constraint) -> Choice:
    """What it may mean, given all that is known. It may be a later leg, or a keep-out."""
    names = {phrase: ctx.recall.named(phrase) for phrase in constraint.walk() if phrase.is_named}
    if constraint.kind in _AT_A_NAME and (name := names.get(constraint.phrases[0])):
        return _named_choice(ctx, constraint, name)
    if is_about_a_room(constraint):  # whatever the policy: the baseline has no way of its own
        start = ctx.leg_state.trail[0]
        return Clauses(ctx.memory, unseen, start, layout=ctx.layout).choose(constraint)
    course, current = ctx.leg_state.course, constraint == ctx.leg
    if constraint.kind in MOVES:  # a later one depends on where the legs before it end
        return choose_move(constraint, course, ctx.errand_start) if course and current else Choice()
    resolver = Posterior() if names else ctx.strategies.resolver  # nor has it any for a name
    choice = resolver.choose(ctx, unseen, constraint)
    for phrase in constraint.phrases if names else ():
        for region in named.containers(phrase, ctx.layout()):
            _confine(choice, constraint, phrase, region, unseen)
    if constraint.kind in ("count", "exists"):
        return replace(choice, options=[], instances=choice.options)
    if current and constraint.kind == "visit_each":
        return still_to_visit(choice, ctx.leg_state.visits, unseen.terrain)
    if current and course and is_about_a_doorway(constraint):
        held = ctx.leg_state.binding if ctx.leg_state.tries["drive", ()] else None
        return choose_doorway(constraint, unseen.terrain, course.leg, choice, held)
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
        yaw = name.yaw if constraint.kind == "goto" else None
        pose = Pose(*name.position, bearing(start, name.position) if yaw is None else yaw)
    return Choice([Option((), 1.0, 1.0, 1.0, pose=pose, region=region, label=name.name)])


def _confine(
    choice: Choice, constraint: Constraint, phrase: Phrase, region: BaseGeometry, unseen: Unseen
) -> None:
    """Only that floor is worth searching. What cannot be reached of it may hold anything."""
    choice.options = [option for option in choice.options if option.chance]  # and no guess outside
    if phrase.name in choice.unseen:
        choice.unseen[phrase.name] *= named.places_in(region, unseen.terrain)
    if constraint.kind in ("count", "exists", "visit_each"):
        row = (*region.centroid.coords[0] * 2, named.out_of_reach(region, unseen))
        choice.elsewhere = np.vstack([choice.elsewhere, row])


def needs_a_look(ctx: Ctx) -> bool:
    """Whether this leg cannot begin until the model has been asked about something."""
    asked = ctx.visited or ctx.awaited.looks
    return not asked and names_things(ctx) and not remembering.knows_the_floor(ctx)


def names_things(ctx: Ctx) -> bool:
    """Whether a look could help this leg. A move, or a user's name, has nothing to box."""
    return any(not p.is_named for c in (ctx.leg, *ctx.watched_keep_outs) for p in c.phrases)
