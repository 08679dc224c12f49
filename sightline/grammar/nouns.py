"""Reads the core of a phrase: its determiner, attributes and head noun.

Any word may be a noun, so the work here is to notice where one ends, and to refuse a run of words
that may hide a clause.
"""

import re
from difflib import get_close_matches
from typing import NamedTuple

from sightline.grammar import patterns, words
from sightline.grammar.cursor import Cursor
from sightline.grammar.names import LONGEST
from sightline.grammar.numerals import value
from sightline.grammar.picks import ORDINAL
from sightline.grammar.spelling import as_written
from sightline.language.dictionary import is_no_noun, is_only_a_verb
from sightline.language.labels import names_a_thing
from sightline.language.plurals import ALWAYS_PLURAL, is_unnumbered, singular
from sightline.language.rooms import room_kind

MAX_NOUN_WORDS = 5
_MOST_NAME_WORDS = 24  # with its punctuation

_SUPERLATIVES = r"closest|nearest|farthest|furthest"
_COMPARATIVES = {
    "closer": "closest",
    "nearer": "nearest",
    "farther": "farthest",
    "further": "furthest",
}
_CLAUSE = (
    rf"{patterns.NEAR}|{patterns.SIDE}|{patterns.FARTHEST}|{patterns.CLOSEST}"
    rf"|{patterns.WHEREABOUTS}|{patterns.QUALIFYING}|{patterns.ON}|{patterns.ABOVE}"
    rf"|{patterns.BELOW}|{patterns.BETWEEN}|{patterns.WITH}|holding|supporting|topped"
    rf"|{patterns.FAR}|({ORDINAL}) (from|{_SUPERLATIVES})|(sits|stands|lies|hangs|rests|touching)"
    rf" ({patterns.DETERMINER}|{patterns.NEAR}|{patterns.SIDE}|on|in|above|under|between|against)"
    r"|(higher|highest) up|(lower|lowest) down|(straight|directly|back) (ahead|behind)"
    rf"|({patterns.LINK}) ({patterns.NEAR}|{patterns.SIDE}|{patterns.ON}|{patterns.ABOVE}"
    rf"|{patterns.BELOW}|{patterns.BETWEEN}|{_SUPERLATIVES}|in|at|against|opposite|to)"
)
_NOUN_END = rf"{patterns.CLAUSE_START}|{_CLAUSE}"
_START = r"start|beginning|origin|(start|starting|original|initial) (point|position|spot|location)"
_LABEL = r" (\w|\w?\d[\w.-]*)$"
_NUMBERED = r"[a-z]+ [a-z]?\d+[a-z]?"  # "Bay 7"
_VERBS = rf"exit|enter|face|see|make|meet|{patterns.GO}"
_ANYONE = r"(any|every|some)(one|body)"
_ONE_OF = r"((any|either) )?one of(?= the )|(any|either) of(?= the )"
_BEFORE_A_NAME = r"the ((whole|entire) )?(area|floor) of|the (whole|entire)|my|our|your|this|that"
_SHADES = words.ATTRIBUTES | {"light", "and"}


class Core(NamedTuple):
    attributes: tuple[str, ...]
    noun: str
    plural: bool
    superlative: str  # "closest" in "the closest chair to the TV"
    number: int | None = None  # of "the two lamps"
    indefinite: bool = False  # "a chair", "one of the chairs"
    is_named: bool = False  # the noun is a user's name

    @property
    def is_room(self) -> bool:
        """A number or a letter may follow a room's name: "Lab 3"."""
        plain = not self.is_named and " of " not in self.noun
        return plain and room_kind(re.sub(_LABEL, "", self.noun)) is not None


def read_name(cursor: Cursor) -> Core | None:
    """A user's name, if it is the whole of the noun here. "The kitchen table" is a table."""
    start, names = cursor.at, cursor.names
    if names is None:
        return None
    cursor.take(patterns.DETERMINER)
    _read_run(cursor, determined=cursor.at > start)
    least, cursor.at = max(cursor.at, start + 1), start
    firsts = (start, cursor.at) if cursor.take(_BEFORE_A_NAME) else (start,)
    for end in range(min(start + _MOST_NAME_WORDS, len(cursor.words)), least - 1, -1):
        cursor.at = end
        if cursor.words[end - 1] in ",." or not _ends_noun(cursor, cursor.words[end - 1], False):
            continue
        for said in (cursor.said(first) for first in firsts):
            name = names.meant_by(said) if len(said) < 2 * LONGEST else None
            if name and set(re.findall(r"[.,;!?](?= )", said)) <= set(name):
                plural = singular(cursor.words[end - 1]) != cursor.words[end - 1]
                name = names.aliases.get(name, name)
                return Core((), as_written(name), plural, "", is_named=True)
    cursor.at = start
    return None


def sees_name(cursor: Cursor, after: str = "") -> bool:
    """Whether a user's name comes next, perhaps after some other words."""
    start = cursor.at
    found = (not after or cursor.take(after)) and read_name(cursor)
    cursor.at = start
    return bool(found)


