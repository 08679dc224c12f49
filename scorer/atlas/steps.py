"""A recording, step by step: what the model saw, what it boxed, and what the robot decided."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from scorer.atlas.pictures import CaptionedBox, crop_data, picture_data
from scorer.atlas.shapes import Shape, dot, line, mm
from sightline.bags.recording import Recording
from sightline.errors import InputError
from sightline.events import Answer, Captured, Tick
from sightline.geometry import Point, ahead
from sightline.records import Detection, Grounding, GroundingRequest, LegReport, Status, Step, Thing
from sightline.views import View

VIEW_CONE_M = 1.5


class _Reader:
    """Gives each step the model's calls that belong to it, so that every call is on some step."""

    def __init__(self, pictures: bool) -> None:
        self.steps: list[dict[str, Any]] = []
        self.calls: dict[str, dict[str, Any]] = {}
        self.views: dict[str, list[View]] = {}
        self.legs: Sequence[LegReport] = ()
        self.news: list[str] = []  # the looks that were answered since the last step
        self._requests: dict[str, GroundingRequest] = {}
        self._pictures = pictures
        self._robot: Point | None = None

    def take(self, event: object) -> None:
        if isinstance(event, Tick) and event.pose and np.isfinite(event.pose).all():
            self._robot = event.pose.xy
        elif isinstance(event, Captured):
            for view in event.views:
                self.views.setdefault(view.look, []).append(view)
        elif isinstance(event, Status):
            self.legs = event.legs
        elif isinstance(event, GroundingRequest) and event.id not in self._requests:
            self._ask(event)
        elif isinstance(event, Answer) and (request := self._requests.get(event.reply.request_id)):
            self._hear(request, event)
        elif isinstance(event, Step):
            # A step that judges a leg late has the pose at which the robot arrived.
            step = _step(event, self._robot or event.pose.xy)
            newest = [event.request_id] * (event.request_id in self.calls)
            self.steps.append(step | {"looks": self.news or newest, "asks": []})
            self.news = []

    def _ask(self, request: GroundingRequest) -> None:
        """A call may wait its turn, so a crop belongs to the first check that has none yet."""
        self._requests[request.id] = request
        if request.asks_for_boxes or not self.steps:
            return
        action = "check" if request.crops else "judge"
        asking = (s for s in self.steps if s["action"] == action and s["leg"] == request.step)
        next((s for s in asking if not s["asks"]), self.steps[-1])["asks"].append(request.id)
        self._hear(request, None)

    def _hear(self, request: GroundingRequest, answer: Answer | None) -> None:
        looks = {look for look, _ in request.views}
        held = {(v.look, v.image_index): v for look in looks for v in self.views.get(look, [])}
        views = [held[one] for one in request.views if one in held]
        if answer and request.asks_for_boxes:
            call = _look(request, answer, views, self._pictures)
            self.news += [request.id] * (request.id not in self.news)
        else:
            call = _question(request, answer, views, self._pictures)
        self.calls[request.id] = call | {"answered": answer and answer.time}


def read_steps(bag: Path, pictures: bool) -> dict[str, Any]:
    """`steps` in order, their `calls`, and the `arrivals`. Damage ends them, with a `note`."""
    read, problems = _Reader(pictures), []
    try:
        recording = Recording(bag)
        problems = recording.problems
        for event in recording.events(depth=False):
            read.take(event)
    except InputError as error:
        problems = [str(error)]
    for last in read.steps[-1:]:
        last["looks"] = [*dict.fromkeys([*last["looks"], *read.news])]
    note = f"The recording is incomplete: {problems[-1]}." if problems else ""
    if not pictures:
        note += " Pictures are left out to keep the page small: make an atlas of this run alone."
    arrivals = _arrivals(read.legs, read.views) if pictures else []
    return {"steps": read.steps, "calls": read.calls, "arrivals": arrivals, "note": note.strip()}


def _step(step: Step, here: Point) -> dict[str, Any]:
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
        **step.model_dump(include={"number", "time", "leg", "action", "reason"}),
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
    return {
        "said": [
            f"Asked {answer.reply.model} about \u201c{request.step_text}\u201d.",
            *[f"Here: {grounding.here}"] * bool(grounding.here),
            *filter(None, [grounding.error or answer.reply.error]),
            *(f"For leg {seen.step}: {seen.what}" for seen in grounding.sightings),
            *grounding.notes,
        ],
        "shapes": [_cone(view) for view in views],
        "pictures": [_picture(view, _detections(grounding)) for view in views if pictures],
    }


def _question(
    request: GroundingRequest, answer: Answer | None, views: list[View], pictures: bool
) -> dict[str, Any]:
    """About crops, or a user's own about a photo."""
    held, query = {(view.look, view.image_index): view for view in views}, request.query
    shown = [view for view in views if query and view.image_index in query.pictures]
    drawn = [picture_data(view, ()) for view in shown if pictures]
    for crop in request.crops:
        if pictures and (view := held.get((crop.look or request.look, crop.image_index))):
            drawn.append(crop_data(view, crop.box) | {"heading": f"Crop of the {crop.name}"})
            drawn.append(picture_data(view, [CaptionedBox("candidate", crop.name, crop.box)]))
    said = [f"Asked: {query.question}"] if query else []
    said += _verdicts(answer) if answer else ["No answer came."]
    return {"said": said, "shapes": [*map(_cone, shown)], "pictures": drawn}


def _verdicts(answer: Answer) -> list[str]:
    grounding, model = answer.grounding, answer.reply.model
    said = [*filter(None, [grounding.error or answer.reply.error]), *grounding.notes]
    for verdict in grounding.verdicts:
        what = f", and saw \u201c{verdict.what}\u201d" * bool(verdict.what)
        said.append(
            f"{model} {'confirmed' if verdict.fits else 'denied'} the {verdict.name}{what}."
        )
    if judged := grounding.judgement:
        word = {True: "yes", False: "no", None: "that it cannot tell"}[judged.yes]
        said.append(f"{model} said {word}. {judged.seen}".strip())
    return said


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
