"""A user's other words for a name: a noun such as "the charger", or a whole saying.

A noun stands wherever its name can. A saying, such as "go charge yourself", stands for a clause.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from sightline.grammar import patterns
from sightline.grammar.cursor import Cursor
from sightline.grammar.names import Names
from sightline.grammar.spelling import Words, plain_words

_PERSONS = r"i|i'm|me|you|you're|yourself|it's|we|us"
_VERB = rf"{patterns.GO}|{patterns.VISIT}|{patterns.PASS}|{patterns.TAKE}|{patterns.LEAVE}"
_SAYING = re.compile(rf"({_VERB}) \S.*|(.* )?({_PERSONS})( .*)?|.+ (the|an?|your|some) .+")
_NOUN = re.compile(r"(the|an?|my|our|your) .*|.* of (the|an?) .*")
_GO = r"(go|come)( and)?|it'?s|it is"  # a saying is the same with these before it, or without
# A saying is a whole clause, so "go to bed" is not in "go to bed number two".
_OPENS = re.compile(
    rf"(^|(^| )({patterns.JOINT_WORDS}|{patterns.COURTESY}|{patterns.NOT}|finally|next) )$"
)
# Elsewhere, a noun with no "go" may be the next of a list: "avoid the rug and the charger".
_OPENS_FOR_A_NOUN = re.compile(rf"^(({patterns.COURTESY}|,) )*$|(^| )then $")
_ENDS = (
    rf"{patterns.JOINT_WORDS}|{patterns.COURTESY}|{patterns.AVOID}|{patterns.PASS}"
    r"|right (now|away)|via|by way of|through|without|while"
)
_LOOKS_BACK = 8  # words
_TO_CHARGE = ("go charge yourself", "go recharge yourself", "go charge up", "charge", "recharge")
_CHARGERS = ("charging dock", "charging station", "charger", "docking station", "dock")


@lru_cache(maxsize=16384)
def is_a_saying(alias: str) -> bool:
    said = " ".join(Cursor(alias).words)
    return bool(_SAYING.fullmatch(said)) and not _NOUN.fullmatch(said)


@lru_cache(maxsize=16384)
def alias_key(alias: str) -> Words:
    """The same for "Go and charge yourself!" and "charge yourself"."""
    cursor = Cursor(alias)
    if cursor.take(_GO) and cursor.sees(rf"{patterns.TO}|{patterns.PAST}|back|home|{_ENDS}"):
        cursor.at = 0  # "to bed" is not "go to bed"
    return _plain(cursor.words[cursor.at :])


def aliases_for(text: str, names: Names | None) -> Mapping[str, str]:
    """The user's, and the sayings that need none. With no name for it, the dock is looked for."""
    aliases = names.aliases if names else {}
    if "charg" not in text.lower():
        return aliases
    named = filter(None, map(names.meant_by, _CHARGERS) if names else ())
    dock = next(named, _CHARGERS[0])
    return {**dict.fromkeys(_TO_CHARGE, aliases.get(dock, dock)), **aliases}


def spelt_out(text: str, aliases: Mapping[str, str]) -> str:
    """The sentence with "go to" and a name for each alias that is a clause of it."""
    cursor, keys = Cursor(text), _by_key(tuple(aliases.items()))
    changes = [*_clauses(cursor, keys)]
    return cursor.with_words(changes) if changes else text


@lru_cache(maxsize=4)
def _by_key(aliases: tuple[tuple[str, str], ...]) -> dict[Words, tuple[str, bool]]:
    return {alias_key(alias): (name, is_a_saying(alias)) for alias, name in aliases}


def _clauses(
    cursor: Cursor, keys: Mapping[Words, tuple[str, bool]]
) -> Iterator[tuple[int, int, str]]:
    """The words from one index to another, and what goes in their place."""
    start, longest = 0, max(map(len, keys))
    while start < len(cursor.words):
        before = "".join(f"{word} " for word in cursor.words[max(start - _LOOKS_BACK, 0) : start])
        bare = bool(_OPENS_FOR_A_NOUN.search(before)) and cursor.words[start] != "the"
        found = _OPENS.search(before) and _alias_at(cursor, start, keys, longest, bare)
        if found:
            determined = re.match(rf"(?i)({patterns.DETERMINER}) ", found[1])
            yield start, found[0], f"go to {'' if determined else 'the '}{found[1]}"
        start = found[0] if found else start + 1


def _alias_at(
    cursor: Cursor, start: int, keys: Mapping[Words, tuple[str, bool]], longest: int, bare: bool
) -> tuple[int, str] | None:
    """Where it ends, and its name. A noun needs "go" before it, unless it may be `bare`."""
    cursor.at = start
    firsts = dict.fromkeys((start, cursor.at if cursor.take(_GO) else start))
    for first in firsts if cursor.words[start] not in ",." else ():
        for end in range(min(first + 2 * longest, len(cursor.words)), first, -1):
            cursor.at, said = end, cursor.words[first:end]
            name, is_saying = keys.get(_plain(said), ("", False))
            is_whole = said[-1] not in ",." and (cursor.at_end or cursor.sees(_ENDS))
            if name and is_whole and (is_saying or bare or first > start):
                return end, name
    return None


def _plain(words: list[str]) -> Words:
    return plain_words(" ".join(words))
