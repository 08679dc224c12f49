"""For settling words among the things that were seen, when no search for a rival will follow."""

import numpy as np

from agent_node.mapping.grid import Cells
from agent_node.objects.coverage import Coverage
from agent_node.planning.costmap import CostMap
from agent_node.reference_resolution.unseen import Unseen
from sightline.geometry import Array


class AllSearched(Coverage):
    def __init__(self, like: Coverage) -> None:
        super().__init__(like.grid, {}, like.sensor)
        self.detectability = like.detectability

    def unseen(self, name: str, cells: Cells) -> Array:
        return np.zeros(np.shape(cells[0]), np.float32)


def only_the_seen(costmap: CostMap, coverage: Coverage) -> Unseen:
    return Unseen(costmap, AllSearched(coverage), ())
