"""A flat of four rooms, and the place that a search of it leaves."""

import tempfile
from functools import cache
from pathlib import Path

import shapely
from support.places import errand
from support.sim_worlds import block, room, wall

from agent_node.place.store import Store

# The robot starts in the living room, which opens into the kitchen and the bedroom. Both of those
# open into the office.
LIVING, KITCHEN = shapely.box(-2, -2, 2, 2), shapely.box(2, -2, 6, 2)
BEDROOM, OFFICE = shapely.box(-2, 2, 2, 6), shapely.box(2, 2, 6, 6)
WALLS = [(-2, -2, 6, -2), (-2, 6, 6, 6), (-2, -2, -2, 6), (6, -2, 6, 6)]
WALLS += [(2, -2, 2, -1.5), (2, -0.4, 2, 3), (2, 4.1, 2, 6)]
WALLS += [(-2, 2, -0.2, 2), (0.9, 2, 4.4, 2), (5.5, 2, 6, 2)]
FLAT = room(
    block("chair", -1.4, -1.4),
    block("chair", 3.0, 5.4),
    block("sofa", -1.5, 0.4, (0.8, 1.8, 0.8)),
    block("coffee table", 0.2, -1.6, (1.0, 0.5, 0.4)),
    block("refrigerator", 5.5, -1.5, (0.7, 0.7, 1.8)),
    block("stove", 5.6, -0.5, (0.6, 0.6, 0.9)),
    block("bed", -0.3, 5.0, (1.6, 1.8, 0.6)),
    block("nightstand", 0.9, 5.6, (0.45, 0.45, 0.5)),
    block("desk", 4.8, 5.5, (1.6, 0.7, 0.75)),
    block("monitor", 4.8, 5.5, (0.55, 0.1, 0.4), bottom=0.75),
    *(wall(*ends) for ends in WALLS),
    half=6.5,
)


@cache
def learnt_flat():
    with tempfile.TemporaryDirectory() as folder:
        errand(folder, "How many chairs are there?", FLAT)
        return Store(Path(folder)).read()


def known_flat(folder):
    Store(folder).update(lambda _: learnt_flat())
    return folder
