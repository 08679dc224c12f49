"""A photo or a question that follows a drive is about where the robot has arrived."""

import re

from sightline.grammar.errors import UnsupportedError
from sightline.instruction import QUESTIONS, SIGHTS, TOLD, Constraint, Phrase, Relation
from sightline.language.rooms import ANY_ROOM, room_kind

_EVERYWHERE = r"\b(in total|in all|altogether|anywhere|(house|home|flat|apartment|building|place)$)"
_TELLS = r"(tell|let|report)\b"
_STANDS = ("wait", "turn", "face")
_THIS_ROOM = f"in this {ANY_ROOM}"


def about_arrivals(legs: list[Constraint]) -> list[Constraint]:
    """The legs are in driving order."""
    if sum(leg.kind in QUESTIONS for leg in legs) > 1:
        raise UnsupportedError("an instruction has one answer: ask one question at a time")
    done: list[Constraint] = []
    for leg in legs:
        way_back = [done.pop()] if _is_told_afterwards(leg, done) else []
        drives = [one for one in done if one.kind not in _STANDS]
        if done and _is_of_the_destination(leg, done[-1]):
            leg = _as_one(done.pop(), leg)
        elif drives and leg.phrases and leg.kind in (*SIGHTS, "count", "exists"):
            leg = _placed(leg, drives[-1])
        elif drives and leg.kind in TOLD:
            leg = leg.model_copy(update={"there": True})
        done += [leg, *way_back]
    return done


def _is_told_afterwards(leg: Constraint, before: list[Constraint]) -> bool:
    """In "go to the hall, come back and tell me if ...", the robot looks before it comes back."""
    has_returned = len(before) > 1 and before[-1].kind == "go_back"
    return has_returned and leg.kind in QUESTIONS and bool(re.match(_TELLS, leg.text.lower()))


def _is_of_the_destination(leg: Constraint, drive: Constraint) -> bool:
    is_of_it = not leg.phrases or leg.phrases == drive.phrases
    return leg.kind in SIGHTS and is_of_it and drive.kind in ("goto", "visit_each")


def _as_one(drive: Constraint, leg: Constraint) -> Constraint:
    """It drives to a good view of it, and not up to it and then away."""
    each = leg.each or "all" if drive.kind == "visit_each" else None
    text = f"{drive.text} and {leg.text}"
    return leg.model_copy(update={"phrases": drive.phrases, "text": text, "each": each})


def _placed(leg: Constraint, drive: Constraint) -> Constraint:
    (phrase,), place = leg.phrases, drive.phrases[0] if len(drive.phrases) == 1 else None
    parts = list(phrase.walk())
    says_where = any(p.room or not p.is_thing or ANY_ROOM in p.qualifier for p in parts)
    is_a_list = leg.kind in SIGHTS and drive.kind in SIGHTS
    if says_where or is_a_list or re.search(_EVERYWHERE, leg.text.lower()):
        return leg
    if leg.kind in SIGHTS and not leg.each:
        placed = (
            phrase if phrase.relations or phrase.qualifier or phrase.picks else _nearest(phrase)
        )
    elif place and drive.kind in ("goto", *SIGHTS) and not drive.each:
        placed = _at(phrase, place, by_a_thing=leg.kind not in SIGHTS)
    else:
        placed = _in_this_room(phrase, "")
    there = any(part.from_robot for part in parts) or placed != phrase
    return leg.model_copy(update={"phrases": (placed,), "there": there})


def _at(phrase: Phrase, place: Phrase, by_a_thing: bool) -> Phrase:
    if place.is_named:
        return _related(phrase, Relation(kind="in", anchors=(place,)))
    if place.is_room:
        return _in_this_room(phrase, room_kind(place.noun) or "")
    if phrase.relations or not by_a_thing:
        return phrase
    it = Phrase(text=f"the {place.noun}", noun=place.noun, attributes=place.attributes)
    return _related(phrase, Relation(kind="near", anchors=(_nearest(it),)))


def _nearest(phrase: Phrase) -> Phrase:
    if phrase.from_robot or phrase.indefinite:
        return phrase
    return phrase.model_copy(update={"attributes": ("nearest", *phrase.attributes)})


def _in_this_room(phrase: Phrase, kind: str) -> Phrase:
    """The kind tells one part of an open-plan room from the rest."""
    qualifier = f"{phrase.qualifier} {_THIS_ROOM}".strip()
    return phrase.model_copy(update={"qualifier": qualifier, "room": kind * (kind != ANY_ROOM)})


def _related(phrase: Phrase, relation: Relation) -> Phrase:
    return phrase.model_copy(update={"relations": (*phrase.relations, relation)})
