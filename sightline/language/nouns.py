"""One noun for each kind of thing, whatever it was called."""

import re
from functools import lru_cache

from sightline.language import object_names
from sightline.language.labels import name_key, name_words

_FIRST_NAME = {name_key("clothes"): "clothes"} | {
    name_key(name): line.split(",")[0]
    for line in object_names.SYNONYMS.strip().splitlines()
    for name in line.split(",")
}

_BACKGROUND = frozenset({"wall", "floor", "ceiling", "ground", "shadow"})


def said_noun(words: str) -> str:
    """The canonical noun in a model's words for a thing, such as "a Couch"."""
    return canonical_noun(re.sub(r"^(?:an?|the) ", "", words, flags=re.IGNORECASE))


def is_background(noun: str) -> bool:
    return noun.rpartition(" ")[2] in _BACKGROUND


@lru_cache(maxsize=4096)
def other_names(noun: str) -> tuple[str, ...]:
    """Of a canonical noun: "sofa" has "couch"."""
    lines = (line.split(",") for line in object_names.SYNONYMS.strip().splitlines())
    return tuple(name.strip() for first, *rest in lines if first == noun for name in rest)


@lru_cache(maxsize=4096)
def canonical_noun(name: str) -> str:
    """In lower case and singular, and the first of its synonyms: `Couches_02` is "sofa"."""
    return _FIRST_NAME.get(name_key(name)) or " ".join(name_words(name))
