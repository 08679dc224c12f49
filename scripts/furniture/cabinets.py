"""Things with doors, drawers and shelves. Each takes its width, depth and height."""

import numpy as np

from furniture import pictures
from furniture.shapes import Piece, Span, block, corners, face, lathe, rod, wire
from furniture.textures import BLACK, OAK, STEEL, WALNUT, WHITE, Texture, paint

BOOK_COLOURS = (
    (150, 40, 40),
    (36, 70, 120),
    (40, 100, 70),
    (214, 170, 70),
    (225, 218, 200),
    (50, 46, 46),
)
PROUD_M = 0.05  # how far a door and its handle stand out from the body


def refrigerator(w: float, d: float, h: float) -> list[Piece]:
    x, front, enamel = w / 2, 0.05 - d / 2, paint((226, 229, 232))
    parts = [
        block((-x, x), (front + 0.075, d / 2), (0.02, h), enamel, 0.015),
        block((0.015 - x, x - 0.015), (front + 0.03, 0), (0, h - 0.015), BLACK),
        face((0.02, 0.22), front - 0.002, (0.82, 1.1), pictures.glass((44, 48, 54), 30)),
    ]
    for door, grip in (((0.07, 1.22), (0.68, 1.16)), ((1.245, h), (1.3, 1.62))):
        parts.append(block((-x, x), (front, front + 0.065), door, enamel, 0.025))
        parts.append(_handle((0.07 - x, 0.07 - x), front, grip, 0.015, BLACK))
    return parts


def microwave(w: float, d: float, h: float) -> list[Piece]:
    x, front = w / 2, 0.03 - d / 2
    return [
        block((-x, x), (front, d / 2), (0, h), paint((206, 208, 212)), 0.01),
        face((0.015 - x, x - 0.125), front - 0.002, (0.025, h - 0.025), BLACK),
        face(
            (0.05 - x, x - 0.18), front - 0.004, (0.06, h - 0.06), pictures.glass((66, 68, 70), 40)
        ),
        face((x - 0.11, x - 0.02), front - 0.002, (h - 0.075, h - 0.035), paint((24, 70, 60))),
        face(
            (x - 0.11, x - 0.02),
            front - 0.002,
            (0.04, h - 0.09),
            pictures.keys(5, 3, (210, 210, 210), (34, 34, 36)),
        ),
        _handle((x - 0.145, x - 0.145), front, (0.05, h - 0.05), 0.008, STEEL),
    ]


def kitchen_counter(w: float, d: float, h: float) -> list[Piece]:
    x, front, units = w / 2, PROUD_M - d / 2, 5
    parts = [
        block((0.02 - x, x - 0.02), (front + 0.06, d / 2), (0, 0.1), BLACK),
        block((0.01 - x, x - 0.01), (front, d / 2), (0.1, h - 0.04), paint((200, 198, 190))),
        block((-x, x), (-d / 2, d / 2), (h - 0.04, h), paint((72, 72, 76))),
    ]
    for left in np.linspace(-x, x, units + 1)[:-1]:
        span = (left + 0.015, left + w / units - 0.015)
        parts += _drawer(span, front, (h - 0.21, h - 0.055), WHITE)
        parts += _door(span, front, (0.11, h - 0.225), WHITE, span[1] - 0.05, h - 0.35)
    return parts


def wardrobe(w: float, d: float, h: float) -> list[Piece]:
    x, front = w / 2 - 0.025, PROUD_M - d / 2
    parts = [
        block((-x, x), (front, d / 2), (0, h - 0.06), WALNUT),
        block((-w / 2, w / 2), (front - 0.03, d / 2), (h - 0.06, h), WALNUT),
    ]
    for side in (-1, 1):
        span = (min(side * 0.008, side * (x - 0.03)), max(side * 0.008, side * (x - 0.03)))
        parts += _door(span, front, (0.36, h - 0.09), OAK, side * 0.05, 1.05)
        parts += _drawer(span, front, (0.08, 0.33), OAK)
    return parts


def nightstand(w: float, d: float, h: float) -> list[Piece]:
    x, front = w / 2 - 0.015, PROUD_M - d / 2
    return [
        *(
            rod((a, b, 0.13), (a, b, 0), 0.02, WALNUT, 0.7)
            for a, b in corners(x - 0.03, -front - 0.03)
        ),
        block((-x, x), (front, d / 2), (0.12, h - 0.025), WALNUT),
        block((-w / 2, w / 2), (front - 0.025, d / 2), (h - 0.025, h), WALNUT),
        *_drawer((0.02 - x, x - 0.02), front, (0.14, 0.305), OAK),
        *_drawer((0.02 - x, x - 0.02), front, (0.32, h - 0.035), OAK),
    ]


