"""Textured solids to build furniture from. A piece stands on z = 0, and its front faces -y."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from furniture.textures import Texture
from sightline.geometry import Array

Span = tuple[float, float]


@dataclass(frozen=True)
class Piece:
    vertices: Array
    faces: Array
    uv: Array
    texture: Texture

    def moved(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> "Piece":
        return replace(self, vertices=self.vertices + np.array((x, y, z)))

    def turned(self, axis: str, degrees: float) -> "Piece":
        turn = Rotation.from_euler(axis, degrees, degrees=True)
        return replace(self, vertices=turn.apply(self.vertices))


def joined(parts: Sequence[Piece]) -> Piece:
    """One part, with the texture of the first."""
    starts = np.cumsum([0, *(len(part.vertices) for part in parts[:-1])])
    return Piece(
        np.vstack([part.vertices for part in parts]),
        np.vstack([part.faces + start for part, start in zip(parts, starts, strict=True)]),
        np.vstack([part.uv for part in parts]),
        parts[0].texture,
    )


def sheet(points: Array, texture: Texture, uv: Array | None = None) -> Piece:
    """A grid (rows, columns, 3). Seen from outside, columns run right and rows run up."""
    rows, columns = points.shape[:2]
    if uv is None:
        uv = np.dstack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)))
    at = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    faces = np.vstack(
        [at + np.array(ends) for ends in ((0, 1, columns + 1), (0, columns + 1, columns))]
    )
    # The margin keeps a renderer from blending in the texture's opposite edge.
    return Piece(points.reshape(-1, 3), faces, 0.004 + 0.992 * uv.reshape(-1, 2), texture)


def block(x: Span, y: Span, z: Span, texture: Texture, rounding: float = 0.0) -> Piece:
    """A box, with the whole texture upright on each side."""
    low, high = np.sort([x, y, z], axis=1).T
    centre, half = (low + high) / 2, (high - low) / 2
    rounding = min(rounding, 0.98 * half.min())
    insets = np.array([0.0, 0.45, 1.0] if rounding > 0.02 else [0.0, 1.0] if rounding else [0.0])
    ticks = [np.r_[rounding * insets - h, h - rounding * insets[::-1]] for h in half]
    sides = []
    for (out, right, up), sign in itertools.product(((0, 1, 2), (1, 0, 2), (2, 0, 1)), (1, -1)):
        across, along = np.meshgrid(ticks[right], ticks[up])
        points = np.empty((*across.shape, 3))
        points[..., out], points[..., up] = sign * half[out], along
        points[..., right] = across * (-sign if out == 1 else sign)
        if rounding:
            core = points.clip(rounding - half, half - rounding)
            points = core + rounding * _unit(points - core)
        uv = (np.dstack([across / half[right], along / half[up]]) + 1) / 2
        sides.append(sheet(points + centre, texture, uv))
    return joined(sides)


def face(x: Span, y: float, z: Span, texture: Texture) -> Piece:
    """An upright picture that faces the front."""
    return sheet(np.array([[(across, y, up) for across in x] for up in z]), texture)


def lathe(profile: Iterable[Span], texture: Texture, sides: int = 20) -> Piece:
    """Turned about z. The profile's (radius, height) runs up the outside, and down any inside."""
    radii, heights = np.array(list(profile), float).T[:, :, None]
    angles = np.linspace(0, math.tau, sides + 1)
    x, y, z = np.broadcast_arrays(radii * np.cos(angles), radii * np.sin(angles), heights)
    uv = np.broadcast_arrays(angles / math.tau, (heights - heights.min()) / np.ptp(heights))
    return sheet(np.dstack([x, y, z]), texture, np.dstack(uv))


def rod(
    start: ArrayLike, end: ArrayLike, radius: float, texture: Texture, taper: float = 1.0
) -> Piece:
    """Its radius at the end is `taper` times that at the start."""
    along = np.subtract(end, start)
    length = float(np.linalg.norm(along))
    upright = lathe([(0, 0), (radius, 0), (radius * taper, length), (0, length)], texture, 6)
    tilt, heading = math.acos(along[2] / length), math.atan2(along[1], along[0])
    placed = upright.turned("y", math.degrees(tilt)).turned("z", math.degrees(heading))
    return placed.moved(*np.asarray(start))


def wire(points: Sequence[ArrayLike], radius: float, texture: Texture) -> Piece:
    return joined([rod(a, b, radius, texture) for a, b in itertools.pairwise(points)])


def ball(radius: float, texture: Texture) -> Piece:
    angles = np.linspace(0, math.pi, 7)
    return lathe(zip(radius * np.sin(angles), -radius * np.cos(angles), strict=True), texture, 10)


def corners(x: float, y: float) -> list[Span]:
    return list(itertools.product((-x, x), (-y, y)))


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
