"""What earlier missions have searched, into a mission's coverage and out of it."""

from collections.abc import Collection, Mapping

import numpy as np

from agent_node.mapping.saved import Saved
from agent_node.objects.coverage import IN_PASSING, Coverage
from agent_node.place import fading
from agent_node.place.moving import moved_cells
from agent_node.place.packing import overlay, pack, unpack
from sightline.appearance import IN_THE_PHOTO
from sightline.instruction import Phrase
from sightline.language.nouns import canonical_noun
from sightline.place import Search
from sightline.spatial.rigid import Rigid

# An earlier search never rules a spot out, since things get moved. In 255ths, as it is saved.
_MOST_SEARCHED = 240
_MOST_NAMES = 60
_LEAST_WORTH = 0.05


def restore_searches(
    coverage: Coverage,
    searches: Collection[Search],
    asked: Mapping[str, Phrase],
    now: float,
    frame: Rigid,  # theirs, in the coverage's
) -> None:
    by_key, parts = {search.name: search for search in searches}, []
    for name, key in _keys(asked).items():
        if search := by_key.get(key):
            saved, worth = moved_cells(unpack(search.cells), frame), fading.worth_of(search, now)
            arrays = {
                f"{level} {name}": (np.minimum(steps, _MOST_SEARCHED) * worth).astype(np.uint8)
                for level, steps in saved.arrays.items()
            }
            parts.append(Saved(saved.corner, arrays))
    coverage.restore(overlay(parts))


def with_searches(
    searches: Collection[Search],
    coverage: Coverage,
    asked: Mapping[str, Phrase],
    now: float,
    frame: Rigid,
) -> tuple[Search, ...]:
    """The searches, with this mission's in place of those that it started from."""
    saved, by_key = coverage.save(), {search.name: search for search in searches}
    for name, key in _keys(asked).items():
        levels = (full.split(" ", 1) for full in saved.arrays)
        arrays = {level: saved.arrays[f"{level} {name}"] for level, own in levels if own == name}
        old = by_key.pop(key, None)
        # Only whole hours have been faded. The rest still counts, or a busy robot's never would.
        at = min(old.at, now) + fading.hours(old.at, now) * fading.HOUR_S if old else now
        if cells := pack(moved_cells(Saved(saved.corner, arrays), frame.inverse)):
            by_key[key] = Search(name=key, cells=cells, at=at)
    useful = [search for search in by_key.values() if fading.worth_of(search, now) > _LEAST_WORTH]
    return tuple(useful[-_MOST_NAMES:])


def _keys(asked: Mapping[str, Phrase]) -> dict[str, str]:
    """A search for the sofa is one for the couch, but one for the red sofa is only that."""
    keys = {name: canonical_noun(name) if name == p.noun else name for name, p in asked.items()}
    keys = {name: key for name, key in keys.items() if IN_THE_PHOTO not in name}  # photos differ
    return keys | {IN_PASSING: IN_PASSING}
