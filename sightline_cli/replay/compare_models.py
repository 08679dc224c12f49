"""Asks another model about a recording's pictures, and compares the answers."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from grounding_node.detectors import open_detector
from grounding_node.grounder import detect, ground
from sightline.bags.recording import Recording
from sightline.errors import InputError, SightlineError
from sightline.events import Answer
from sightline.pixel_boxes import overlap as iou
from sightline.records import Detection, Grounding, ModelReply
from sightline.settings import Settings
from sightline_cli.replay.engine import RecordedRequests

SAME_BOX = 0.5  # intersection over union
FAILURES_IN_A_ROW = 3


@dataclass(frozen=True)
class Side:
    """One model's answer to one request."""

    model: str
    boxes: int
    latency_s: float
    input_tokens: int | None
    output_tokens: int | None
    error: str


@dataclass(frozen=True)
class ComparedCall:
    request_id: str
    leg: int
    recorded: Side
    other: Side
    overlaps: tuple[float, ...]  # of each pair of boxes that agree


def ask_again(recording: Recording, settings: Settings) -> Iterator[ComparedCall]:
    """One call for each recorded one, with the same pictures and the same request."""
    detector, questions, unanswered = open_detector(settings.model), RecordedRequests(), 0
    if detector.problem:
        raise InputError(detector.problem)
    for event in recording.events():
        questions.note(event)
        if not isinstance(event, Answer) or not (asked := questions.behind(event)):
            continue
        request, views = asked
        if not request.asks_for_boxes:  # there are none to compare
            continue
        reply = detect(detector, request, views, settings)
        # A bad answer is a result. Only a server that says nothing is a reason to stop.
        unanswered = unanswered + 1 if reply.error and not reply.text else 0
        if reply.fatal or unanswered == FAILURES_IN_A_ROW:
            raise SightlineError(f"{settings.model.name} does not answer: {reply.error}")
        grounding = ground(request, views, reply, settings)
        sides = _side(event.reply, event.grounding), _side(reply, grounding)
        agreeing = match_boxes(_boxes(event.grounding), _boxes(grounding))
        yield ComparedCall(request.id, request.step, *sides, agreeing)


def match_boxes(first: Sequence[Detection], second: Sequence[Detection]) -> tuple[float, ...]:
    """The overlaps of boxes with one role and name in one picture, best first. Each pairs once."""
    pairs = [
        (iou(a.box, b.box), i, j)
        for (i, a), (j, b) in product(enumerate(first), enumerate(second))
        if (a.role, a.name, a.image_index) == (b.role, b.name, b.image_index)
    ]
    kept: list[tuple[float, int, int]] = []
    for overlap, i, j in sorted(pairs, reverse=True):
        if overlap >= SAME_BOX and all(i != used_i and j != used_j for _, used_i, used_j in kept):
            kept.append((overlap, i, j))
    return tuple(overlap for overlap, _, _ in kept)


def totals(sides: Sequence[Side]) -> dict[str, object]:
    """Tokens are None where the server counted none."""

    def total(counts: list[int | None]) -> int | None:
        known = [count for count in counts if count is not None]
        return sum(known) if known else None

    return {
        "model": sides[0].model,
        "calls": len(sides),
        "failed": sum(bool(side.error) for side in sides),
        "boxes": sum(side.boxes for side in sides),
        "median_latency_s": round(statistics.median(side.latency_s for side in sides), 2),
        "input_tokens": total([side.input_tokens for side in sides]),
        "output_tokens": total([side.output_tokens for side in sides]),
    }


def _side(reply: ModelReply, grounding: Grounding) -> Side:
    costs = (reply.latency_s, reply.input_tokens, reply.output_tokens)
    return Side(reply.model, len(_boxes(grounding)), *costs, grounding.error)


def _boxes(grounding: Grounding) -> list[Detection]:
    """Objects only: a way on has no outline to agree about."""
    sighted = [sighting.detection for sighting in grounding.sightings if sighting.detection]
    return [*grounding.candidates, *grounding.anchors, *sighted]
