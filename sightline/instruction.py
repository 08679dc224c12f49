"""What a sentence means: ordered legs and keep-outs, over trees of referring phrases."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, ConfigDict

Kind = Literal[
    "goto",
    "pass_near",
    "pass_between",
    "avoid_near",
    "avoid_between",
    "stop_between",  # two phrases, as for any gap
    "visit_each",  # one plural phrase
    "leave_room",  # the room's phrase, or none for the room that the robot is in
    "find",  # as a `goto`, and answered with the thing's box
    "count",  # one phrase, answered with a number
    "exists",  # one phrase, answered with yes or no
    "where",  # a room or a name, or no phrase for the robot itself
    "compare",  # which of its phrases is nearest, or farthest
    "contents",  # what is in a room, or on or by a thing
    "in_view",  # what the camera shows; it has no phrase
    "ask_again",  # "go and check": the last question, from fresh looks; it has no phrase
    "photograph",  # of its phrase, or with none, of what is ahead
    "judge",  # as a `photograph`, and a chat model answers its `question` with yes or no
    "face",  # one phrase; the robot only turns
    "explore",  # the room's phrase, or none for all that can be reached
    "patrol",  # the same, looking afresh at what earlier missions have seen
    "go_back",  # this and the rest have no phrase
    "wait",
    "turn",
    "move",
    "stop",  # this and the rest are about another mission, and are a whole instruction
    "pause",
    "resume",
    "not_that",
]

TOLD: tuple[Kind, ...] = ("where", "compare", "contents", "in_view")  # answered in words
QUESTIONS: tuple[Kind, ...] = ("find", "count", "exists", "judge", *TOLD)
SIGHTS: tuple[Kind, ...] = ("photograph", "judge")  # each drives to a good view
TOURS: tuple[Kind, ...] = ("explore", "patrol")

# "supports" is "with X on it". "between" has two anchors, and the rest have one.
# The anchor of "in" is always a user's name. That of "facing" is what the speaker is looking at,
# which says what left and right are.
RelationKind = Literal[
    "near", "on", "supports", "above", "below", "between", "closest", "farthest", "in",
    "far", "facing",
]  # fmt: skip
Side = Literal["left", "right", "front", "back"]

# The first four are of the robot. "Left" and "right" may also be of a group, as the robot sees it.
# The rest are of the room that the thing is in.
Spot = Literal[
    "your_left", "your_right", "ahead", "behind", "left", "right", "corner", "middle", "across"
]
ROBOT_SIDES: tuple[Spot, ...] = ("your_left", "your_right", "ahead", "behind", "left", "right")
Order = Literal[
    "nearest", "farthest", "leftmost", "rightmost", "central", "biggest", "smallest",
    "tallest", "shortest", "highest", "lowest", "longest", "narrowest",
]  # fmt: skip

_FROM_ROBOT: dict[str, RelationKind] = {
    "nearest": "closest",
    "closest": "closest",
    "farthest": "farthest",
    "furthest": "farthest",
}
_DOORWAYS = ("door", "doorway", "arch", "archway", "entrance", "exit", "opening", "gate")


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Relation(_Frozen):
    """A clause that geometry can judge."""

    kind: RelationKind
    anchors: tuple["Phrase", ...]
    nth: int = 1  # of a superlative: "second closest to"
    side: Side | None = None  # of a "near": "left of", as one faces the anchor from its room

    @property
    def is_superlative(self) -> bool:
        return self.kind in ("closest", "farthest")


class Rank(_Frozen):
    """A place among the things of its kind: "the tallest", "the second from the left"."""

    order: Order
    nth: int = 1


class Phrase(_Frozen):
    """A referring phrase, such as "the black chair closest to the window"."""

    text: str  # the whole phrase, as said
    noun: str  # the head noun, lower case and singular: "bedside table"
    attributes: tuple[str, ...] = ()  # words before the noun: "black", "small"
    qualifier: str = ""  # words after it that only a model can judge: "with wheels"
    plural: bool = False  # in a keep-out, every instance is meant: "rugs", "any rug", "people"
    indefinite: bool = False  # any one will do: "a chair", "one of the chairs"
    count: int | None = None  # of "the two lamps"
    relations: tuple[Relation, ...] = ()  # all of them hold
    is_room: bool = False  # it names a room, and not a thing: "the kitchen"
    is_named: bool = False  # it is a user's name for a spot or a region: "the dock"
    room: str = ""  # the kind of room that it is in, for geometry to judge: "office"
    any_room: bool = False  # of that kind is meant: "in an office", "in the offices"
    spots: tuple[Spot, ...] = ()  # all of them hold: "on your left", "in the corner"
    rank: Rank | None = None  # among those that suit all the rest
    another: bool = False  # than the one that the robot has been to: "the other chair"

    @property
    def name(self) -> str:
        """What the model is asked to box: the phrase without its geometric clauses."""
        words = (*self.attributes, self.noun, self.qualifier)
        return " ".join(word for word in words if word and word not in _FROM_ROBOT)

    @property
    def from_robot(self) -> RelationKind | None:
        """The superlative of "the nearest chair", whose anchor is the robot."""
        return next((_FROM_ROBOT[word] for word in self.attributes if word in _FROM_ROBOT), None)

    @property
    def picks(self) -> tuple[str, ...]:
        """All that geometry settles with no anchor, apart from `from_robot`."""
        rank = [f"{self.rank.order} {self.rank.nth}"] if self.rank else []
        return (*self.spots, *rank, *["another"] * self.another)

    @property
    def is_thing(self) -> bool:
        """Whether a model could box it."""
        return not (self.is_room or self.is_named)

    @property
    def is_doorway(self) -> bool:
        """It names an opening that can be driven through."""
        return self.noun.rpartition(" ")[2] in _DOORWAYS

    def walk(self) -> Iterator["Phrase"]:
        """This phrase, then its anchors at every depth."""
        yield self
        for relation in self.relations:
            for anchor in relation.anchors:
                yield from anchor.walk()


class Constraint(_Frozen):
    """A leg or a keep-out. A gap has two phrases, equal ones for "between the two columns"."""

    kind: Kind
    phrases: tuple[Phrase, ...]
    text: str  # the clause, as said
    seconds: float | None = None  # of a `wait`, or the most for a tour. "Wait there" has none.
    radians: float | None = None  # of a `turn`, to the left
    metres: float | None = None  # of a `move`, forward
    from_memory: bool = False  # of a `find`: "where is X" needs no drive if a place holds X
    all_round: bool = False  # of an `in_view`: the robot turns to look every way
    # Of a `contents`: how its things stand to its phrase. Of a `compare`: "closest" or "farthest".
    relation: RelationKind | None = None
    # Of a `go_back`: where the instruction began, or the last leg that drove. With no such leg
    # before it, either means where the errand before this one began. "Asker" never does.
    back_to: Literal["start", "previous", "asker"] | None = None
    through: bool = False  # of a `pass_near`: in at one side and out at the other, as by a doorway
    afresh: bool = False  # of a question: the robot must look, and may not answer from memory
    there: bool = False  # it is about where the leg before it ended
    question: str = ""  # of a `judge`: "is the door open?"
    # Of one of `SIGHTS` that is about every such thing: whether a yes needs all of them, or any.
    each: Literal["all", "any"] | None = None

    @property
    def visits_each(self) -> bool:
        return self.kind == "visit_each" or self.each is not None

    @property
    def is_about_all(self) -> bool:
        """Whether its things do not compete to be the one meant."""
        return self.visits_each or self.kind in ("count", "exists")

    @property
    def nouns(self) -> tuple[str, ...]:
        return tuple(phrase.noun for phrase in self.phrases)

    def walk(self) -> Iterator[Phrase]:
        """Every target and anchor that the constraint names."""
        for phrase in self.phrases:
            yield from phrase.walk()


class Instruction(_Frozen):
    text: str
    legs: tuple[Constraint, ...]  # in driving order
    keep_outs: tuple[Constraint, ...] = ()
    is_abridged: bool = False  # some words were taken back, or were only hints: tell its user

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        return self.legs + self.keep_outs


Relation.model_rebuild()
