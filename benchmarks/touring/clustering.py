"""The baseline: tell the detector the nouns, cluster each one's lifts, keep what recurs."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.cluster.hierarchy import fclusterdata

from agent_node.learner import survey_of
from grounding_node.detectors import Detector
from grounding_node.grounder import detect, ground
from sightline.errors import SightlineError
from sightline.geometry import Point3
from sightline.records import Wanted
from sightline.settings import Settings
from sightline.views import View

LEAST_SCORE, APART_M, LEAST_FRAMES = 0.1, 0.5, 3

Sighting = tuple[int, str, Point3]  # a frame's number, a noun and a lift


def sightings(
    views: Iterable[tuple[int, View]], nouns: Sequence[str], detector: Detector, settings: Settings
) -> Iterator[Sighting]:
    wanted = tuple(Wanted(name=noun, noun=noun, text=noun) for noun in nouns)
    for number, view in views:
        view = dataclasses.replace(view, look=f"frame-{number}")
        request = survey_of(view).model_copy(update={"candidates": wanted, "survey": False})
        reply = detect(detector, request, [view], settings)
        if reply.fatal:
            raise SightlineError(reply.error)
        for box in ground(request, [view], reply, settings).candidates:
            if box.lift and (box.score is None or box.score >= LEAST_SCORE):
                yield number, box.name, box.lift.position


def clustered(seen: Sequence[Sighting], noun: str) -> list[Point3]:
    own = np.array([(number, *lift) for number, name, lift in seen if name == noun])
    if len(own) < LEAST_FRAMES:
        return []
    labels = fclusterdata(own[:, 1:], APART_M, "distance", method="average")
    clusters = (own[labels == label] for label in np.unique(labels))
    kept = (one for one in clusters if len(set(one[:, 0])) >= LEAST_FRAMES)
    return [tuple(np.median(one[:, 1:], axis=0).tolist()) for one in kept]
