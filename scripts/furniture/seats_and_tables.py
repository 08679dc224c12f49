"""What people sit on, lie on and sit at. Each takes its width, depth and height."""

import math

import numpy as np

from furniture.pictures import gingham
from furniture.shapes import Piece, block, corners, lathe, rod, sheet, wire
from furniture.textures import OAK, STEEL, WALNUT, WHITE, Texture, fabric


def sofa(w: float, d: float, h: float) -> list[Piece]:
    return _upholstered(w, d, h, 3, fabric((92, 120, 150)))


def armchair(w: float, d: float, h: float) -> list[Piece]:
    return _upholstered(w, d, h, 1, fabric((184, 84, 62)))


def chair(w: float, d: float, h: float) -> list[Piece]:
    x, y, seat = w / 2 - 0.02, d / 2 - 0.02, 0.45
    parts = [
        block((-w / 2, w / 2), (-d / 2, y - 0.03), (seat - 0.04, seat), WALNUT, 0.015),
        block((-x, x), (y - 0.02, y + 0.01), (h - 0.09, h), WALNUT),
        block((-x, x), (y - 0.04, y - 0.015), (seat + 0.08, seat + 0.12), WALNUT),
    ]
    for side in (-x, x):
        parts += [
            rod((side, -y, seat - 0.03), (side, -y, 0), 0.022, WALNUT, 0.75),
            wire([(side, y, 0), (side, y - 0.04, seat), (side, y, h)], 0.02, WALNUT),
            rod((side, -y, 0.2), (side, y - 0.02, 0.2), 0.012, WALNUT),
        ]
    for slat in (-0.12, -0.04, 0.04, 0.12):
        parts.append(rod((slat, y - 0.03, seat + 0.1), (slat, y, h - 0.05), 0.014, WALNUT))
    return parts


def stool(w: float, d: float, h: float) -> list[Piece]:
    r = w / 2
    seat = [(0, h - 0.05), (r - 0.03, h - 0.05), (r - 0.02, h - 0.025), (r - 0.03, h), (0, h)]
    feet = corners(r - 0.03, d / 2 - 0.03)
    legs = [rod((x, y, 0), (0.55 * x, 0.55 * y, h - 0.04), 0.02, WALNUT) for x, y in feet]
    rungs = [(0.83 * feet[i][0], 0.83 * feet[i][1], 0.36 * h) for i in (0, 1, 3, 2, 0)]
    return [lathe(seat, WALNUT), *legs, wire(rungs, 0.012, WALNUT)]


def dining_table(w: float, d: float, h: float) -> list[Piece]:
    """Laid with a cloth, without which a detector takes it for a side table."""
    around, down = np.meshgrid(np.linspace(0, math.tau, 97), np.linspace(1, 0, 3))
    outline = np.dstack([np.cos(around), np.sin(around)])
    outline /= np.abs(outline).max(axis=2, keepdims=True)
    folds = 0.025 * down * (1 + np.sin(24 * around))
    half = np.array((w, d)) / 2 - 0.05
    hem = h - down * (0.22 + 0.12 * np.abs(outline.prod(axis=2)) ** 4)  # it dips at the corners
    return [
        *_table(2 * half[0] - 0.02, 2 * half[1] - 0.02, h - 0.005, 0.035, WALNUT),
        block((-half[0], half[0]), (-half[1], half[1]), (h - 0.004, h), gingham(20, 20)),
        sheet(np.dstack([outline * (half + folds[..., None]), hem]), gingham(4, 72)),
    ]


def side_table(w: float, d: float, h: float) -> list[Piece]:
    shelf = block((0.05 - w / 2, w / 2 - 0.05), (0.05 - d / 2, d / 2 - 0.05), (0.14, 0.16), WALNUT)
    return [*_table(w, d, h, 0.02, WALNUT), shelf]


def desk(w: float, d: float, h: float) -> list[Piece]:
    left, right, front = 0.05 - w / 2, 0.5 - w / 2, 0.04 - d / 2
    parts = [
        *_table(w, d, h, 0.025, OAK),
        block((left, right), (front, -front), (0.08, h - 0.04), OAK),
    ]
    for z in (0.1, 0.3, 0.5):
        parts += [
            block((left + 0.02, right - 0.02), (front - 0.015, front), (z, z + 0.18), WHITE),
            rod(
                (left + 0.15, front - 0.03, z + 0.1),
                (right - 0.15, front - 0.03, z + 0.1),
                0.008,
                STEEL,
            ),
        ]
    return parts


def bed(w: float, d: float, h: float) -> list[Piece]:
    x, y, linen = w / 2, d / 2, fabric((244, 242, 236))
    return [
        *(rod((a, b, 0), (a, b, 0.15), 0.035, WALNUT) for a, b in corners(x - 0.07, y - 0.07)),
        block((0.02 - x, x - 0.02), (-y, y), (0.13, 0.28), WALNUT),
        block((-x, x), (y - 0.05, y), (0.13, h), WALNUT),
        block((0.04 - x, x - 0.04), (0.05 - y, y - 0.05), (0.26, h - 0.02), linen, 0.06),
        block(
            (0.008 - x, x - 0.008),
            (0.02 - y, y - 0.7),
            (0.24, h - 0.008),
            fabric((96, 128, 170)),
            0.08,
        ),
        block((-x, x), (y - 0.85, y - 0.6), (0.26, h), linen, 0.07),
    ]


def pillow(w: float, d: float, h: float) -> list[Piece]:
    return [block((-w / 2, w / 2), (-d / 2, d / 2), (0, h), fabric((250, 248, 244)), h / 2)]


def _table(w: float, d: float, h: float, leg: float, timber: Texture) -> list[Piece]:
    x, y = w / 2 - 2 * leg, d / 2 - 2 * leg
    return [
        block((-w / 2, w / 2), (-d / 2, d / 2), (h - 0.035, h), timber, 0.008),
        block((-x, x), (-y, y), (h - 0.1, h - 0.035), timber),
        *(
            block((a - leg, a + leg), (b - leg, b + leg), (0, h - 0.035), timber)
            for a, b in corners(x, y)
        ),
    ]


def _upholstered(w: float, d: float, h: float, seats: int, cloth: Texture) -> list[Piece]:
    x, y, arm = w / 2, d / 2, 0.16
    parts = [
        *(rod((a, b, 0.14), (a, b, 0), 0.03, WALNUT, 0.6) for a, b in corners(x - 0.08, y - 0.08)),
        block((0.03 - x, x - 0.03), (0.03 - y, y), (0.13, 0.3), cloth, 0.02),
        block((0.06 - x, x - 0.06), (y - 0.15, y), (0.2, h - 0.06), cloth, 0.05),
        *(block((s * x, s * (x - arm)), (0.02 - y, y), (0.13, 0.6), cloth, 0.06) for s in (-1, 1)),
    ]
    width = (w - 2 * arm) / seats
    for seat in range(seats):
        span = (arm - x + seat * width, arm - x + (seat + 1) * width)
        back = block(span, (-0.08, 0.08), (0, h - 0.41), cloth, 0.07)
        parts.append(block(span, (-y, y - 0.2), (0.29, 0.45), cloth, 0.05))
        parts.append(back.turned("x", -12).moved(0, y - 0.25, 0.42))
    return parts
