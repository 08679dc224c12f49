"""Place labels where they hide nothing that matters, least of all each other."""

import copy
import textwrap

import numpy as np

from scorer.atlas.shapes import FONT_PX, LABEL_HEIGHT_PX, Label, Shape, Viewport, line
from sightline.geometry import Array, Point

GAPS_PX = (8, 14, 26, 44, 70, 105, 150, 210)
ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
DIRECTIONS = np.tile(np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]), (len(GAPS_PX), 1))
GAPS = np.repeat(GAPS_PX, len(ANGLES))
FORBIDDEN = 1000.0  # costs are in pixels of leader line
LONGEST_ROW, MOST_ROWS = 34, 3


class Lettering:
    """Greedy: each label takes the cheapest place around its anchor."""

    def __init__(self, view: Viewport) -> None:
        self._view = view
        self._taken: Array = np.empty((0, 5))  # the centre, the half size, and the cost to cover

    def fork(self) -> "Lettering":
        return copy.copy(self)

    def reserve(self, points: Array, half_px: Point, cost: float = FORBIDDEN) -> None:
        """Keep labels off a rectangle around each of `points` (n, 2)."""
        centres = self._view.to_pixels(points.reshape(-1, 2))
        rest = np.broadcast_to((*half_px, cost), (len(centres), 3))
        self._taken = np.vstack([self._taken, np.hstack([centres, rest])])

    def place(self, style: str, text: str, at: Point) -> list[Shape]:
        """A leader line from `at`, and the label at its end. A long one has several rows."""
        rows = textwrap.wrap(text, LONGEST_ROW, max_lines=MOST_ROWS, placeholder="\u2026") or [""]
        view, width = self._view, float(max(map(text_width, rows)))
        half = np.array([width, len(rows) * LABEL_HEIGHT_PX]) / 2
        to_edge = (half / np.abs(DIRECTIONS).clip(min=1e-9)).min(axis=1)
        centres = view.to_pixels(np.array(at)) + DIRECTIONS * (to_edge + GAPS)[:, None]
        outside = ((centres < half + 2) | (centres > (view.width, view.height) - half - 2)).any(1)
        x, y, half_x, half_y, cost = self._taken.T
        covers = (np.abs(centres[:, :1] - x) < half_x + half[0]) & (
            np.abs(centres[:, 1:] - y) < half_y + half[1]
        )
        centre = centres[np.argmin(GAPS + covers @ cost + outside * 10 * FORBIDDEN)]
        best, drops = view.to_metres(centre), np.arange(len(rows)) - (len(rows) - 1) / 2
        self.reserve(np.array(best), (half[0] + 2, half[1] + 2))
        middles = (view.to_metres(centre + np.array((0, n * LABEL_HEIGHT_PX))) for n in drops)
        labels = (Label(style, *xy, row, width) for xy, row in zip(middles, rows, strict=True))
        return [line("leader", [at, best]), *labels]


def text_width(text: str) -> float:
    """Of the plate, in pixels: enough for DejaVu Sans, the widest of the usual fonts."""

    def em(letter: str) -> float:
        if letter in " .,:'ijlftrI\u00b7":
            return 0.36
        return 1.0 if letter in "mwMW" or ord(letter) > 0x2000 else 0.66 + 0.08 * letter.isupper()

    return round(FONT_PX * sum(map(em, text)) + 8)
