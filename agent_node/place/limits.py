"""The cap on a place's size."""

from collections import defaultdict
from itertools import accumulate

from agent_node.objects.thing import MOST_CROPS
from sightline.place import Place

MOST_THINGS = 10_000
MOST_CROP_BYTES = 20_000_000


def within_limits(place: Place) -> Place:
    """Less its least believed things and poorest crops, and the crops of things that it lacks."""
    changes: dict[str, object] = {}
    things = place.things
    if len(things) > MOST_THINGS:
        best = sorted(things, key=lambda thing: (-thing.presence, -thing.seen_at))
        changes["things"] = things = tuple(best[:MOST_THINGS])
    beliefs, of_thing = {thing.id: thing.belief for thing in things}, defaultdict(list)
    for crop in sorted(dict.fromkeys(place.crops), key=lambda crop: -crop.quality):
        of_thing[crop.thing].append(crop)
    # Every thing has one before any has two.
    ids = sorted(beliefs, key=lambda identity: -beliefs[identity])
    crops = [crop for n in range(MOST_CROPS) for i in ids for crop in of_thing[i][n : n + 1]]
    totals = accumulate(len(crop.jpeg) for crop in crops)
    kept = tuple(c for c, total in zip(crops, totals, strict=True) if total <= MOST_CROP_BYTES)
    if kept != place.crops:
        changes["crops"] = kept
    return place.model_copy(update=changes) if changes else place
