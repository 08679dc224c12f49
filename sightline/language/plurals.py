"""The singular of an English noun, for the grammar and for matching labels alike."""

ALWAYS_PLURAL = frozenset(
    """stairs steps glasses eyeglasses sunglasses scissors clothes pants trousers jeans shorts
    headphones earphones binoculars pliers tongs goggles""".split()  # noqa: SIM905
)
NOT_PLURAL = frozenset(
    {"canvas", "atlas", "lens", "gas", "christmas", "series", "thermos", "chaos", "bellows"}
)
IRREGULAR = {
    "shelves": "shelf",
    "bookshelves": "bookshelf",
    "knives": "knife",
    "leaves": "leaf",
    "loaves": "loaf",
    "scarves": "scarf",
    "people": "person",
    "men": "man",
    "women": "woman",
    "children": "child",
    "mice": "mouse",
    "feet": "foot",
    "cacti": "cactus",
    "cactuses": "cactus",
    "buses": "bus",
    "canvases": "canvas",
    "lenses": "lens",
    "tomatoes": "tomato",
    "potatoes": "potato",
    "cookies": "cookie",
    "movies": "movie",
    "hoodies": "hoodie",
    "niches": "niche",
    "skis": "ski",
    "taxis": "taxi",
}


def singular(word: str, keep: frozenset[str] = ALWAYS_PLURAL) -> str:
    """Of a lower-case word. Those in `keep` stay as they are: nobody goes to "the stair"."""
    if word in IRREGULAR:
        return IRREGULAR[word]
    if word in keep or word in NOT_PLURAL or len(word) < 3:
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    return word if word.endswith(("ss", "us", "is", "'s")) else word.removesuffix("s")
