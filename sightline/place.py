"""What outlives a mission, as it is stored and recorded. Times are seconds since 1970."""

import hashlib
from typing import Any

from pydantic import ConfigDict, model_validator

from sightline.appearance import Appearance
from sightline.geometry import Point, Point3, Pose
from sightline.instruction import Instruction
from sightline.records import Lift, OrientedBox, Part

_FINITE = ConfigDict(allow_inf_nan=False)  # JSON has no such numbers, so they could not be stored


class PackedCells(Part):
    """Arrays over the floor's cells, compressed. `agent_node.place.packing` reads them."""

    corner: tuple[int, int]  # of the first cell, along x and y, in cells from the map's origin
    shape: tuple[int, int]
    arrays: dict[str, tuple[str, str]]  # by name: a NumPy type, and zstd data in base 64


class Remembered(Part):
    """One object, whatever it has been called."""

    model_config = _FINITE

    noun: str  # the best of its names. They are canonical, so that sofa and couch are one.
    position: Point3
    radius: float
    size: float
    front: Point  # a point on the side that it was seen from
    lift: Lift  # its best reading, with the outline of them all
    seen_from: Point
    belief: float  # that it is there, and is what its noun says
    seen_at: float
    checked: bool = False  # the model has confirmed a crop of it
    suits: dict[str, bool] = {}  # noqa: RUF012  (the model's word on names such as "red chair")
    # A record of version 1 lacks the rest.
    id: str = ""
    names: dict[str, float] = {}  # noqa: RUF012  (the share of each, the best first)
    presence: float = 0.0  # the probability that anything is there
    seen: float = 1.0  # the looks that boxed it, and those that should have; old ones count less
    missed: float = 0.0
    objectness: float | None = None  # the mean of its boxes', from a local detector
    appearance: Appearance | None = None
    models: str = ""  # the `Glossary.models` of its appearance
    box: OrientedBox | None = None
    # One of version 2 lacks these, which follow from the place's corrections.
    by_user: bool = (
        False  # its noun is the user's word, which no look changes and time leaves whole
    )
    is_not: tuple[str, ...] = ()  # what the user has said that it is not

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, fields: Any) -> Any:
        """Such a record has one name, and one belief to stand for all its looks."""
        if not isinstance(fields, dict) or fields.get("id"):
            return fields
        noun, belief = fields.get("noun"), fields.get("belief")
        if not (isinstance(noun, str) and isinstance(belief, int | float)):
            return fields
        return {
            "names": {noun: 1.0},
            "presence": belief,
            "seen": 1 + 2 * belief**2,
            "missed": 3 * (1 - belief),
            **fields,
            "id": new_id(noun, [*map(float, fields.get("position", ()))]),
        }


def new_id(*origin: object) -> str:
    """The same for the same origin, so that seeded runs repeat."""
    return hashlib.sha256(repr(origin).encode()).hexdigest()[:12]


class Correction(Part):
    """A user's word on one thing, which was added, relabelled or removed."""

    thing: Remembered  # as it was before; or as it was added
    noun: str  # what it is. A thing that was removed has none.
    added: bool = False
    is_not: tuple[str, ...] = ()  # what the model called it. Nothing at that spot is one of these,
    spared: tuple[str, ...] = ()  # but for the things with these ids, which were there too


class Picture(Part):
    """A small crop of a thing, for people."""

    thing: str  # its id
    jpeg: str  # in base 64
    quality: float


class Search(Part):
    """Where things of one name have been looked for."""

    name: str
    cells: PackedCells
    at: float


class RoomWord(Part):
    """What the model, or the user, called the room at a spot."""

    xy: Point
    kind: str


class Name(Part):
    """A user's name for a position, with a heading or without, or else for a region."""

    model_config = _FINITE

    name: str
    position: Point | None = None
    yaw: float | None = None
    region: tuple[Point, ...] = ()
    aliases: tuple[str, ...] = ()  # other nouns for it, and sayings that mean to go there
    no_go: bool = False  # it is a region that every mission keeps out of


class RuledOut(Part):
    """A thing that those words turned out not to mean."""

    words: str
    position: Point3
    at: float
    instead: Point3 | None = None  # what the user chose, when asked which of the two was meant


class Arrival(Part):
    """The thing that a mission last went to, and its instruction from that leg on."""

    position: Point3
    instruction: Instruction


class Errand(Part):
    """The last mission, for a sentence that refers to it."""

    at: float
    start: Pose | None  # of the last one that drove
    end: Pose
    arrival: Arrival | None = None
    question: Instruction | None = None  # what it was asked, for "go and check"


class Place(Part):
    floor: PackedCells | None = None
    things: tuple[Remembered, ...] = ()
    searches: tuple[Search, ...] = ()
    rooms: tuple[RoomWord, ...] = ()
    names: tuple[Name, ...] = ()
    ruled_out: tuple[RuledOut, ...] = ()
    errand: Errand | None = None
    crops: tuple[Picture, ...] = ()  # each thing's best first
    corrections: tuple[Correction, ...] = ()  # `things` already has them applied
    room_kinds: tuple[RoomWord, ...] = ()  # the user's, which overrule all that was seen

    @property
    def zones(self) -> tuple[Name, ...]:
        """The standing no-go zones."""
        return tuple(name for name in self.names if name.no_go)
