"""The singular of an English noun, for the grammar and for matching labels alike."""

import re
from functools import lru_cache

from lemminflect import getAllInflections, getAllLemmas


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ALWAYS_PLURAL = _words("""
    stairs steps glasses eyeglasses sunglasses scissors clothes pants trousers jeans shorts
    headphones earphones binoculars pliers tongs goggles""")
NOT_PLURAL = _words("""
    canvas atlas lens gas christmas series thermos chaos bellows candelabra ficus ramen lumen""")
# Nothing in these words says whether they mean one thing or many, and the dictionary misses that.
_UNNUMBERED = _words("""
    aircraft artwork bedding bison cabling cargo crew equipment folk food koi laundry lego linen
    litter machinery mail pottery poultry public seating shelving shrubbery staff stock
    vegetation debris chassis""")
_UNNUMBERED_ENDS = ("fish", "deer", "ware")
# Where the dictionary lacks the word, or has a rarer reading first.
IRREGULAR = {
    "shelves": "shelf",
    "leaves": "leaf",
    "people": "person",
    "men": "man",
    "oxen": "ox",
    "hoodies": "hoodie",
}
# The ends of compounds that the dictionary lacks, such as "deliverymen".
_IRREGULAR_ENDS = {
    "people": "person",
    "men": "man",
    "children": "child",
    "mice": "mouse",
    "geese": "goose",
    "shelves": "shelf",
    "knives": "knife",
}
_HEAD_FIRST = re.compile(r"([a-z]+)(-(?:by|on|up|(?:in|of)-[a-z-]+))")  # "passers-by"


@lru_cache(maxsize=65536)
def singular(word: str, keep: frozenset[str] = ALWAYS_PLURAL) -> str:
    """Of a lower-case word. Those in `keep` stay as they are: nobody goes to "the stair"."""
    if word in IRREGULAR:
        return IRREGULAR[word]
    if word in keep or word in NOT_PLURAL or len(word) < 3:
        return word
    if word.endswith("es") and word[:-2] in NOT_PLURAL:
        return word[:-2]
    if compound := _HEAD_FIRST.fullmatch(word):
        return singular(compound[1], keep) + compound[2]
    regular, listed = _by_rule(word), getAllLemmas(word).get("NOUN", ())
    if not listed or regular in listed:
        return regular
    if word in listed:  # "cactus" or "omen" is no plural, though "blinds" and "goods" are
        return word if word.endswith(("us", "is", "men")) else regular
    return str(listed[0])


def is_unnumbered(word: str) -> bool:
    """Whether it is the same for one thing and for many, as "sheep" and "luggage" are."""
    # The dictionary gives a singular in -s, such as "trellis", as its own plural.
    usual_plural = () if word.endswith("s") else getAllInflections(word).get("NNS", ())[:1]
    return word in _UNNUMBERED or word.endswith(_UNNUMBERED_ENDS) or word in usual_plural


def _by_rule(word: str) -> str:
    if end := next(filter(word.endswith, _IRREGULAR_ENDS), None):
        return word.removesuffix(end) + _IRREGULAR_ENDS[end]
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    return word if word.endswith(("ss", "'s", "ous")) else word.removesuffix("s")
