"""The offer to ask the sender which of two things is meant: the last remedy for a rival."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from agent_node.objects.memory import is_at
from agent_node.objects.track import Track
from agent_node.policy import evidence
from agent_node.policy.actions import Action
from agent_node.policy.agenda import Agenda
from agent_node.policy.arbiter import Offer
from agent_node.policy.assessment import Assessment
from agent_node.policy.telling.known import Known
from agent_node.policy.telling.telling import crop_of
from agent_node.reference_resolution.choice import LIKELY, Option
from agent_node.reference_resolution.told_which import SUITS, is_about_one_thing
from sightline.findings import Photo

_MOST_QUESTIONS = 4  # in one leg
_REPLY_S = 10.0  # what a person usually takes
_CLOSE = 0.25  # of the best one's chance
_AS_WELL = 0.9  # of how well the best one suits the words
_UNPROVEN_WORTH = 0.1  # while a look may yet dispose of one, nearly any look comes first


@dataclass(frozen=True, eq=False)
class Ask(Action):
    """Stand, and show the sender its two things."""

    text: str
    options: tuple[Photo, ...]


def offers(agenda: Agenda) -> Iterator[Offer]:
    now = agenda.now
    if not (_may_ask(now) and now.best) or now.ctx.pending.up_to(now.ctx.leg_number):
        return
    if not (pair := _close_pair(now, any(need.code == "rival" for need in agenda.needs))):
        return
    # An answer settles it if either is meant, and otherwise clears the way for the rest.
    seen = sum(option.confidence for option in now.choice().options if _suits(now, option))
    if seen > LIKELY and all(_had_a_fair_look(now, option) for option in pair):
        yield Offer.free(_ask(now, pair))  # it would have to ask in the end, maybe at the wrong one
    else:
        yield Offer(_ask(now, pair), seen * _UNPROVEN_WORTH, _REPLY_S)


def _may_ask(now: Assessment) -> bool:
    """An answer interrupts its question, so one that ran its course was left unanswered."""
    ctx = now.ctx
    if not (ctx.recall.may_ask and is_about_one_thing(ctx.leg)):
        return False
    asked = sum(isinstance(one.action, Ask) for one in now.tried.attempts)
    has_time = now.budget.seconds > ctx.settings.mission.ask_wait_s
    return has_time and asked < _MOST_QUESTIONS and not now.tried.finished("question")


def _close_pair(now: Assessment, is_in_doubt: bool) -> tuple[Option, Option] | None:
    """A better view of one thing raises its chance, but says nothing of which the sender means."""
    best, *others = now.choice().options
    if not _suits(now, best):
        return None
    for other in (one for one in others if _suits(now, one) and _are_two(best, one)):
        is_close = is_in_doubt and other.chance >= _CLOSE * best.chance
        if is_close or _fit_if_real(other) >= _AS_WELL * _fit_if_real(best):
            return best, other
    return None


def _fit_if_real(option: Option) -> float:
    return option.fit / option.things[0].belief


def _suits(now: Assessment, option: Option) -> bool:
    if len(option.things) != 1 or option.fit < SUITS or option.is_false:
        return False
    thing = option.things[0]
    if evidence.is_refuted(thing) or thing.evidence.is_denied:
        return False
    return thing.belief > LIKELY or _is_only_remembered(thing)


def _is_only_remembered(thing: Track) -> bool:
    """A look at it would take a drive, so the sender can judge its picture sooner."""
    return all(view.recalled for view in thing.views)


def _had_a_fair_look(now: Assessment, option: Option) -> bool:
    """It is more than a lookalike or a box on nothing, or no look at it is to be had here."""
    thing = option.things[0]
    if _is_only_remembered(thing):
        return True
    is_believed = thing.belief >= now.ctx.settings.sensor.done_belief
    return is_believed and (thing.is_checked or evidence.is_corroborated(thing))


def _are_two(one: Option, other: Option) -> bool:
    """To rule out one must not rule out the other."""
    return not (is_at(one.things[0], other.position) or is_at(other.things[0], one.position))


def _ask(now: Assessment, pair: tuple[Option, Option]) -> Ask:
    known, words = Known(now), now.ctx.leg.phrases[0].text
    nearer_first = sorted(pair, key=lambda option: math.dist(now.pose.xy, option.position[:2]))
    options = []
    for option in nearer_first:
        photo = crop_of(now, option.things[0])
        where = f"{photo.of} {known.words.of_thing(option.things[0])}, {known.way_to(option)}"
        options.append(photo.model_copy(update={"of": where, "leg": now.ctx.leg_number}))
    text = f'Which do you mean by "{words}"?'
    things = tuple(option.things[0] for option in nearer_first)
    reason = f"{now.summary}; asking which of two is meant"
    return Ask(reason, text, tuple(options), purpose="question", things=things)
