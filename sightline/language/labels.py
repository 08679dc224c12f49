"""Whether an annotation's label is what a noun names."""

import re
import unicodedata
from functools import lru_cache

from sightline.language import object_names

Words = tuple[str, ...]


@lru_cache(maxsize=65536)
def label_fits(label: str, noun: str) -> bool:
    """The label is the noun or a synonym, or ends in it: "cabinet" fits `TV cabinet`.

    Case, spacing, plurals and slips of spelling do not matter.
    """
    if same_name(label, noun):
        return True
    wanted, words = name_words(noun), name_words(label)
    if "of" in words[1:] and label_fits(" ".join(words[: words.index("of", 1)]), noun):
        return True  # a bowl of apples is a bowl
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


@lru_cache(maxsize=65536)
def name_words(name: str) -> Words:
    """Lower-case singular words, with slips mended and numbering dropped: `Chairs_02` is chair."""
    mended = (_mend(word) for word in _split(name))
    return tuple(part for word in mended for part in _COMPOUNDS.get(word, (word,)))


def _same(one: Words, other: Words) -> bool:
    if not one or not other:
        return False
    if _synonyms("".join(one), "".join(other)):
        return True
    return len(one) == len(other) and all(
        _synonyms(a, b) or (not {a, b} <= _KNOWN and _is_slip(a, b))
        for a, b in zip(one, other, strict=True)
    )


def _synonyms(one: str, other: str) -> bool:
    return one == other or _THING.get(one, one) == _THING.get(other, other)


def _split(name: str) -> Words:
    plain = unicodedata.normalize("NFKD", name).replace("'", "").replace("\u2019", "")
    plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    plain = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", plain).casefold()  # "CoffeeTable"
    words = re.findall(r"[^\W\d_]+", plain) or plain.split()
    return tuple(_singular(word) for word in words)


def _singular(word: str) -> str:
    """The same form for singular and plural, which is all that matching needs."""
    if word in object_names.IRREGULAR_PLURALS:
        return object_names.IRREGULAR_PLURALS[word]
    if len(word) <= 3 or word.endswith(("ss", "us")):
        return word
    if word.endswith(("sses", "xes", "ches", "shes", "toes")):
        return word[:-2]
    return re.sub(r"(?<=..)ies?$", "y", word).removesuffix("s")


@lru_cache(maxsize=65536)
def _mend(word: str) -> str:
    if word in _KNOWN:
        return word
    near = [known for known in _KNOWN if _is_slip(word, known)]
    return near[0] if len(near) == 1 else word


def _is_slip(one: str, other: str) -> bool:
    """Short words differ by swapped or doubled letters only: a cable is no table, a cap no cup."""
    length = max(len(one), len(other))
    if length < 4 or one[0] != other[0] or abs(len(one) - len(other)) > 2:
        return False
    if one[:-1] == other or other[:-1] == one:
        return length > 7 or one[-1] == other[-1]  # sauce is no saucer
    if length < 6:
        doubled = length == 5 and re.sub(r"(.)\1", r"\1", one) == re.sub(r"(.)\1", r"\1", other)
        return doubled or (sorted(one) == sorted(other) and _within(one, other, 1))
    return _within(one, other, 1 if length < 11 else 2)


def _within(one: str, other: str, edits: int) -> bool:
    """Whether so many insertions, deletions, changes or swaps turn one word into the other."""
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    if not one or not other or edits == 0:
        return max(len(one), len(other)) <= edits
    rests = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return any(_within(a, b, edits - 1) for a, b in rests)


def _names(text: str) -> list[Words]:
    return [_split(name) for name in text.split(",")]


_GROUPS = [_names(line) for line in object_names.SYNONYMS.strip().splitlines()]
_THING = {"".join(name): "".join(group[0]) for group in _GROUPS for name in group}
_KINDS = {
    line.split(":")[0]: _names(line.split(":")[1])
    for line in object_names.KINDS.strip().split("\n")
}
_WHOLE_ONLY = {"".join(name) for name in _names(object_names.WHOLE_NAME_ONLY)}
_COMPOUNDS = {"".join(name): name for name in _names(object_names.COMPOUNDS)}
_KNOWN = {*_split(object_names.SYNONYMS + object_names.KINDS + object_names.OTHER_WORDS), *_THING}
