"""What a user has said is not at a spot. It holds for whatever is later boxed there."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.spatial import KDTree

from agent_node.objects import hull
from sightline.geometry import Array
from sightline.language.labels import label_fits
from sightline.place import Correction, Remembered

_SLACK_M = 0.15
_INSIDE = 0.5  # of either in the other, since a view may show only one face of a thing
_SLIVER = 0.1  # of the corrected thing's width


class Denials:
    def __init__(self, corrections: Iterable[Correction] = ()) -> None:
        self._corrections = [one for one in corrections if one.is_not]
        self._hulls = np.array([hull.of_lift(one.thing.lift) for one in self._corrections])
        self._seen_since: dict[tuple[int, str], Array] = {}  # hulls, by correction and thing

    def follow(self, identity: str, noun: str, shape: Array) -> bool:
        """Whether it is a corrected thing. If it shows more of itself, that is denied too."""
        rows = [r for r in self._at(identity, shape) if is_among(noun, self._corrections[r].is_not)]
        self._seen_since |= {(row, identity): shape for row in rows}
        return bool(rows)

    def of_records(self, things: Sequence[Remembered]) -> dict[str, tuple[str, ...]]:
        """By id, for those that are near enough to have any. A place may hold thousands."""
        if not (things and self._corrections):
            return {}
        told = [one.thing for one in self._corrections]
        apart = KDTree([t.position[:2] for t in told]).query([t.position[:2] for t in things])[0]
        reach = max(thing.radius for thing in told) + _SLACK_M
        near = (t for t, metres in zip(things, apart, strict=True) if metres < reach + t.radius)
        return {thing.id: self.of(thing.id, hull.of_lift(thing.lift)) for thing in near}

    def of(self, identity: str, shape: Array) -> tuple[str, ...]:
        """The nouns that a thing with that hull is not."""
        rows = self._at(identity, shape) + [
            row
            for (row, _), whole in self._seen_since.items()
            if identity not in self._corrections[row].spared
            and hull.overlap(shape, whole, _SLACK_M)[1] > _INSIDE
        ]
        return tuple(sorted({noun for row in rows for noun in self._corrections[row].is_not}))

    def _at(self, identity: str, shape: Array) -> list[int]:
        """The corrections that were made at its spot, and do not spare it."""
        if not self._corrections:
            return []
        rows = np.flatnonzero(same_spot(shape, self._hulls) | _is_an_edge(shape, self._hulls))
        return [row for row in rows.tolist() if identity not in self._corrections[row].spared]


def same_spot(one: Array, others: Array) -> Array:
    shares = (hull.overlap(*pair, _SLACK_M)[1] for pair in ((one, others), (others, one)))
    return np.asarray(np.maximum(*shares) > _INSIDE)


def _is_an_edge(one: Array, others: Array) -> Array:
    """A sliver beside a thing is likely to be an edge of it that the place never held."""
    radii = hull.radius(others)
    return np.asarray((hull.radius(one) < _SLIVER * radii) & (hull.gap(one, others)[0] < 2 * radii))


def is_among(noun: str, nouns: Iterable[str]) -> bool:
    """A dining table is among tables, and a table among dining tables."""
    return any(label_fits(noun, other) or label_fits(other, noun) for other in nouns)
