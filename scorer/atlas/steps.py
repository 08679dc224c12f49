"""A recording, step by step: what the model saw, what it boxed, and what the robot decided."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from scorer.atlas.pictures import CaptionedBox, picture_data
from scorer.atlas.shapes import Shape, dot, line, mm
from sightline.bags.recording import Recording
from sightline.errors import InputError
from sightline.events import Answer, Captured
from sightline.geometry import ahead
from sightline.records import Detection, Grounding, GroundingRequest, LegReport, Status, Step, Thing
from sightline.views import View

VIEW_CONE_M = 1.5


def read_steps(bag: Path, pictures: bool) -> dict[str, Any]:
    """`steps` in order, their `looks`, and the `arrivals`. Damage ends them, with a `note`."""
    views: dict[str, list[View]] = {}
    requests: dict[str, GroundingRequest] = {}
    looks: dict[str, dict[str, Any]] = {}
    legs: Sequence[LegReport] = ()
    steps, problems = [], []
    try:
        recording = Recording(bag)
        problems = recording.problems
        for event in recording.events(depth=False):
            if isinstance(event, Captured):
                for view in event.views:
                    views.setdefault(view.look, []).append(view)
            elif isinstance(event, Status):
                legs = event.legs
            elif isinstance(event, GroundingRequest) and event.asks_for_boxes:
                requests[event.id] = event
            elif isinstance(event, Answer) and (request := requests.get(event.reply.request_id)):
                looks[request.id] = _look(request, event, views.get(request.look, []), pictures)
            elif isinstance(event, Step):
                steps.append(_step(event))
    except InputError as error:
        problems = [str(error)]
    note = f"The recording is incomplete: {problems[-1]}." if problems else ""
    if not pictures:
        note += " Pictures are left out to keep the page small: make an atlas of this run alone."
    arrivals = _arrivals(legs, views) if pictures else []
    return {"steps": steps, "looks": looks, "arrivals": arrivals, "note": note.strip()}


def _step(step: Step) -> dict[str, Any]:
    here = step.pose.xy
    shapes: list[Shape] = [line("believed_zone", z.polygon + z.polygon[:1]) for z in step.zones]
    shapes.append(line("route", [here, *step.route]))
    shapes += [
        dot("binding" if t.role == "binding" else "thing", t.position[:2]) for t in step.things
    ]
    shapes.append(dot("robot", here))
    bound = [thing.name for thing in step.things if thing.role == "binding"]
    names = [("robot", *here)]
    names += [(f"{t.name} {t.belief:.0%}", *t.position[:2]) for t in sorted(step.things, key=_rank)]
    names[1:1] = [("believed keep-out", *max(z.polygon)) for z in step.zones if z.polygon]
    return {
        "names": [(text, mm(x), mm(y)) for text, x, y in names],
        **step.model_dump(include={"number", "time", "leg", "action", "reason", "request_id"}),
        "bound": bound,
        "shapes": shapes,
    }


def _rank(thing: Thing) -> tuple[bool, float]:
    """Where the plan is crowded, the first are named."""
    return thing.role != "binding", -thing.belief


def _look(
    request: GroundingRequest, answer: Answer, views: list[View], pictures: bool
) -> dict[str, Any]:
    grounding = answer.grounding
    shown = [view for view in views if view.image_index < request.pictures]
    return {
        "asked": request.step_text,
        "model": answer.reply.model,
        "here": grounding.here,
        "remarks": [
            *filter(None, [grounding.error or answer.reply.error]),
            *(f"For leg {seen.step}: {seen.what}" for seen in grounding.sightings),
            *grounding.notes,
        ],
        "shapes": [_cone(view) for view in shown],
        "pictures": [_picture(view, _detections(grounding)) for view in shown if pictures],
    }


def _detections(grounding: Grounding) -> list[Detection]:
    boxed = (*(seen.detection for seen in grounding.sightings), grounding.way)
    return [*filter(None, boxed), *grounding.anchors, *grounding.candidates]


def _cone(view: View) -> Shape:
    half = view.camera.field_of_view / 2
    arc = [ahead(view.origin, view.heading + t, VIEW_CONE_M) for t in np.linspace(-half, half, 7)]
    return line("view", [view.origin, *arc, view.origin])


def _picture(view: View, detections: list[Detection]) -> dict[str, Any]:
    def caption(found: Detection) -> str:
        return (found.name or "way on") + (f" {found.lift.range:.1f} m" if found.lift else "")

    own = (found for found in detections if found.image_index == view.image_index)
    return picture_data(
        view, (CaptionedBox(found.role, caption(found), found.box) for found in own)
    )


def _arrivals(legs: Sequence[LegReport], views: dict[str, list[View]]) -> list[dict[str, Any]]:
    """The picture of what each leg took, with its box."""
    return [
        {"heading": f"Leg {number} took"}
        | picture_data(view, [CaptionedBox("candidate", f"this {seen.name}", seen.box)])
        for number, leg in enumerate(legs, start=1)
        for seen in leg.pictures
        for view in views.get(seen.look, ())
        if view.image_index == seen.image_index
    ]
