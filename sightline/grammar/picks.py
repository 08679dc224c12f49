"""The words that pick one thing out by where it is or how it ranks, which geometry settles."""

from dataclasses import dataclass, field
from typing import Any

from sightline.grammar import patterns
from sightline.instruction import Order, Phrase, Rank, Relation, RelationKind, Spot
from sightline.language.read_back import ORDINALS

NTH = {word: n for n, word in enumerate(ORDINALS, start=1)}
ORDINAL = "|".join(NTH)

_ORDER_WORDS: dict[Order, str] = {
    "nearest": "nearest closest first",
    "farthest": "farthest furthest far last",
    "leftmost": "leftmost",
    "rightmost": "rightmost",
    "central": "middle central centre center",
    "biggest": "biggest bigger largest larger",
    "smallest": "smallest smaller tiniest littlest",
    "tallest": "tallest taller",
    "shortest": "shortest shorter",
    "highest": "highest higher upper uppermost topmost top",
    "lowest": "lowest lower lowermost bottommost bottom",
    "longest": "longest longer widest wider",
    "narrowest": "narrowest narrower thinnest thinner",
}
ORDERS = {word: order for order, words in _ORDER_WORDS.items() for word in words.split()}
_SIDES: dict[str, Spot] = {
    "left": "left",
    "left-hand": "left",
    "right": "right",
    "right-hand": "right",
    "corner": "corner",
}

_ROOM = r"(the|this) room"
_HAND = r"( hand|-hand)?( side)?"
_JUST = r"((right|straight|directly|just|immediately|all the way|over|off) )?"
_CLOSE = rf"{patterns.CLOSEST}|{patterns.NEAR}|toward"


def _yours(side: str) -> str:
    of_you = rf"((on|to|at) the )?{side}{_HAND} of you"
    return rf"{_JUST}((on|to|at) your( immediate)? {side}{_HAND}|{of_you})"


def _theirs(side: str) -> str:
    return rf"{_JUST}(on|to|at)( the| my)? {side}{_HAND}( of {_ROOM})?"


def _end(side: str) -> str:
    return (
        rf"((the )?(f[au]rthe(st|r)|most)|all the way)( (to|on) the)? {side}{_HAND}"
        rf"|(on|to|at) the (far|very) {side}{_HAND}|(on|at) the {side}(-hand)? end"
        rf"|(starting |counting )?from the {side}{_HAND}"
    )


# Clauses. Longer choices come before their prefixes.
RANKINGS: tuple[tuple[Order, str], ...] = (
    ("leftmost", _end("left")),
    ("rightmost", _end("right")),
    ("nearest", rf"({_CLOSE}|from) you"),
    ("farthest", rf"({patterns.FARTHEST}|{patterns.FAR}) you|(the )?f[au]rthest away(?! from )"),
    ("central", r"in the (middle|centre|center)( of the (row|three|group))?"),
    ("highest", r"(higher|highest) up|(at the|on( the)?) top|from the top"),
    ("lowest", r"(lower|lowest) down|(at|on) the bottom|from the bottom"),
)
SPOTS: tuple[tuple[Spot, str], ...] = (
    ("your_left", _yours("left")),
    ("your_right", _yours("right")),
    ("ahead", rf"{_JUST}((up )?ahead( of you)?|in front( of you)?|before you(?= ($|[,.] )))"),
    ("across", rf"{_JUST}(across from|opposite) you"),
    ("behind", rf"{_JUST}((back )?behind|in back of) you|at your back"),
    ("left", _theirs("left")),
    ("right", _theirs("right")),
    ("corner", rf"{_JUST}(in(to)?|at|{_CLOSE}) ((the|a)( very)? )?corner( of {_ROOM})?"),
    ("middle", rf"{_JUST}(in|at|{_CLOSE}) the( very)? (middle|centre|center) of {_ROOM}"),
    ("across", rf"across {_ROOM}|(on|at) the (other|far|opposite) (side|end) of {_ROOM}"),
)


@dataclass
class Postmodifiers:
    """What follows a noun."""

    attributes: list[str] = field(default_factory=list)  # of "... that is red"
    relations: list[Relation] = field(default_factory=list)
    qualifiers: list[str] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)
    order: Order | None = None
    room: str = ""
    any_room: bool = False

    def relate(self, kind: RelationKind, *anchors: Phrase, **more: Any) -> None:
        self.relations.append(Relation(kind=kind, anchors=anchors, **more))

    def __bool__(self) -> bool:
        return any(vars(self).values())


def described(bare: Phrase, found: Postmodifiers) -> Phrase | None:
    """With all that was said of it. None if it is ranked in two ways."""
    fields: dict[str, Any] = {
        "attributes": (*bare.attributes, *found.attributes),
        "qualifier": " ".join(found.qualifiers),
        "relations": tuple(found.relations),
        "spots": tuple(dict.fromkeys(found.spots)),
        "room": found.room,
        "any_room": found.any_room,
    }
    return settled(bare.model_copy(update=fields), found.order)


def settled(phrase: Phrase, order: Order | None = None) -> Phrase | None:
    """With its words of rank and side given to geometry. Rooms have their own way with them."""
    if phrase.is_room or (phrase.plural and not order):
        return phrase
    said = " ".join(phrase.attributes)
    for side in ("left", "right"):
        said = said.replace(f"far {side}", f"{side}most")
    words = said.replace("next", "other nearest").split()
    nth = next((NTH[word] for word in words if word in NTH), 1)
    is_ranked = any(relation.is_superlative for relation in phrase.relations)
    orders = {ORDERS[word] for word in words if word in ORDERS and word not in NTH}
    orders |= {order} if order else set()
    if not (orders or is_ranked) and NTH.keys() & words:
        orders = {"nearest"}
    if len(orders) > 1 or (orders and is_ranked and "last" not in words) or phrase.plural:
        return None
    taken = ORDERS.keys() | NTH.keys() | _SIDES.keys() | {"other", "different"}
    attributes = [word for word in words if word not in taken]
    rank = Rank(order=orders.pop(), nth=nth) if orders and not is_ranked else None
    if rank and rank.nth == 1 and rank.order in ("nearest", "farthest"):  # as `from_robot` has it
        attributes.insert(0, next((w for w in words if w.endswith("est")), rank.order))
        rank = None
    fields = {
        "attributes": tuple(attributes),
        "rank": rank,
        "spots": tuple(dict.fromkeys([*phrase.spots, *filter(None, map(_SIDES.get, words))])),
        "another": phrase.another or "other" in words or "different" in words,
        "relations": tuple(_counted(one, nth, "last" in words) for one in phrase.relations),
    }
    return phrase.model_copy(update=fields)


def _counted(relation: Relation, nth: int, from_the_end: bool) -> Relation:
    """As in "the second chair from the door", and "the last chair from the door"."""
    if not relation.is_superlative:
        return relation
    kind = "farthest" if from_the_end else relation.kind
    return relation.model_copy(update={"nth": max(nth, relation.nth), "kind": kind})
