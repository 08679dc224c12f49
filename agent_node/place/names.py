"""A user's names for poses and regions, and reading a sentence that may use them."""

import re
from collections.abc import Iterable, Sequence

import shapely

from sightline.errors import InputError
from sightline.grammar import ParseError, UnsupportedError, parse, parse_phrase, patterns
from sightline.grammar.aliases import is_a_saying
from sightline.grammar.cursor import MAX_CHARACTERS, Cursor
from sightline.grammar.interjections import interjection_in
from sightline.grammar.names import LONGEST, Names
from sightline.grammar.spelling import (
    as_written,
    joined,
    plain_words,
    without_area,
    without_label,
)
from sightline.grammar.stop_words import has_stop_word
from sightline.instruction import Constraint, Instruction, Phrase
from sightline.language.labels import names_a_thing, same_name
from sightline.language.rooms import ANY_ROOM, room_kind
from sightline.place import Name

_IDLE_WORDS = "|".join(
    (patterns.JOINT_WORDS, patterns.COURTESY, patterns.GO, patterns.DETERMINER, "to|it|t?here")
)
# A spot that needs no name, as when it is tapped on a map: "point x3.1 y-1.6".
_METRES = r"(-?[0-9]{1,5}(?:\.[0-9]{1,3})?)"
_POINT = re.compile(rf"\bpoint x{_METRES} y{_METRES}(?!\.?\w)", re.IGNORECASE)


def checked_name(words: str) -> str:
    """The name with plain spacing, or an InputError if no sentence could use it."""
    name = _printable(words, "name")
    try:
        legs = parse(name).legs
    except ParseError:
        return name
    # A ward may be called "emergency". Said alone it stops the robot, but one can go to it.
    alarm = legs[0].kind == "stop" and as_written(name) != "stop"
    if not (alarm or all(leg.phrases for leg in legs)):
        raise InputError(f'"{name}" cannot be a name, since it is an instruction')
    return name


def checked_alias(words: str) -> str:
    """With plain spacing, or an InputError if it would take words that the robot must obey."""
    alias = _printable(words, "alias")
    if _may_be_a_cry(alias):
        raise InputError(f'"{alias}" cannot be an alias, since it may be said to stop the robot')
    if re.fullmatch(rf"(({_IDLE_WORDS}) )*", "".join(f"{w} " for w in Cursor(alias).words)):
        raise InputError(f'"{alias}" cannot be an alias, since any sentence may have those words')
    try:
        legs = parse(alias).legs
    except ParseError:
        return alias
    if len(legs) > 1 or not legs[0].phrases:
        raise InputError(f'"{alias}" cannot be an alias, since it is an instruction')
    return alias


def check_zone(zone: Name) -> None:
    if zone.position or len(zone.region) < 3 or not shapely.Polygon(zone.region).is_valid:
        raise InputError(f'"{zone.name}" cannot be a no-go zone: that needs a region, and no spot')


def _printable(words: str, what: str) -> str:
    said = " ".join(words.split())
    if not (said.isprintable() and len(said) <= LONGEST and any(map(str.isalnum, said))):
        raise InputError(f"{said!r:.90} is no {what}: it needs 1 to {LONGEST} printable characters")
    return said


def _may_be_a_cry(alias: str) -> bool:
    """ "Help" and "slow down" may be. The help desk and the break room only begin like one."""
    is_a_noun = not is_a_saying(alias) and (names_a_thing(alias.split()[-1]) or room_kind(alias))
    return bool(interjection_in(alias)) or has_stop_word(f"the {alias}" if is_a_noun else alias)


def _names(names: Sequence[Name]) -> Names:
    aliases = {alias: name.name for name in names for alias in name.aliases}
    nouns = [alias for alias in aliases if not is_a_saying(alias)]
    return Names([*(name.name for name in names), *nouns], aliases)


def points_in(text: str) -> list[Name]:
    found = _POINT.finditer(text[:MAX_CHARACTERS])
    return [Name(name=one[0].lower(), position=(float(one[1]), float(one[2]))) for one in found]


