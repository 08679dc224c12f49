"""A thing's record, as a place keeps it."""

import math

import numpy as np
import shapely

from agent_node.objects import hull
from agent_node.objects.fronts import front_of_flat, front_of_solid
from agent_node.objects.naming import share_of
from agent_node.objects.thing import MappedThing
from sightline.appearance import Appearance, pack
from sightline.geometry import Point
from sightline.place import Remembered

_OUTLINE_SLACK_M = 0.02
_LEAST_SIZE_M = 0.05
_LEAST_SHARE = 0.005
_FLAT_ASPECT = 0.3  # depth over length


def record_of(thing: MappedThing, now: float) -> Remembered:
    """Lengths are rounded to the millimetre. Only a new box dates it `now`."""
    old = thing.record
    if old and not thing.changed:
        return old
    names = {name: round(n, 3) for name, n in thing.names.items() if n >= _LEAST_SHARE}
    presence, (seen, missed) = thing.presence / thing.aged, thing.faded_looks()
    numbers = {
        "belief": presence * share_of(names, thing.noun),
        "presence": presence,
        "seen": seen,
        "missed": missed,
    }
    fields = (dict(old) if old else {}) | _rounded(numbers) | _appearance(thing)
    fields |= {"id": thing.id, "noun": thing.noun, "names": names, "objectness": thing.objectness}
    if thing.looks:
        fields |= _shape(thing) | {"seen_at": now}
    return Remembered.model_validate(fields)


def _appearance(thing: MappedThing) -> dict[str, object]:
    if not (thing.words and thing.is_embedded):
        return {}
    box, crop = map(pack, thing.embeddings)
    return {"appearance": Appearance(box=box, crop=crop), "models": thing.words.models}


def _shape(thing: MappedThing) -> dict[str, object]:
    outline = shapely.MultiPoint(hull.outline(thing.hull)).convex_hull.simplify(_OUTLINE_SLACK_M)
    position, shape = hull.centre(thing.hull), thing.shape
    best = thing.views[0].detection.lift or (thing.record.lift if thing.record else None)
    lift = dict(best or {}) | {"position": position, "outline": shapely.get_coordinates(outline)}
    lift |= {"bottom": shape.bottom, "top": shape.bottom + shape.height}
    lengths = {
        "position": position,
        "radius": hull.radius(thing.hull),
        "size": max(shape.height, shape.width, _LEAST_SIZE_M),
        "front": _front(thing),
        "seen_from": thing.seen_from,
    }
    return _rounded(lengths) | {"lift": _rounded(lift), "box": hull.oriented_box(thing.solid)}


def _front(thing: MappedThing) -> Point:
    box = hull.oriented_box(thing.hull)
    middle, (length, depth, _) = box.centre[:2], box.size
    if min(length, depth) > _FLAT_ASPECT * max(length, depth):
        outline = shapely.MultiPoint(hull.outline(thing.hull)).convex_hull
        return front_of_solid(middle, outline, thing.seen_from)
    normal = box.heading + math.pi / 2 * (depth < length)
    return front_of_flat(middle, normal, (view.detection.origin for view in thing.views))


def _rounded(fields: dict[str, object] | dict[str, float]) -> dict[str, object]:
    return {name: np.round(np.array(value, float), 3).tolist() for name, value in fields.items()}
