"""An instruction in plain English, for its user to check. The grammar reads it as it was meant."""

import math
import re
from itertools import zip_longest

from sightline.instruction import TOURS, Constraint, Instruction, Kind, Phrase, Relation, Spot
from sightline.language.prose import counted, listed, plural

SPOT_WORDS: dict[Spot, str] = {
    "your_left": "on your left",
    "your_right": "on your right",
    "ahead": "ahead of you",
    "behind": "behind you",
    "left": "on the left",
    "right": "on the right",
    "corner": "in the corner",
    "middle": "in the middle of the room",
    "across": "across the room",
}
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_RELATIONS = {
    "far": "that is far from {}",
    "supports": "with {} on it",
    "closest": "closest to {}",
    "farthest": "farthest from {}",
    "facing": "as seen facing {}",
}
SIDE_WORDS = {"left": "left of", "right": "right of", "front": "in front of", "back": "behind"}
_CLAUSES: dict[Kind, str] = {
    "goto": "go to {}",
    "pass_near": "go past {}",
    "pass_between": "go between {}",
    "avoid_near": "avoid {}",
    "avoid_between": "avoid the path between {}",
    "stop_between": "stop between {}",
    "visit_each": "visit all of {}",
    "leave_room": "leave {}",
    "find": "find {}",
    "count": "count {}",
    "where": "where is {}",
    "photograph": "take a photo of {}",
    "face": "face {}",
    "explore": "explore {}",
    "patrol": "patrol {}",
}
_ALONE: dict[Kind, str] = {
    "leave_room": "leave the room",
    "where": "where are you",
    "in_view": "what can you see",
    "ask_again": "go and check",
    "photograph": "take a photo",
    "explore": "explore the building",
    "patrol": "patrol the building",
    "go_back": "go back to where you started",
    "not_that": "not that one",
}
_ASKS = re.compile(r"(.*, then )?(is|are|does|do|what|which|where) (?!.*, then )")


def read_back(instruction: Instruction) -> str:
    """Such as "Go past the sofa, then go to the bed. Avoid the rug."."""
    pairs = zip_longest(instruction.legs, instruction.legs[1:])
    legs = [leg for leg, following in pairs if not _is_implied(leg, following)]
    parts = [", then ".join(map(clause_words, legs))]
    parts += map(clause_words, instruction.keep_outs)
    return " ".join(
        f"{part[0].upper()}{part[1:]}{'?' if _ASKS.match(part) else '.'}" for part in parts
    )


def understood_as(instruction: Instruction) -> str:
    """Its text, unless that says more than the robot will do."""
    return read_back(instruction) if instruction.is_abridged else instruction.text


def _is_implied(leg: Constraint, following: Constraint | None) -> bool:
    """A room's tour begins with the drive there."""
    tour = following.phrases if following and following.kind in TOURS else None
    return leg.kind == "goto" and leg.phrases == tour


def clause_words(one: Constraint) -> str:
    things = listed([*dict.fromkeys(map(phrase_words, one.phrases))])
    words = _special(one, things) or (
        _CLAUSES[one.kind].format(things) if things else _ALONE.get(one.kind, one.kind)
    )
    return f"{words} for {one.seconds:g} seconds" if one.seconds else words


def _special(one: Constraint, things: str) -> str:
    """Where more than its kind says what it is."""
    if one.radians is not None:
        side = "left" if one.radians > 0 else "right"
        return f"turn {side} {math.degrees(abs(one.radians)):g} degrees"
    if one.metres is not None:
        return f"go {'forward' if one.metres > 0 else 'back'} {abs(one.metres):g} m"
    if one.kind == "compare":
        choices = listed([*map(phrase_words, one.phrases)], "or")
        return f"which is {'farther' if one.relation == 'farthest' else 'nearer'}, {choices}"
    if one.kind == "judge":
        return _question(one, things)
    is_or_are = "are" if one.phrases and one.phrases[0].plural else "is"
    bars_all = one.kind == "avoid_near" and one.phrases[0].plural
    rows = (
        (bars_all and not _shows_its_number(one.phrases[0]), f"avoid all of {things}"),
        (one.kind == "contents", f"what is {one.relation} {things}"),
        (one.from_memory, f"where {is_or_are} {things}"),
        (one.afresh and one.kind == "exists", f"check whether there {is_or_are} {things}"),
        (one.kind == "exists", f"{is_or_are} there {things}"),
        (one.afresh and one.kind == "find", f"go and check where {things} is"),
        (one.through, f"go through {things}"),
        (one.all_round, "what is around you"),
        (one.back_to == "previous", "go back to where you were"),
    )
    return next((words for holds, words in rows if holds), "")


def _shows_its_number(phrase: Phrase) -> bool:
    return phrase.noun.endswith("s") or plural(phrase.noun) != phrase.noun


def _question(one: Constraint, things: str) -> str:
    _, is_of_it, state = one.question.rstrip("?").partition(f"this {one.phrases[0].name} ")
    if not is_of_it:
        asked, where = one.question.rstrip("?"), _clauses_of(one.phrases[0])
        return asked if one.phrases[0].text in asked or where in asked else f"{asked} {where}"
    subject = f"are {one.each} of {things}" if one.each else f"is {things}"
    return f"{subject} {state}"


def phrase_words(phrase: Phrase) -> str:
    if phrase.text == "this room":
        return phrase.text
    rank = [_ordinal(phrase.rank.nth), phrase.rank.order] if phrase.rank else []
    is_many = phrase.plural and not phrase.is_named
    noun = plural(phrase.noun) if is_many else phrase.noun
    core = " ".join(filter(None, ["other" * phrase.another, *rank, *phrase.attributes, noun]))
    if phrase.indefinite:
        core = f"any {core}" if is_many or phrase.another else counted(1, core)
    else:
        core = f"the {phrase.count} {core}" if phrase.count else f"the {core}"
    return f"{core} {_clauses_of(phrase)}".strip()


def _clauses_of(phrase: Phrase) -> str:
    room = f"in {'any' if phrase.any_room else 'the'} {phrase.room}"
    room *= bool(phrase.room) and " in " not in f" {phrase.qualifier}"
    own = [*(SPOT_WORDS[spot] for spot in phrase.spots), room, phrase.qualifier]
    # A qualifier such as "left of the bed" has said its own relation.
    said = [one for one in phrase.relations if _is_said(one, phrase.qualifier)]
    theirs = (_clauses_of(one.anchors[0]) for one in said)
    own += [words for words in theirs if words not in phrase.qualifier]
    clauses = [_relation_words(one) for one in phrase.relations if one not in said]
    # With no "and", a clause would belong to the noun before it: "facing the TV near the door".
    ends_in_a_thing = said or re.search(r"\b(the|an?) ", phrase.qualifier)
    own, joint = [*filter(None, own)], "and " * bool(ends_in_a_thing and clauses)
    return " ".join([*own, joint + " and ".join(clauses)]).strip()


def _is_said(relation: Relation, qualifier: str) -> bool:
    noun = relation.anchors[0].noun
    return relation.kind == "near" and any(f" {one}" in qualifier for one in (noun, plural(noun)))


def _relation_words(relation: Relation) -> str:
    anchors = listed([*dict.fromkeys(map(phrase_words, relation.anchors))])
    words = _RELATIONS.get(
        relation.kind, f"{SIDE_WORDS.get(relation.side or '', relation.kind)} {{}}"
    )
    return f"{_ordinal(relation.nth)} {words.format(anchors)}".strip()


def _ordinal(nth: int) -> str:
    return ORDINALS[nth - 1] if nth > 1 else ""
