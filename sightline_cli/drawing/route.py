"""What `sightline ask` chose, on the floor plan of its place."""

import textwrap
from pathlib import Path
from typing import Any

import numpy as np

from agent_node.enquiry.walk import Walk
from sightline.place import Place
from sightline_cli.drawing.place import PlaceView

_COLOURS = {"done": "#1b7f3b", "unsure": "#b26a00", "missed": "#b3261e"}
_ROUTE, _LANDMARK, _OTHER = "#1f4e9c", "#6a3fa0", "0.45"
_TITLE_LETTERS, _MOST_PICTURES = 70, 60
_BACKED: dict[str, Any] = {"bbox": {"color": "white", "alpha": 0.75, "pad": 1}, "size": 9}


def draw_walk(place: Place, walk: Walk, out: Path) -> None:
    ctx, view = walk.ctx, PlaceView(place)
    drawing = view.drawing(_OTHER)
    axes, barred = drawing.axes, _COLOURS["missed"]
    axes.set_title(textwrap.fill(ctx.instruction.text, _TITLE_LETTERS), size=10, parse_math=False)
    for zone in ctx.avoid:  # one that is only possible is fainter
        drawing.fill(zone.region, color=barred, alpha=0.3 * zone.chance, hatch="//")
        if zone.firm and zone.constraint.phrases:
            inside = zone.region.representative_point()
            drawing.label("keep out", (inside.x, inside.y), -12, color=barred, **_BACKED)
    for thing in walk.landmarks:
        drawing.fill(thing.footprint, edgecolor=_LANDMARK, fill=False, linestyle="--")
    for number, (leg, things) in enumerate(zip(ctx.done, walk.chosen, strict=True), start=1):
        colour, spots = _COLOURS[leg.state], [thing.centre for thing in things]
        for thing in things:
            drawing.fill(thing.footprint, color=colour, alpha=0.4)
            if jpeg := view.pictures.get(thing.records[0].id):
                drawing.pictures.append((f"{number}. {thing.name}", jpeg))
        spots = spots or ([leg.position[:2]] if leg.position else [])
        drawing.dots(spots, s=40, color=colour, edgecolors="white", zorder=4)
        tops = [(thing.centre[0], thing.footprint.bounds[3]) for thing in things]
        for spot in (tops or spots)[:1]:
            words = f"{number}. {' and '.join(ctx.instruction.legs[number - 1].nouns) or leg.text}"
            words += f" ({leg.state})" * (leg.state != "done")
            drawing.label(words, spot, 6, weight="bold", color=colour, **_BACKED)
    if walk.way_points:
        axes.plot(*np.transpose(walk.way_points), "o-", color=_ROUTE, markersize=4, zorder=5)
        drawing.label("start", walk.way_points[0], -13, color=_ROUTE, **_BACKED)
    del drawing.pictures[_MOST_PICTURES:]
    drawing.save(out)
