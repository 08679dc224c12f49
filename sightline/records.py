"""Structured records. They travel, and are stored, as versioned JSON in `std_msgs/String`."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

from pydantic import model_serializer

from sightline.appearance import Appearance, Glossary, Unnamed
from sightline.geometry import Point, Point3, Pose
from sightline.instruction import QUESTIONS, Instruction, Kind
from sightline.pixel_boxes import PixelBox as PixelBox
from sightline.record_base import FORMAT_VERSION as FORMAT_VERSION
from sightline.record_base import Part as Part
from sightline.record_base import Record as Record

MOST_OTHERS = 8  # that a survey asks for in each picture

Outcome = Literal["completed", "gave_up", "timed_out", "cancelled", "failed"]
KeepOutState = Literal["kept", "entered", "unseen"]  # an unseen one was never located
MissionState = Literal["idle", "running", "paused", "waiting", "ended"]
# What a step is for.
Purpose = Literal[
    "goal", "passage", "search", "evidence", "last_look", "keep_out", "blocked_way", "recovery"
]
# Why a leg is not `done`. docs/decisions.md says what each means.
Doubt = Literal[
    "rival",
    "poor_fit",
    "no_close_look",
    "low_belief",
    "no_second_look",
    "no_crop",
    "crop_denied",
    "unjudged_word",
    "undecided",
    "search_incomplete",
    "out_of_reach",
    "unknown_room",
    "cut_short",
    "too_far",
    "wall_between",
    "cannot_turn",
    "unknown_start",
    "unseen_floor",
    "not_found",
    "false_clause",
    "poor_guess",
    "blocked",
]


class Wanted(Part):
    """Something for the model to box."""

    name: str  # `Phrase.name`; unique in a request, and echoed with each box
    noun: str
    text: str  # the whole phrase, for context


class LaterStep(Part):
    """A later leg, whose objects go in `sightings` when they are seen in passing."""

    step: int
    text: str
    wanted: tuple[Wanted, ...]


class Crop(Part):
    """A box from an earlier answer about the same look, and what the robot takes it for."""

    name: str
    noun: str
    image_index: int
    box: PixelBox


class GroundingRequest(Record):
    """The mission's question about one look. Steps in a prompt are legs, counted from 1."""

    id: str  # never reused, so that a late reply matches nothing
    look: str
    pictures: int  # the look's views 0 to pictures - 1
    instruction: str
    step: int
    step_text: str
    candidates: tuple[Wanted, ...]
    anchors: tuple[Wanted, ...] = ()  # a keep-out's objects are among them
    later: tuple[LaterStep, ...] = ()
    done: tuple[str, ...] = ()  # the legs behind us
    visited: tuple[str, ...] = ()  # `here` of the places searched for this step
    leads: tuple[str, ...] = ()  # `what` of earlier sightings for this step
    crops: tuple[Crop, ...] = ()  # if there are any, the model is asked about these alone
    survey: bool = False  # also ask what else is in view, and what kind of room this is
    way: bool = True  # also ask for the way on, which is of no use with a likely candidate known
    glossary: tuple[Wanted, ...] | None = None  # also ask a local detector for these words


class ParseRequest(Record):
    """A sentence that the grammar could not parse, for the model to try."""

    id: str
    text: str
    problem: str


class ModelReply(Record):
    """What one call came to, retries included."""

    request_id: str
    model: str  # the one that answered, if the server says; or else the one asked for
    text: str = ""  # as the server sent it; the replies to a look sent in parts are joined
    error: str = ""  # why there is no usable text
    fatal: bool = False  # asking again cannot help: a refused key, an unknown model
    attempts: int = 1  # HTTP requests: each retry, and each part of a look that was split
    latency_s: float = 0.0
    input_tokens: int | None = None
    output_tokens: int | None = None
    sent_sizes: tuple[tuple[int, int], ...] = ()  # width and height of each picture as sent
    retry_after_s: float = 0.0  # if set, the error is no failure: ask again after this long
    notes: tuple[str, ...] = ()  # what the user should know of the server, such as its limits
    # From a local detector, beside its text.
    unnamed: tuple[Unnamed, ...] = ()  # everything that it boxed; or else each crop, in order
    glossary: Glossary | None = None


