"""A count, or a yes or a no, from a place's things."""

from functools import cached_property

from agent_node.deciding import answering, searched
from agent_node.deciding.tally import Tally
from agent_node.enquiry.recollection import AsKnown, box_of
from agent_node.objects.distinct import Individual
from agent_node.objects.naming import moves_by_itself
from agent_node.objects.track import Track
from agent_node.resolving.instead import found_instead
from sightline.records import Counted, Finding, LegReport, YesOrNo

_COUNTED = 0.5


class _Remembered(Tally):
    """A mission counts only what it has boxed for itself."""

    @cached_property
    def counted(self) -> list[Individual]:
        likely = (o.things[0] for o in self.choice.instances if o.confidence > _COUNTED)
        return [Individual(thing, thing.centre) for thing in likely]


def count(now: AsKnown, is_whole: bool) -> tuple[LegReport, Finding, list[Track]]:
    """The leg's report, its best answer, and the things that were counted."""
    moment, leg = now.moment(), now.ctx.leg
    tally, phrase, few = _Remembered.of(moment), leg.phrases[0], leg.phrases[0].count or 1
    things = tally.tracks
    is_yes = leg.kind == "exists" and len(things) >= few
    settled = [thing for thing in things if not tally.lacks(thing)]
    why = answering.doubts(moment, tally, settled if is_yes and len(settled) >= few else [], is_yes)
    is_denial = not is_yes and (leg.kind == "exists" or not things)
    if is_denial and not is_whole:
        why += searched.doubts(now.with_the_unseen().moment())
        why += ["a place keeps no people or pets"] * moves_by_itself(phrase.noun)
    places = answering.listed_places([thing.centre for thing in things])
    said = f'{len(things)} found for "{phrase.text}"{places}'
    if leg.kind == "exists" and not why:
        said = f"{'yes' if is_yes else 'no'}: {said}"
    instead = found_instead(phrase, now.ctx.memory) if phrase.relations and not things else ""
    account = "" if is_yes or is_whole else searched.account(moment)
    report = LegReport(
        kind=leg.kind,
        text=leg.text,
        state="unsure" if why else "done",
        reason="; ".join(filter(None, [said, instead, *why, account])),
        position=things[0].position if leg.kind == "exists" and things else None,
    )
    if leg.kind == "exists":
        return report, YesOrNo(yes=is_yes), things
    return (
        report,
        Counted(count=len(things), objects=tuple(map(box_of, things))),
        things,
    )
