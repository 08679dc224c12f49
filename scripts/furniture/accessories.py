"""What stands on furniture, hangs on a wall or fills a corner. Each takes width, depth, height."""

import math
from dataclasses import replace

import numpy as np

from furniture import pictures
from furniture.shapes import Piece, ball, block, face, lathe, rod, sheet, wire
from furniture.textures import BLACK, STEEL, WALNUT, WHITE, Texture, fabric, gloss, paint, wood

GOLDEN_ANGLE_DEG = 137.5  # between one leaf and the next, as on a real stem


def floor_lamp(w: float, _: float, h: float) -> list[Piece]:
    shade = [(w / 2, h - 0.3), (0.3 * w, h), (0.29 * w, h), (0.49 * w, h - 0.3)]
    return [
        lathe([(0, 0), (0.45 * w, 0), (0.45 * w, 0.02), (0.02, 0.045), (0, 0.045)], BLACK),
        rod((0, 0, 0.03), (0, 0, h - 0.15), 0.014, BLACK),
        lathe(shade, gloss((255, 232, 176), 25)),
    ]


def potted_plant(w: float, _: float, h: float) -> list[Piece]:
    r, rim, green, random = 0.33 * w, 0.27 * h, pictures.leaf(), np.random.default_rng(0)
    pot = [(0, 0), (0.7 * r, 0), (0.93 * r, rim - 0.05), (r, rim - 0.05), (r, rim), (0.88 * r, rim)]
    parts = [
        lathe([*pot, (0.86 * r, rim - 0.04)], gloss((200, 108, 66), 10)),
        lathe([(0.87 * r, rim - 0.03), (0, rim - 0.02)], wood((52, 38, 28))),
        rod((0, 0, rim - 0.03), (0, 0, h - 0.18), 0.012, WALNUT, 0.5),
    ]
    for index, z in enumerate(np.linspace(rim + 0.08, h - 0.2, 44)):
        blade = _leaf(random.uniform(0.19, 0.27), green).turned("x", random.uniform(-35, 35))
        blade = blade.turned("y", -random.uniform(20, 65)).turned("z", index * GOLDEN_ANGLE_DEG)
        parts.append(blade.moved(z=z))
    return parts


def vase(w: float, _: float, h: float) -> list[Piece]:
    radii = (0, 0.55, 0.52, 0.75, 0.94, 1, 0.9, 0.62, 0.38, 0.34, 0.42, 0.58, 0.5, 0.25)
    heights = (0, 0, 0.04, 0.15, 0.3, 0.45, 0.58, 0.69, 0.77, 0.86, 0.94, 1, 1, 0.85)
    profile = [(r * w / 2, z * h) for r, z in zip(radii, heights, strict=True)]
    return [lathe(profile, pictures.porcelain())]


def bowl(w: float, _: float, h: float) -> list[Piece]:
    outside = [(0, 0), (0.2 * w, 0), (0.2 * w, 0.1 * h), (0.36 * w, 0.35 * h), (0.46 * w, 0.7 * h)]
    inside = [(0.5 * w, h), (0.48 * w, h), (0.34 * w, 0.45 * h), (0, 0.15 * h)]
    return [lathe([*outside, *inside], gloss((70, 150, 170)))]


def kettle(w: float, d: float, h: float) -> list[Piece]:
    r, enamel = d / 2, gloss((200, 40, 36), 110)
    body = [
        (0, 0),
        (0.95 * r, 0),
        (r, 0.1 * h),
        (0.92 * r, 0.35 * h),
        (0.55 * r, 0.6 * h),
        (0, 0.65 * h),
    ]
    arch = np.linspace(0, math.pi, 7)
    return [
        lathe(body, enamel),
        ball(0.013, BLACK).moved(z=0.68 * h),
        rod((0.6 * r, 0, 0.25 * h), (w - r, 0, 0.62 * h), 0.022, STEEL, 0.45),
        wire(
            [(0.7 * r * math.cos(a), 0, h * (0.5 + 0.47 * math.sin(a))) for a in arch], 0.008, BLACK
        ),
    ]


def book(w: float, d: float, h: float) -> list[Piece]:
    x, y, cover = w / 2, d / 2, paint((150, 36, 40))
    return [
        *(block((-x, x), (-y, y), (z, z + 0.005), cover) for z in (0, h - 0.005)),
        block((-x, x), (y - 0.005, y), (0, h), cover),
        block(
            (0.005 - x, x - 0.005),
            (0.005 - y, y - 0.005),
            (0.005, h - 0.005),
            wood((240, 234, 214)),
        ),
    ]


