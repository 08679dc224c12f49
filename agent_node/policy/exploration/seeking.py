"""Where to search for what the words mean. It steers the robot, and makes no claim surer."""

import numpy as np

from agent_node.reference_resolution.choice import Choice
from agent_node.reference_resolution.unseen import Unseen
from sightline.geometry import Array

_SEARCHED_SHARES, _LEAST_STAKES = (0.7, 0.9), (1.0, 0.0)  # beside a thing that will not do


def stakes_to_seek(choice: Choice, unseen: Unseen) -> dict[str, Array]:
    """By name and vertex."""
    stakes = choice.unseen
    if choice.best and choice.best.is_false:
        stakes = _topped_up(stakes, unseen)
    return {name: unseen.in_search_order(name, own) for name, own in stakes.items()}


def _topped_up(stakes: dict[str, Array], unseen: Unseen) -> dict[str, Array]:
    """What the posterior leaves to a thing whose clauses are false goes to the unsearched floor.

    The posterior takes a cup and a table to be placed independently. In a large building, an unseen
    cup on an unseen table then seems less likely than a seen one that is only near a table, and no
    picture would be worth taking.
    """
    expected = {name: unseen.by_vertex(name) * (own > 0) for name, own in stakes.items()}
    searched = min((unseen.searched_share(n, own > 0) for n, own in stakes.items()), default=1.0)
    least = float(np.interp(searched, _SEARCHED_SHARES, _LEAST_STAKES))
    missing = max(least - sum(own.sum() for own in stakes.values()), 0.0)
    scale = missing / (sum(own.sum() for own in expected.values()) + 1e-12)
    return {name: own + scale * expected[name] for name, own in stakes.items()}
