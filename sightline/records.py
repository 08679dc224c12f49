"""Structured records. They travel, and are stored, as versioned JSON in `std_msgs/String`.

Those of a model call, and the answers to questions, are defined elsewhere and offered here too.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

from pydantic import model_serializer

from sightline.findings import Counted as Counted
from sightline.findings import Finding as Finding
from sightline.findings import Found as Found
from sightline.findings import OrientedBox as OrientedBox
from sightline.findings import Photo as Photo
from sightline.findings import Question as Question
from sightline.findings import Told as Told
from sightline.findings import YesOrNo as YesOrNo
from sightline.geometry import Point, Point3, Pose
from sightline.instruction import QUESTIONS, Instruction, Kind
from sightline.model_records import MOST_OTHERS as MOST_OTHERS
from sightline.model_records import Crop as Crop
from sightline.model_records import Detection as Detection
from sightline.model_records import Grounding as Grounding
from sightline.model_records import GroundingRequest as GroundingRequest
from sightline.model_records import Judgement as Judgement
from sightline.model_records import LaterStep as LaterStep
from sightline.model_records import Lift as Lift
from sightline.model_records import ModelReply as ModelReply
from sightline.model_records import ParseRequest as ParseRequest
from sightline.model_records import PhotoQuery as PhotoQuery
from sightline.model_records import Sighting as Sighting
from sightline.model_records import Verdict as Verdict
from sightline.model_records import Wanted as Wanted
from sightline.pixel_boxes import PixelBox as PixelBox
from sightline.record_base import FORMAT_VERSION as FORMAT_VERSION
from sightline.record_base import Part as Part
from sightline.record_base import Record as Record

Outcome = Literal["completed", "gave_up", "timed_out", "cancelled", "failed"]
KeepOutState = Literal["kept", "entered", "unseen"]  # an unseen one was never located
MissionState = Literal["idle", "running", "paused", "waiting", "asking", "ended"]
# What a step is for.
Purpose = Literal[
    "goal",
    "passage",
    "search",
    "evidence",
    "last_look",
    "keep_out",
    "blocked_way",
    "recovery",
    "question",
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
    "poor_view",
    "cannot_tell",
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
    "no_go",
]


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
    no_go: tuple[Point, ...] = ()  # its corners, if it is a standing zone of the place

    @property
    def is_routine(self) -> bool:
        """Whether it is a standing zone of which there is nothing to tell."""
        return bool(self.no_go) and self.state == "kept" and not self.reason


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
    understood: str = ""  # the instruction in plain English, if it is not driven as said
    legs: tuple[LegReport, ...] = ()
    keep_outs: tuple[KeepOutReport, ...] = ()
    answer: Finding | None = None  # of a question, once the mission has ended
    guess: Finding | None = None  # the best that it had, if it has ended with no answer
    reply: str = ""  # what the robot would say aloud
    age_s: float | None = None  # of the knowledge behind an answer from memory
    photos: tuple[Photo, ...] = ()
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
    model_pictures: int = 0  # shown to the model, crops included
    cost_usd: float | None = None  # of the tokens, where the settings have prices
    question: Question | None = None  # while it is `asking`
    place_frame: Pose | None = None  # the stored place's own in the map frame, while its map fits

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
