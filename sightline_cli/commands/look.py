"""`sightline look`: try a model on a photo or a bag, with no robot."""

import contextlib
import dataclasses
import functools
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import cv2
import typer

from grounding_node.annotate import caption, draw_boxes, tiled
from grounding_node.camera.blank import NO_DETAIL, why_blank
from grounding_node.detectors import Detector
from grounding_node.grounder import ground
from grounding_node.image_sources.bag_camera import may_be_bag
from grounding_node.image_sources.bag_stills import FrameChoice, read_bag
from grounding_node.image_sources.photo import read_photo
from grounding_node.image_sources.still import CAMERA, Still
from sightline.errors import InputError, SightlineError
from sightline.geometry import Array
from sightline.grammar import ParseError, parse, parse_phrase
from sightline.instruction import Phrase
from sightline.records import Detection, GroundingRequest, Wanted
from sightline.settings import Settings
from sightline_cli.options.footage import CameraOptions, usable_detector
from sightline_cli.options.settings import SettingsOptions
from sightline_cli.progress import note, say

MAX_FRAMES = 36
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")
_ASKING = re.compile(
    r"(?i)^\s*(find|show( me)?|look for|count|how many|where (is|are)|(is|are) there)\b|\?"
    r"|\b(that |which )?(is|are)( there)?\b"
)


@dataclasses.dataclass(frozen=True)
class _BoxedStill:
    still: Still
    boxes: tuple[Detection, ...]
    error: str


def look(
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help="A photo, a ROS 1 or 2 bag, or a run folder.")
    ],
    phrase: Annotated[
        str, typer.Argument(metavar="PHRASE", help="A phrase, an instruction, or a list of nouns.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Draw the boxes here.")
    ] = None,
    min_score: Annotated[
        float, typer.Option(metavar="P", min=0, max=1, help="Weaker boxes are printed, not drawn.")
    ] = 0.1,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    depth: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A photo's depth: PNG, TIFF or .npy.")
    ] = None,
    frames: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_FRAMES, help="Frames spread through a bag.")
    ] = 4,
    at: Annotated[
        list[float] | None,
        typer.Option(metavar="SECONDS", help="Or the frame this long after the first. Repeatable."),
    ] = None,
    *,
    camera: CameraOptions,
    options: SettingsOptions,
) -> int:
    """Ask a model to box every noun of PHRASE in a photo or a bag, and place the boxes by depth.

    A bag's topics are found unaided. Each frame costs one call to the model.
    """
    settings, request = options.load(), _request(phrase)
    names, optics = camera.topics, camera.optics
    if not source.exists():
        raise InputError(f"{source}: no such photo or bag")
    if out:
        _check_out(out, [source, depth] if depth else [source])
    if may_be_bag(source):
        if depth:
            raise InputError("--depth is for a photo: name a bag's depth with --depth-topic")
        once = functools.cache(note)
        stills = read_bag(source, names, FrameChoice(frames, at or ()), optics, settings, once)
    elif any(names) or at:
        raise InputError(f"{source}: topics and --at are for a bag, and this is not one")
    else:
        stills = [read_photo(source, depth, optics, settings.camera)]
    answers = []
    with usable_detector(settings.model) as detector:
        for still in stills:
            answers.append(_ask(detector, request, still, settings))
            if not as_json:
                _tell(answers[-1], request)
    if as_json:
        print(json.dumps({"model": settings.model.name, "pictures": [*map(_fields, answers)]}))
    if out:
        sheet = tiled([_draw(answer, min_score) for answer in answers])
        out.write_bytes(cv2.imencode(out.suffix, sheet)[1].tobytes())
    if failed := [answer.error for answer in answers if answer.error]:
        raise SightlineError(f"no answer for {len(failed)} of {len(answers)} pictures: {failed[0]}")
    return 0


def _check_out(out: Path, inputs: Sequence[Path]) -> None:
    """Before any call to the model is paid for."""
    if out.suffix.lower() not in _PICTURE_SUFFIXES or out.is_dir():
        raise InputError(f"--out {out}: name a .png or .jpg file")
    if not out.parent.is_dir():
        raise InputError(f"--out {out}: there is no folder {out.parent}")
    if out.exists() and any(one.exists() and out.samefile(one) for one in inputs):
        raise InputError(f"--out {out}: that is an input, which is left as it is. Choose another.")


