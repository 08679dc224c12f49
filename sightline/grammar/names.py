"""A user's names for spots and regions: which one some words mean, and what is never guessed at."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from sightline.grammar import words
from sightline.grammar.errors import UnsupportedError
from sightline.grammar.spelling import (
    Words,
    area_key,
    as_written,
    is_an_area,
    joined,
    name_key,
    plain_words,
    without_area,
    without_label,
)
from sightline.language.dictionary import is_english
from sightline.language.labels import is_in_lexicon, names_a_thing
from sightline.language.plurals import singular
from sightline.language.rooms import room_kind

LONGEST = 80  # characters in a name
_MOST_OFFERED = 4
_TWO_SLIPS_FROM = 8  # letters

# Which of these is whose cannot be told by sight, and nor can where a robot lives.
_PERSONAL = r"(desk|office|room|bedroom|seat|locker|cubicle|workstation|spot)"
_NAME_LIKE = re.compile(
    rf"(my|our|your|his|her|their) (\S+ )*{_PERSONAL}|(\S+ )?(home|base|home base)|.*\w('s|_).*"
)
# An owner that says what sort of thing it is, and a number that is part of a make.
_SORTS = re.compile(
    r"\b(dog|cat|pet|bird|child(ren)?|kid|bab(y|ies)|doll|(wo)?m[ae]n|lad(y|ies)|gent|boy|girl"
    r"|chef|cook|director|captain|teacher|artist|painter|butcher|baker|visitor|guest|rubik|newton"
    r"(?='s cradle))'?s\b|\b(playstation|ps|xbox|iphone|usb|vitamin)[ -]?\w+$"
)
# A room is told by its use, its size and where it lies, and not by these.
_LOOKS = words.COLOURS | {"oak", "pine", "marble", "glass", "stone", "bamboo", "old", "new"}


class UnknownNameError(UnsupportedError):
    """The words are like a name, and the place has no such name."""


class Names:
    def __init__(self, names: Iterable[str], aliases: Mapping[str, str] | None = None) -> None:
        """`aliases` has the name that each stands for. Those that are nouns are in `names` too."""
        self._names, self.aliases = list(names), aliases or {}
        self._by_area: dict[str, list[str]] = defaultdict(list)
        for name in self._names:
            self._by_area[area_key(name)].append(name)

    def meant_by(self, said: str) -> str | None:
        """Of several names that the words may be, the one that is spelt most like them."""
        spoken = plain_words(said)
        found = self._by_area.get(area_key(said), [])
        if is_a_thing(spoken):  # "the sofa" is not the sofa area
            found = [name for name in found if name_key(name) == joined(spoken)]
        for spelling in (name_key, as_written):
            found = [name for name in found if spelling(name) == spelling(said)] or found
        if len({self.aliases.get(name, name) for name in found}) > 1:
            raise UnknownNameError(f'"{said}" may be {_either(found)}: spell it as it is stored')
        return found[0] if found else None

    def refuse_a_guess(self, said: str, described: str, is_bare: bool) -> None:
        """For words that are no name. `described` is them without their determiner.

        They are `is_bare` if they mean one place, and nothing else says which: "the station".
        """
        spoken = plain_words(described)
        near = self._slips(spoken)
        if near or _is_name_like(said, spoken):
            near = near or self._resembling(spoken)
        elif not ((is_bare or is_an_area(spoken)) and (near := self._in_full(spoken))):
            return
        advice = f": did you mean {_either(near)}?" if near else ": see `sightline place --help`"
        raise UnknownNameError(f'the robot knows no name "{said}", and will not guess{advice}')

    def _slips(self, spoken: Words) -> list[str]:
        """A duck is no slip for the dock. "Dokc" is, and so is "front disk" for the front desk."""
        key = joined(without_area(spoken))
        if all(map(_is_a_word, spoken)):
            most = int(len(without_area(spoken)) > 1 and not is_a_thing(spoken))
        else:
            most = 1 + (len(key) >= _TWO_SLIPS_FROM)
        close = extract(key, list(self._by_area), scorer=OSA.distance, score_cutoff=most)
        return [name for other, slips, _ in close if slips for name in self._by_area[other]]

    def _in_full(self, spoken: Words) -> list[str]:
        """For "the station" of station A, or "the bay" of the loading bay. A table can be seen."""
        if words.THINGS.issuperset(spoken) or room_kind(" ".join(spoken)):
            return []
        return [
            name
            for name in self._names
            if without_label(plain_words(name)) == spoken
            or (set(spoken) < set(plain_words(name)) and not all(map(is_in_lexicon, spoken)))
        ]

    def _resembling(self, spoken: Words) -> list[str]:
        """Those that share a word with it, the most alike first."""
        shared = set(without_label(spoken) or spoken)
        alike = [name for name in self._names if shared.intersection(plain_words(name))]
        return sorted(alike, key=lambda name: OSA.distance(name_key(name), joined(spoken)))


def is_a_thing(spoken: Words) -> bool:
    """Whether the words are a common name of a thing, and nothing more."""
    plain = all(is_in_lexicon(word) or word in words.ATTRIBUTES for word in spoken)
    return bool(spoken) and plain and names_a_thing(spoken[-1])


def _is_name_like(said: str, spoken: Words) -> bool:
    """Such as "room 205", "zone C", "Bob's desk" and "the blue room"."""
    text = as_written(said)
    if _SORTS.search(text):
        return False
    numbered = without_label(spoken) != spoken or re.search(r"[a-z] \d+ ", " ".join(spoken))
    *before, last = text.split()
    owned = before and re.fullmatch(_PERSONAL, last) and _is_an_owner(before[-1])
    called = room_kind(last) and any(w in _LOOKS or not _is_a_word(w) for w in spoken[:-1])
    return bool(numbered or owned or called or _NAME_LIKE.fullmatch(text))


def _is_an_owner(word: str) -> bool:
    """The "Bobs" of "Bobs desk", and the "James'" of "James' desk"."""
    return word.endswith("s") and (singular(word) != word or not _is_a_word(word))


def _is_a_word(word: str) -> bool:
    return word in words.FUNCTION_WORDS or word in words.ATTRIBUTES or is_english(word)


def _either(names: list[str]) -> str:
    return " or ".join(f'"{name}"' for name in names[:_MOST_OFFERED])
