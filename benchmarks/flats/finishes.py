"""Gives a furnished world's objects colours and materials that are known by construction."""

from dataclasses import replace

import cv2
import numpy as np

from sightline.geometry import Array
from sightline_sim.worlds.gltf import MeshPrimitive

COLOURS = {
    "red": (0.75, 0.05, 0.05),
    "orange": (1.0, 0.45, 0.0),
    "yellow": (1.0, 0.88, 0.05),
    "green": (0.08, 0.55, 0.12),
    "blue": (0.05, 0.2, 0.8),
    "purple": (0.42, 0.08, 0.6),
    "pink": (1.0, 0.5, 0.7),
    "brown": (0.3, 0.14, 0.02),
    "black": (0.0, 0.0, 0.0),
    "white": (1.0, 1.0, 1.0),
    "gray": (0.42, 0.42, 0.42),
}
# The renderer has no highlights, so it cannot show metal, plastic or leather.
MATERIALS = ("wooden", "marble", "wicker", "glass")

_TEXELS, _TILE_M = 256, 0.6
_MAIN_SHARE = 0.8  # of its surface, at least
_SHADE = 0.04  # how far a paint may be from its colour


def finished(
    parts: list[MeshPrimitive], finish: str, random: np.random.Generator
) -> list[MeshPrimitive]:
    """One object's parts, the main ones in that colour or material. Handles and keys stay."""
    areas = np.array([_area(part) for part in parts])
    larger = np.array([areas[areas > area].sum() for area in areas])
    if finish in COLOURS:
        paint, texture = (*np.clip(COLOURS[finish] + random.normal(0, _SHADE, 3), 0, 1), 1.0), None
    elif finish == "glass":
        paint, texture = (0.75, 0.9, 0.92, 0.3), None
    else:
        paint, texture = (1.0, 1.0, 1.0, 1.0), _texture(finish, random)
    return [
        replace(
            part,
            colours=np.tile(np.float32(paint), (len(part.vertices), 1)),
            uv=(part.vertices @ [(1, 0.0), (0.7, 0.7), (0, 1)] / _TILE_M).astype(np.float32),
            texture=texture,
        )
        if share < _MAIN_SHARE
        else part
        for part, share in zip(parts, larger / areas.sum(), strict=True)
    ]


def _area(part: MeshPrimitive) -> float:
    a, b, c = part.vertices[part.faces.T]
    return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum())


def _texture(material: str, random: np.random.Generator) -> Array:
    def noise(rows: int, columns: int) -> Array:
        return cv2.resize(
            random.normal(size=(rows, columns)), (_TEXELS,) * 2, interpolation=cv2.INTER_CUBIC
        )

    v, u = np.mgrid[:_TEXELS, :_TEXELS] * 2 * np.pi / _TEXELS
    if material == "wooden":
        dark, light = (120, 72, 35), (200, 148, 90)
        share = 0.55 + 0.2 * np.sin(9 * u + 2.5 * noise(3, 6)) + 0.15 * noise(4, 128)
    elif material == "marble":
        dark, light = (80, 82, 90), (240, 238, 234)
        share = np.abs(np.sin(u + v + 0.9 * noise(5, 5) + 0.2 * noise(24, 24))) ** 0.35
    else:
        dark, light = (85, 58, 25), (222, 186, 122)
        over = np.sign(np.sin(16 * v)) * np.sin(6 * u)
        share = np.abs(np.sin(16 * v)) ** 0.5 * (0.65 + 0.35 * over)
    rgb = dark + np.clip(share, 0, 1)[..., None] * np.subtract(light, dark)
    return np.dstack([rgb, np.full_like(u, 255)]).astype(np.uint8)
