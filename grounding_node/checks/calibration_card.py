"""Finds the box convention that a model really uses, by asking it about a drawn card.

Four numbers cannot reveal their own order or scale. On a card where the answer is known, they can.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from statistics import mean

import cv2
import numpy as np

from grounding_node.detectors import Detector
from grounding_node.detectors.chat import ChatDetector
from grounding_node.vlm.boxes import BoxError, Frame, four_numbers, to_pixels
from grounding_node.vlm.client import ModelClient
from grounding_node.vlm.find_json import plain
from grounding_node.vlm.reply import box_of, reply_fields
from sightline.geometry import Pose
from sightline.pixel_boxes import overlap as iou
from sightline.records import GroundingRequest, ModelReply, PixelBox, Wanted
from sightline.settings.model import ModelSettings
from sightline.views import Pinhole, View

# Neither side is near 1000, and two shapes are far off the diagonal, so no two conventions agree.
SIZE = (672, 448)
SHAPES: dict[str, PixelBox] = {
    "red rectangle": (430, 40, 630, 150),
    "blue circle": (50, 250, 210, 410),
    "green triangle": (60, 40, 200, 190),
}
MIN_OVERLAP = 0.5  # mean intersection over union


@dataclass(frozen=True)
class CardReport:
    reply: ModelReply  # with `error` set if the model could not be reached
    ok: bool
    finding: str
    fix: str = ""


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


def check_card(client: ModelClient) -> CardReport:
    """Make one call, with the prompt that a mission uses. Never raises."""
    return check_detector(ChatDetector(client), client.settings)


def check_detector(detector: Detector, settings: ModelSettings) -> CardReport:
    reply = detector.detect(_REQUEST, [draw_card()])
    if reply.error:
        fix = "check model.base_url, model.name and the key, and that the model takes pictures"
        return CardReport(reply, False, reply.error, fix if settings.backend == "chat" else "")
    return _judge(reply, settings)


def draw_card() -> View:
    width, height = SIZE
    card = np.full((height, width, 3), 255, np.uint8)
    rectangle, circle, triangle = ([int(edge) for edge in box] for box in SHAPES.values())
    cv2.rectangle(card, rectangle[:2], rectangle[2:], (30, 30, 220), cv2.FILLED)
    radius = (circle[2] - circle[0]) // 2
    cv2.circle(card, (circle[0] + radius, circle[1] + radius), radius, (220, 60, 20), cv2.FILLED)
    left, top, right, bottom = triangle
    corners = np.array([(left, bottom), (right, bottom), ((left + right) // 2, top)], np.int32)
    cv2.fillConvexPoly(card, corners, (40, 160, 30))
    return View(
        look="card",
        image_index=0,
        stamp=0.0,
        picture=cv2.imencode(".png", card)[1].tobytes(),
        picture_format="png",
        depth_mm=np.zeros((height, width), np.uint16),
        camera=Pinhole(width, height, width / 2, width / 2, width / 2, height / 2),
        map_from_camera=np.eye(4),
        base=Pose(0.0, 0.0, 0.0),
    )


def _judge(reply: ModelReply, settings: ModelSettings) -> CardReport:
    boxes, frame = _boxes(reply.text), Frame(SIZE, reply.sent_sizes[0])
    another = "use a model that is trained to draw boxes"
    if len(boxes) < 2:
        return CardReport(reply, False, f"it boxed {len(boxes)} of the card's 3 shapes", another)
    conventions = [
        settings.model_copy(update={"box_order": order, "box_scale": scale})
        for order, scale in product(("yxyx", "xyxy"), ("thousandths", "pixels", "unit"))
    ]
    best = max([settings, *conventions], key=lambda one: _overlap(boxes, frame, one))
    overlap = _overlap(boxes, frame, best)
    if overlap < MIN_OVERLAP:
        fix = f"if its server resizes pictures, lower model.picture_max_pixels; or {another}"
        return CardReport(reply, False, f"its boxes fit no convention (overlap {overlap:.2f})", fix)
    finding = f"its boxes are {best.box_order} in {best.box_scale} (overlap {overlap:.2f})"
    wrong = [
        key for key in ("box_order", "box_scale") if getattr(best, key) != getattr(settings, key)
    ]
    changes = " and ".join(f"model.{key}={getattr(best, key)}" for key in wrong)
    return CardReport(reply, not wrong, finding, f"set {changes}" if wrong else "")


def _boxes(text: str) -> dict[str, list[float]]:
    """The first four numbers given for each shape."""
    entries = reply_fields(text).get("candidates")
    boxes: dict[str, list[float]] = {}
    for entry in entries if isinstance(entries, list) else []:
        if not isinstance(entry, dict):
            continue
        said = set(plain(entry.get("name") or entry.get("label")).lower().split())
        for name in (name for name in SHAPES if said.intersection(name.split())):
            try:
                boxes.setdefault(name, four_numbers(box_of(entry)))
            except BoxError:
                continue
    return boxes


def _overlap(boxes: Mapping[str, list[float]], frame: Frame, convention: ModelSettings) -> float:
    def one(numbers: list[float], truth: PixelBox) -> float:
        try:
            box = to_pixels(numbers, frame, convention, repaired=lambda _: None)
        except BoxError:
            return 0.0
        return iou(box, truth)

    return mean(one(numbers, SHAPES[name]) for name, numbers in boxes.items())
