"""What the furniture on the robot's own map says of where a thing is.

A thing that stands on the floor is most likely one of the map's pieces of about its width, and a
look at any side of that piece would have shown it. A small thing is most likely on one of them.
"""

import numpy as np

from agent_node.mapping.furniture import Furniture
from agent_node.mapping.grid import CELL
from agent_node.objects.coverage import Coverage
from agent_node.planning.costmap import CostMap
from sightline.geometry import Array

_STANDS_ON_THE_FLOOR = {"floor": 1.0, "anywhere": 0.5, "surface": 0.0}
_OFF_THE_MAP = 0.15  # what is left of the prior elsewhere, as things get moved and maps miss some
_PIECE_M2 = 6.0  # a piece of the right width counts for this much floor along a wall,
_MISFIT_SHARE = 0.1  # and any other for this share of that: it may be two things, or only a leg
_WIDTH_SPREAD = 0.5  # the standard deviation of the logarithm of a kind's width
_TOO_WIDE = 2.0  # by so many of those, the thing could be only a part of the piece
_TOP_WIDTHS_M = (0.3, 1.5)  # a wider piece is likelier to have a thing on it, between these
_SHOWN_SHARE = 0.2  # of a piece's rim, for the piece itself to have been in view


def odds_by_footprints(
    costmap: CostMap, coverage: Coverage, name: str, prior: Array, undetected: Array
) -> Array:
    """By vertex, how much likelier the map makes it that such a thing is still there."""
    furniture, kind = costmap.furniture, coverage.detectability[name]
    piece, mapped = furniture.beside(costmap.xy), furniture.covers(costmap.xy)
    misfit = np.log(np.maximum(furniture.widths, CELL) / kind.width) / _WIDTH_SPREAD
    is_it = _MISFIT_SHARE + (1 - _MISFIT_SHARE) * np.exp(-(misfit**2) / 2)
    is_under_it = np.clip(furniture.widths, *_TOP_WIDTHS_M) / _TOP_WIDTHS_M[1]
    stands = _STANDS_ON_THE_FLOOR[kind.place]
    as_a_whole = np.minimum(_left_of_pieces(furniture, coverage, name)[piece], undetected)
    unseen_whole = np.where((misfit < _TOO_WIDE)[piece], as_a_whole, undetected)
    left = stands * is_it[piece] * unseen_whole + (1 - stands) * is_under_it[piece] * undetected
    share = (piece > 0) * costmap.area / np.bincount(piece, costmap.area)[piece]
    on_pieces = _PIECE_M2 * (prior / costmap.area).max() * share * left
    return np.asarray(
        np.where(mapped, _OFF_THE_MAP, 1.0) + on_pieces / (prior * undetected + 1e-12)
    )


def _left_of_pieces(furniture: Furniture, coverage: Coverage, name: str) -> Array:
    """By piece, the chance that it would have gone unnoticed if it were such a thing."""
    rim, piece = furniture.rims
    left = np.ones(len(furniture.widths))
    unseen = coverage.unseen(name, coverage.grid.cells(rim))
    counts = np.bincount(piece, minlength=len(left))
    ranks = np.cumsum(counts) - counts + (_SHOWN_SHARE * counts).astype(int)
    left[counts > 0] = unseen[np.argsort(2 * piece + unseen)[ranks[counts > 0]]]
    return left
