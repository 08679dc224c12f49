"""What to ask the model, given where the mission stands."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from agent_node.deciding.view_gain import is_fair
from agent_node.objects.track import Track
from agent_node.resolving.room_words import is_about_a_room, to_box
from sightline.instruction import Constraint, Phrase
from sightline.records import Crop, GroundingRequest, LaterStep, Wanted

if TYPE_CHECKING:
    from agent_node.deciding.ctx import Ctx

_VISITS_SHOWN = 10


def about_a_look(
    ctx: Ctx, leg_number: int, request_id: str, look: str, pictures: int
) -> GroundingRequest:
    leg = ctx.instruction.legs[leg_number - 1]
    candidates = _wanted([p for p in leg.phrases if p.is_thing] or to_box(leg))
    named = [phrase for c in (leg, *ctx.watched_keep_outs) for phrase in to_box(c)]
    searched = dict.fromkeys(v.here for v in ctx.visited if v.step == leg_number and v.here)
    return GroundingRequest(
        id=request_id,
        look=look,
        pictures=pictures,
        instruction=ctx.instruction.text,
        step=leg_number,
        step_text=leg.text,
        candidates=candidates,
        anchors=_wanted(named, but={wanted.name for wanted in candidates}),
        later=_to_sight(ctx, leg_number, named) if ctx.strategies.asks_ahead else (),
        done=tuple(report.text for report in ctx.done),
        visited=tuple(searched)[-_VISITS_SHOWN:],
        leads=tuple(lead.what for lead in ctx.leads(leg_number)),
        survey=_worth_a_survey(ctx, leg_number),
        way=leg_number != ctx.leg_number or not is_fair(ctx.leg_state.binding),
        glossary=_wanted(ctx.asked.values()) if ctx.needs_glossary else None,
    )


def about_crops(ctx: Ctx, things: Sequence[Track], request_id: str) -> GroundingRequest:
    look = ctx.awaited.held[things[0].latest.picture[0]]
    nouns = {name: phrase.noun for name, phrase in ctx.asked.items()}
    crops = tuple(
        Crop(name=b.name, noun=nouns.get(b.name, b.name), image_index=b.image_index, box=b.box)
        for b in (thing.latest.detection for thing in things)
    )
    return look.model_copy(update={"id": request_id, "crops": crops, "glossary": None})


def _worth_a_survey(ctx: Ctx, leg_number: int) -> bool:
    """Each box takes time, so what else is in view is asked only if something will use it."""
    to_come = (*ctx.instruction.legs[leg_number - 1 :], *ctx.watched_keep_outs)
    return (
        (ctx.recall.is_kept and ctx.strategies.retention.spans_legs)
        or ctx.leg_state.second_try_at is not None  # to say what was found instead
        or any(map(_speaks_of_a_room, to_come))
    )


def _to_sight(ctx: Ctx, leg_number: int, named: Iterable[Phrase]) -> tuple[LaterStep, ...]:
    """What to ask about in passing, for the legs after that one."""
    asked, later = {phrase.name for phrase in named}, []
    for number, leg in enumerate(ctx.instruction.legs[leg_number:], start=leg_number + 1):
        if wanted := _wanted(ctx.strategies.retention.to_sight(leg, asked)):
            later.append(LaterStep(step=number, text=leg.text, wanted=wanted))
            asked |= {one.name for one in wanted}
    return tuple(later)


def _speaks_of_a_room(constraint: Constraint) -> bool:
    return is_about_a_room(constraint) or any(p.is_room or p.room for p in constraint.walk())


def _wanted(phrases: Iterable[Phrase], but: Collection[str] = ()) -> tuple[Wanted, ...]:
    named: dict[str, Wanted] = {}
    for phrase in phrases:
        if phrase.name not in but:
            named.setdefault(
                phrase.name, Wanted(name=phrase.name, noun=phrase.noun, text=phrase.text)
            )
    return tuple(named.values())
