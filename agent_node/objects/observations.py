"""From one look's boxes to the observations of each name that was asked."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.objects.denials import is_among
from agent_node.objects.thing import MappedThing
from agent_node.objects.things import Query, Things
from agent_node.objects.track import Observation
from sightline.geometry import bearing
from sightline.pixel_boxes import area, shared_area
from sightline.records import Detection, Lift
from sightline.settings.sensor import SensorModel
from sightline.views import View

MAY_BE = 0.015  # the share from which a thing is a candidate, whatever this box was called


def read_look(
    things: Things,
    frames: Sequence[DepthFrame],
    boxes: Sequence[Detection],
    question: Query,
    leg: int,
    sensor: SensorModel,
) -> defaultdict[str, list[Observation]]:
    """The things take in every box first, so each observation knows which of them it is of."""
    views = {frame.view.image_index: frame.view for frame in frames}
    found = things.see(frames, boxes, question)
    named: dict[tuple[str, int, MappedThing | Detection], tuple[Detection, MappedThing]] = {}
    for box, thing in found.items():
        if box.role == "unnamed":
            for name, noun in question.nouns.items():
                if (share := thing.share(noun)) >= MAY_BE:
                    update = {"role": "sighting", "name": name, "score": share, "appearance": None}
                    named[name, box.image_index, thing] = box.model_copy(update=update), thing
        elif box.role != "other" and not thing.cannot_be(question.nouns.get(box.name, box.name)):
            named[box.name, box.image_index, thing if thing.is_embedded else box] = box, thing
    for box, thing in _relabelled(found, question):
        named[box.name, box.image_index, thing] = box, thing
    observations = defaultdict(list)
    for box, thing in named.values():
        if box.lift:
            view = views[box.image_index]
            seen = _read(box, box.lift, thing, view, leg, sensor)
            observations[box.name].append(replace(seen, shared=_shared(box, boxes)))
    return observations


def _relabelled(
    found: Mapping[Detection, MappedThing], question: Query
) -> Iterator[tuple[Detection, MappedThing]]:
    """A box of a relabelled thing, under the model's own word for it, is one under the user's."""
    told = {box: thing for box, thing in found.items() if thing.by_user and thing.is_not}
    asked = {(box.name, box.image_index, thing) for box, thing in told.items()}
    for box, thing in told.items():
        if box.role == "unnamed" or is_among(question.nouns.get(box.name, box.name), thing.called):
            for name, noun in question.nouns.items():
                if not (thing.cannot_be(noun) or (name, box.image_index, thing) in asked):
                    blank = dict.fromkeys(("score", "appearance", "matches_phrase"))
                    yield box.model_copy(update={"role": "candidate", "name": name, **blank}), thing


def _shared(box: Detection, boxes: Sequence[Detection]) -> float:
    alike = (b for b in boxes if (b.name, b.image_index) == (box.name, box.image_index))
    covered = max((shared_area(box.box, b.box) for b in alike if b.box != box.box), default=0.0)
    return covered / area(box.box) if covered else 0.0


def _read(
    box: Detection, lift: Lift, thing: MappedThing, view: View, leg: int, sensor: SensorModel
) -> Observation:
    left, top, right, bottom = box.box
    angle = max((right - left) / view.camera.fx, (bottom - top) / view.camera.fy)
    ends = view.to_map(np.array([left, right]), np.array((top + bottom) / 2), np.array(1.0))
    one, other = (bearing(view.origin, (x, y)) for x, y, _ in ends)
    picture, pixels = (view.look, view.image_index), sensor.focal_px * angle
    return Observation(box, lift, leg, picture, pixels, sensor, sides=(one, other), thing=thing)