class Lift(Part):
    """A box's own depth pixels in the map frame. Heights are above the floor."""

    position: Point3  # the middle of what is visible
    outline: tuple[Point, ...]  # the convex hull of what is visible, seen from above
    extent: float  # its width across the line of sight
    bottom: float
    top: float
    height: float  # implied by the box at that range
    range: float  # along the floor, from the camera
    inferred: bool = False  # it gave no depth, and was placed by what it stands on or hangs in


class Detection(Part):
    """One box, and where it is."""

    role: Literal["candidate", "anchor", "sighting", "way", "other", "unnamed"]
    name: str  # the `Wanted.name` that it answers; a noun for an other; else empty
    image_index: int
    box: PixelBox
    origin: Point  # where the camera stood
    bearing: float
    lift: Lift | None = None  # absent where the box has no depth
    cut: bool = False  # it touches the picture's edge, so the object may be larger
    matches_phrase: bool | None = None  # the model's word on attributes and qualifier
    score: float | None = None  # the chance that the name is right, from a detector that gives one
    objectness: float = 0.0  # of an unnamed box, with what it looks like
    appearance: Appearance | None = None


class Sighting(Part):
    """An object of a later step, seen in passing."""

    step: int
    what: str
    detection: Detection | None = None


class Verdict(Part):
    """The model's word on one crop."""

    name: str
    fits: bool
    what: str = ""  # what it says that the crop shows
    score: float | None = None
    appearance: Appearance | None = None


class Grounding(Record):
    """A reply, validated and lifted."""

    request_id: str
    error: str = ""  # why nothing was learnt
    here: str = ""
    candidates: tuple[Detection, ...] = ()
    anchors: tuple[Detection, ...] = ()
    way: Detection | None = None
    sightings: tuple[Sighting, ...] = ()
    notes: tuple[str, ...] = ()  # what was repaired or dropped, and why
    verdicts: tuple[Verdict, ...] = ()  # one for each of the request's crops
    others: tuple[Detection, ...] = ()  # for a survey: the main things in view, by their nouns
    room: str = ""  # and the kind of room that the last picture was taken in, if the model says
    blank: tuple[int, ...] = ()  # the pictures that show nothing, and so are no look
    unnamed: tuple[Detection, ...] = ()
    glossary: Glossary | None = None


class Thing(Part):
    """An object as the mission believes it to be."""

    name: str
    role: Literal["binding", "candidate", "anchor", "lead"]
    position: Point3
    radius: float = 0.0
    belief: float = 1.0


class Zone(Part):
    """A keep-out that has been located: a polygon that the robot's centre stays out of."""

    text: str
    polygon: tuple[Point, ...]


class Step(Record):
    """One decision, with its reason."""

    number: int  # from 1
    time: float
    leg: int  # from 1
    pose: Pose
    action: str  # "look", "explore", "approach", "pass", "arrive", "give_up", ...
    reason: str
    request_id: str = ""  # the newest answer that it rests on
    route: tuple[Point, ...] = ()
    way_point: Pose | None = None  # the first one on the route; a dry run sends no `Goto`
    things: tuple[Thing, ...] = ()
    zones: tuple[Zone, ...] = ()
    mission: str = ""  # on the topic; a bag holds only one
    purpose: Purpose | None = None


class Pictured(Part):
    """A thing's box in one of the mission's pictures, which the bag holds."""

    name: str
    look: str
    image_index: int
    box: PixelBox


