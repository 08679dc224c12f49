"""Ends a leg that takes photos: with them, with the model's answer about them, and with a reply."""

from collections.abc import Sequence
from dataclasses import replace

from agent_node.objects.track import BELIEVED, Track
from agent_node.policy.actions import Action, CloseLeg
from agent_node.policy.assessment import Assessment
from agent_node.policy.photograph import Snapshot
from agent_node.policy.shots import best_shot
from agent_node.policy.visit_each import after_visit
from sightline.language.prose import sentence
from sightline.records import LegReport, Photo, YesOrNo

_NOT_THERE = {"not_found", "false_clause", "poor_guess"}


def close(now: Assessment, report: LegReport) -> Action:
    """`report` is on the goal that the robot is at, which may be one of several."""
    leg, things = now.ctx.leg, now.best.things if now.best else ()
    shot = best_shot(now, things) if now.best and report.state != "missed" else None
    if not leg.each:
        return _of_one(now, report, shot)
    photos = photos_so_far(now)
    if shot and report.state == "done" and shot.yes is (leg.each == "any"):  # it settles it
        return replace(_of_one(now, report, shot), photos=photos)
    if not isinstance(end := after_visit(now, report), CloseLeg):
        return end
    is_known = bool(leg.question) and end.report.state == "done"
    answer = YesOrNo(yes=leg.each == "all") if is_known else None
    return CloseLeg.of(end.report, answer, _of_each(now, end.report, answer), photos=photos)


def photos_so_far(now: Assessment) -> tuple[Photo, ...]:
    """The best of each thing that is still believed in, in the order that they were taken."""
    return tuple(photo for shot in _shots(now) for photo in shot.photos)


def guess(now: Assessment) -> YesOrNo | None:
    """What the model has said so far, whatever doubt there is of the things that it was shown."""
    leg = now.ctx.leg
    shots: Sequence[Snapshot | None] = _shots(now)
    if not leg.each:
        shots = [best_shot(now, now.best.things)] if now.best else []
    said = [shot.yes for shot in shots if shot and shot.yes is not None]
    return YesOrNo(yes=any(said) if leg.each == "any" else all(said)) if said else None


def _shots(now: Assessment) -> list[Snapshot]:
    taken: dict[tuple[Track, ...], None] = dict.fromkeys(
        tuple(thing.survivor for thing in one.action.things)
        for one in now.tried.attempts
        if one.shot
    )
    real = (things for things in taken if all(thing.belief > BELIEVED for thing in things))
    return [shot for things in real if (shot := best_shot(now, things))]


def _of_one(now: Assessment, report: LegReport, shot: Snapshot | None) -> CloseLeg:
    if shot is None:
        return CloseLeg.of(report, reply=_failure(now, report))
    is_done, of = report.state == "done", shot.photos[0].of
    seen = sentence(shot.judgement.seen.rstrip(".")) if shot.judgement else ""
    answer = YesOrNo(yes=shot.yes) if is_done and shot.yes is not None else None
    if not now.ctx.leg.question:
        reply = f"Here is {of}." if is_done else f"I am not sure that this shows {of}."
    elif answer:
        reply = f"{'Yes' if answer.yes else 'No'}. {seen}"
    elif shot.yes is None:
        reply = f"I could not tell. {seen}"
    else:
        reply = f"I do not know, as I am not sure that I was looking at {of} that you mean. {seen}"
    return CloseLeg.of(report, answer, reply.strip(), photos=shot.photos)


def _of_each(now: Assessment, report: LegReport, answer: YesOrNo | None) -> str:
    if not (count := len(_shots(now))):
        return _failure(now, report)
    if answer:
        return f"{'Yes' if answer.yes else 'No'}. I checked {count}, and there are no more."
    if now.ctx.leg.question:
        return f"I do not know. I checked {count}, and that does not settle it."
    doubt = "" if report.state == "done" else " I am not sure that I have them all right."
    return f"I found {count}, and took a photo of {'each' if count > 1 else 'it'}.{doubt}"


def _failure(now: Assessment, report: LegReport) -> str:
    what = next((phrase.text for phrase in now.ctx.leg.phrases), "there")
    return f"I could not {'get to' if _NOT_THERE.isdisjoint(report.doubts) else 'find'} {what}."