def read_core(cursor: Cursor) -> Core:
    """As ordinary words. Those that only a name could settle are refused, if names are known."""
    start = cursor.at
    core = _read_core(cursor)
    if cursor.names and core.noun != "one":
        while cursor.word == "_" and cursor.take(r"_ \w+"):
            pass
        said, described = cursor.said(start), " ".join((*core.attributes, core.noun))
        picked = core.plural or core.indefinite or core.superlative or cursor.sees(_CLAUSE)
        cursor.names.refuse_a_guess(said, described, is_bare=not picked)
    return core


def _read_core(cursor: Cursor) -> Core:
    start = cursor.at
    if anyone := cursor.take(_ANYONE):
        return Core((), "person", not anyone.startswith("some"), "", indefinite=True)
    indefinite = bool(cursor.take(_ONE_OF)) or cursor.sees("an?|any|some|another")
    before = ["other"] if cursor.take("another") else []
    determined = bool(before or cursor.take(patterns.DETERMINER))
    counted = cursor.take(patterns.COUNT)
    before += cursor.take(rf"({ORDINAL})(?= ({_SUPERLATIVES}) )").split()
    superlative = cursor.take("|".join([_SUPERLATIVES, *_COMPARATIVES]))
    superlative = _COMPARATIVES.get(superlative, superlative)
    if one_of := _one_of(cursor, superlative):
        return one_of
    cursor.take(r"nearby|(?<=the )(correct|only)(?= \w)")
    run = _read_run(cursor, determined or bool(counted))
    if determined and _lacks_a_noun(run, bool(superlative or before)):
        run = [*run, "one"]
    if not run:
        raise cursor.stuck("an object should be named here")
    attributes, noun = _split(run)
    attributes[:0] = before
    if counted and len(run) > 1 and not _is_plural(run[-1]):  # "the three legged stool"
        noun, attributes, counted = [counted, *run], before, ""
    opens_with_verb = not determined and len(run) > 1 and re.fullmatch(_VERBS, run[0])
    if len(noun) > MAX_NOUN_WORDS or _hides_clause(noun) or (opens_with_verb and "sign" not in run):
        raise cursor.stuck("this may be more than the name of one object", start)
    head = singular(noun[-1])
    if head in words.ABSTRACT and (len(noun) == 1 or head not in ("case", "place", "meter")):
        raise cursor.stuck("this does not name an object", start)
    is_a_quality = head in words.ATTRIBUTES - words.ALSO_NOUNS - words.DIRECTIONS
    # "The racking" is a thing, and "to the right looking at the sink" names none.
    is_a_gerund = head.endswith("ing") and words.DIRECTIONS.isdisjoint(attributes)
    if len(noun) == 1 and (is_a_quality or (is_no_noun(noun[0]) and not is_a_gerund)):
        raise cursor.stuck("this does not name an object", start)
    if re.fullmatch(_START, " ".join(run)) and not cursor.sees("of"):
        raise cursor.stuck("the robot goes to objects, and its start is not one", start)
    plural = bool(counted) or head != noun[-1] or head in ALWAYS_PLURAL
    name = " ".join([*noun[:-1], head])
    if run[-3:] == ["chest", "of", "drawers"]:
        name, plural = " ".join(noun), False
    elif cursor.sees(rf"of(?! ({patterns.DETERMINER}|{patterns.COUNT}) )") and not sees_name(
        cursor, "of"
    ):
        cursor.take("of")
        name = " ".join([name, "of", *_contents(cursor)])
    number = round(value(counted)) if counted and not counted.endswith(" of") else None
    return Core(tuple(attributes), name, plural, superlative, number, indefinite)


def _is_plural(word: str) -> bool:
    return singular(word) != word or word in ALWAYS_PLURAL or is_unnumbered(word)


def _lacks_a_noun(run: list[str], is_picked: bool) -> bool:
    """As "the nearest", "the other" and "the second on the left" do."""
    return bool(re.fullmatch(rf"other|{ORDINAL}|\w+most", " ".join(run))) if run else is_picked


def _one_of(cursor: Cursor, superlative: str) -> Core | None:
    """Such as "the nearest of the two lamps" or "the larger one of the tables"."""
    start = cursor.at
    which = (
        []
        if superlative
        else cursor.take(r"\w+(er|est|most)|first|second|third|last|middle").split()
    )
    picks = bool(superlative or words.ATTRIBUTES.intersection(which))
    if picks and cursor.take(rf"(one )?of(?= ({patterns.DETERMINER}|{patterns.COUNT}) )"):
        group = read_core(cursor)
        if group.plural and not group.superlative:
            return Core((*which, *group.attributes), group.noun, False, superlative)
        if words.DIRECTIONS.isdisjoint(which):  # "the corner of the room" is a part of it
            raise cursor.stuck("this does not name several things", start)
    cursor.at = start
    return None