class LegReport(Part):
    kind: Kind
    text: str
    state: Literal["pending", "active", "done", "unsure", "missed"]
    reason: str = ""
    position: Point3 | None = None  # of the thing that the robot took for it; a gap's middle
    confidence: float | None = None  # the probability that this is the one meant
    pictures: tuple[Pictured, ...] = ()  # the clearest of that thing; of each side of a gap
    doubts: tuple[Doubt, ...] = ()  # the codes of what its reason says against it


class KeepOutReport(Part):
    text: str
    state: KeepOutState
    reason: str = ""


class OrientedBox(Part):
    """Upright, in the map frame."""

    centre: Point3
    size: Point3
    heading: float  # of its first side


class Found(Part):
    object: OrientedBox


class Counted(Part):
    count: int
    objects: tuple[OrientedBox, ...] = ()


class YesOrNo(Part):
    yes: bool


Finding = Found | Counted | YesOrNo  # the answer to a question


class Report(Record):
    """What a status and `run.json` share: whether the mission succeeded, and how to say so."""

    if TYPE_CHECKING:  # each has these among its own fields, in its own order
        outcome: Outcome | None
        reason: str
        legs: tuple[LegReport, ...]
        keep_outs: tuple[KeepOutReport, ...]
        answer: Finding | None

    @property
    def success(self) -> bool:
        """Every leg is done, every keep-out kept, and a question's answer known."""
        answered = self.answer is not None or not any(leg.kind in QUESTIONS for leg in self.legs)
        return answered and is_all_done(self.outcome, self.legs, self.keep_outs)

    @property
    def headline(self) -> str:
        """The outcome as a person is told it. `completed` means only that no leg was missed."""
        if self.outcome != "completed" or self.success:
            return self.outcome or ""
        legs = enumerate(self.legs, start=1)
        short = [f"leg {number} {leg.state}" for number, leg in legs if leg.state != "done"]
        short += sorted({f"keep-out {one.state}" for one in self.keep_outs if one.state != "kept"})
        return f"not done ({', '.join(short) or 'no answer'})"

    @property
    def account(self) -> str:
        """The headline and the reason. An older run's reason began with more than was true."""
        reason = self.reason if self.success else self.reason.removeprefix("every leg was driven")
        return f"{self.headline}: {reason.lstrip('; ')}".rstrip(": ")

    @model_serializer(mode="wrap")
    def _with_success(self, dump: Callable[["Report"], dict[str, Any]]) -> dict[str, Any]:
        """`success` is written just before `outcome`. It is never read back, but worked out."""
        fields = {}
        for name, value in dump(self).items():
            if name == "outcome":
                fields["success"] = self.success
            fields[name] = value
        return fields


class Status(Report):
    """Where a mission stands. The last one has an outcome."""

    mission: str
    instruction: str
    state: MissionState
    understood: str = ""  # the model's rewriting of the instruction, if it took one
    legs: tuple[LegReport, ...] = ()
    keep_outs: tuple[KeepOutReport, ...] = ()
    answer: Finding | None = None  # of a question, once the mission has ended
    guess: Finding | None = None  # the best that it had, if it has ended with no answer
    outcome: Outcome | None = None
    reason: str = ""
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    mission_seconds: float = 0.0
    path_m: float = 0.0
    answered_by: str = ""  # the model that answered, if it is not the one asked for
    model_notes: tuple[str, ...] = ()  # every `ModelReply.notes` so far
    model_requests: int = 0  # sent to a server. A call is several if it is retried or split.
    cost_usd: float | None = None  # of the tokens, where the settings have prices

    @property
    def all_done(self) -> bool:
        return self.success


def is_all_done(
    outcome: Outcome | None, legs: Iterable[LegReport], keep_outs: Iterable[KeepOutReport]
) -> bool:
    """Whether the robot is sure of every leg, and kept every keep-out."""
    kept = all(keep_out.state == "kept" for keep_out in keep_outs)
    return outcome == "completed" and kept and all(leg.state == "done" for leg in legs)


class ParseResult(Record):
    """The model's reading of a sentence, validated; or why there is none."""

    request_id: str
    instruction: Instruction | None = None
    error: str = ""
