"""A count that one picture settles, because the model says that it shows them all.

The model's word alone is not enough. As many things as it says must have been boxed there, each of
which geometry takes to suit the words, and no other picture may have shown more.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from agent_node.objects.track import Observation, Track
from sightline.geometry import Point


class AllInView(NamedTuple):
    """The model's word on one picture, of that look and from that spot."""

    look: str
    origin: Point
    things: int

    def holds(self, view: Observation) -> bool:
        """A thing on a seam has its box in just one of the pictures from a spot."""
        same_spot = math.dist(view.detection.origin, self.origin) < view.sensor.same_spot_m
        return view.picture[0] == self.look and same_spot and view.detection.sure is not False


def shown_together(
    totals: Sequence[AllInView], likely: Collection[Track]
) -> dict[Track, Observation]:
    """The things of the last total that is borne out, each with its box there. Empty if none is."""
    most = max(Counter(p for thing in likely for p in thing.pictures).values(), default=0)
    for total in reversed(totals):
        shown = {thing: view for thing in likely for view in thing.views if total.holds(view)}
        if len(shown) == total.things >= max(most, *(other.things for other in totals)):
            return shown
    return {}
