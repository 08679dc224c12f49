"""The singular of an English noun, for the grammar and for matching labels alike."""

from functools import lru_cache

from lemminflect import getAllLemmas


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ALWAYS_PLURAL = _words("""
    stairs steps glasses eyeglasses sunglasses scissors clothes pants trousers jeans shorts
    headphones earphones binoculars pliers tongs goggles""")
NOT_PLURAL = _words("canvas atlas lens gas christmas series thermos chaos bellows candelabra")
# Nothing in these words says whether they mean one thing or many.
UNNUMBERED = _words("""
    sheep deer fish goldfish koi moose bison cattle livestock poultry aircraft dice staff personnel
    police crew folk public furniture luggage baggage equipment machinery hardware glassware
    crockery cutlery pottery clothing footwear laundry rubbish garbage litter debris clutter junk
    cargo freight stock merchandise artwork wiring cabling shelving seating scaffolding lego""")
# Where the dictionary lacks the word, or has a rarer reading first.
IRREGULAR = {
    "shelves": "shelf",
    "leaves": "leaf",
    "people": "person",
    "men": "man",
    "oxen": "ox",
    "hoodies": "hoodie",
}


@lru_cache(maxsize=65536)
def singular(word: str, keep: frozenset[str] = ALWAYS_PLURAL) -> str:
    """Of a lower-case word. Those in `keep` stay as they are: nobody goes to "the stair"."""
    if word in IRREGULAR:
        return IRREGULAR[word]
    if word in keep or word in NOT_PLURAL or len(word) < 3:
        return word
    regular, listed = _by_rule(word), getAllLemmas(word).get("NOUN", ())
    if not listed or regular in listed:
        return regular
    if word in listed:  # "cactus" is no plural, though "blinds" and "goods" are
        return word if word.endswith(("us", "is")) else regular
    return str(listed[0])


def _by_rule(word: str) -> str:
    if word.endswith("people"):
        return word.removesuffix("people") + "person"
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    return word if word.endswith(("ss", "'s", "ous")) else word.removesuffix("s")