def is_surely_a_name(cursor: Cursor) -> bool:
    """Whether the words here name a place even with no verb: "sofa" does, and "hello" does not."""
    if sees_name(cursor):
        return True
    start = cursor.at
    determined = cursor.take("the|my|our")
    run = _read_run(cursor, bool(determined))
    cursor.at = start
    if (
        not run
        or run in (["home"], ["dock"], ["charger"])
        or re.fullmatch(_NUMBERED, " ".join(run))
    ):
        return bool(run)
    known = [names_a_thing(word) or room_kind(word) is not None for word in run]
    if determined or (len(run) > 1 and run[0].endswith("'s")):
        return known[-1] or not any(known)  # "the rug dries" goes on after its noun
    describing = words.ATTRIBUTES | words.MODIFIERS
    return known[-1] and all(sure or w in describing for w, sure in zip(run, known, strict=True))


def is_everyday(noun: str) -> bool:
    """Whether this can only be the name of a thing, even with no "the" before it."""
    return all(word in words.THINGS or word in words.MODIFIERS for word in noun.split())


def _contents(cursor: Cursor) -> list[str]:
    """The "apples" of "bowl of apples"."""
    start = cursor.at
    run = _read_run(cursor, determined=False)
    if not run or len(run) > MAX_NOUN_WORDS or _hides_clause(run):
        raise cursor.stuck(start=start)
    return run


def _read_run(cursor: Cursor, determined: bool) -> list[str]:
    run: list[str] = []
    while True:
        describing = all(word in _SHADES for word in run)
        if compound := cursor.take(words.COMPOUNDS):
            run += compound.split()
        elif run and cursor.take(r"a(?= ($|[,.] |(and|then|via|please) ))"):  # "Dock A"
            run.append("a")
        elif run and describing and _joins_attributes(cursor):
            run += ["and"] if cursor.take(",|and") == "and" else []
        elif _ends_noun(
            cursor, run[-1] if run else "", opening=describing and (determined or bool(run))
        ):
            return run
        else:
            run.append(cursor.take(r"\S+"))


def _joins_attributes(cursor: Cursor) -> bool:
    """The "and" of "black and white", or the comma of "big, red"."""
    following = cursor.words[cursor.at + 1 : cursor.at + 2]
    return cursor.word in (",", "and") and bool(following) and following[0] in words.ATTRIBUTES


def _ends_noun(cursor: Cursor, previous: str, opening: bool) -> bool:
    """Straight after "the", a verb's spelling is still a noun: "the stop sign"."""
    word, first = cursor.word, not previous
    if not word[:1].isalnum() or word in words.FUNCTION_WORDS or cursor.sees(words.WARNINGS):
        return not (opening and first and word in ("watch", "outside", "skirt"))
    if opening and (first or word in words.THINGS):
        return False
    if word in ("stand", "dock", "roll") and previous not in words.THINGS:
        return first and cursor.sees(rf"stand ({patterns.AT}|{patterns.BETWEEN})")
    return word in words.ACTIONS or cursor.sees(_NOUN_END)


def _split(run: list[str]) -> tuple[list[str], list[str]]:
    """Attributes, and the noun. The last word is always the noun's: "the orange"."""
    count = 0
    for index, word in enumerate(run[:-1]):
        following = run[index + 1]
        if f"{word}_{following}" in words.FIXED_NAMES:
            break
        shade = word in ("light", "and") and following in words.ATTRIBUTES
        coined = word.endswith(("-shaped", "-coloured", "-colored", "-sized"))
        if index == count and (word in words.ATTRIBUTES or shade or coined):
            count += 1
        elif word in words.COLOURS - {"cream"} and not words.THINGS.intersection(run[:index]):
            count = index + 1  # what comes before a colour describes too: "the comfy red chair"
    return run[:count], run[count:]


def _hides_clause(noun: list[str]) -> bool:
    """Signs of a verb that no list has: "sofa hugging walls", "sofa aviod rug", "sofa stairs"."""
    for index, word in enumerate(noun):
        if is_misspelt_warning(word):
            return True
        if index == 0:
            continue
        if re.fullmatch(r"\w{2,}ing", word) and word not in words.ING_NOUNS:
            return True
        if is_only_a_verb(word) or (word in words.PITFALLS and noun[index - 1] in words.THINGS):
            return True
        if word.endswith("ly") and word not in words.LY_NOUNS:
            return True
        wedged = singular(noun[index - 1]) in words.THINGS and not is_everyday(singular(word))
        if wedged and index < len(noun) - 1 and not word.endswith(("er", "ing", "-mounted")):
            return True
    is_stray = noun[-1] in words.ATTRIBUTES or (is_no_noun(noun[-1]) and noun[-1][-3:] != "ing")
    return len(noun) > 1 and is_stray and noun[-1] not in words.ALSO_NOUNS


def is_misspelt_warning(word: str) -> bool:
    if word in words.THINGS or word == "ovoid":
        return False
    return bool(get_close_matches(word, ("avoid", "avoiding", "without", "except"), cutoff=0.8))
