"""Folds parts into wholes: one end of a table, a chair's back, or a box that was lifted wrongly."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from agent_node.objects import hull
from agent_node.objects.naming import likeness, stands_on_the_floor
from agent_node.objects.thing import MappedThing
from sightline.geometry import Array

_NEAR_M = 3.0  # between hulls; a box is seldom lifted further than this from its thing
_AKIN = 0.5
_REAL = 0.5  # a presence
_SLACK_M, _INSIDE = 0.1, 0.7
_FAINT, _EXPLAINED = 0.4, 0.6  # its strength as a share of theirs; the share of its boxes
_FACE_M, _FACE_ASPECT, _FACE_GAP_M = 0.6, 0.3, 0.2
_VIEWS_TRIED = 8


def whole_of(
    thing: MappedThing,
    others: Sequence[MappedThing],
    hulls: Array,
    is_whole: Callable[[MappedThing], bool],
) -> MappedThing | None:
    """The better seen thing of its kind that it is in, or round; or that explains its boxes."""
    if not (kin := _better_seen_kin(thing, others, hulls)):
        return None
    if whole := next(filter(is_whole, _joined_to(thing, kin)), None):
        return whole
    if not thing.is_embedded:
        return None
    strong = [one for one in kin if thing.strength < _FAINT * one.strength and is_whole(one)]
    return _explaining(thing, strong) if strong and thing.views else None


def _better_seen_kin(
    thing: MappedThing, others: Sequence[MappedThing], hulls: Array
) -> list[MappedThing]:
    level = hull.gap(thing.hull, hulls)[0]
    near = (others[index] for index in np.flatnonzero(level < _NEAR_M).tolist())
    return [
        other
        for other in near
        if (other.strength, other.id) > (thing.strength, thing.id)
        if likeness(thing.names, other.names) > _AKIN and other.presence > _REAL
    ]


def _joined_to(thing: MappedThing, kin: Sequence[MappedThing]) -> Iterator[MappedThing]:
    """Those that it is in, or round, or meets at a face; the most overlapped first."""
    mine, theirs = thing.solid, np.array([other.solid for other in kin])
    inside = np.maximum(
        *(hull.overlap(*two, _SLACK_M)[1] for two in ((mine, theirs), (theirs, mine)))
    )
    for index in np.argsort(-inside).tolist():
        is_inside = inside[index] > _INSIDE and not _told_apart(thing, kin[index])
        if is_inside or _meet_at_a_face(thing, kin[index]):
            yield kin[index]


def _is_a_face(thing: MappedThing) -> bool:
    """Depth may show one side of a piece of furniture as a long sheet."""
    level = hull.widths(thing.hull)[:-1]
    is_sheet = level.max() > _FACE_M and level.min() < _FACE_ASPECT * level.max()
    return bool(is_sheet) and stands_on_the_floor(thing.noun)


def _meet_at_a_face(thing: MappedThing, other: MappedThing) -> bool:
    shared = thing.boxed_with(other)
    touches = hull.gap(thing.hull, other.hull)[0] < _FACE_GAP_M
    return (
        bool(touches) and (_is_a_face(thing) or _is_a_face(other)) and 2 * shared < len(thing.looks)
    )


def _told_apart(one: MappedThing, other: MappedThing) -> bool:
    """A chat model boxes a thing once, where a local detector boxes its parts too."""
    return not one.is_embedded and 2 * one.boxed_with(other) > len(one.looks)


def _explaining(thing: MappedThing, others: Sequence[MappedThing]) -> MappedThing | None:
    """The one that fills most of its boxes, if together they fill enough."""
    hulls, shares = np.array([other.hull for other in others]), []
    for boxed in thing.views[:_VIEWS_TRIED]:
        box, theirs = np.array(boxed.detection.box), hull.in_picture(hulls, boxed.view)
        sides = np.minimum(theirs[:, 2:], box[2:]) - np.maximum(theirs[:, :2], box[:2])
        shares.append(np.maximum(sides, 0.0).prod(axis=1) / (box[2:] - box[:2]).prod())
    if np.minimum(np.sum(shares, axis=1), 1.0).mean() < _EXPLAINED:
        return None
    return others[int(np.sum(shares, axis=0).argmax())]
