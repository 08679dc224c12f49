"""The base's own map: what its sensors have marked, with everything else taken to be free."""

import math

import cv2
import numpy as np

from sightline.events import Map
from sightline.geometry import Array, Point, Pose
from sightline_sim.worlds.world import World

RESOLUTION_M = 0.05
_MARK_SLACK_M = 0.04  # a mark is up to 0.035 m from the point that made it
_INFLATION_M = 0.6  # clearance is tracked this far past the robot's rim
_MARGIN_M = 2.0


class Costmap:
    """Rows run along y and columns along x. It knows the world's extent, and nothing else of it."""

    def __init__(self, world: World) -> None:
        low, high = world.bounds(_MARGIN_M)
        self.origin = (float(math.floor(low[0])), float(math.floor(low[1])))
        columns, rows = (math.ceil((high[i] - self.origin[i]) / RESOLUTION_M) for i in (0, 1))
        self.shape = (rows, columns)
        self.lethal_m = world.radius_m + _MARK_SLACK_M  # the robot keeps this far from a mark
        reach = round((world.radius_m + _INFLATION_M) / RESOLUTION_M)
        offsets = np.ogrid[-reach : reach + 1, -reach : reach + 1]
        self._stamp = (np.hypot(*offsets) * RESOLUTION_M).astype(np.float32)
        self._far_m = reach * RESOLUTION_M
        self._padded = np.full((rows + 2 * reach, columns + 2 * reach), self._far_m, np.float32)
        self.clearance: Array = self._padded[reach:-reach, reach:-reach]
        self.keep_out: Array = np.zeros(self.shape, bool)
        self.revision = 0  # goes up with every change

    def mark(self, points: Array) -> None:
        """Record obstacles at `points` (n, 2)."""
        rows, columns = self.cells(points)
        inside = (rows >= 0) & (rows < self.shape[0]) & (columns >= 0) & (columns < self.shape[1])
        rows, columns = rows[inside], columns[inside]
        new = self.clearance[rows, columns] > 0
        for row, column in set(zip(rows[new].tolist(), columns[new].tolist(), strict=True)):
            patch = self._padded[row : row + len(self._stamp), column : column + len(self._stamp)]
            np.minimum(patch, self._stamp, out=patch)
            self.revision += 1

    def unmark(self, cells: Array) -> None:
        """Take the marks off the cells of a mask."""
        rows, columns = np.nonzero((self.clearance == 0) & ~cells)
        self._padded.fill(self._far_m)
        self.mark(self.centres(rows, columns))
        self.revision += 1

    def set_mask(self, mask: Map) -> bool:
        """Apply a keep-out mask. As in Nav2, one that is not on this grid has no effect."""
        fits = (
            mask.cells.shape == self.shape
            and math.isclose(mask.resolution, RESOLUTION_M, rel_tol=1e-4)
            and math.dist(mask.origin.xy, self.origin) < 1e-3
        )
        if fits:
            self.keep_out = mask.cells == 100
            self.revision += 1
        return fits

    def draw(self, polygons: list[Array]) -> Map:
        """A map on this grid, with the polygons occupied and the rest free."""
        cells = np.zeros(self.shape, np.uint8)
        for polygon in polygons:
            rows, columns = self.cells(polygon)
            cv2.fillPoly(cells, [np.column_stack([columns, rows]).astype(np.int32)], (100,))
        return Map(0.0, Pose(*self.origin, 0.0), RESOLUTION_M, cells.view(np.int8))

    def cells(self, points: Array) -> tuple[Array, Array]:
        columns, rows = np.floor((points - self.origin) / RESOLUTION_M).astype(int).T
        return rows, columns

    def cell(self, point: Point) -> tuple[int, int]:
        row = math.floor((point[1] - self.origin[1]) / RESOLUTION_M)
        return row, math.floor((point[0] - self.origin[0]) / RESOLUTION_M)

    def centres(self, rows: Array, columns: Array) -> Array:
        return np.asarray((np.stack([columns, rows], axis=-1) + 0.5) * RESOLUTION_M + self.origin)

    def holds(self, point: Point) -> bool:
        row, column = self.cell(point)
        return 0 <= row < self.shape[0] and 0 <= column < self.shape[1]

    def clearance_at(self, point: Point) -> float:
        return float(self.clearance[self.cell(point)]) if self.holds(point) else 0.0

    def window(self, a: Point, b: Point, margin: float) -> tuple[slice, slice]:
        """The cells round two points."""
        top, left = self.cell((min(a[0], b[0]) - margin, min(a[1], b[1]) - margin))
        bottom, right = self.cell((max(a[0], b[0]) + margin, max(a[1], b[1]) + margin))
        return slice(max(top, 0), max(bottom + 1, 0)), slice(max(left, 0), max(right + 1, 0))


def true_map(world: World) -> Map:
    """Every fixed obstacle. A real Nav2 plans on it; the embedded bases plan on their marks."""
    costmap, (polygons, points) = Costmap(world), world.footprints()
    drawn = costmap.draw(polygons)
    drawn.cells[costmap.cells(points)] = 100
    return drawn
