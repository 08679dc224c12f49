"""What the HTTP API and the MCP tools take and give. A picture is given as its path."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from sightline.geometry import Point, Point3, Pose
from sightline.records import Finding, KeepOutReport, LegReport, Outcome, Part

ErrandState = Literal["queued", "running", "asking", "ended"]
RobotState = Literal["lost", "idle", "running", "asking", "paused", "waiting"]
Words = Annotated[str, Field(min_length=1, max_length=200)]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Utterance(Request):
    text: str = Field(min_length=1, description="In plain words, up to 2,000 characters.")


class NewErrand(Utterance):
    sender: str = Field("", description="Whose errand it is, for others to see. Only a label.")
    may_ask: bool = Field(False, description="Whether the sender will answer a question.")


class WhichOneAnswer(Request):
    choice: Literal[1, 2] | None = Field(description="The option that is meant; null for neither.")
    question: Words | None = Field(None, description="Its id, so that no later one is answered.")


class NameSpot(Request):
    change: Literal["name_spot"]
    name: Words
    at: Point
    yaw: float | None = None


class AtSpot(Request):
    change: Literal["name_room", "set_room_kind", "add_thing"]
    name: Words
    at: Point


class Bar(Request):
    change: Literal["bar"]
    name: Words
    corners: list[Point] = Field(min_length=3, max_length=100)


class OfName(Request):
    change: Literal["unbar", "forget_name"]
    name: Words


class Relabel(Request):
    change: Literal["relabel"]
    thing: Words
    name: Words


class OfThing(Request):
    change: Literal["remove_thing", "undo"]
    thing: Words


Change = Annotated[
    NameSpot | AtSpot | Bar | OfName | Relabel | OfThing, Field(discriminator="change")
]


class Done(Part):
    message: str


class RobotSpot(Part):
    pose: Pose


class Refusal(Part):
    code: str
    detail: str


class Shown(Part):
    of: str
    picture: str = Field(description="Its path. It is empty if there is none to show.")
    position: Point3 | None = None


class WhichOne(Part):
    id: str
    text: str
    options: tuple[Shown, ...]


class ErrandReport(Part):
    id: str
    text: str
    sender: str = ""
    state: ErrandState
    success: bool | None = Field(None, description="Null until it has ended.")
    outcome: Outcome | None = None
    reason: str = ""
    answer: Finding | None = None
    reply: str = Field("", description="What the robot would say aloud.")
    understood: str = Field("", description="The model's rewriting, if it took one.")
    legs: tuple[LegReport, ...] = ()
    keep_outs: tuple[KeepOutReport, ...] = ()
    photos: tuple[Shown, ...] = ()
    question: WhichOne | None = None
    run: str = Field("", description="The name of its run folder.")


class Versions(Part):
    """Each changes when its own route has something new to give."""

    place: str
    sketch: str
    picture: str


class Overview(Part):
    state: RobotState
    doing: str = Field(description="In plain words.")
    problems: tuple[str, ...] = Field((), description="Why the robot will not drive.")
    pose: Pose | None = None
    room: str = ""
    route: tuple[Point, ...] = ()
    target: Point3 | None = None
    keep_outs: tuple[tuple[Point, ...], ...] = ()
    running: ErrandReport | None = None
    waiting: tuple[ErrandReport, ...] = ()
    held: str = Field("", description="Why the waiting errands do not start, until a resume.")
    ended: tuple[ErrandReport, ...] = Field((), description="The latest few, the newest first.")
    simulated: bool = False
    versions: Versions


class Recollection(Part):
    """An answer from what the place holds."""

    known: bool
    reason: str
    answer: Finding | None
    reply: str
    age_s: float | None
    legs: tuple[LegReport, ...]
    photos: tuple[Shown, ...]


class KnownThing(Part):
    id: str
    noun: str
    other_names: tuple[str, ...]
    position: Point3
    size: float
    room: str
    belief: float
    seen_at: float
    by_user: bool
    picture: str
    errand: str = Field(description="The sentence that sends the robot to this one.")


class Region(Part):
    name: str
    outline: tuple[Point, ...]
    label_at: Point


class KnownName(Part):
    name: str
    position: Point
    outline: tuple[Point, ...]
    no_go: bool


class Corrected(Part):
    thing: str
    told: str


class Site(Part):
    """What the place holds. `floor` and `solid` are rings, to be filled by the even-odd rule."""

    version: str = ""
    trouble: str = Field("", description="Why there is no place to show or change.")
    floor: list[list[Point]] = Field(default_factory=list)
    solid: list[list[Point]] = Field(default_factory=list)
    rooms: tuple[Region, ...] = ()
    names: tuple[KnownName, ...] = ()
    things: tuple[KnownThing, ...] = ()
    corrections: tuple[Corrected, ...] = ()


class Sketched(Part):
    """What the robot's scans have shown since the last mission began, and the path driven."""

    floor: list[list[Point]]
    solid: list[list[Point]]
    path: list[Point]


class PastRun(Part):
    name: str
    instruction: str
    outcome: Outcome
    success: bool
    ended_at: float


class PastRuns(Part):
    runs: tuple[PastRun, ...]
    next: int | None = Field(description="The `start` of the next page, if there is one.")
