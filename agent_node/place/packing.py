"""A grid's layers, to and from the compressed form that a place holds."""

import base64
from collections.abc import Iterable

import numpy as np
import zstandard

from agent_node.mapping.grid import CELL, Grid
from agent_node.mapping.occupancy import Occupancy
from agent_node.mapping.saved import Saved
from sightline.geometry import MAX_COORDINATE_M, Array
from sightline.place import PackedCells
from sightline.settings.mission import RobotSettings


def pack(saved: Saved) -> PackedCells | None:
    """None if nothing is known."""
    if not saved.arrays:
        return None
    arrays = {
        name: (values.dtype.str, base64.b64encode(zstandard.compress(values.tobytes())).decode())
        for name, values in saved.arrays.items()
    }
    rows, columns = next(iter(saved.arrays.values())).shape
    return PackedCells(corner=saved.corner, shape=(rows, columns), arrays=arrays)


def unpack(cells: PackedCells) -> Saved:
    if max(map(abs, cells.corner)) > MAX_COORDINATE_M / CELL:  # a grid would grow without end
        raise ValueError(f"a map lies over {MAX_COORDINATE_M:g} m from the origin")
    arrays = {
        name: np.frombuffer(zstandard.decompress(base64.b64decode(data)), kind).reshape(cells.shape)
        for name, (kind, data) in cells.arrays.items()
    }
    return Saved(cells.corner, arrays)


def floor_of(cells: PackedCells) -> Occupancy:
    """A stored map on its own, to test or to draw."""
    x, y = cells.corner
    floor = Occupancy(RobotSettings(), (x * CELL, y * CELL))
    floor.restore(unpack(cells))
    return floor


def overlay(parts: Iterable[Saved]) -> Saved:
    """All their arrays on the same cells. Where two of one name know a cell, the later wins."""
    parts = [part for part in parts if part.arrays]
    if not parts:
        return Saved((0, 0), {})
    x, y = parts[0].corner
    grid = Grid((x * CELL, y * CELL))
    for part in parts:
        part.window_in(grid)
    arrays: dict[str, Array] = {}
    for part in parts:
        for name, values in part.arrays.items():
            whole = arrays.setdefault(name, np.zeros(grid.shape, values.dtype))
            np.copyto(whole[part.window_in(grid)], values, where=values != 0)
    return Saved.of(grid, arrays)
