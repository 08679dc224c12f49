"""Which instance a leg that visits every one takes next."""

import math
from collections.abc import Collection
from dataclasses import replace

from agent_node.mapping.grid import distances
from agent_node.objects.track import Track
from agent_node.planning.costmap import CostMap
from agent_node.reference_resolution.choice import Choice, Option

_WORTH_A_VISIT = 0.4  # the probability that it is one of them
_SAME_THING_M = 0.25


def still_to_visit(every: Choice, visits: Collection[Track], costmap: CostMap) -> Choice:
    """The nearest instance that is left. With none, all that remains is to search."""

    def is_left(option: Option) -> bool:
        thing = option.things[0]
        apart = (math.dist(thing.centre, other.centre) for other in visits)
        return option.confidence > _WORTH_A_VISIT and min(apart, default=math.inf) > _SAME_THING_M

    def cost(option: Option) -> float:
        apart = distances(costmap.xy, option.things[0].front)
        return float(costmap.cost[apart.argmin()] + apart.min())

    stakes = {thing: stake for thing, stake in every.stakes.items() if thing not in visits}
    if nearest := min(filter(is_left, every.options), key=cost, default=None):
        return Choice([nearest], stakes=stakes)
    return replace(every, options=[], stakes=stakes)
