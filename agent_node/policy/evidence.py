"""The evidence that a claim needs. An arrival, a find, a yes and a count all need the same.

A claim rests on things: those that it is about, and the landmarks that make its clauses true.
"""

from collections.abc import Iterable, Iterator

from agent_node.objects.evidence import ENOUGH_LEAD, Evidence
from agent_node.objects.track import Observation, Track
from agent_node.policy.assessment import Assessment
from agent_node.policy.need import Need, Remedy
from agent_node.reference_resolution.choice import LIKELY, Option
from agent_node.reference_resolution.room_words import (
    means_another_room,
    means_this_room,
    says_which,
)
from sightline.instruction import Phrase

DONE_CONFIDENCE = 0.8
SURE = 0.85  # a confidence that is worth no more search, or a belief that is worth no crop
BEYOND_DOUBT = 0.97
_SOME_STAKE = 0.25  # the share of the answer that makes a thing a landmark


def of_option(now: Assessment, option: Option) -> list[Need]:
    """What its things lack. Those that frame a gap need only a close look."""
    needs = [
        Need("no_close_look", f"the {thing.name} had no close look", "close look", thing)
        for thing in option.things
        if not now.trusted(thing)
    ]
    if len(option.things) == 1:
        thing = option.things[0]
        needs += _of_thing(now, thing, "close look", option.confidence)
        for text in (p.text for p in now.ctx.leg.phrases if thing.is_said_not(p.text)):
            look: Remedy | None = "clear look" if thing.text_lead(text) > -ENOUGH_LEAD else None
            needs.append(Need("poor_fit", f'the model says that it is not "{text}"', look, thing))
    return needs


def of_landmarks(now: Assessment) -> list[Need]:
    """One needs no looks of its own if the model confirmed the whole phrase in pictures of it."""
    confirmed = _pictures_of_the_whole_phrase(now)
    doubted = (thing for thing in landmarks(now) if not _is_confirmed(thing, confirmed))
    return [need for thing in doubted for need in _of_thing(now, thing, "clear look")]


def _is_confirmed(landmark: Track, pictures: set[tuple[str, int]]) -> bool:
    """In one where it is clear. A small lookalike often passes once, so that takes two spots."""
    views = (v for v in landmark.views if v.picture in pictures and is_vouched_for(landmark, v))
    evidence = Evidence(landmark.best.sensor)
    for view in views:
        evidence.add(view.vote, landmark.centre)
    return evidence.clear_looks(boxed=True) > 0 or len(evidence.looks) > 1


def is_vouched_for(thing: Track, view: Observation) -> bool:
    """Whether the model was sure of it from close by, and nothing has told against it since."""
    is_contested = thing.evidence.is_denied or thing.evidence.lead <= 0
    return bool(view.detection.sure) and view.close and thing.likely and not is_contested


def _pictures_of_the_whole_phrase(now: Assessment) -> set[tuple[str, int]]:
    counted = [one.track for one in now.counted] if now.is_a_count else []
    return {
        view.picture
        for thing in (now.best.things if now.best else counted)
        for phrase in now.ctx.leg.phrases
        for view in thing.said_of(phrase.text, True)
        if is_vouched_for(thing, view) and not thing.is_said_not(phrase.text)
    }


def landmarks(now: Assessment) -> list[Track]:
    """The things that make the leg's clauses true: each decisive one, or the chief of its name."""
    leg = now.ctx.leg
    stakes, targets = now.choice().stakes, {phrase.name for phrase in leg.phrases}
    found: list[Track] = []
    for name in dict.fromkeys(p.name for p in leg.walk() if p.is_thing and p.name not in targets):
        named = [thing for thing in stakes if thing.name == name and stakes[thing] > _SOME_STAKE]
        named.sort(key=lambda thing: -stakes[thing])
        found += named[:1] + [thing for thing in named[1:] if stakes[thing] > LIKELY]
    return found


def is_corroborated(thing: Track) -> bool:
    """A clear miss counts twice, as a few small boxes would undo it, and a lookalike gets those."""
    return thing.evidence.lead - thing.evidence.clear_looks(boxed=False) >= ENOUGH_LEAD


