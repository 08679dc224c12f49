"""Which questions can be answered from where the robot stands, and the looks that come first."""

from dataclasses import replace

import shapely

from agent_node.policy import evidence
from agent_node.policy.actions import Action, Await, CloseLeg, Look
from agent_node.policy.assessment import Assessment
from agent_node.policy.need import Need
from agent_node.policy.photograph import Photograph
from agent_node.policy.telling import inventory, whereabouts
from agent_node.policy.telling.known import Known
from agent_node.policy.telling.telling import Telling
from agent_node.reference_resolution.asked_room import SURE_FIT
from sightline.geometry import bearing
from sightline.instruction import TOLD, Constraint, Phrase

_MOST_LOOKS = 3  # that the model gave no answer to, or that showed nothing


def step(now: Assessment) -> Action | None:
    """None if the leg is no such question, or if the robot must go and look for its answer."""
    if not may_be_told(now.ctx.leg):
        return None
    known = Known(now)
    if now.ctx.leg.kind != "find" and (look := _look_first(known)):
        return look
    telling = tell(known)
    return telling.close(now) if telling else None


def after_a_search(now: Assessment, close: CloseLeg) -> CloseLeg:
    """A find's end, with its words and its picture."""
    found = now.best if close.answer else None
    said = whereabouts.of_a_find(Known(now), found, close.report.state == "done").close(now)
    return replace(close, reply=said.reply, photos=said.photos)


def may_be_told(leg: Constraint) -> bool:
    return leg.kind in TOLD or (leg.from_memory and not leg.afresh)


def tell(known: Known) -> Telling | None:
    """The answer to the leg in hand. None if it asks where something is that is not known."""
    now, leg = known.now, known.now.ctx.leg
    if leg.kind == "find":
        return _remembered(known, leg.phrases[0])
    if leg.kind == "compare":
        return whereabouts.nearer(known, leg.phrases, leg.relation == "farthest")
    if leg.kind == "contents":
        return inventory.contents(known, leg)
    if leg.kind == "in_view" and (views := now.ctx.views_of_this_leg):
        return inventory.in_view(known, views)
    if leg.kind == "in_view":
        return Telling.unknown("I could not see", Need("cut_short", "no look was answered"))
    if leg.phrases:
        return _of_a_place(known, leg.phrases[0])
    shots = [one.shot for one in now.tried.attempts if one.shot]
    return replace(whereabouts.of_the_robot(known), photos=shots[-1].photos if shots else ())


def _remembered(known: Known, phrase: Phrase) -> Telling | None:
    """A robot that has set off to look finishes the job. A remembered chair may not be red."""
    now = known.now
    if now.tried.last_drive or not (options := known.meanings(phrase)):
        return None
    things = [option.things[0] for option in options]
    if not any(thing.records for thing in things) or any(evidence.unjudged(now, things[:1])):
        return None
    return whereabouts.of_things(known, phrase, options)


def _of_a_place(known: Known, phrase: Phrase) -> Telling | None:
    """A search for a room goes on until the robot is sure of one, or is in it."""
    now, options = known.now, known.meanings(phrase)
    if options and now.tried.last_drive and (best := options[0]).fit < SURE_FIT:
        options *= bool(best.region and shapely.contains_xy(best.region, *now.pose.xy))
    return whereabouts.of_a_place(known, phrase, options) if options else None


def _look_first(known: Known) -> Action | None:
    now, ctx, leg = known.now, known.now.ctx, known.now.ctx.leg
    if ctx.pending.looks:
        return Await("waiting for the model", purpose="evidence")
    tries = len(now.tried.finished("evidence"))
    if (
        not ctx.views_of_this_leg
        and now.may_call
        and tries < _MOST_LOOKS
        and (look := _look(known))
    ):
        return replace(look, purpose="evidence")
    has_photo = any(isinstance(one.action, Photograph) for one in now.tried.finished("goal"))
    if leg.kind == "where" and not (leg.phrases or has_photo):
        ahead = now.pose.yaw + now.camera.offset
        return Photograph("a photo of where it is", "the view", None, ahead)
    return None


def _look(known: Known) -> Look | None:
    now, leg = known.now, known.now.ctx.leg
    is_lost = leg.kind == "where" and not (leg.phrases or known.words.things or known.words.names)
    has_toured = any(done.kind == "patrol" for done in now.ctx.done[-2:])
    is_a_check = leg.kind == "contents" and leg.afresh and not has_toured
    if leg.all_round or is_lost or (is_a_check and not leg.phrases[0].is_thing):
        return Look.all_round("a look all round")
    if leg.kind == "in_view":
        return Look.toward("a look ahead", now.pose.yaw + now.camera.offset, ())
    if is_a_check:
        for option in known.meanings(leg.phrases[0])[:1]:
            return Look.toward("a look at it", bearing(now.pose.xy, option.position[:2]), ())
    return None
