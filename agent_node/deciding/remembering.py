"""A mission's `Ctx` and the place: taking up what is remembered, and adding what was learnt."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from agent_node.objects.naming import moves_by_itself
from agent_node.objects.recalled import RecalledTrack
from agent_node.place import fading
from agent_node.place.limits import within_limits
from agent_node.place.packing import pack, unpack
from agent_node.place.recall import Learnt
from agent_node.place.searches import restore_searches, with_searches
from agent_node.place.things import recall_things, worth_keeping
from agent_node.resolving.choice import Option
from sightline.geometry import Pose
from sightline.place import Arrival, Errand, Place, RoomWord

if TYPE_CHECKING:
    from agent_node.deciding.ctx import Ctx

_BELIEVED = 0.6
_DROVE_M = 0.5
_ROOM_WORD_M = 1.0  # one word is kept for each square of this size
_SAME_THING_M = 0.5


def take_up(ctx: Ctx) -> None:
    """Fill in, from the place that fits, whatever the mission has not seen for itself."""
    rule_out(ctx)
    place = ctx.recall.place
    if not (place and place.floor):
        return
    ctx.floor.restore(unpack(place.floor))
    if ctx.strategies.retention.spans_legs:
        crowded = match_things(ctx)
        restore_searches(ctx.coverage, place.searches, ctx.asked, ctx.recall.now)
        living = [name for name, phrase in ctx.asked.items() if moves_by_itself(phrase.noun)]
        ctx.coverage.forget([*sorted(_barred(ctx) & ctx.asked.keys()), *crowded, *living])


def match_things(ctx: Ctx) -> list[str]:
    """Make candidates of the place's things. Returns the names that have too many."""
    place, now = ctx.recall.place, ctx.recall.now
    if not (place and place.floor and ctx.strategies.retention.spans_legs):
        return []
    return recall_things(ctx.memory, place.things, ctx.asked, _barred(ctx), ctx.track[-1], now)


def _barred(ctx: Ctx) -> set[str]:
    return {phrase.name for keep_out in ctx.instruction.keep_outs for phrase in keep_out.walk()}


def _has_new_words(ctx: Ctx, place: Place) -> bool:
    """Whether the glossary, which comes with the first answer, may find things in the place."""
    unmatched = any(name != p.noun or not ctx.memory.of(name) for name, p in ctx.asked.items())
    return unmatched and ctx.needs_glossary and any(thing.appearance for thing in place.things)


def knows_the_floor(ctx: Ctx) -> bool:
    """Whether a first look all round would only show what the place holds already."""
    place = ctx.recall.place
    if not (place and place.floor and ctx.strategies.retention.spans_legs):
        return False
    return not _has_new_words(ctx, place)


def is_recalled(option: Option | None) -> bool:
    """Whether its things are known from earlier missions. Pictures on the way there add little."""
    return bool(option and option.things and all(thing.records for thing in option.things))


def rule_out(ctx: Ctx) -> None:
    """Hide the things that the user has said this leg's words do not mean."""
    ctx.memory.ruled_out = {
        leg.phrases[0].name: spots
        for leg in ctx.instruction.legs[len(ctx.done) :][:1]
        if (spots := ctx.recall.not_meant_by(leg))
    }


def drop_gone(ctx: Ctx, name: str) -> None:
    """After a look. A thing that has been moved may be anywhere, so earlier searches are void."""
    gone = ctx.memory.drop_gone(name, ctx.leg_state.approached)
    if any(_was_believed(lost) for lost in gone):
        ctx.coverage.forget([name])


def gone_note(ctx: Ctx) -> str:
    """Which of this leg's remembered things are not where they were, in words."""
    names = {phrase.name for phrase in ctx.leg.walk()}
    return "; ".join(
        "the {} that was at ({:.1f}, {:.1f}) is gone from there".format(lost.name, *lost.centre)
        for lost in ctx.memory.gone
        if lost.name in names and _was_believed(lost)
        if not any(
            track.pictures and math.dist(track.position, lost.position) < _SAME_THING_M
            for track in ctx.memory.of(lost.name)
        )
    )


def _was_believed(lost: RecalledTrack) -> bool:
    return lost.first_belief >= min(_BELIEVED, lost.best.sensor.done_belief)


def arrival_at_binding(ctx: Ctx) -> Arrival | None:
    binding = ctx.leg_state.binding
    if not (binding and len(binding.things) == 1):
        return None
    rest = ctx.instruction.model_copy(update={"legs": ctx.instruction.legs[len(ctx.done) :]})
    return Arrival(position=binding.position, instruction=rest)


def last_arrival(ctx: Ctx) -> Arrival | None:
    """The thing that the robot last arrived at, or else the one that it is heading for."""
    return ctx.arrival or arrival_at_binding(ctx)


def learnt(ctx: Ctx, start: Pose, end: Pose) -> Learnt:
    before, now = ctx.recall.place or Place(), ctx.recall.now
    words = {word.xy: word for word in before.rooms}
    for visit in ctx.visited:
        if visit.room:
            x, y = visit.xy
            near = (xy for xy in list(words) if math.dist(xy, visit.xy) < _ROOM_WORD_M)
            words.pop(next(near, (x, y)), None)
            words[x, y] = RoomWord(xy=(x, y), kind=visit.room)
    drove = any(math.dist(start.xy, xy) > _DROVE_M for xy in ctx.track)
    began = start if drove else ctx.errand_start
    changes: dict[str, object] = {
        "floor": pack(ctx.floor.save()),
        "rooms": tuple(words.values()),
        "ruled_out": ctx.recall.ruled_out,
        "errand": Errand(at=now, start=began, end=end, arrival=last_arrival(ctx)),
    }
    if ctx.strategies.retention.spans_legs:
        ctx.memory.things.recall((t, fading.share_left(t, now)) for t in before.things)
        changes["things"], crops = worth_keeping(ctx.memory, now)
        changes["crops"] = (*before.crops, *crops)
        changes["searches"] = with_searches(before.searches, ctx.coverage, ctx.asked, now)
    return ctx.recall.learnt(within_limits(before.model_copy(update=changes)))