def is_refuted(thing: Track) -> bool:
    """Whether its misses are well ahead, or its crop is denied and its boxes are too few."""
    evidence = thing.evidence
    return evidence.is_outvoted or (evidence.is_denied and evidence.lead < ENOUGH_LEAD)


def unjudged(now: Assessment, things: Iterable[Track]) -> Iterator[Need]:
    """Words such as "red" that nothing judged: of these things, their landmarks, or a room."""
    names = {thing.name for thing in (*things, *landmarks(now)) if not thing.judged}
    for phrase in now.ctx.leg.walk():
        is_asked = not phrase.is_named and (phrase.is_room or phrase.name in names)
        if is_asked and (words := _beyond_geometry(phrase)):
            yield Need("unjudged_word", f'nothing judged "{words}", so it may be any {phrase.noun}')


def has_crop_of(now: Assessment, thing: Track, clear: bool = False) -> bool:
    """Whether a look that the grounding node still holds shows it well enough to ask about."""
    seen = now.ctx.pending.view_to_crop(thing)
    if seen is None or _was_cropped(now, thing):
        return False
    if not clear:
        return seen.pixels >= seen.sensor.crop_px or seen.close
    # Long furniture seldom fits in a picture, and a broad part of it will do.
    return seen.pixels * (seen.aspect if seen.detection.cut else 1.0) >= seen.sensor.crop_px


def _was_cropped(now: Assessment, thing: Track) -> bool:
    pending = now.ctx.pending
    return (now.ctx.leg_number, thing) in pending.cropped or pending.has_crop_of([thing])


def _beyond_geometry(phrase: Phrase) -> str:
    """The words round its noun that the map cannot settle."""
    bare = Phrase(text="", noun=phrase.noun, is_room=phrase.is_room)
    alone = {word: bare.model_copy(update={"attributes": (word,)}) for word in phrase.attributes}
    if phrase.is_room:
        words = [word for word in alone if not says_which(alone[word])]
        mapped = phrase.qualifier.startswith("with")
    else:
        words = [word for word in alone if not alone[word].from_robot]
        pointed = means_this_room(phrase) or means_another_room(phrase)
        mapped = pointed and phrase.qualifier.startswith("in ")
    return " ".join(filter(None, [*words, "" if mapped else phrase.qualifier]))


def _of_thing(
    now: Assessment, thing: Track, for_a_crop: Remedy, confidence: float = 1.0
) -> Iterator[Need]:
    """A lookalike in the right place makes a false sentence seem true, but seldom passes twice."""
    has_memory = now.ctx.uses.crops  # the baseline keeps only its last look
    may_help = has_memory and not (thing.evidence.is_denied or is_refuted(thing))
    look: Remedy | None = "clear look" if may_help else None
    if thing.belief < now.ctx.settings.sensor.done_belief:
        text = f"the {thing.name} is only {thing.belief:.0%} likely to be one"
        yield Need("low_belief", text, look, thing)
    if has_memory and not is_corroborated(thing):
        yield Need("no_second_look", _how_often_seen(thing), look, thing)
    if has_memory:
        yield from _of_crop(now, thing, for_a_crop, confidence)


def _how_often_seen(thing: Track) -> str:
    boxed = [vote.boxed for vote in thing.evidence.looks]
    if all(boxed):
        return f"the {thing.name} had no second clear look"
    return f"the {thing.name} showed in only {sum(boxed)} of {len(boxed)} looks"


def _of_crop(now: Assessment, thing: Track, look: Remedy, confidence: float) -> Iterator[Need]:
    """`look` is what would give it a picture to crop."""
    if (verdict := thing.evidence.verdict) and not verdict.fits:
        what = verdict.what or "something else"
        yield Need("crop_denied", f'shown a crop of the {thing.name}, the model saw "{what}"')
    elif not thing.is_checked and (thing.belief < SURE or confidence < BEYOND_DOUBT):
        remedy = None if _was_cropped(now, thing) else "crop" if has_crop_of(now, thing) else look
        yield Need("no_crop", f"the model was not shown a crop of the {thing.name}", remedy, thing)
