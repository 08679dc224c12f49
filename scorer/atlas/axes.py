"""A plan's scale bar, and its axes, in the map frame's metres."""

import math

import numpy as np
from matplotlib.ticker import MaxNLocator

from scorer.atlas.lettering import Lettering, text_width
from scorer.atlas.shapes import LABEL_HEIGHT_PX, Label, Shape, Viewport, line

_TICK_PX, _TICKS_APART_PX = 5, 90
_CORNER_PX = 45  # no tick is this near a corner, where the other axis and the scale bar are


def axes(view: Viewport, lettering: Lettering) -> list[Shape]:
    """x runs along the top, and y down the left. Each is on a plate, as a wall may be under it."""
    shapes = scale_bar(view, lettering)
    low = view.to_metres(np.array((_CORNER_PX, view.height - _CORNER_PX)))
    high = view.to_metres(np.array((view.width - _CORNER_PX, _CORNER_PX)))
    for axis, name in enumerate("xy"):
        ticks = MaxNLocator(view.width // _TICKS_APART_PX, steps=[1, 2, 5, 10]).tick_values(
            low[axis], high[axis]
        )
        for value in (tick for tick in ticks if low[axis] <= tick <= high[axis]):
            text, inward = f"{name} {value + 0.0:.10g}", np.eye(2)[1 - axis]
            edge = view.to_pixels(np.full(2, value)) * (1 - inward)
            half = np.array((text_width(text) / 2, LABEL_HEIGHT_PX / 2))
            ends = [view.to_metres(edge + inward * px) for px in (0, _TICK_PX)]
            middle = view.to_metres(edge + inward * (_TICK_PX + half))
            lettering.reserve(np.array(middle), (half[0], half[1]))
            shapes += [line("tick", ends), Label("axis", *middle, text, text_width(text))]
    return shapes


def scale_bar(view: Viewport, lettering: Lettering) -> list[Shape]:
    metres = 10.0 ** math.floor(math.log10(150 / view.scale))
    text, bar, y = f"{metres:g} m", metres * view.scale, view.height - 16
    start, end = (view.to_metres(np.array((x, y))) for x in (14, 14 + bar))
    width = text_width(text)
    middle = view.to_metres(np.array((18 + bar + width / 2, y)))
    lettering.reserve(np.array(start), (bar + width + 8, 12))
    bars = [line(style, [start, end]) for style in ("scale_plate", "scale")]
    return [*bars, Label("plain", *middle, text, width)]
