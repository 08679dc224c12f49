"""Cells as the vertices of a graph, and the cheapest paths over it."""

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from agent_node.mapping.grid import CELL, Cells
from sightline.geometry import Array

_NEIGHBOURS = np.array([(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c])


class GridGraph:
    """A vertex is an index into `cells`. A step costs its length times its end's cost."""

    def __init__(self, shape: tuple[int, int], cells: Cells, cell_cost: Array) -> None:
        self.cells, self._cell_cost = cells, cell_cost
        count, width = len(cell_cost), shape[1] + 2
        self._vertex = np.full((shape[0] + 2, width), -1, np.int32)
        self._vertex[1:-1, 1:-1][cells] = np.arange(count)
        flat = (cells[0] + 1) * width + cells[1] + 1
        neighbours = self._vertex.take(flat[:, None] + _NEIGHBOURS @ (width, 1))
        linked = neighbours >= 0
        weights = (cell_cost[neighbours] * (np.hypot(*_NEIGHBOURS.T) * CELL))[linked]
        starts = np.concatenate([[0], np.cumsum(linked.sum(axis=1))])
        self._graph = csr_matrix((weights, neighbours[linked], starts), shape=(count, count))

    @property
    def edges(self) -> csr_matrix:
        return self._graph

    def at(self, cells: Cells) -> Array:
        """The vertex of each cell, or -1."""
        return np.asarray(self._vertex[cells[0] + 1, cells[1] + 1])

    def join(self, ones: Array, others: Array) -> None:
        """Link pairs of vertices that are not neighbours, both ways."""
        pairs = (np.concatenate([ones, others]), np.concatenate([others, ones]))
        links = csr_matrix((np.ones(len(pairs[0]), bool), pairs), shape=self._graph.shape)
        starts, ends = np.repeat(np.arange(links.shape[0]), np.diff(links.indptr)), links.indices
        lengths = np.hypot(*(along[starts] - along[ends] for along in self.cells)) * CELL
        weights = (lengths * self._cell_cost[ends], ends, links.indptr)
        self._graph = self._graph.maximum(csr_matrix(weights, shape=links.shape))

    def paths_from(self, starts: int | Array) -> tuple[Array, Array]:
        """For each vertex, its cost from the nearest start, and the vertex before it."""
        cost, previous, _ = dijkstra(
            self._graph, indices=starts, return_predecessors=True, min_only=True
        )
        return cost, previous


def trace(previous: Array, vertex: int) -> list[int]:
    path = [vertex]
    while previous[path[-1]] >= 0:
        path.append(int(previous[path[-1]]))
    return path[::-1]
