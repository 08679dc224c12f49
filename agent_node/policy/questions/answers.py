"""Each kind of question's answer, as a record and in words."""

from collections.abc import Sequence

from agent_node.objects.extent import oriented_box
from agent_node.objects.photos import photo_of
from agent_node.objects.track import Track
from agent_node.policy import completeness
from agent_node.policy.actions import CloseLeg
from agent_node.policy.assessment import Assessment
from agent_node.policy.need import Need, codes_of, doubts_in
from agent_node.policy.questions import sights
from agent_node.policy.questions.tally import Tally
from agent_node.reference_resolution.explanations import found_instead, listed_places, whereabouts
from sightline.language.prose import counted, plural
from sightline.records import Counted, Finding, Found, LegReport, Photo, YesOrNo

_INCOMPLETE = {"cut_short", "search_incomplete", "unknown_room", "out_of_reach"}


def best_so_far(now: Assessment) -> tuple[Finding | None, str]:
    """A question's best answer, in case the mission is cut short; and how far the leg has got."""
    kind, best = now.ctx.leg.kind, now.best
    if kind == "judge":
        return sights.guess(now), ""
    if now.ctx.is_touring:
        return None, now.summary
    if kind not in ("find", "count", "exists"):
        return None, ""
    account = f"{now.summary}; {completeness.account(now)}"
    if kind == "find":
        thing = best.things[0] if best and best.things else None
        guess = Found(object=oriented_box(thing)) if thing and thing.pictures else None
        return guess, f"so far, {account}"
    if kind == "exists":
        return YesOrNo(yes=Tally(now).is_yes), account
    return Counted(count=len(now.counted), objects=tuple(one.box for one in now.counted)), account


def close_a_find(now: Assessment, report: LegReport) -> CloseLeg:
    """A thing that could not be reached is an answer, and a poor guess is not."""
    ctx = now.ctx
    if now.best is None or ctx.guess is None:
        return CloseLeg.of(report)
    where = whereabouts(now.best.things[0], ctx.memory, ctx.track[0])
    report = report.model_copy(update={"reason": f"{report.reason}; {where}"})
    is_poor = not {"poor_guess", "false_clause"}.isdisjoint(report.doubts)
    return CloseLeg.of(report, None if is_poor else ctx.guess)


def close_a_count(now: Assessment, needs: Sequence[Need]) -> CloseLeg:
    """A count above zero from a complete search is an answer, even with a thing in doubt."""
    tally, codes = Tally(now), codes_of(needs)
    is_a_number = now.ctx.leg.kind == "count" and bool(tally.things)
    is_answer = not codes or (is_a_number and _INCOMPLETE.isdisjoint(codes))
    report = count_report(tally, needs, _how_it_searched(tally))
    photos = _pictures_of(now, tally.proof or tally.things)
    if is_answer:
        return CloseLeg.of(report, now.ctx.guess, _in_words(tally, bool(codes)), photos=photos)
    report = report.model_copy(update={"reason": f"not known: {report.reason}"})
    reply = f"I do not know. {_in_words(tally, True, is_answer=False)}"
    return CloseLeg.of(report, reply=reply, photos=photos)


def _how_it_searched(tally: Tally) -> str:
    if tally.now.all_in_view:
        return "one picture showed them all"
    return "" if tally.proof else completeness.account(tally.now)


def _in_words(tally: Tally, in_doubt: bool, is_answer: bool = True) -> str:
    leg, count = tally.now.ctx.leg, len(tally.things)
    noun = leg.phrases[0].noun
    found = f"I found {counted(count, noun) if count else f'no {plural(noun)}'}"
    found += ", but I am not sure of that." if in_doubt else "."
    is_a_yes_or_no = is_answer and leg.kind == "exists"
    return f"{'Yes' if tally.is_yes else 'No'}. {found}" if is_a_yes_or_no else found


def _pictures_of(now: Assessment, things: Sequence[Track]) -> tuple[Photo, ...]:
    """Of the model's latest, those that show what was found; or else all of its last look."""
    views = now.ctx.views_of_this_leg
    shown = {picture for thing in things for picture in thing.pictures}
    if of_them := [view for view in views if (view.look, view.image_index) in shown]:
        noun = now.ctx.leg.phrases[0].noun
        return tuple(photo_of(v, f"the {plural(noun) if things[1:] else noun}") for v in of_them)
    return tuple(photo_of(v, "where it looked last") for v in views if v.look == views[-1].look)


def count_report(tally: Tally, needs: Sequence[Need], account: str) -> LegReport:
    now, leg, things, codes = tally.now, tally.now.ctx.leg, tally.things, codes_of(needs)
    phrase, places = leg.phrases[0], listed_places([one.place for one in now.counted])
    said = f'{len(things)} found for "{phrase.text}"{places}'
    if leg.kind == "exists" and not codes:
        said = f"{'yes' if tally.is_yes else 'no'}: {said}"
    is_placed = phrase.relations or phrase.picks
    instead = found_instead(phrase, now.ctx.memory) if is_placed and not things else ""
    return LegReport(
        kind=leg.kind,
        text=leg.text,
        state="unsure" if codes else "done",
        reason="; ".join(filter(None, [said, instead, *doubts_in(needs), account])),
        doubts=codes,
        position=(tally.proof or things)[0].position if leg.kind == "exists" and things else None,
    )