def tv_stand(w: float, d: float, h: float) -> list[Piece]:
    x, front, bay = w / 2, PROUD_M - d / 2, w / 6
    parts = [
        *(
            rod((a, b, 0.12), (a, b, 0), 0.025, WALNUT, 0.7)
            for a, b in corners(x - 0.08, -front - 0.03)
        ),
        *(block((-x, x), (front, d / 2), (z, z + 0.025), WALNUT) for z in (0.11, 0.29, h - 0.025)),
        block((-bay, bay), (d / 2 - 0.02, d / 2), (0.12, h - 0.02), BLACK),
        block((-0.17, 0.17), (front + 0.03, 0.1), (0.315, 0.37), BLACK),
    ]
    for left, right in ((0.002 - x, -bay), (bay, x - 0.002)):
        parts.append(block((left, right), (front - 0.002, d / 2 - 0.002), (0.12, h - 0.01), WALNUT))
        parts += _drawer((left + 0.02, right - 0.02), front, (0.14, h - 0.03), OAK)
    return parts


def bookcase(w: float, d: float, h: float) -> list[Piece]:
    x, y, random = w / 2, d / 2, np.random.default_rng(0)
    shelves = np.linspace(0.05, h - 0.03, 6)
    parts = [
        block((0.01 - x, x - 0.01), (y - 0.02, y), (0, h - 0.01), paint((70, 46, 30))),
        *(block((side * x, side * (x - 0.03)), (-y, y), (0, h), OAK) for side in (-1, 1)),
        *(block((0.03 - x, x - 0.03), (-y, y), (z, z + 0.03), OAK) for z in shelves),
    ]
    spines = [pictures.spine(colour) for colour in BOOK_COLOURS]
    for z in shelves[:-1] + 0.03:
        left, end = 0.035 - x, x - random.uniform(0.1, 0.4)
        while left < end:
            width, height, inset = random.uniform((0.035, 0.2, 0.03), (0.07, 0.3, 0.06))
            cover = spines[random.integers(len(spines))]
            parts.append(block((left, left + width), (inset - y, y - 0.05), (z, z + height), cover))
            left += width + 0.002
    return parts


def trash_can(w: float, _: float, h: float) -> list[Piece]:
    """A pedal bin."""
    r = w / 2 - 0.008
    lid = [(r, h - 0.06), (0.9 * r, h - 0.03), (0.55 * r, h - 0.008), (0, h)]
    return [
        lathe([(0, 0), (0.88 * r, 0), (0.88 * r, 0.04), (0, 0.04)], BLACK),
        lathe([(0.84 * r, 0.04), (r - 0.004, h - 0.09)], STEEL),
        lathe([(0, h - 0.095), (w / 2, h - 0.095), (w / 2, h - 0.06), (0, h - 0.06)], BLACK),
        lathe(lid, STEEL),
        block((-0.045, 0.045), (-w / 2, 0), (0.02, 0.04), BLACK),
    ]


def _handle(x: Span, y: float, z: Span, radius: float, texture: Texture = STEEL) -> Piece:
    out = y - 2.5 * radius
    return wire(
        [(x[0], y, z[0]), (x[0], out, z[0]), (x[1], out, z[1]), (x[1], y, z[1])], radius, texture
    )


def _drawer(x: Span, y: float, z: Span, texture: Texture) -> list[Piece]:
    middle, height = sum(x) / 2, sum(z) / 2
    grip = rod((middle - 0.06, y - 0.035, height), (middle + 0.06, y - 0.035, height), 0.01, BLACK)
    return [block(x, (y - 0.02, y), z, texture), grip]


def _door(
    x: Span, y: float, z: Span, texture: Texture, grip_x: float, grip_z: float
) -> list[Piece]:
    return [
        block(x, (y - 0.02, y), z, texture),
        face((x[0] + 0.08, x[1] - 0.08), y - 0.022, (z[0] + 0.08, z[1] - 0.08), texture),
        rod((grip_x, y - 0.035, grip_z - 0.08), (grip_x, y - 0.035, grip_z + 0.08), 0.01, BLACK),
    ]
