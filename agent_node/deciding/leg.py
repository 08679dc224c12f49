"""All that lasts for one leg, and no longer."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from agent_node.deciding.budget import Spent
from agent_node.deciding.plan import Travel
from agent_node.objects.track import Track
from agent_node.resolving.choice import Option
from agent_node.resolving.moves import Course
from sightline.geometry import Array, Point, Pose
from sightline.records import Detection, LegReport

Attempt = Literal[
    "drive",
    "confirm",
    "recheck",
    "measure",
    "check",
    "sidle",
    "squeeze",
    "edge up",
    "turn",
    "stand",
]


@dataclass
class LegState:
    trail: list[Point]  # where the robot has driven
    look_due: bool  # the robot stands where it came to look
    course: Course | None = None  # none after a jump in localisation, until the robot sets out
    spent_before: Spent | None = None  # by the mission, at the leg's first decision
    binding: Option | None = None  # what the leg is taken to mean for now
    way: Detection | None = None  # the way on that the model last boxed
    waits_until: float | None = None  # the mission's time at which a `wait` is over
    visits: dict[Track, LegReport] = field(default_factory=dict)  # of a `visit_each`
    account: str = ""  # a question's best answer so far, in words, with how much was searched
    hurried: bool = False  # its time is up, so it goes for its best guess
    passes: int = 0  # drives through its gap that reached their end
    tries: Counter[tuple[Attempt, tuple[Track, ...]]] = field(default_factory=Counter)
    approached: set[Track] = field(default_factory=set)  # things that it got as near to as it can
    fruitless: list[Point] = field(default_factory=list)  # viewpoints that had nothing to show
    in_vain: int = 0  # how many of those there have been since the last look
    heading_for: Point | None = None  # the viewpoint of a drive that an answer has broken into
    cut_short: Array | None = None  # the route of the last drive, if it did not get to its end
    risky_route: Array | None = None  # a route that is put off, as a keep-out may be beside it
    unfinished: Travel | None = None  # the drive along it, if only its safe part was sent
    peeked: bool = False  # the robot has gone aside to see round that route's corner
    peeked_from: list[Point] = field(default_factory=list)  # each such place is tried once
    detours: int = 0  # drives up to its thing that were cut short
    second_try_at: float | None = None  # the mission's time when its second try began
    to_revisit: list[Point] = field(default_factory=list)  # in that try
    went_on_from: Pose | None = None  # where the robot arrived, if it has left before the verdict
    next_leg: "LegState | None" = None  # what it began then
