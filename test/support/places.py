"""A home of two rooms, and errands that share a place in it."""

import tempfile
from functools import cache
from pathlib import Path

import pytest
from support.missions import Trial
from support.sim_worlds import block, room, wall

from agent_node.place.keeper import Keeper
from agent_node.place.store import Store

WALLS = wall(2, -4, 2, -0.55), wall(2, 0.55, 2, 4)
SOFA, PIANO = block("sofa", 3.4, 3, (0.8, 1.6, 0.8)), block("piano", 3.4, -3, (0.8, 1.4, 1.2))
CHAIRS = block("chair", -1.5, 0.5), block("chair", -3, -3)
HOME = room(SOFA, PIANO, *CHAIRS, *WALLS, half=4)


def errand(folder, text, world=HOME, now=0.0, meddle=None, **settings):
    keeper = Keeper(str(folder), pytest.fail, lambda: now)
    try:
        return Trial(world, text, meddle, keeper=keeper, **settings)
    finally:
        keeper.close()


@cache
def first_errand():
    """To the sofa, from nothing; and the place that it left."""
    with tempfile.TemporaryDirectory() as folder:
        return errand(folder, "Go to the sofa."), Store(Path(folder)).read()


def known_home(folder):
    Store(folder).update(lambda _: first_errand()[1])
    return folder
