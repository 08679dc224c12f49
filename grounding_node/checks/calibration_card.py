"""Checks a detector on drawn cards: a chat model by a rehearsal, and any other on one card."""

from dataclasses import dataclass

from grounding_node.checks.cards import as_view, blank, draw_shape
from grounding_node.checks.conventions import ANOTHER_MODEL, CheckResult, Sample, check_convention
from grounding_node.checks.model_rehearsal import rehearse
from grounding_node.detectors import Detector
from grounding_node.detectors.chat import ChatDetector
from grounding_node.vlm.boxes import BoxError, PictureSizes, four_numbers
from grounding_node.vlm.find_json import plain
from grounding_node.vlm.pictures import Size
from grounding_node.vlm.reply import box_of, entries_of, reply_fields
from sightline.records import GroundingRequest, ModelReply, PixelBox, Wanted
from sightline.settings.model import ModelSettings
from sightline.views import View

# Neither side is near 1000, and two shapes are far off the diagonal, so no two conventions agree.
SIZE = (672, 448)
SHAPES: dict[str, PixelBox] = {
    "red rectangle": (430, 40, 630, 150),
    "blue circle": (50, 250, 210, 410),
    "green triangle": (60, 40, 200, 190),
}


@dataclass(frozen=True)
class CardReport:
    reply: ModelReply  # with `error` set if the model could not be reached
    ok: bool
    finding: str
    fix: str = ""  # on a pass it is only advice


_REQUEST = GroundingRequest(
    id="card",
    look="card",
    pictures=1,
    instruction="Go to the shapes on the card.",
    step=1,
    step_text="go to the shapes on the card",
    candidates=tuple(
        Wanted(name=name, noun=name.split()[1], text=f"the {name}") for name in SHAPES
    ),
)


def check_detector(
    detector: Detector, settings: ModelSettings, pictures: int, size: Size | None
) -> CardReport:
    """If this passes, a mission can look with so many pictures of that size. Never raises.

    With no size, they are the largest that would be sent.
    """
    if isinstance(detector, ChatDetector):
        reply, check = rehearse(detector, pictures, size)
    else:
        reply = detector.detect(_REQUEST, [draw_card()])
        check = CheckResult(False, reply.error) if reply.error else _judge(reply, settings)
    return CardReport(reply, *check)


def draw_card() -> View:
    card = blank(SIZE)
    for name, box in SHAPES.items():
        colour, form = name.split()
        draw_shape(card, form, box, colour)
    return as_view(card, 0)


def _judge(reply: ModelReply, settings: ModelSettings) -> CheckResult:
    """By the first four numbers given for each shape."""
    samples: dict[str, Sample] = {}
    frame = PictureSizes(SIZE, reply.sent_sizes[0])
    for entry in entries_of(reply_fields(reply.text), "candidates"):
        said = set(plain(entry.get("name") or entry.get("label")).lower().split())
        for name in (name for name in SHAPES if said.intersection(name.split())):
            try:
                samples.setdefault(name, Sample(four_numbers(box_of(entry)), SHAPES[name], frame))
            except BoxError:
                continue
    if len(samples) < 2:
        return CheckResult(False, f"it boxed {len(samples)} of the card's 3 shapes", ANOTHER_MODEL)
    return check_convention(list(samples.values()), settings)
