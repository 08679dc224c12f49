"""Which look to begin a long search with, by rolling out the rest of the search from each.

    value(first) = sum over the looks k that follow it greedily of  gain(k) * exp(-time(k) / T)

The best next look alone would pass a door for a better view further on, and have to come back.
"""

import numpy as np
from scipy.sparse.csgraph import floyd_warshall
from scipy.spatial.distance import cdist

from agent_node.planning.costmap import CostMap
from sightline.geometry import Array

_PATIENCE_S = 80.0  # T
_LOOKS_AHEAD = 10
_MOST_STOPS = 70
_STAND_IN_SHARE = 0.35  # a stop leaves this much of what it shows for the choice of the next
_IN_LINE_M = 7.0  # stops this near are joined straight, if nothing stands between them


def worthwhile(settles: Array, weights: Array, seconds: Array) -> Array:
    """A few of the viewpoints, among which every stake has some good ones."""
    weights, chosen = weights.copy(), []
    worth = 1 / seconds
    for _ in range(min(_MOST_STOPS, len(settles))):
        chosen.append(best := int(np.argmax(settles @ weights * worth)))
        weights *= 1 - _STAND_IN_SHARE * settles[best]
        worth[best] = -1.0
    return np.unique(chosen)


def metres_between(costmap: CostMap, vertices: Array) -> Array:
    """(n, n): by the routes from the robot as far as they fork, and by straight lines."""
    xy = costmap.xy[vertices]
    metres, apart = costmap.by_way_of_forks(vertices), cdist(xy, xy)
    ones, others = np.nonzero(np.triu(apart < np.minimum(metres, _IN_LINE_M), 1))
    clear = ~costmap.grid.crosses(costmap.occupied, xy[ones], xy[others])
    metres[ones[clear], others[clear]] = apart[ones[clear], others[clear]]
    return np.asarray(floyd_warshall(metres, directed=False))


def rolled_out(settles: Array, weights: Array, first_s: Array, onward_s: Array) -> Array:
    """For each stop, the value of a search that begins there. The times include the looks."""
    every = np.arange(len(settles))
    at, clock, value = every, first_s, np.zeros(len(settles))
    left, fresh = np.tile(weights, (len(settles), 1)), np.ones(onward_s.shape, bool)
    for _ in range(min(_LOOKS_AHEAD, len(settles))):
        value += (left * settles[at]).sum(axis=1) * np.exp(-clock / _PATIENCE_S)
        left, fresh[every, at] = left * (1 - settles[at]), False
        then = np.argmax(left @ settles.T / onward_s[at] * fresh, axis=1)
        at, clock = then, clock + onward_s[at, then]
    return value
