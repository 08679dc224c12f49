"""A plan as an SVG or PNG file, for a paper."""

import math
import re
import textwrap
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Polygon, Rectangle

from scorer.atlas.plan import RunPlan, ground
from scorer.atlas.shapes import (
    FONT_PX,
    LABEL_HEIGHT_PX,
    STYLES,
    Cells,
    Dot,
    Line,
    Rect,
    Shape,
    Viewport,
)
from scorer.reporting.corpus import ReadingName
from scorer.reporting.run_report import STRICT_BY, printable
from scorer.rules.referents import STRICT_LIMITS
from scorer.runs import LoadedRun, Run
from sightline.truth.scene import Box

POINTS_PER_INCH = 72  # so that one of the plan's pixels is one of Matplotlib's points
PNG_DPI = 216
LINE_PX = 14
KEY = (
    "Solid blue: driven, from the small circle. Dashed grey: reference. Dotted: gate. "
    "Blue ring: tolerance. Dashed red: keep-out. Dashed black: no-go zone."
)
OWN_KEY = "Solid blue: driven, from the small circle. Grey: solid. Green: believed keep-out."


def write_plans(
    runs: Sequence[Run], folder: Path, suffix: str, unmarked: Sequence[LoadedRun]
) -> None:
    """One file for each run, numbered in the order of the runs."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, run in enumerate(runs, start=1):
        name = re.sub(r"\W+", "_", f"{run.task.scene.name} {run.question or ''}".strip())
        write_plan(run, folder / f"{number:03}_{name}.{suffix}")
    for number, loaded in enumerate(unmarked, start=len(runs) + 1):
        from scorer.atlas.own_map import own_plan  # the message types are slow to import

        view, shapes = own_plan(loaded)
        caption = [loaded.text, f"On the robot's own map, with no marks. Model: {loaded.model}."]
        _write(shapes, view, [*caption, OWN_KEY], folder / f"{number:03}_unmarked.{suffix}")


def write_plan(run: Run, path: Path) -> None:
    """On the strict reading where there is one, with a caption that says what it shows."""
    name: ReadingName = "any_instance" if run.score_strict is None else "strict"
    plan = RunPlan(run, [run.scored])
    shapes = [*ground(run.task.scene), *plan.shapes(run.scored, name)]
    _write(shapes, plan.view, _caption(run), path)


def _write(shapes: list[Shape], view: Viewport, paragraphs: list[str], path: Path) -> None:
    caption = [row for text in paragraphs for row in textwrap.wrap(printable(text), 120)]
    below = LINE_PX * (len(caption) + 1)
    size = (view.width / POINTS_PER_INCH, (view.height + below) / POINTS_PER_INCH)
    with matplotlib.rc_context({"svg.fonttype": "none", "text.parse_math": False}):
        figure = Figure(figsize=size)
        share = below / (view.height + below)
        axes = figure.add_axes(
            (0, share, 1, 1 - share), xlim=(0, view.width), ylim=(view.height, 0)
        )
        axes.set_axis_off()
        for order, shape in enumerate(shapes):
            _draw(axes, shape, view, order)
        figure.text(0.012, share * 0.93, "\n".join(caption), va="top", size=10, linespacing=1.35)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")  # a label's script may be beyond the font
            figure.savefig(path, dpi=PNG_DPI)


def _caption(run: Run) -> list[str]:
    strict = "absent" if run.score_strict is None else f"{run.score_strict:.2f} / 6"
    return [
        f"{run.task.scene.name}: {run.task.instruction.text}",
        f"Strict {strict} ({STRICT_BY[run.task.strict_by]}). Any instance {run.score:.2f} / 6. "
        f"tau {run.tau:g} m. Model: {run.model}.",
        KEY,
        " ".join(STRICT_LIMITS),
    ]


def _draw(axes: Axes, shape: Shape, view: Viewport, order: int) -> None:
    style = STYLES[shape.style]
    look: dict[str, Any] = {
        "edgecolor": style.stroke,
        "facecolor": to_rgba(style.fill, style.opacity),
        "linewidth": style.width,
        "linestyle": (0, [gap / style.width for gap in style.dash]) if style.dash else "-",
        "capstyle": "round",
        "joinstyle": "round",
        "zorder": order,
    }
    if isinstance(shape, Cells):
        x, y = view.to_pixels(np.array(shape.points).reshape(-1, 2)).T
        axes.scatter(x, y, style.width**2, style.stroke, marker="s", linewidths=0, zorder=order)
        return
    if isinstance(shape, Line):
        points = view.to_pixels(np.array(shape.points).reshape(-1, 2))
        axes.add_artist(Polygon(points, closed=shape.points[:1] == shape.points[-1:], **look))
        return
    if isinstance(shape, Rect):
        box = Box(0, (shape.x, shape.y, 0), (shape.length, shape.width, 0), shape.yaw, "")
        grown = shapely.MultiPoint(box.corners).convex_hull.buffer(max(shape.margin, 1e-6))
        axes.add_artist(Polygon(view.to_pixels(shapely.get_coordinates(grown)), **look))
        return
    x, y = view.to_pixels(np.array((shape.x, shape.y)))
    if isinstance(shape, Dot) and not style.square:
        axes.add_artist(Circle((x, y), style.radius, **look))
    else:
        width = 2 * style.radius if isinstance(shape, Dot) else shape.width_px
        height = 2 * style.radius if isinstance(shape, Dot) else LABEL_HEIGHT_PX
        axes.add_artist(Rectangle((x - width / 2, y - height / 2), width, height, **look))
    text = printable(shape.text)
    baseline = y + math.floor(FONT_PX * 0.36)
    axes.text(x, baseline, text, size=FONT_PX, color=style.ink, ha="center", zorder=order)
