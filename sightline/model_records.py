"""The records of a model call: what is asked, what comes back, and what is made of it."""

from typing import Literal

from sightline.appearance import Appearance, Glossary, Unnamed
from sightline.geometry import Point, Point3
from sightline.pixel_boxes import PixelBox
from sightline.record_base import Part, Record

MOST_OTHERS = 8  # that a survey asks for in each picture


class Wanted(Part):
    """Something for the model to box."""

    name: str  # `Phrase.name`; unique in a request, and echoed with each box
    noun: str
    text: str  # the whole phrase, for context
    has_clause: bool = False  # one picture could show that phrase to be true, or false


class LaterStep(Part):
    """A later leg, whose objects go in `sightings` when they are seen in passing."""

    step: int
    text: str
    wanted: tuple[Wanted, ...]


class Crop(Part):
    """A box from an earlier answer, and what the robot takes it for."""

    name: str
    noun: str
    image_index: int
    box: PixelBox
    look: str = ""  # that its picture belongs to. If empty, the request's own.


class PhotoQuery(Part):
    """A user's own question about some of a look's pictures."""

    question: str  # "is the door open?"
    about: str  # "the door"
    pictures: tuple[int, ...]  # by `image_index`
    box: PixelBox | None = None  # roughly where a thing is, in its one picture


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
    left_out: tuple[int, ...] = ()  # the `image_index` of each picture that shows nothing new
    crops: tuple[Crop, ...] = ()  # if there are any, the model is asked about these alone
    survey: bool = False  # also ask what else is in view, and what kind of room this is
    way: bool = True  # also ask where to go and look, which is of no use once the thing is known
    total: bool = False  # also ask whether one picture shows all that a count means
    glossary: tuple[Wanted, ...] | None = None  # also ask a local detector for these words
    query: PhotoQuery | None = None  # if there is one, the model is asked this alone

    @property
    def asks_for_boxes(self) -> bool:
        return not (self.crops or self.query)

    @property
    def views(self) -> list[tuple[str, int]]:
        """The look and the `image_index` of each view that it needs."""
        if self.crops:
            return [*dict.fromkeys((one.look or self.look, one.image_index) for one in self.crops)]
        return [(self.look, index) for index in range(self.pictures) if index not in self.left_out]

    @property
    def pictures_sent(self) -> int:
        """A crop is one, and so is the whole view that it was cut from."""
        if self.crops:
            return len(self.crops) + len(self.views)
        return len(self.query.pictures) if self.query else len(self.views)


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


class TextVerdict(Part):
    """The model's word on whether a whole phrase, clauses and all, is true of a thing."""

    text: str
    holds: bool


class Total(Part):
    """The model's word that one picture shows all that a count means."""

    image_index: int
    count: int


class Detection(Part):
    """One box, and where it is."""

    role: Literal["candidate", "anchor", "sighting", "way", "closer", "other", "unnamed"]
    name: str  # the `Wanted.name` that it answers; a noun for an other; else empty
    image_index: int
    box: PixelBox
    origin: Point  # where the camera stood
    bearing: float
    lift: Lift | None = None  # absent where the box has no depth
    cut: bool = False  # it touches the picture's edge, so the object may be larger
    matches_phrase: bool | None = None  # the model's word on attributes and qualifier
    score: float | None = None  # the chance that the name is right, from a detector that gives one
    sure: bool | None = None  # a chat model's word on whether the noun is right
    of_text: TextVerdict | None = None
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


class Judgement(Part):
    """The model's answer to a `PhotoQuery`."""

    yes: bool | None  # none if it cannot tell
    seen: str = ""  # what it says that the answer rests on


class Grounding(Record):
    """A reply, validated and lifted."""

    request_id: str
    error: str = ""  # why nothing was learnt
    here: str = ""  # all of `rooms_here`, in one line
    rooms_here: tuple[str, ...] = ()  # each room that the pictures were taken in, described
    candidates: tuple[Detection, ...] = ()
    anchors: tuple[Detection, ...] = ()
    way: Detection | None = None
    closer: Detection | None = None  # a spot that the model would look at from nearer
    total: Total | None = None
    sightings: tuple[Sighting, ...] = ()
    notes: tuple[str, ...] = ()  # what was repaired or dropped, and why
    verdicts: tuple[Verdict, ...] = ()  # one for each of the request's crops
    others: tuple[Detection, ...] = ()  # for a survey: the main things in view, by their nouns
    room: str = ""  # and the kind of room that the last picture was taken in, if the model says
    blank: tuple[int, ...] = ()  # the pictures that show nothing, and so are no look
    unnamed: tuple[Detection, ...] = ()
    glossary: Glossary | None = None
    judgement: Judgement | None = None
