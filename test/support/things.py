"""Cubes, boxed from a ring of cameras by a scripted detector."""

import math
from dataclasses import replace
from itertools import count

import numpy as np
from support.beliefs import seen
from support.looks import wall_view

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.objects import hull
from agent_node.objects.things import Query, Things
from agent_node.sensor_model import DEFAULT_SENSOR
from sightline.appearance import Appearance, Glossary, Quality, pack

RING_M = 3.0
WORDS = ("chair", "stool", "table", "wall", "person", "hassock cover", "red", "blue")
_looks = count()


def embedding(**logits):
    return pack(np.array([logits.get(word.replace(" ", "_"), 0.0) for word in WORDS]))


def glossary(*new, models="scripted"):
    """Each word has an axis of its own."""

    def said(word):
        axis = embedding(**{word.replace(" ", "_"): 1.0})
        return Appearance(box=axis, crop=axis)

    red = Quality(meant=(said("red").crop,), rivals=(said("blue").crop,))
    return Glossary(
        models=models,
        rivals={word: said(word) for word in WORDS[:5]},
        not_things=("wall",),
        nouns={word: said(word) for word in new},
        qualities={"red chair": (red,)},
    )


def memory(embedded=False):
    things = Things(DEFAULT_SENSOR, keeps_crops=True)
    if embedded:
        things.take_up(glossary())
    return things


def cube(name, x=0.0, y=0.0, size=0.8, bottom=0.0, **fields):
    """`name` is a chat model's word, or else a local detector's logits."""
    if isinstance(name, dict):
        looks = Appearance(box=embedding(**name), crop=embedding(**name))
        fields = {"role": "unnamed", "objectness": -1.5, "appearance": looks} | fields
        name = ""
    return {"name": name, "x": x, "y": y, "size": size, "bottom": bottom, "role": "other"} | fields


def look(things, turn, *cubes, depth_m=RING_M - 0.2, asked=(), survey=True):
    """From that angle round the origin, facing it. Depth shows a wall at `depth_m`."""
    origin = (-RING_M * math.cos(turn), -RING_M * math.sin(turn))
    view = wall_view(yaw=turn, depth_mm=round(1000 * depth_m))
    view.map_from_camera[:2, 3] = origin
    view = replace(view, look=f"look-{next(_looks)}")
    boxes = []
    for one in cubes:
        box = seen(**one, origin=origin)
        drawn = tuple(hull.in_picture(hull.of_lift(box.lift), view).tolist())
        boxes.append(box.model_copy(update={"box": drawn}))
    return things.see([DepthFrame(view)], boxes, Query({noun: noun for noun in asked}, survey))
