"""What a constraint says of rooms, and what the model must be asked for to settle it."""

from collections import Counter

from agent_node.rooms.layout import Layout
from agent_node.rooms.usual import telling_nouns
from sightline.instruction import TOURS, Constraint, Phrase
from sightline.language.rooms import ANY_ROOM, room_kind

LARGE = frozenset({"big", "bigger", "biggest", "large", "larger", "largest", "main", "master"})
SMALL = frozenset({"little", "small", "smaller", "smallest"})
_OTHER = frozenset({"next", "other", "another", "adjacent", "adjoining"})
_THIS = frozenset({"this", "current", "same"})
_ANY = frozenset({"a", "an", "any"})


def is_about_a_room(constraint: Constraint) -> bool:
    """Whether its answer is a region, and not a thing."""
    return constraint.kind == "leave_room" or not all(p.is_thing for p in constraint.phrases)


def kind_of(phrase: Phrase) -> str:
    """The kind of room that it names, or else that its thing is in, if any."""
    if phrase.is_room:
        return room_kind(phrase.noun) or phrase.noun
    pointed = phrase.qualifier.endswith(f" {ANY_ROOM}") and _own_words(phrase) & (_THIS | _OTHER)
    return phrase.room or (ANY_ROOM if pointed else "")


def to_box(constraint: Constraint) -> list[Phrase]:
    """Its things, then those that tell its rooms. A room itself cannot be boxed."""
    if constraint.kind in TOURS:  # it asks for whatever is there
        return []
    kinds = [kind for phrase in constraint.walk() if (kind := kind_of(phrase))]
    if constraint.kind == "leave_room" and not any(p.is_named for p in constraint.phrases):
        kinds.append(ANY_ROOM)
    nouns = dict.fromkeys(noun for kind in kinds for noun in telling_nouns(kind))
    things = [phrase for phrase in constraint.walk() if phrase.is_thing]
    return things + [Phrase(text=noun, noun=noun) for noun in nouns]


def rooms_found(layout: Layout) -> str:
    """For a leg that is missed: what the place has instead."""
    rooms = range(1, len(layout.plan.areas))
    counts = Counter(kind for room in rooms for kind in layout.kinds_of(room) or ["unnamed"])
    found = ", ".join(f"{count} {kind}" for kind, count in sorted(counts.items()))
    return f"rooms found: {found or 'none'}"


def means_this_room(phrase: Phrase) -> bool:
    return bool(_THIS & _own_words(phrase))


def means_another_room(phrase: Phrase) -> bool:
    """Than the one that the robot is in: "the other bedroom", or just "the room"."""
    words = _own_words(phrase)
    picked = phrase.relations or words & (LARGE | SMALL | _THIS)
    return (phrase.is_room and kind_of(phrase) == ANY_ROOM and not picked) or bool(words & _OTHER)


def says_which(phrase: Phrase) -> bool:
    """Whether the words pick among several rooms that fit them, or let any do."""
    picks = _own_words(phrase) & (LARGE | SMALL | _OTHER | _THIS | _ANY)
    return bool(picks or phrase.from_robot)


def _own_words(phrase: Phrase) -> set[str]:
    """Those that are about its room: "the other bedroom", or "the chair in this room"."""
    if not phrase.is_room:
        words = phrase.qualifier.split()
        return set(words[words.index("in") :]) if "in" in words else set()
    return {*phrase.text.lower().split()[:1], *phrase.attributes}
