"""What goes into a mission, and what comes out.

A mission is a deterministic function from an ordered stream of inputs to a stream of outputs. A
node, the in-process simulator and a replay differ only in where the inputs come from. `time` is
the robot's clock, in seconds, when the input was handed over.
"""

from dataclasses import dataclass
from typing import Literal

from sightline.appearance import Like
from sightline.findings import Pick
from sightline.geometry import Array, Point, Point3, Pose
from sightline.place import Name, Place
from sightline.records import (
    Grounding,
    GroundingRequest,
    ModelReply,
    ParseRequest,
    ParseResult,
    Status,
    Step,
    Zone,
)
from sightline.views import View


@dataclass(frozen=True)
class Start:
    """A mission's first input."""

    time: float
    mission: str  # prefixes every id that the mission makes
    text: str
    like: Like | None = None  # of the thing that the text says is "in the photo"
    may_ask: bool = False  # its sender can answer a question


@dataclass(frozen=True)
class Recalled:
    """What earlier missions left. It follows `Start` where a place is kept, even an empty one."""

    time: float
    wall_time: float  # seconds since 1970, by which memories fade
    # The lasting place; then, if its map did not fit, what has been learnt since.
    places: tuple[Place, ...]
    frame: Pose | None = (
        None  # the lasting place's in the map frame, if it was last found to differ
    )


@dataclass(frozen=True)
class Barred:
    """The place's no-go zones have changed since `Recalled`. These are all that now hold."""

    time: float
    zones: tuple[Name, ...]


@dataclass(frozen=True)
class Tick:
    """A clock reading, about ten times a second, with the pose if there is a fresh one."""

    time: float
    pose: Pose | None
    odom: Pose | None = None  # the localiser's link that is part of the pose: odom in the map


@dataclass(frozen=True)
class Control:
    time: float
    verb: Literal["cancel", "pause", "resume", "fail"]
    reason: str = ""


@dataclass(frozen=True)
class Chosen:
    """The sender's answer to a `Question`."""

    time: float
    question: str  # its id
    choice: Pick


@dataclass(frozen=True)
class Health:
    """Sent when the list changes. While it has entries the robot stands and waits."""

    time: float
    problems: tuple[str, ...]  # such as "the camera is stale"


@dataclass(frozen=True, eq=False)
class Scan:
    """A planar scan. One or two a second are enough."""

    time: float
    sensor: Pose  # in the map frame, at the scan's stamp
    angle_min: float
    angle_step: float  # negative for a scanner that hangs upside down
    range_max: float
    ranges: Array  # float32; inf for no return, NaN for no reading


@dataclass(frozen=True, eq=False)
class Cloud:
    """A thinned lidar sweep, from a robot with no planar scan."""

    time: float
    origin: Point3
    points: Array  # float32 (n, 3), in the map frame, but z is the height above the floor


@dataclass(frozen=True, eq=False)
class Map:
    """The robot's own map or costmap, where it has one."""

    time: float
    origin: Pose  # of cell (0, 0)'s corner
    resolution: float
    cells: Array  # int8 (rows along y, columns along x): -1 unknown, 0 free, 100 occupied


@dataclass(frozen=True, eq=False)
class Terrain:
    """The challenge base's own terrain map, from which it picks where to put a way point."""

    time: float
    origin: Pose
    resolution: float
    cells: Array  # as a `Map`'s


@dataclass(frozen=True, eq=False)
class Captured:
    """The answer to a `Capture`: one view, or all those cut from a panorama."""

    time: float
    views: tuple[View, ...]


@dataclass(frozen=True)
class Answer:
    """The answer to a `GroundingRequest`."""

    time: float
    reply: ModelReply
    grounding: Grounding


@dataclass(frozen=True)
class Parsed:
    """The answer to a `ParseRequest`."""

    time: float
    reply: ModelReply
    result: ParseResult


@dataclass(frozen=True)
class BaseResult:
    """How a `Goto` ended, by the base's own account."""

    time: float
    goal: int
    status: Literal["succeeded", "aborted", "cancelled", "rejected", "timed_out"]
    error_code: int = 0


@dataclass(frozen=True)
class BasePlan:
    """The path that the base has planned to its way point, in the map frame."""

    time: float
    points: tuple[Point, ...]


@dataclass(frozen=True)
class BaseRecovery:
    """The base is stuck, and has begun a recovery, such as backing up."""

    time: float


@dataclass(frozen=True)
class Goto:
    """A way point. It takes over from the one before, with no stop between them."""

    goal: int
    pose: Pose


@dataclass(frozen=True)
class Halt:
    """Stop the base, whatever it is doing and whatever it has reported."""

    reason: str


@dataclass(frozen=True)
class Capture:
    """Take the first picture stamped at or after `after`, and number it `image_index`."""

    look: str
    image_index: int
    after: float


@dataclass(frozen=True)
class KeepOuts:
    """Every zone now in force; none when the mission ends."""

    zones: tuple[Zone, ...]
    robot: Point


Input = (
    Start
    | Recalled
    | Barred
    | Tick
    | Control
    | Chosen
    | Health
    | Scan
    | Cloud
    | Map
    | Terrain
    | Captured
    | Answer
    | Parsed
    | BaseResult
    | BasePlan
    | BaseRecovery
)
Output = Goto | Halt | Capture | GroundingRequest | ParseRequest | KeepOuts | Step | Status
