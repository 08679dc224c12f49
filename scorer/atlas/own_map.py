"""A run with no scene, drawn on what its own sensors met, with what it took and kept out of."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from scorer.atlas.axes import axes
from scorer.atlas.lettering import Lettering
from scorer.atlas.plan import (
    SIZES,
    Size,
    answer_shapes,
    depth,
    fit,
    no_go_shapes,
    path_shapes,
    spaced,
)
from scorer.atlas.shapes import STYLES, Cells, Shape, Viewport, dot, line, mm
from scorer.runs import LoadedRun
from sightline import events, views
from sightline.bags.recording import Recording
from sightline.errors import InputError
from sightline.geometry import MAX_COORDINATE_M, Array, Pose
from sightline.records import LegReport, Step, Zone

CELL_M = 0.05
AROUND_M = 3.0  # the plan shows the map this far beyond the path
SOLID_M = (0.15, 1.5)  # heights between the floor and what hangs overhead
SHARP_WITHIN_M = 4.0  # depth is too noisy to draw beyond this
PIXEL_STEP = 8


def own_plan(loaded: LoadedRun) -> tuple[Viewport, list[Shape]]:
    return own_plans(loaded)["wide"]


def own_plans(loaded: LoadedRun) -> dict[str, tuple[Viewport, list[Shape]]]:
    """One of each size. Without a bag there is no map under them."""
    solid, zones = _read(loaded.bag) if loaded.bag else (np.empty((0, 2)), [])
    return {name: _plan(loaded, solid, zones, size) for name, size in SIZES.items()}


def _plan(
    loaded: LoadedRun, solid: Array, zones: list[Zone], size: Size
) -> tuple[Viewport, list[Shape]]:
    """The shapes are in the order to draw them."""
    path = loaded.trajectory.points[:, :2]
    taken = [
        (leg.position[:2], f"{number} {leg.state}: {_what_it_took(leg)}")
        for number, leg in enumerate(loaded.info.legs if loaded.info else (), start=1)
        if leg.position and (np.abs(leg.position) <= MAX_COORDINATE_M).all()
    ]
    standing = {one.text for one in (loaded.info.keep_outs if loaded.info else ()) if one.no_go}
    zones = [zone for zone in zones if zone.text not in standing]
    shown = np.vstack([path, *(at for at, _ in taken), *(zone.polygon for zone in zones)])
    near = (solid >= path.min(axis=0) - AROUND_M) & (solid <= path.max(axis=0) + AROUND_M)
    view = fit(np.vstack([shown, solid[near.all(axis=1)]]), size, margin_m=0.6)
    lettering = Lettering(view)
    lettering.reserve(spaced(path, 10 / view.scale), (4, 4), 9.0)
    shapes = [*axes(view, lettering), *path_shapes(path, None, view)]
    for zone in zones:
        x, y = np.mean(zone.polygon, axis=0).tolist()
        shapes.append(line("believed_zone", zone.polygon + zone.polygon[:1]))
        shapes += lettering.place("candidate_tag", zone.text, (x, y))
    for at, text in taken:
        shapes += [dot("binding", at), *lettering.place("pinned_tag", text, at)]
    shapes += answer_shapes(loaded.info, lettering) + no_go_shapes(loaded.info, view, lettering)
    return view, [_cells(solid, view), *sorted(shapes, key=depth)]


def _what_it_took(leg: LegReport) -> str:
    """The card has the leg's whole text."""
    return " and ".join(seen.name for seen in leg.pictures) or leg.text


def _read(bag: Path) -> tuple[Array, list[Zone]]:
    """Solid points (n, 2), and the last keep-out zones. A damaged bag gives what comes first."""
    found, zones = [], list[Zone]()
    mapped: Array = np.empty((0, 2))
    try:
        recording = Recording(bag)
        for event in recording.events():
            if isinstance(event, events.Map):
                mapped = _occupied(event, recording.settings.graph.map_threshold())
            elif isinstance(event, Step):
                zones = [zone for zone in event.zones if zone.polygon] or zones
            else:
                found += [_thinned(points, CELL_M) for points in _hits(event)]
    except InputError:
        pass  # the steps under the plan say so
    return np.vstack([*found, mapped]), zones


def _hits(event: object) -> Iterator[Array]:
    if isinstance(event, events.Scan):
        (beams,) = np.nonzero((event.ranges > 0) & (event.ranges < event.range_max))
        angles = event.angle_min + event.angle_step * beams
        yield _placed(event.ranges[beams] * np.exp(1j * angles), event.sensor)
    elif isinstance(event, events.Cloud):
        yield _solid(event.points)
    elif isinstance(event, events.Captured):
        yield from map(_seen, event.views)


def _seen(view: views.View) -> Array:
    metres = view.depth_mm[::PIXEL_STEP, ::PIXEL_STEP] / 1000
    v, u = np.nonzero((metres > 0) & (metres <= SHARP_WITHIN_M))
    return _solid(view.to_map(u * PIXEL_STEP, v * PIXEL_STEP, metres[v, u]))


def _solid(points: Array) -> Array:
    return np.asarray(points[(points[:, 2] > SOLID_M[0]) & (points[:, 2] < SOLID_M[1]), :2])


def _occupied(given: events.Map, occupied_from: int) -> Array:
    rows, columns = np.nonzero(given.cells >= occupied_from)
    return _placed((columns + 0.5 + 1j * (rows + 0.5)) * given.resolution, given.origin)


def _placed(local: Array, frame: Pose) -> Array:
    """Points (n, 2) in the map, from x + iy in `frame`."""
    turned = local * np.exp(1j * frame.yaw)
    return np.column_stack([frame.x + turned.real, frame.y + turned.imag])


def _thinned(points: Array, step: float) -> Array:
    """The middle of each square of side `step` that holds any."""
    squares = np.unique(points[np.isfinite(points).all(axis=1)] // step @ (1, 1j))
    return np.asarray((np.column_stack([squares.real, squares.imag]) + 0.5) * step)


def _cells(solid: Array, view: Viewport) -> Cells:
    pixels = view.to_pixels(solid)
    inside = ((pixels >= 0) & (pixels <= (view.width, view.height))).all(axis=1)
    middles = _thinned(solid[inside], STYLES["sensed"].width / view.scale)
    return Cells("sensed", tuple((mm(x), mm(y)) for x, y in middles))
