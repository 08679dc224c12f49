"""Rooms with a hole in the floor, between the origin and a sofa."""

from dataclasses import replace

import shapely
from support.sim_worlds import block, room, wall

from sightline_sim.worlds.world import World


def slab(x0, y0, x1, y1, top=0.0, thickness=0.1, label="floor"):
    size = (x1 - x0, y1 - y0, thickness)
    return block(label, (x0 + x1) / 2, (y0 + y1) / 2, size, bottom=top - thickness)


def holed_room(hole, depth=None, *things, half=5.0):
    """The hole's bottom is that far down. With no depth, it has none."""
    x0, y0, x1, y1 = hole
    boxes = [box for box in room(*things, half=half).boxes if box.label != "floor"]
    boxes += [slab(-half, -half, x0, half), slab(x1, -half, half, half)]
    boxes += [slab(x0, -half, x1, y0), slab(x0, y1, x1, half)]
    if depth:
        boxes.append(slab(-half, -half, half, half, -depth, label="lower floor"))
    return World([replace(box, id=n) for n, box in enumerate(boxes) if min(box.size) > 0])


def open_sided_room(edge, half=2.5):
    """The floor ends at that x, and nothing at all lies beyond it."""
    boxes = [slab(-half, -half, edge, half), wall(-half, -half, -half, half)]
    boxes += [wall(-half, y, edge, y) for y in (-half, half)]
    return World([replace(box, id=n) for n, box in enumerate(boxes)])


def edge_distance(trial, hole):
    return shapely.box(*hole).distance(trial.track)