def find_name(names: Iterable[Name], phrase: Phrase) -> Name:
    """Of a phrase that `is_named`."""
    every = (*names, *points_in(phrase.noun))
    if name := next((name for name in every if as_written(name.name) == phrase.noun), None):
        return name
    raise InputError(f'the place no longer has the name "{phrase.noun}"')


def parse_with_names(text: str, names: Iterable[Name]) -> Instruction:
    """As `parse`, but a name is one place, whatever its words, and none is guessed at."""
    return parse(text, _names([*names, *points_in(text)]))


def mark_names(instruction: Instruction, names: Sequence[Name]) -> Instruction:
    """With the names that its reader, a model, did not know; and with each that it may bar."""
    known = _names([*names, *points_in(instruction.text)])

    def marked(constraint: Constraint) -> Constraint:
        if constraint.is_about_all:
            phrases = tuple(_marked(phrase, known, things=True) for phrase in constraint.phrases)
            return constraint.model_copy(update={"phrases": phrases})
        phrases = tuple(_marked(phrase, known) for phrase in constraint.phrases)
        found = constraint.kind == "find" and phrases[0].is_named  # a name has no box
        change = {"phrases": phrases, "kind": "goto" if found else constraint.kind}
        return constraint.model_copy(update=change)

    legs, keep_outs = (tuple(map(marked, cs)) for cs in (instruction.legs, instruction.keep_outs))
    visited = {phrase.noun for leg in legs for phrase in leg.phrases if phrase.is_named}
    others = [name for name in names if as_written(name.name) not in visited]
    barred = {
        (one.kind, one.phrases): one
        for keep_out in keep_outs
        for one in (keep_out, *_namesakes(keep_out, others))
    }
    return instruction.model_copy(update={"legs": legs, "keep_outs": tuple(barred.values())})


def _marked(phrase: Phrase, names: Names, things: bool = False) -> Phrase:
    if any(part.is_named for part in phrase.walk()):
        return phrase
    try:
        read = parse_phrase(phrase.text, names, things)
    except UnsupportedError:
        raise
    except ParseError:  # it refers to an earlier phrase: "the lamp next to it"
        relations = tuple(
            one.model_copy(update={"anchors": tuple(_marked(a, names) for a in one.anchors)})
            for one in phrase.relations
        )
        return phrase.model_copy(update={"relations": relations})
    is_named = any(part.is_named for part in read.walk())
    return read.model_copy(update={"plural": phrase.plural}) if is_named else phrase


def _namesakes(keep_out: Constraint, names: Sequence[Name]) -> list[Constraint]:
    """What else its words may mean. "The rugs" are the one that has a name, and all the rest."""
    if keep_out.kind != "avoid_near":
        return []
    (phrase,) = keep_out.phrases
    if phrase.is_named and not phrase.plural:
        return []
    phrases = [
        Phrase(text=name.name, noun=as_written(name.name), is_named=True)
        for name in names
        if _may_mean(phrase, name)
        and not (phrase.is_named and as_written(name.name) == phrase.noun)
    ]
    if phrase.is_named and " " not in phrase.noun and names_a_thing(phrase.noun):
        phrases.append(Phrase(text=phrase.text, noun=plain_words(phrase.noun)[0], plural=True))
    return [
        Constraint(kind="avoid_near", phrases=(one,), text=f"{keep_out.text} ({one.noun})")
        for one in phrases
    ]


def _may_mean(phrase: Phrase, name: Name) -> bool:
    """As "the labs" may mean lab 2, and "the busy loading bay" the loading bay."""
    stem = without_area(without_label(plain_words(name.name)))
    said = without_area(plain_words(" ".join((*phrase.attributes, phrase.noun))))
    kind = room_kind(" ".join(stem))
    if not (stem and kind != ANY_ROOM and (phrase.plural or name.region or kind)):
        return False
    same_room = phrase.is_room and kind is not None and kind == room_kind(phrase.noun)
    ends_so = any(joined(said[start:]) == joined(stem) for start in range(len(said)))
    return ends_so or same_room or same_name(" ".join(stem), phrase.noun)
