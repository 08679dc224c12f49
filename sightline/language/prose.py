"""Numbers, times and lists as a person would say them."""

from collections.abc import Sequence

from lemminflect import getInflection

from sightline.language.plurals import is_unnumbered, singular

_UNITS_S = {"day": 86400, "hour": 3600, "minute": 60}
_ROUND_FROM_M = 3.0


def ago(seconds: float) -> str:
    for unit, length in _UNITS_S.items():
        if count := int(seconds // length):
            return f"{count} {unit}{'s' * (count > 1)} ago"
    return "under a minute ago"


def metres(length: float) -> str:
    return f"{length:.{int(length < _ROUND_FROM_M)}f} m"


def listed(items: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def plural(noun: str) -> str:
    """Of its head: "chests of drawers"."""
    head, of, rest = noun.partition(" of ")
    *before, word = head.split() or [""]
    if word.isalpha() and not _is_many(word):
        word = "people" if word == "person" else getInflection(word, "NNS")[0]
    return " ".join([*before, word]) + of + rest


def counted(count: int, noun: str) -> str:
    """Such as "an office", "3 chairs" or "some stairs"."""
    if count != 1:
        return f"{count} {plural(noun)}"
    if _is_many(noun.partition(" of ")[0].rpartition(" ")[2]):
        return f"some {noun}"
    is_vowel = noun.startswith((*"aeiou",)) and not noun.startswith(("uni", "us", "ut", "uk"))
    return f"{'an' if is_vowel else 'a'} {noun}"


def sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}." if words else ""


def _is_many(word: str) -> bool:
    return singular(word, frozenset()) != word or is_unnumbered(word)
