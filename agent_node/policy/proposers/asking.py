"""The offer to ask the sender which of two things is meant: the last remedy for a rival."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from agent_node.objects.memory import is_at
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
_UNPROVEN_WORTH = 0.1  # while a look may yet dispose of one, nearly any look comes first


@dataclass(frozen=True, eq=False)
class Ask(Action):
    """Stand, and show the sender its two things."""

    text: str
    options: tuple[Photo, ...]


def offers(agenda: Agenda) -> Iterator[Offer]:
    now = agenda.now
    if not (_may_ask(now) and any(need.code == "rival" for need in agenda.needs)):
        return
    if now.ctx.pending.up_to(now.ctx.leg_number) or not (pair := _close_pair(now)):
        return
    # An answer settles it if either is meant, and otherwise clears the way for the rest.
    seen = sum(option.confidence for option in now.choice().options if _suits(now, option))
    is_fair_look = seen > LIKELY and all(_is_proven(now, option) for option in pair)
    value = seen * (1.0 if is_fair_look else _UNPROVEN_WORTH)
    yield Offer(_ask(now, pair), value, _REPLY_S)


def _may_ask(now: Assessment) -> bool:
    """An answer interrupts its question, so one that ran its course was left unanswered."""
    ctx = now.ctx
    if not (ctx.recall.may_ask and is_about_one_thing(ctx.leg)):
        return False
    asked = sum(isinstance(one.action, Ask) for one in now.tried.attempts)
    has_time = now.budget.seconds > ctx.settings.mission.ask_wait_s
    return has_time and asked < _MOST_QUESTIONS and not now.tried.finished("question")


def _close_pair(now: Assessment) -> tuple[Option, Option] | None:
    best, *others = now.choice().options
    rivals = (
        other
        for other in others
        if _suits(now, other) and other.chance >= _CLOSE * best.chance and _are_two(best, other)
    )
    rival = next(rivals, None) if _suits(now, best) else None
    return (best, rival) if rival else None


def _suits(now: Assessment, option: Option) -> bool:
    if len(option.things) != 1 or option.fit < SUITS or option.is_false:
        return False
    thing = option.things[0]
    return thing.belief > LIKELY and not (evidence.is_refuted(thing) or thing.evidence.is_denied)


def _is_proven(now: Assessment, option: Option) -> bool:
    """Whether it is more than a lookalike or a box on nothing."""
    thing = option.things[0]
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
