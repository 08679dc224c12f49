"""Data association: which thing each box of a picture shows, and which things are one.

A lift is often wrong in range, as for a black chair behind a table, and seldom in bearing. So a box
is compared both with a thing's hull and with the box that the hull would have in this picture.
Names only break ties, and let a box of the same name join a thing that it merely touches.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.objects import hull
from agent_node.objects.boxes import Boxed
from agent_node.objects.denials import is_among
from agent_node.objects.naming import Names, likeness
from agent_node.objects.thing import MappedThing
from agent_node.sensor_model import position_sigma
from sightline.geometry import Array
from sightline.settings.sensor import SensorModel

_GATE, _TWIN_GATE = 0.3, 0.4
# What is left of a match when no name is shared. A local detector boxes parts and clutter too.
_UNLIKE, _UNLIKE_EMBEDDED = 0.65, 0.4
_AIM_RAD = 0.02  # how far off a projected box may be
_RANGE_SIGMAS = 3.0
_ONLY_IN_SPACE, _ONLY_IN_PICTURE, _NO_DEPTH = 0.8, 0.6, 0.7
_IN_LINE_IOU = 0.1
_HIDDEN_M = 0.2
_TWIN_SLACK_M = 0.1
_GUESS_M = 0.7
_TOUCHING = 0.33  # the match of a box that only touches a thing


def assign(
    boxes: Sequence[Boxed],
    things: Sequence[MappedThing],
    hulls: Array,
    frame: DepthFrame,
    sensor: SensorModel,
) -> dict[Boxed, MappedThing]:
    """By the Hungarian method, as a thing has one box in a picture at most."""
    if not (boxes and things):
        return {}
    view = frame.view
    drawn = np.array([boxed.detection.box for boxed in boxes])
    in_line = _ious(drawn, hull.in_picture(hulls, view), _AIM_RAD * view.camera.fx)
    hidden = frame.room_behind(hull.centre(hulls)) < -hull.radius(hulls) - _HIDDEN_M
    scores = _NO_DEPTH * in_line * ~hidden
    for row, boxed in enumerate(boxes):
        if boxed.hull is not None and (lift := boxed.detection.lift):
            sigma = position_sigma(lift.range, sensor)
            off = np.maximum(hull.gap(boxed.hull, hulls)[0], 0.0) / sigma
            filled, inside = hull.overlap(boxed.hull, hulls, sigma)
            both = in_line[row] * np.exp(-(off**2) / 2)
            both += (inside if boxed.detection.cut else filled) * (in_line[row] > _IN_LINE_IOU)
            alone = _ONLY_IN_SPACE * filled, _ONLY_IN_PICTURE * in_line[row] * (off < _RANGE_SIGMAS)
            scores[row] = np.max([both / 2, *alone], axis=0)
            if boxed.votes:
                scores[row] = np.maximum(scores[row], _touching(boxed.hull, hulls, sigma))
    pairs = _best_pairs(scores, [boxed.names for boxed in boxes], things)
    return {boxes[row]: things[column] for row, column in pairs}


def twins(thing: MappedThing, others: Sequence[MappedThing], hulls: Array) -> list[MappedThing]:
    """Those that fill the same space. Boxes of both in one picture tell against it."""
    filled = hull.overlap(thing.hull, hulls, _TWIN_SLACK_M)[0]
    found = []
    for index in np.flatnonzero(filled > _TWIN_GATE).tolist():
        if (other := others[index]) is not thing and other.survivor is other:
            fewest = max(min(len(thing.looks), len(other.looks)), 1)
            apart = thing.boxed_with(other) / fewest
            if not thing.is_embedded:  # a chat model may box one thing under two names
                apart *= likeness(thing.names, other.names)
            if filled[index] * _by_names(thing.called, other) * (1 - apart / 2) > _TWIN_GATE:
                found.append(other)
    return found


def guessed_at(thing: MappedThing, others: Sequence[MappedThing]) -> list[MappedThing]:
    """The user's thing that a new one is, if any. A spot that is given by hand is rough."""

    def apart(other: MappedThing) -> float:
        return float(hull.gap(thing.hull, other.hull)[0])

    guesses = (one for one in others if one.is_a_guess and is_among(thing.noun, [one.noun]))
    return sorted((one for one in guesses if apart(one) < _GUESS_M), key=apart)[:1]


def same_things(
    some: Sequence[MappedThing], others: Sequence[MappedThing]
) -> list[tuple[MappedThing, MappedThing]]:
    """Pairs the things of two memories of one place, which share no picture."""
    if not (some and others):
        return []
    hulls, scores = np.array([other.hull for other in others]), np.zeros((len(some), len(others)))
    for row, one in enumerate(some):
        filled = hull.overlap(one.hull, hulls, _TWIN_SLACK_M)[0]
        scores[row] = np.maximum(filled, _touching(one.hull, hulls, _TWIN_SLACK_M))
    pairs = _best_pairs(scores, [one.names for one in some], others)
    return [(some[row], others[column]) for row, column in pairs]


def _best_pairs(
    scores: Array, names: Sequence[Names], things: Sequence[MappedThing]
) -> list[tuple[int, int]]:
    for row, column in zip(*np.nonzero(scores > _GATE), strict=True):
        scores[row, column] *= _by_names(names[row], things[column])
    scores[scores <= _GATE] = 0.0
    pairs = zip(*linear_sum_assignment(scores, maximize=True), strict=True)
    return [(row, column) for row, column in pairs if scores[row, column]]


def _by_names(names: Names, thing: MappedThing) -> float:
    unlike = _UNLIKE if thing.objectness is None else _UNLIKE_EMBEDDED
    return unlike + (1 - unlike) * likeness(names, thing.called)


def _touching(one: Array, hulls: Array, sigma: float) -> Array:
    """A chat model gives few boxes, from far apart, so two may show different sides of a thing."""
    level, upright = hull.gap(one, hulls)
    reach = 1.5 * sigma + 0.2 * np.minimum(hull.radius(hulls), 1.0)
    apart = np.linalg.norm(hull.centre(hulls) - hull.centre(one), axis=1)
    return np.asarray((_TOUCHING + 0.1 / (1 + apart)) * (level < reach) * (upright < sigma))


def _ious(some: Array, others: Array, slack: float) -> Array:
    """(some, others), with each box grown by `slack`. An empty box overlaps nothing."""
    some = some[:, None]
    sides = np.minimum(some[..., 2:], others[:, 2:]) - np.maximum(some[..., :2], others[:, :2])
    shared = np.maximum(sides + slack, 0.0).prod(axis=-1)
    areas = sum((box[..., 2:] - box[..., :2] + slack).prod(axis=-1) for box in (some, others))
    return np.asarray(shared / (areas - shared) * (others[:, 2:] > others[:, :2]).all(axis=1))
