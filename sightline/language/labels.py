"""Whether an annotation's label is what a noun names."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import OSA

from sightline.language import object_names
from sightline.language.plurals import singular

Words = tuple[str, ...]


@lru_cache(maxsize=65536)
def label_fits(label: str, noun: str) -> bool:
    """The label is the noun or a synonym, or ends in it: "cabinet" fits `TV cabinet`.

    Case, spacing, plurals and typos do not matter.
    """
    if same_name(label, noun):
        return True
    wanted, words = name_words(noun), name_words(label)
    if "of" in words[1:] and label_fits(" ".join(words[: words.index("of", 1)]), noun):
        return True  # a bowl of apples is a bowl
    if len(wanted) == 3 and wanted[1] == "of" and _same(words, wanted[::-2]):
        return True  # a cup of coffee is a coffee cup
    names = [wanted, *_KINDS.get("".join(wanted), ())]
    if any(_same(words, name) for name in names):
        return True
    endings = (words[start:] for start in range(1, len(words)))
    return any(
        "".join(ending) == "".join(name) if "".join(ending) in _WHOLE_ONLY else _same(ending, name)
        for ending in endings
        for name in names
    )


def same_name(one: str, other: str) -> bool:
    """Two names for one kind of thing: `night stand` and "bedside tables"."""
    return _same(name_words(one), name_words(other))


def name_key(name: str) -> str:
    """The same for every spelling of one name: `Night_Stands` and "nightstand"."""
    return "".join(name_words(name))


def names_a_thing(word: str) -> bool:
    """Whether this lower-case word ends a name in the lexicon: "table" does, and "coffee" not."""
    return singular(word, keep=frozenset()) in _HEADS


def is_in_lexicon(word: str) -> bool:
    return singular(word, keep=frozenset()) in _KNOWN


def covering_keys(noun: str) -> Iterator[str]:
    """The `name_key` of each name that is true of the noun, the most specific first.

    Use it to look a noun up in a table that lists only one of a thing's names. "TV stand" gives
    itself, its synonym "TV cabinet", then "stand" and "cabinet".
    """
    words = name_words(noun)
    names = [words, *_NAMES_OF.get(_THING.get("".join(words), ""), ())]
    yield from map("".join, names)
    if "of" in words[1:]:  # a picture of a chair is a picture
        yield from covering_keys(" ".join(words[: words.index("of", 1)]))
        return
    for name in names:
        for ending in ("".join(name[start:]) for start in range(1, len(name))):
            yield ending
            if ending not in _WHOLE_ONLY:
                yield from map("".join, _NAMES_OF.get(_THING.get(ending, ""), ()))


@lru_cache(maxsize=65536)
def name_words(name: str) -> Words:
    """Lower-case singular words, with typos mended and numbering dropped: `Chairs_02` is chair."""
    mended = (_mend(word) for word in _split(name))
    return tuple(part for word in mended for part in _COMPOUNDS.get(word, (word,)))


def _same(one: Words, other: Words) -> bool:
    if not one or not other:
        return False
    if _synonyms("".join(one), "".join(other)):
        return True
    return len(one) == len(other) and all(
        _synonyms(a, b) or (not {a, b} <= _KNOWN and _is_typo(a, b))
        for a, b in zip(one, other, strict=True)
    )


def _synonyms(one: str, other: str) -> bool:
    return one == other or _THING.get(one, one) == _THING.get(other, other)


def _split(name: str) -> Words:
    plain = unicodedata.normalize("NFKD", name).replace("'", "").replace("\u2019", "")
    plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    plain = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", plain).casefold()  # "CoffeeTable"
    words = re.findall(r"[^\W\d_]+", plain) or plain.split()
    # "Smoothies" may be the plural of "smoothy" or of "smoothie", so the two are made one.
    return tuple(re.sub(r"(?<=..)ie$", "y", singular(word, keep=frozenset())) for word in words)


@lru_cache(maxsize=65536)
def _mend(word: str) -> str:
    if word in _KNOWN:
        return word
    near = [known for known in _KNOWN if _is_typo(word, known)]
    return near[0] if len(near) == 1 else word


def _is_typo(one: str, other: str) -> bool:
    """Short words differ by swapped or doubled letters only: a cable is no table, a cap no cup."""
    length = max(len(one), len(other))
    if length < 4 or one[0] != other[0] or abs(len(one) - len(other)) > 2:
        return False
    if one[:-1] == other or other[:-1] == one:
        return length > 7 or one[-1] == other[-1]  # sauce is no saucer
    edits = OSA.distance(one, other)  # insertions, deletions, changes and swaps of neighbours
    if length < 6:
        doubled = length == 5 and re.sub(r"(.)\1", r"\1", one) == re.sub(r"(.)\1", r"\1", other)
        return doubled or (sorted(one) == sorted(other) and edits <= 1)
    return edits <= (1 if length < 11 else 2)


def _names(text: str) -> list[Words]:
    return [_split(name) for name in text.split(",")]


_GROUPS = [_names(line) for line in object_names.SYNONYMS.strip().splitlines()]
_THING = {"".join(name): "".join(group[0]) for group in _GROUPS for name in group}
_NAMES_OF: dict[str, list[Words]] = {}
for _group in _GROUPS:
    _NAMES_OF.setdefault("".join(_group[0]), []).extend(_group)
_KINDS = {
    line.split(":")[0]: _names(line.split(":")[1])
    for line in object_names.KINDS.strip().split("\n")
}
_WHOLE_ONLY = {"".join(name) for name in _names(object_names.WHOLE_NAME_ONLY)}
_COMPOUNDS = {"".join(name): name for name in _names(object_names.COMPOUNDS)}
_LISTS = (
    object_names.SYNONYMS,
    object_names.KINDS,
    object_names.EVERYDAY,
    object_names.OTHER_WORDS,
)
_HEADS = {name[-1] for group in _GROUPS for name in group} | {*_split(object_names.EVERYDAY)}
_KNOWN = {*_split("".join(_LISTS)), *_THING}
