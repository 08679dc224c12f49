"""The costmap's floor in pieces of about a square metre, for distances between many spots."""

import numpy as np
from scipy.sparse import coo_matrix, csr_matrix
from scipy.sparse.csgraph import connected_components, dijkstra

from agent_node.planning.costmap import CostMap
from sightline.geometry import Array

_PIECE_M = 1.0
_GUESS_FACTOR = 3.0  # a short cut over unknown floor most often meets a wall


class Roadmap:
    """A piece is the floor that joins up within one square, so none reaches through a wall."""

    def __init__(self, costmap: CostMap, preferred: Array) -> None:
        """Each piece has a head: its roomiest vertex, from among the `preferred` if it has any."""
        edges = costmap.edges.tocoo()
        column, row = np.floor(costmap.xy / _PIECE_M).astype(np.int32).T
        square = column * (np.ptp(row) + 1) + row
        inner = square[edges.row] == square[edges.col]
        within = coo_matrix((edges.data[inner], (edges.row[inner], edges.col[inner])), edges.shape)
        count, self._piece = connected_components(within, directed=False)
        off_centre = abs(costmap.xy / _PIECE_M % 1 - 0.5).sum(axis=1)
        order = np.argsort(costmap.cell_cost + off_centre + 1e4 * ~preferred, kind="stable")
        self.heads: Array = order[np.unique(self._piece[order], return_index=True)[1]]
        pairs = self._piece[edges.row[~inner]], self._piece[edges.col[~inner]]
        links = csr_matrix((np.ones(len(pairs[0]), bool), pairs), (count, count)).tocoo()
        xy = costmap.xy[self.heads]
        lengths = np.linalg.norm(xy[links.row] - xy[links.col], axis=1)
        lengths *= np.where(costmap.at(costmap.known)[self.heads[links.col]], 1.0, _GUESS_FACTOR)
        self._graph = csr_matrix((lengths, (links.row, links.col)), links.shape)

    def metres(self, starts: Array, ends: Array) -> Array:
        """(starts, ends): the length of the way between those vertices, to about a metre."""
        return np.asarray(dijkstra(self._graph, indices=self._piece[starts])[:, self._piece[ends]])