def clock(w: float, d: float, h: float) -> list[Piece]:
    """An alarm clock, with two bells."""
    r, red = 0.43 * w, gloss((190, 36, 36))
    case = lathe([(0, -d / 2), (r, -d / 2), (r, d / 2), (0.9 * r, d / 2), (0.9 * r, 0)], red)
    disc = lathe([(0.9 * r, 0.4 * d), (0, 0.41 * d)], pictures.dial())
    disc = replace(disc, uv=0.5 + disc.vertices[:, :2] / (1.8 * r))
    parts = [part.turned("x", 90).moved(z=0.47 * h) for part in (case, disc)]
    for side in (-1, 1):
        parts.append(ball(0.17 * w, STEEL).moved(side * 0.33 * w, 0, h - 0.17 * w))
        parts.append(rod((side * 0.35 * w, 0, 0), (side * 0.2 * w, 0, 0.2 * h), 0.007, STEEL))
    return parts


def laptop(w: float, d: float, h: float) -> list[Piece]:
    x, y, alloy = w / 2, d / 2, paint((186, 190, 196))
    wallpaper = pictures.landscape((30, 90, 190), (150, 200, 240), [(40, 80, 140)], 5)
    lid = [
        block((-x, x), (0, 0.008), (0, h), BLACK),
        face((0.012 - x, x - 0.012), -0.001, (0.02, h - 0.012), wallpaper),
    ]
    keyboard = pictures.keys(5, 13, (28, 28, 30), (150, 152, 158))
    return [
        block((-x, x), (-y, y - 0.04), (0, 0.014), alloy),
        block((0.02 - x, x - 0.02), (-0.045, y - 0.055), (0.01, 0.016), keyboard),
        *(part.turned("x", -10).moved(0, y - 0.046, 0.006) for part in lid),
    ]


def tv(w: float, d: float, h: float) -> list[Piece]:
    x = w / 2
    return [
        block((-0.22, 0.22), (-d / 2, d / 2), (0, 0.015), BLACK),
        block((-0.05, 0.05), (0, 0.02), (0, 0.1), BLACK),
        block((-x, x), (-0.02, 0.02), (0.06, h), BLACK),
        face((0.02 - x, x - 0.02), -0.022, (0.085, h - 0.02), pictures.glass((30, 36, 46), 26)),
    ]


def picture(w: float, d: float, h: float) -> list[Piece]:
    hills = [(104, 104, 150), (70, 104, 110), (84, 124, 66), (190, 170, 76)]
    view = pictures.landscape((80, 130, 190), (255, 190, 110), hills, 3, trees=2)
    mount = face((0.04 - w / 2, w / 2 - 0.04), 0.0, (0.04, h - 0.04), WHITE)
    return [
        *_framed(w, d, h, 0.045, WALNUT),
        mount,
        face((0.09 - w / 2, w / 2 - 0.09), -0.003, (0.09, h - 0.09), view),
    ]


def window(w: float, d: float, h: float) -> list[Piece]:
    view = pictures.landscape(
        (140, 190, 250), (250, 252, 255), [(170, 200, 170), (150, 196, 110)], 8, trees=3
    )
    return [
        *_framed(w, d, h, 0.07, WHITE),
        face((0.06 - w / 2, w / 2 - 0.06), 0.005, (0.06, h - 0.06), view),
        block((-0.035, 0.035), (0.002 - d / 2, 0.01), (0.07, h - 0.07), WHITE),
        *(
            block((0.07 - w / 2, w / 2 - 0.07), (-0.01, 0.01), (z - 0.012, z + 0.012), WHITE)
            for z in (0.36 * h, 0.64 * h)
        ),
    ]


def mirror(w: float, d: float, h: float) -> list[Piece]:
    glass = pictures.glass((190, 202, 208), 45)
    silver = face((0.04 - w / 2, w / 2 - 0.04), 0.0, (0.04, h - 0.04), glass)
    return [*_framed(w, d, h, 0.05, wood((176, 138, 62))), silver]


def rug(w: float, d: float, h: float) -> list[Piece]:
    top = face((-w / 2, w / 2), 0.0, (-d / 2, d / 2), pictures.carpet()).turned("x", -90).moved(z=h)
    return [block((-w / 2, w / 2), (-d / 2, d / 2), (0, 0.8 * h), fabric((214, 192, 152))), top]


def _framed(w: float, d: float, h: float, bar: float, texture: Texture) -> list[Piece]:
    x, y = w / 2, (-d / 2, d / 2)
    return [
        *(block((side * x, side * (x - bar)), y, (0, h), texture) for side in (-1, 1)),
        *(block((bar - x, x - bar), y, (z, z + bar), texture) for z in (0, h - bar)),
    ]


def _leaf(length: float, texture: Texture) -> Piece:
    """Along +x, folded at the midrib and drooping. It has two sides."""
    along, across = np.mgrid[0:1:6j, -1:1:3j]
    width = 0.2 * length * np.sin(np.pi * (0.02 + 0.97 * along) ** 1.2)
    height = 0.3 * width * abs(across) - 0.35 * length * along**2
    top = sheet(np.dstack([length * along, -width * across, height]), texture)
    below = top.faces[:, ::-1] + len(top.vertices)
    return Piece(
        np.vstack([top.vertices, top.vertices - (0, 0, 0.0005)]),
        np.vstack([top.faces, below]),
        np.vstack([top.uv, top.uv]),
        texture,
    )
