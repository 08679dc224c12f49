"""Reads a detector's reply, and places its boxes in the map.

Asking is apart from reading, so that a replay can read a recorded reply again.
"""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

import numpy as np

from grounding_node.camera.blank import why_blank
from grounding_node.detectors import Detector
from grounding_node.lifting.doubles import drop_doubles
from grounding_node.lifting.lift import lift_box
from grounding_node.lifting.merge_views import merge_seams
from grounding_node.vlm.boxes import PictureSizes
from grounding_node.vlm.crops import read_verdicts
from grounding_node.vlm.find_json import ReplyError
from grounding_node.vlm.judging import read_judgement, views_of
from grounding_node.vlm.pictures import sent_size
from grounding_node.vlm.reply import BoxInPicture, ReplyEntry, read_reply
from sightline.geometry import bearing
from sightline.records import (
    Detection,
    Grounding,
    GroundingRequest,
    Judgement,
    Lift,
    ModelReply,
    PhotoQuery,
    Sighting,
    Verdict,
)
from sightline.settings import Settings
from sightline.views import View

EDGE_SHARE = 0.005  # of a side: a box this near the picture's edge may be cut by it


def detect(
    detector: Detector, request: GroundingRequest, views: Sequence[View], settings: Settings
) -> ModelReply:
    """The detector's reply. It is not asked about a look whose pictures all show nothing."""
    if not (request.asks_for_boxes and views and all(map(why_blank, views))) or detector.problem:
        return detector.detect(request, views)
    return ModelReply(
        request_id=request.id, model=settings.model.name, text='{"candidates": []}', attempts=0
    )


def ground(
    request: GroundingRequest, views: Sequence[View], reply: ModelReply, settings: Settings
) -> Grounding:
    """Validate a reply and lift its boxes. The same arguments always give the same result."""
    if reply.error:
        return Grounding(request_id=request.id, error=reply.error)
    try:
        if request.query:
            return Grounding(request_id=request.id, judgement=_judged(request.query, views, reply))
        if request.crops:
            return Grounding(request_id=request.id, verdicts=_verdicts(request, reply))
        read = read_reply(reply.text, request, _frames(views, reply, settings), settings.model)
    except ReplyError as error:
        return Grounding(request_id=request.id, error=str(error))
    by_index = {view.image_index: view for view in views}
    unnamed = [
        (ReplyEntry("unnamed", "", BoxInPicture(b.image_index, b.box)), b) for b in reply.unnamed
    ]
    located = _locate([*read.entries, *(entry for entry, _ in unnamed)], by_index)

    blank = {view.image_index: why for view in _in_order(views) if (why := why_blank(view))}
    notes = [f"a picture shows nothing: {why}" for why in dict.fromkeys(blank.values())]

    def of(role: str) -> tuple[Detection, ...]:
        return tuple(_distinct([one for one in located.values() if one.role == role], views))

    return Grounding(
        request_id=request.id,
        here="; ".join(read.here),
        rooms_here=read.here,
        candidates=of("candidate"),
        anchors=of("anchor"),
        way=next(iter(of("way")), None),
        closer=next(iter(of("closer")), None),
        total=read.total,
        sightings=_sightings(read.entries, located, views),
        notes=(*notes, *read.notes),
        others=of("other"),
        room=read.room,
        blank=tuple(blank),
        unnamed=tuple(
            located[entry].model_copy(
                update={"objectness": box.objectness, "appearance": box.appearance}
            )
            for entry, box in unnamed
        ),
        glossary=reply.glossary,
    )


def _judged(query: PhotoQuery, views: Sequence[View], reply: ModelReply) -> Judgement:
    """Pictures that show nothing settle nothing, whatever the model made of them."""
    blank = [why_blank(view) for view in views_of(query, views)]
    if blank and all(blank):
        return Judgement(yes=None, seen=f"the picture shows nothing: {blank[0]}")
    return read_judgement(reply.text)


def _verdicts(request: GroundingRequest, reply: ModelReply) -> tuple[Verdict, ...]:
    return tuple(
        verdict.model_copy(update={"appearance": box.appearance}) if box else verdict
        for verdict, box in zip_longest(read_verdicts(reply.text, request.crops), reply.unnamed)
    )


def _distinct(detections: Sequence[Detection], views: Sequence[View]) -> list[Detection]:
    return merge_seams(drop_doubles(detections), views)


def _in_order(views: Sequence[View]) -> list[View]:
    return sorted(views, key=lambda view: view.image_index)


def _frames(
    views: Sequence[View], reply: ModelReply, settings: Settings
) -> dict[int, PictureSizes]:
    frames = {}
    for position, view in enumerate(_in_order(views)):
        own = (view.camera.width, view.camera.height)
        recorded = position < len(reply.sent_sizes)
        sent = reply.sent_sizes[position] if recorded else sent_size(own, settings.model)
        frames[view.image_index] = PictureSizes(own, sent)
    return frames


def _locate(
    entries: Sequence[ReplyEntry], views: Mapping[int, View]
) -> dict[ReplyEntry, Detection]:
    lifts: dict[tuple[float, ...], Lift | None] = {}

    def lift(place: BoxInPicture) -> Lift | None:
        """Once for a box, which may be an anchor, a sighting and a local detector's unnamed box.

        The last has not been through the reply's text, so its last digits differ.
        """
        key = (place.image_index, *(round(edge, 2) for edge in place.box))
        if key not in lifts:
            lifts[key] = lift_box(views[place.image_index], place.box)
        return lifts[key]

    return {
        entry: _detection(entry, entry.place, views[entry.place.image_index], lift(entry.place))
        for entry in entries
        if entry.place
    }


def _detection(entry: ReplyEntry, place: BoxInPicture, view: View, lift: Lift | None) -> Detection:
    left, top, right, bottom = place.box
    if lift:
        x, y, _ = lift.position
    else:
        u, v = (left + right - 1) / 2, (top + bottom - 1) / 2
        x, y, _ = view.to_map(np.array(u), np.array(v), np.array(1.0))
    width, height = view.camera.width, view.camera.height
    margin = min(left / width, top / height, 1 - right / width, 1 - bottom / height)
    return Detection(
        role=entry.role,
        name=entry.name,
        image_index=place.image_index,
        box=place.box,
        origin=view.origin,
        bearing=bearing(view.origin, (x, y)),
        lift=lift,
        cut=margin <= EDGE_SHARE,
        matches_phrase=entry.matches_phrase,
        score=entry.score,
        sure=entry.sure,
        of_text=entry.of_text,
    )


def _sightings(
    entries: Sequence[ReplyEntry], located: Mapping[ReplyEntry, Detection], views: Sequence[View]
) -> tuple[Sighting, ...]:
    seen = [entry for entry in entries if entry.role == "sighting"]
    sightings = [Sighting(step=one.step, what=one.what) for one in seen if one.place is None]
    for step in sorted({one.step for one in seen}):
        boxed = [one for one in seen if one.step == step and one.place]
        words = {(one.name, one.place): one.what for one in boxed}
        for merged in _distinct([located[one] for one in boxed], views):
            what = words[merged.name, BoxInPicture(merged.image_index, merged.box)]
            sightings.append(Sighting(step=step, what=what, detection=merged))
    return tuple(sightings)
