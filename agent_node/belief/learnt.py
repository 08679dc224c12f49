"""What a mission adds to its place."""

import math

from agent_node.belief.ctx import Ctx
from agent_node.place import fading
from agent_node.place.limits import within_limits
from agent_node.place.packing import pack
from agent_node.place.recall import Learnt
from agent_node.place.searches import with_searches
from agent_node.place.things import worth_keeping
from sightline.geometry import Pose
from sightline.instruction import QUESTIONS, Instruction
from sightline.place import Errand, Place, RoomWord

_DROVE_M = 0.5
_ROOM_WORD_M = 1.0  # one word is kept for each square of this size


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
        "errand": Errand(
            at=now, start=began, end=end, arrival=ctx.arrival, question=_question(ctx)
        ),
    }
    if ctx.uses.memory:
        ctx.memory.things.recall((t, fading.share_left(t, now)) for t in before.things)
        changes["things"], crops = worth_keeping(ctx.memory, now)
        changes["crops"] = (*before.crops, *crops)
        frame = ctx.recall.frame_in_use
        changes["searches"] = with_searches(before.searches, ctx.coverage, ctx.asked, now, frame)
    return ctx.recall.learnt(within_limits(before.model_copy(update=changes)))


def _question(ctx: Ctx) -> Instruction | None:
    """The last one that the mission was asked, with the keep-outs that held for it."""
    asked = [leg for leg in ctx.instruction.legs if leg.kind in QUESTIONS]
    return ctx.instruction.model_copy(update={"legs": (asked[-1],)}) if asked else None