def _request(text: str) -> GroundingRequest:
    """As a mission would ask: the head nouns as candidates, and their clauses' as anchors."""
    text = text.encode(errors="replace").decode()
    heads = _phrases(text)
    if not heads:
        raise InputError("the phrase names nothing to look for")
    wanted: dict[str, Wanted] = {}
    for one in (*heads, *(part for head in heads for part in head.walk())):
        wanted.setdefault(one.name, Wanted(name=one.name, noun=one.noun, text=one.text))
    count = len({head.name for head in heads})
    return GroundingRequest(
        id="look",
        look="look",
        pictures=1,
        instruction=text,
        step=1,
        step_text=text,
        candidates=tuple(wanted.values())[:count],
        anchors=tuple(wanted.values())[count:],
    )


def _phrases(text: str) -> list[Phrase]:
    with contextlib.suppress(ParseError):
        return [phrase for part in parse(text).constraints for phrase in part.phrases]
    text = _ASKING.sub("", text)
    with contextlib.suppress(ParseError):
        return [parse_phrase(text)]
    items = [item.strip(" .") for item in re.split(r"[,;\n]|\band\b", text)]
    if len(items) > 1:
        return [phrase for item in items for phrase in _phrases(item)]
    # A model may know words that the grammar does not.
    return [Phrase(text=item, noun=item.lower()) for item in items if re.search(r"\w", item)]


def _ask(
    detector: Detector, request: GroundingRequest, still: Still, settings: Settings
) -> _BoxedStill:
    view = dataclasses.replace(still.view, look=request.look, image_index=0)
    still, why = dataclasses.replace(still, view=view), why_blank(view)
    blank = f"the picture shows nothing: {why}" if why else ""
    if why and why != NO_DETAIL:  # a photo with no detail may be of a plain wall
        return _BoxedStill(still, (), blank)
    reply = detector.detect(request, [view])
    if reply.fatal:
        raise SightlineError(reply.error)
    found = ground(request, [view], reply, settings)
    for said in found.notes:
        note(f"{still.label}: {said}")
    boxes = (*found.candidates, *found.anchors)
    return _BoxedStill(still, boxes, found.error or ("" if boxes else blank))


def _heading(still: Still) -> str:
    if still.frame is None:
        return f"{still.label}: no depth"
    where = "the camera (ahead, left, up)" if still.frame == CAMERA else still.frame
    return f"{still.label}: metres {'from' if still.frame == CAMERA else 'in'} {where}"


def _caption(still: Still, box: Detection) -> str:
    if box.lift:
        x, y, z = (round(value, 1) + 0.0 for value in still.place(box.lift.position))  # no "-0.0"
        return caption(box, f"({x:.1f}, {y:.1f}, {z:.1f})")
    return caption(box, "no depth" if still.frame else "")


def _tell(answer: _BoxedStill, request: GroundingRequest) -> None:
    say(_heading(answer.still))
    for box in answer.boxes:
        edges = " ".join(f"{edge:4.0f}" for edge in box.box)
        inferred = ", inferred from its surroundings" if box.lift and box.lift.inferred else ""
        say(f"  [{edges}]  {_caption(answer.still, box)}{inferred}")
    seen = {box.name for box in answer.boxes}
    missing = [one.name for one in (*request.candidates, *request.anchors) if one.name not in seen]
    if missing:
        say(f"  no answer: {answer.error}" if answer.error else f"  not seen: {', '.join(missing)}")


def _fields(answer: _BoxedStill) -> dict[str, Any]:
    still = answer.still
    boxes = [
        {
            "name": box.name,
            "box": [round(edge, 1) for edge in box.box],
            "score": box.score,
            "position": box.lift and [round(x, 3) for x in still.place(box.lift.position)],
            "inferred": bool(box.lift and box.lift.inferred),
        }
        for box in answer.boxes
    ]
    return {
        "label": still.label,
        "size": still.view.camera[:2],
        "frame": still.frame,
        "error": answer.error or None,
        "boxes": boxes,
    }


def _draw(answer: _BoxedStill, min_score: float) -> Array:
    still = answer.still
    title = f"{still.label}: no answer" if answer.error else _heading(still)
    boxes = [box for box in answer.boxes if box.score is None or box.score >= min_score]
    return draw_boxes(still.view, boxes, title, functools.partial(_caption, still))
