"""The ways to spell a user's name, from the strictest comparison to the loosest."""

import re
import unicodedata
from functools import lru_cache

from sightline.grammar.numerals import WHOLE, value
from sightline.language.labels import names_a_thing
from sightline.language.plurals import singular

Words = tuple[str, ...]

_AREAS = {"area", "zone", "region", "section", "space", "floor"}
_AREAS |= {"spot", "point", "location", "position"}
_APOSTROPHES = "'\u2018\u2019\u02bc\u00b4`"
_ACCENTS = re.compile("[\u0300-\u036f]")  # other scripts' marks are letters in their own right
_STROKED = str.maketrans(
    {"\u00f8": "o", "\u0142": "l", "\u0111": "d", "\u0131": "i", "\u00e6": "ae", "\u0153": "oe"}
)
_SPOKEN = rf"\b(?!\d)({WHOLE})\b"
_SPOKEN_RUN = re.compile(rf"{_SPOKEN}( (oh )*{_SPOKEN})*")  # "two oh four", "two fifteen"


def as_written(name: str) -> str:
    """The same for "The Dock" and "dock". No two names of a place share it."""
    plain = unicodedata.normalize("NFKC", name).replace("\u2019", "'")
    return " ".join(plain.casefold().split()).removeprefix("the ")


@lru_cache(maxsize=16384)
def plain_words(name: str) -> Words:
    """Singular, with no accents or punctuation, and with numbers in digits."""
    text = re.sub(rf"(?i)[{_APOSTROPHES}]s\b|[{_APOSTROPHES}]", "", name.replace("_", " "))
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text)  # "FrontDesk"
    text = text.casefold().translate(_STROKED).replace("&", " and ")
    text = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text)
    text = " ".join(re.findall(r"\d+|[^\d ]+", text)).removeprefix("the ")
    text = re.sub(r"\b(number|no) (?=\d)", "", _SPOKEN_RUN.sub(_digits, text))
    return tuple(
        word.lstrip("0") or "0" if word.isdigit() else singular(word, keep=frozenset())
        for word in text.split()
    )


def name_key(name: str) -> str:
    """The same for `Table_01` and "table one"."""
    return joined(plain_words(name))


def area_key(name: str) -> str:
    """The same for "the lab" and "the lab area"."""
    return joined(without_area(plain_words(name)))


def without_area(words: Words) -> Words:
    """The "lab" of "lab area", and the "storage" of "storage room"."""
    while len(words) > 1 and (  # but a printer room is no printer
        words[-1] in _AREAS or (words[-1] == "room" and not names_a_thing(words[-2]))
    ):
        words = words[:-1]
    return words


def is_an_area(words: Words) -> bool:
    """Whether it is only "zone" or the like, which nothing in a picture is."""
    return _AREAS.issuperset(words)


def without_label(words: Words) -> Words:
    """The "room" of "room 204" and "room 2b", and the "zone" of "zone A"."""
    while words and (words[-1].isdigit() or re.fullmatch("[a-z]", words[-1])):
        words = words[:-1]
    return words


def joined(words: Words) -> str:
    """Spaces matter only between numbers: bay 1-2 is not bay 12."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))


def _digits(run: re.Match[str]) -> str:
    parts = re.finditer(rf"\boh\b|{_SPOKEN}", run[0])
    return "".join(f"{value(part[0]):.0f}" for part in parts)
