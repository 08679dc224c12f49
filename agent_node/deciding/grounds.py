"""The evidence that a claim needs. An arrival, a find, a yes and a count all need the same.

A claim rests on things: those that it is about, and the landmarks that make its clauses true.
What one of them lacks is both the look that the robot takes next, and the doubt that it reports.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from agent_node.objects.evidence import ENOUGH_LEAD
from agent_node.objects.track import Track
from agent_node.resolving.choice import Option
from agent_node.resolving.room_words import means_another_room, means_this_room, says_which
from sightline.instruction import Phrase

if TYPE_CHECKING:
    from agent_node.deciding.situation import Situation

SURE = 0.85  # the confidence at which to stop searching
BEYOND_DOUBT = 0.97  # and at which no crop is asked about
MOST_SECOND_LOOKS = 8  # that are made for one claim, or for one thing of a count
_DECISIVE_STAKE, _SOME_STAKE = 0.5, 0.25  # shares of the answer

Remedy = Literal["close look", "second look", "crop"]


class Lack(NamedTuple):
    thing: Track
    doubt: str  # in words
    remedy: Remedy | None  # none if no more looking would help


def of_option(now: Situation, option: Option) -> list[Lack]:
    """What its things lack. Those that frame a gap need only a close look."""
    lacks = [lack for thing in option.things for lack in _unseen_up_close(now, thing)]
    if len(option.things) == 1:
        lacks += _of_thing(now, option.things[0], option.confidence)
    return lacks


def of_landmarks(now: Situation) -> list[Lack]:
    return [lack for thing in landmarks(now) for lack in _of_thing(now, thing)]


def landmarks(now: Situation) -> list[Track]:
    """The things that make the leg's clauses true: each decisive one, or the chief of its name."""
    leg = now.ctx.leg
    stakes, targets = now.choice(leg).stakes, {phrase.name for phrase in leg.phrases}
    found: list[Track] = []
    for name in dict.fromkeys(p.name for p in leg.walk() if p.is_thing and p.name not in targets):
        named = [thing for thing in stakes if thing.name == name and stakes[thing] > _SOME_STAKE]
        named.sort(key=lambda thing: -stakes[thing])
        found += named[:1] + [thing for thing in named[1:] if stakes[thing] > _DECISIVE_STAKE]
    return found


def wanting(lacks: Iterable[Lack], remedy: Remedy) -> list[Track]:
    return [*dict.fromkeys(lack.thing for lack in lacks if lack.remedy == remedy)]


def is_corroborated(thing: Track) -> bool:
    """A clear miss counts twice, as a few small boxes would undo it, and a lookalike gets those."""
    return thing.evidence.lead - thing.evidence.clear_looks(boxed=False) >= ENOUGH_LEAD


def is_refuted(thing: Track) -> bool:
    """Whether its misses are well ahead, or its crop is denied and its boxes are too few."""
    evidence = thing.evidence
    return evidence.is_outvoted or (evidence.is_denied and evidence.lead < ENOUGH_LEAD)


def unjudged(now: Situation, things: Iterable[Track]) -> list[str]:
    """A doubt for the words, such as "red", that nothing judged: of these things, or of a room."""
    names = {thing.name for thing in things if not thing.judged}
    doubts = (
        f'nothing judged "{words}", so it may be any {phrase.noun}'
        for phrase in now.ctx.leg.walk()
        if not phrase.is_named and (phrase.is_room or phrase.name in names)
        if (words := _beyond_geometry(phrase))
    )
    return [*dict.fromkeys(doubts)]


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


def _unseen_up_close(now: Situation, thing: Track) -> Iterator[Lack]:
    if not now.trusted(thing):
        yield Lack(thing, f"the {thing.name} had no close look", "close look")


def _of_thing(now: Situation, thing: Track, confidence: float = 1.0) -> Iterator[Lack]:
    """A lookalike in the right place makes a false sentence seem true, but seldom passes twice."""
    ctx, evidence, name = now.ctx, thing.evidence, thing.name
    has_memory = ctx.strategies.checks_crops  # the baseline keeps only its last look
    may_help = has_memory and not (evidence.is_denied or is_refuted(thing))
    look: Remedy | None = "second look" if may_help else None
    if thing.belief < ctx.settings.sensor.done_belief:
        yield Lack(thing, f"the {name} is only {thing.belief:.0%} likely to be one", look)
    if has_memory and not is_corroborated(thing):
        boxed = sum(vote.boxed for vote in evidence.looks)
        doubt = f"the {name} had no second clear look"
        if boxed < len(evidence.looks):
            doubt = f"the {name} showed in only {boxed} of {len(evidence.looks)} looks"
        yield Lack(thing, doubt, look)
    if evidence.verdict and not evidence.verdict.fits:
        what = evidence.verdict.what or "something else"
        yield Lack(thing, f'shown a crop of the {name}, the model saw "{what}"', None)
    if has_memory and not thing.is_checked and (thing.belief < SURE or confidence < BEYOND_DOUBT):
        yield Lack(thing, f"the model was not shown a crop of the {name}", "crop")
