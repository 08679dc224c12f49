"""Materials as small pictures. Shade and shine are painted in, as the renderers cast no shadows."""

import functools
import io
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from sightline.geometry import Array

Rgb = tuple[int, int, int]
SIDE_PX = 128


@dataclass(frozen=True)
class Texture:
    jpeg: bytes

    @classmethod
    def of(cls, rgb: Array) -> "Texture":
        file = io.BytesIO()
        Image.fromarray(rgb.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=90)
        return cls(file.getvalue())


def noise(rows: int, columns: int, blur: float | tuple[float, float], seed: int = 0) -> Array:
    """Smooth, with a standard deviation of 1."""
    field = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(rows, columns)), blur)
    return np.asarray((field - field.mean()) / field.std())


def tinted(shade: Array, colour: Rgb) -> Array:
    return np.asarray(shade[..., None] * np.array(colour))


@functools.cache
def paint(colour: Rgb) -> Texture:
    return Texture.of(tinted(_edges(0.25, 14) * np.linspace(1.04, 0.92, SIDE_PX)[:, None], colour))


@functools.cache
def wood(colour: Rgb) -> Texture:
    grain = 0.05 * noise(SIDE_PX, SIDE_PX, (0.6, 14)) + 0.03 * noise(SIDE_PX, SIDE_PX, (4, 30), 1)
    return Texture.of(tinted((1 + grain) * _edges(0.3, 16), colour))


@functools.cache
def fabric(colour: Rgb) -> Texture:
    weave = 0.025 * noise(SIDE_PX, SIDE_PX, 0.5) + 0.02 * noise(SIDE_PX, SIDE_PX, (14, 6), 1)
    return Texture.of(tinted((1 + weave) * _edges(0.33, 5), colour))


@functools.cache
def gloss(colour: Rgb, shine: float = 70.0) -> Texture:
    """For turned things: streaks of light, of which one shows from any side."""
    streaks = np.cos(np.linspace(0, 3 * np.pi, SIDE_PX) + 0.6) ** 2
    shade = np.linspace(1.0, 0.8, SIDE_PX)[:, None] * (0.72 + 0.28 * streaks)
    return Texture.of(tinted(shade, colour) + shine * streaks[:, None] ** 8)


def _edges(depth: float, sharpness: int) -> Array:
    """1 in the middle, and darker by `depth` along the edges."""
    across = 1 - depth * np.abs(np.linspace(-1, 1, SIDE_PX)) ** sharpness
    return np.asarray(np.outer(across, across))


OAK = wood((190, 142, 92))
WALNUT = wood((122, 78, 48))
WHITE = paint((240, 238, 232))
BLACK = paint((30, 30, 33))
STEEL = gloss((176, 180, 186))
