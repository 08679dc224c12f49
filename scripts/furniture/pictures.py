"""Textures that show something: a view, a dial, a pattern, the floor."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from scipy import ndimage

from furniture.textures import Rgb, Texture, noise, tinted
from sightline.truth.scene import Box

FLOOR_PX_PER_M = 110
PLANK_PX = (14, 150)


def landscape(sky: Rgb, horizon: Rgb, hills: Sequence[Rgb], seed: int, trees: int = 0) -> Texture:
    rows, columns = 192, 288
    down = np.linspace(0, 1, rows)[:, None] * np.ones(columns)
    picture = tinted(1 - down, sky) + tinted(down, horizon)
    clouds = (noise(rows, columns, (5, 18), seed) - 0.5).clip(0, 1)[..., None] * 0.8
    picture += clouds * (255 - picture)
    for index, colour in enumerate(hills):
        ridge = noise(1, columns, 9 + 9 * index, seed + index) * 0.07 / (1 + index)
        below = down > 0.45 + 0.45 * index / len(hills) + ridge
        picture[below] = tinted(1 + 0.06 * noise(rows, columns, (1.5, 4), index), colour)[below]
    leaves = noise(rows, columns, 1.5, seed)
    for x in np.random.default_rng(seed).integers(10, columns - 10, trees).tolist():
        picture[130:172, x - 2 : x + 2] = (80, 58, 40)
        crown = np.hypot(np.arange(columns) - x, down * rows - 118) + 3 * leaves < 27
        picture[crown] = tinted(1 + 0.2 * leaves, (62, 116, 52))[crown]
    return Texture.of(picture)


def glass(colour: Rgb, glare: float) -> Texture:
    """Dark or silvered, with slanting light across it."""
    down, across = np.mgrid[0:1:128j, 0:1:128j]
    slant = across + 0.5 * down
    bands = np.exp(-(((slant - 0.45) / 0.13) ** 2)) + 0.6 * np.exp(-(((slant - 0.8) / 0.04) ** 2))
    return Texture.of(tinted(1.05 - 0.25 * down, colour) + glare * bands[..., None])


def dial() -> Texture:
    picture = np.full((192, 192, 3), 245, np.uint8)

    def at(hour: float, radius: float, dx: int = 0, dy: int = 0) -> tuple[int, int]:
        angle = hour / 12 * math.tau
        return round(96 + radius * math.sin(angle)) + dx, round(96 - radius * math.cos(angle)) + dy

    for hour in range(1, 13):
        place = at(hour, 74, -7 * len(str(hour)), 7)
        cv2.putText(picture, str(hour), place, cv2.FONT_HERSHEY_SIMPLEX, 0.65, (0, 0, 0), 2)
    for hand, length in ((10.15, 42), (2, 62)):
        cv2.line(picture, (96, 96), at(hand, length), (0, 0, 0), 6, cv2.LINE_AA)
    return Texture.of(picture)


def keys(rows: int, columns: int, key: Rgb, between: Rgb) -> Texture:
    tile = np.full((12, 12, 3), between)
    tile[2:-2, 2:-2] = key
    return Texture.of(np.tile(tile, (rows, columns, 1)))


def gingham(rows: int, columns: int) -> Texture:
    down, across = np.mgrid[: 8 * rows, : 8 * columns] // 4 % 2
    return Texture.of(np.array([(248, 246, 240), (226, 150, 140), (196, 56, 52)])[down + across])


def spine(colour: Rgb) -> Texture:
    picture = tinted(np.ones((64, 1)) * (1 - 0.45 * np.linspace(-1, 1, 16) ** 4), colour)
    picture[[6, 7, 56, 57], 1:-1] = picture[16:38:2, 6:10] = (226, 206, 150)
    return Texture.of(picture)


def porcelain() -> Texture:
    """Blue on white, in bands and scrolls."""
    down, around = np.mgrid[0:1:128j, 0:1:256j]
    scrolls = (noise(128, 256, 3) > 0.35) & (abs(down - 0.58) < 0.22)
    bands = np.isin((down * 40).astype(int), (0, 1, 8, 12, 34, 37, 38))
    picture = np.where((scrolls | bands)[..., None], (28, 60, 150), (226, 232, 240))
    return Texture.of(picture * (0.88 + 0.12 * np.cos(3 * math.tau * around))[..., None])


def leaf() -> Texture:
    along, across = np.mgrid[0:1:64j, -1:1:64j]
    veins = (abs(across) < 0.07) | (np.sin(45 * (along + 0.2 * abs(across))) > 0.9)
    return Texture.of(tinted(0.85 + 0.25 * across + 0.35 * veins, (58, 122, 50)))


def carpet() -> Texture:
    y, x = np.abs(np.mgrid[-1:1:256j, -1:1:320j])
    colours = np.array([(140, 42, 40), (214, 192, 152), (40, 54, 88)])
    lattice = abs(x * 12 % 2 - 1) + abs(y * 10 % 2 - 1)
    pattern = np.where(x + y < 0.55, ((x + y) * 14).astype(int) % 3, lattice < 0.35)
    edge = np.maximum(x, y)
    pattern = np.where(
        edge > 0.75, np.where(abs(edge - 0.86) < 0.08, 2 - (lattice < 0.5), 1), pattern
    )
    return Texture.of(colours[pattern] * (1 + 0.05 * noise(256, 320, 0.6))[..., None])


def plaster() -> Texture:
    """A wall from floor to ceiling, with its skirting board."""
    up = np.linspace(1, 0, 256)[:, None]
    shade = 1 - 0.12 * (2 * up - 1) ** 6 + 0.004 * noise(256, 64, 3)
    picture = tinted(shade, (228, 221, 206))
    picture[-10], picture[-9:] = (165, 160, 150), (246, 245, 240)
    return Texture.of(picture)


def floorboards(floor: Box, things: Sequence[Box]) -> Texture:
    """The whole floor, with a soft shadow under all that stands on it."""
    columns, rows = (round(side * FLOOR_PX_PER_M) for side in floor.size[:2])
    random = np.random.default_rng(0)
    row, column = np.mgrid[:rows, :columns]
    strip = row // PLANK_PX[0]
    along = column + random.integers(PLANK_PX[1], size=rows)[strip]
    shade = random.uniform(0.88, 1.08, (rows, columns))[strip, along // PLANK_PX[1]]
    shade += 0.035 * noise(rows, columns, (0.7, 12))
    shade[(row % PLANK_PX[0] == 0) | (along % PLANK_PX[1] == 0)] *= 0.78
    covered = np.zeros((rows, columns), np.float32)
    for thing in things:
        if thing.bottom < 0.05 < thing.top:
            pixels = (thing.corners - floor.corners[3]) * (1, -1) * FLOOR_PX_PER_M
            cv2.fillConvexPoly(covered, pixels.round().astype(np.int32), (1.0,))
    shade *= 1 - 0.45 * ndimage.gaussian_filter(covered, 0.08 * FLOOR_PX_PER_M)
    return Texture.of(tinted(shade, (198, 166, 128)))
