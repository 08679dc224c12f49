"""A short way round several stops: the travelling salesman's path, by local search."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from sightline.geometry import Array

_WORTH_A_CHANGE_M = 0.5  # ties stay nearest first, so that the order holds from step to step
_LONGEST_RUN = 3  # of stops that are moved together


def visiting_order(metres: Array) -> list[int]:
    """The stops of a table of distances, whose first row is the start and whose last the end."""
    path, left = [0], list(range(1, len(metres) - 1))
    while left:
        path.append(left.pop(int(metres[path[-1], left].argmin())))
    path.append(len(metres) - 1)
    table = ((metres + metres.T) / 2).tolist() if len(path) > 3 else []
    if table:
        table[0] = metres[0].tolist()
    while table and (shorter := next(_shorter(path, table), None)):
        path = shorter
    return path[1:-1]


def length_of(metres: Array, order: list[int]) -> float:
    path = np.array([0, *order, len(metres) - 1])
    return float(metres[path[:-1], path[1:]].sum())


def _shorter(path: list[int], metres: list[list[float]]) -> Iterator[list[int]]:
    """Those that a reversed stretch gives (2-opt), or a run of stops put elsewhere (Or-opt)."""
    stops = range(1, len(path) - 1)
    for i, j in combinations(stops, 2):
        a, b, c, d = path[i - 1], path[i], path[j], path[j + 1]
        if metres[a][b] + metres[c][d] - metres[a][c] - metres[b][d] > _WORTH_A_CHANGE_M:
            yield path[:i] + path[j : i - 1 : -1] + path[j + 1 :]
    for size, i in product(range(1, _LONGEST_RUN + 1), stops):
        run, rest = path[i : i + size], path[:i] + path[i + size :]
        if i < len(rest):
            saved = metres[rest[i - 1]][run[0]] + metres[run[-1]][rest[i]]
            saved -= metres[rest[i - 1]][rest[i]]
            for k in range(1, len(rest)):
                a, b = rest[k - 1], rest[k]
                added = metres[a][run[0]] + metres[run[-1]][b] - metres[a][b]
                if saved - added > _WORTH_A_CHANGE_M:
                    yield rest[:k] + run + rest[k:]
