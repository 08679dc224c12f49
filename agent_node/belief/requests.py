"""What to ask the model, given where the mission stands."""

from collections.abc import Collection, Iterable, Sequence

from agent_node.belief.ctx import Ctx
from agent_node.objects.track import Track
from agent_node.reference_resolution.choice import Option, is_fair
from agent_node.reference_resolution.fitter import is_definite
from agent_node.reference_resolution.room_words import is_about_a_room, to_box
from sightline.instruction import TOLD, TOURS, Constraint, Phrase
from sightline.records import Crop, GroundingRequest, LaterStep, Wanted

_VISITS_SHOWN = 10
_KNOWN_CONFIDENCE = 0.7


def about_a_look(
    ctx: Ctx, request_id: str, look: str, pictures: int, survey: bool = False
) -> GroundingRequest:
    """It tells only of this leg's leads and searches. `survey` also asks what else is in view."""
    leg_number, leg = ctx.leg_number, ctx.leg
    candidates = _wanted([p for p in leg.phrases if p.is_thing] or to_box(leg))
    named = [phrase for c in (leg, *ctx.watched_keep_outs) for phrase in to_box(c)]
    return GroundingRequest(
        id=request_id,
        look=look,
        pictures=pictures,
        instruction=ctx.instruction.text,
        step=leg_number,
        step_text=leg.text,
        candidates=candidates,
        anchors=_wanted([*named, *_old_names(ctx, named)], but={one.name for one in candidates}),
        later=_to_sight(ctx, named) if ctx.uses.sightings else (),
        done=tuple(report.text for report in ctx.done),
        visited=_searched(ctx),
        leads=tuple(lead.what for lead in ctx.leads(leg_number)),
        survey=survey or _worth_a_survey(ctx),
        way=not (ctx.is_touring or _is_known(ctx.leg_state.binding)),
        total=leg.kind == "count" and _fits_one_picture(leg.phrases[0]),
        glossary=_wanted(ctx.asked.values()) if ctx.needs_glossary else None,
    )


def about_crops(ctx: Ctx, things: Sequence[Track], request_id: str) -> GroundingRequest:
    """A direct question about each thing's best box, whichever look that is from."""
    views = [view for thing in things if (view := ctx.pending.view_to_crop(thing))]
    look = ctx.pending.held[views[0].picture[0]]
    nouns = {name: phrase.noun for name, phrase in ctx.asked.items()}
    crops = tuple(
        Crop(name=b.name, noun=nouns.get(b.name, b.name), image_index=index, box=b.box, look=name)
        for b, (name, index) in ((view.detection, view.picture) for view in views)
    )
    return look.model_copy(update={"id": request_id, "crops": crops, "glossary": None})


def _is_known(option: Option | None) -> bool:
    """A candidate that may be the wrong one is no reason to stop asking where else to look."""
    return option is not None and is_fair(option) and option.confidence > _KNOWN_CONFIDENCE


_BEYOND_A_PICTURE = {"closest", "farthest", "far", "facing"}


def _has_clause(phrase: Phrase) -> bool:
    """Of the kind that a picture can settle. None shows a room's name, or all the rivals."""
    parts = list(phrase.walk())
    links = {relation.kind for part in parts for relation in part.relations}
    is_ranked = any(p.from_robot or p.picks for p in parts) or bool(links & _BEYOND_A_PICTURE)
    return (
        bool(phrase.relations) and all(p.is_thing and not p.room for p in parts) and not is_ranked
    )


def _fits_one_picture(phrase: Phrase) -> bool:
    """As "the chairs at the table" can, and "the chairs" or "the chairs at a table" cannot."""
    return _has_clause(phrase) and any(all(map(is_definite, r.anchors)) for r in phrase.relations)


def _old_names(ctx: Ctx, named: Iterable[Phrase]) -> list[Phrase]:
    """What the model called the things that the user has relabelled. It will box them as that."""
    things = (track.thing for p in named for track in ctx.memory.of(p.name) if track.by_user)
    nouns = (noun for thing in things if thing and not thing.is_embedded for noun in thing.is_not)
    return [Phrase(text=noun, noun=noun) for noun in nouns if noun not in ctx.asked]


def _searched(ctx: Ctx) -> tuple[str, ...]:
    said = (room for visit in ctx.visited if visit.leg == ctx.leg_number for room in visit.here)
    return tuple(dict.fromkeys(said))[-_VISITS_SHOWN:]


def _worth_a_survey(ctx: Ctx) -> bool:
    """Each box takes time, so what else is in view is asked only if something will use it."""
    to_come = (ctx.leg, *ctx.later_legs, *ctx.watched_keep_outs)
    return (ctx.recall.is_kept and ctx.uses.memory) or any(map(_needs_all_in_view, to_come))


def _to_sight(ctx: Ctx, named: Iterable[Phrase]) -> tuple[LaterStep, ...]:
    """What to ask about in passing, for the legs after this one."""
    asked, later = {phrase.name for phrase in named}, []
    for number, leg in enumerate(ctx.later_legs, start=ctx.leg_number + 1):
        wanted = _wanted(phrase for phrase in leg.phrases if phrase.is_thing)
        if ctx.uses.memory:  # one box then serves every leg that names the thing
            wanted = _wanted(to_box(leg), but=asked)
        if wanted:
            later.append(LaterStep(step=number, text=leg.text, wanted=wanted))
            asked |= {one.name for one in wanted}
    return tuple(later)


def _needs_all_in_view(constraint: Constraint) -> bool:
    """To learn a place, to tell a room's kind, or to give an answer in landmarks."""
    in_a_room = any(p.is_room or p.room for p in constraint.walk())
    return constraint.kind in (*TOLD, *TOURS) or is_about_a_room(constraint) or in_a_room


def _wanted(phrases: Iterable[Phrase], but: Collection[str] = ()) -> tuple[Wanted, ...]:
    named: dict[str, Wanted] = {}
    for phrase in phrases:
        if phrase.name not in but:
            one = Wanted(
                name=phrase.name, noun=phrase.noun, text=phrase.text, has_clause=_has_clause(phrase)
            )
            named.setdefault(phrase.name, one)
    return tuple(named.values())
