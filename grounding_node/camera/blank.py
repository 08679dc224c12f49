"""Pictures that show nothing: blown out, dark, or taken through a covered lens.

A plain wall has no detail either, and is a true look. Its exposure and its depth tell it apart.
"""

import functools

import cv2
import numpy as np

from sightline.formats.images import decode_image
from sightline.geometry import Array
from sightline.views import View

NO_DETAIL = "it has no detail, as if the lens were covered"

_CELLS = (64, 48)  # a picture is averaged down to this, which takes out most of its noise
_SHADING_CELLS = 2.0  # a change that is slower than this is shading, and no edge
_FAINTEST, _PLAINEST = 3.0, 20.0  # an edge's contrast, in a clean picture and in the noisiest
_NOISE_FACTOR = 8.0  # of the median contrast: over five sigma
_DARK, _BLOWN = 30, 248  # in every channel
_FEW = 0.02  # of the cells: a lamp in the dark, or a caption
_WITH_DEPTH = 0.5  # of the cells, to judge a surface by
_FLAT = 0.05  # how far from its plane a cell may be, as a share of its depth
_MOSTLY = 0.95


@functools.lru_cache(maxsize=8)  # a look is judged before the model is asked, and again after
def why_blank(view: View) -> str:
    """Why the picture shows nothing. Empty if it shows something, or cannot be decoded."""
    colour = decode_image(view.picture)
    if colour is None:
        return ""
    cells = _averaged(cv2.medianBlur(colour, 3)).astype(np.float32)  # without hot pixels
    contrast = np.abs(cells - _shading(cells))
    edge = np.clip(_NOISE_FACTOR * np.median(contrast), _FAINTEST, _PLAINEST)
    detail = np.mean(contrast.max(axis=2) > edge)
    has_depth = np.count_nonzero(view.depth_mm) > _WITH_DEPTH * view.depth_mm.size
    # With no depth, a speck on white may be all that a photo is meant to show.
    if detail <= (_FEW if has_depth else 0):
        if np.median(cells.max(axis=2)) < _DARK:
            return "it is dark"
        if np.median(cells.min(axis=2)) > _BLOWN:
            return "it is blown out"
    if detail or (has_depth and _is_wall(view.depth_mm)):
        return ""
    return NO_DETAIL


def _averaged(image: Array) -> Array:
    return np.asarray(cv2.resize(image, _CELLS, interpolation=cv2.INTER_AREA))


def _shading(cells: Array) -> Array:
    """A slope is carried on past the picture's sides, or vignetting would seem an edge there."""
    margin = int(3 * _SHADING_CELLS)
    wider = np.pad(cells, [(margin, margin)] * 2 + [(0, 0)], "reflect", reflect_type="odd")
    return cv2.GaussianBlur(wider, (0, 0), _SHADING_CELLS)[margin:-margin, margin:-margin]


def _is_wall(depth_mm: Array) -> bool:
    """Whether depth shows only walls, along which inverse depth is linear from top to bottom."""
    has_reading = _averaged((depth_mm > 0).astype(np.float32))
    total = _averaged(depth_mm.astype(np.float32))
    known = has_reading > _WITH_DEPTH
    misfits = []
    for column in np.flatnonzero(known.sum(axis=0) > 2):
        rows = np.flatnonzero(known[:, column])
        nearness = has_reading[rows, column] / total[rows, column]
        line = np.polynomial.Polynomial.fit(rows, nearness, 1)
        misfits += list(np.abs(line(rows) / nearness - 1))
    return bool(misfits) and bool(np.quantile(misfits, _MOSTLY) < _FLAT)
