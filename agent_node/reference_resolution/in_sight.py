"""Which thing is meant by somebody who tells a robot to face it: a near one that is in sight."""

import math
from dataclasses import replace

import numpy as np

from agent_node.planning import approach
from agent_node.planning.costmap import CostMap
from agent_node.reference_resolution.choice import Choice, Option
from sightline.instruction import Phrase

_LEAST_FIT = 0.3
_AT_HAND_M = 1.0  # all that are nearer than this are as near


def in_sight(choice: Choice, phrase: Phrase, costmap: CostMap) -> Choice:
    """Those in sight share the answer by how large they look. Words that pick one out prevail."""
    here = np.array([costmap.start])

    def shows(option: Option) -> bool:
        sides = approach.on_its_side(option.things[0], costmap, here, costmap.seen_walls)
        return option.fit > _LEAST_FIT and bool(sides[0])

    def weight(option: Option) -> float:
        metres = math.dist(costmap.start, option.things[0].centre)
        return option.fit / max(metres, _AT_HAND_M) ** 2

    is_picked = phrase.from_robot or phrase.rank or any(r.is_superlative for r in phrase.relations)
    shown = sorted(filter(shows, choice.options), key=weight, reverse=True)
    if is_picked or not shown:
        return choice
    shown = shown[:1] if phrase.indefinite else shown
    shares = np.array([*map(weight, shown)]) / sum(map(weight, shown))
    options = [
        replace(option, confidence=share, chance=share)
        for option, share in zip(shown, shares.tolist(), strict=True)
    ]
    return replace(choice, options=options)
