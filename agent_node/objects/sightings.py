"""Leads: objects of later legs that were seen in passing."""

import math
import re

from sightline.geometry import Point
from sightline.records import Sighting

_FILLER = frozenset(
    {"a", "an", "the", "to", "of", "on", "in", "at", "by", "is", "next", "near", "beside", "and"}
)
_MOST_LEADS = 8  # for one leg, so that a talkative model cannot swell the prompt
_SAME_PLACE_M = 0.3
_SAME_PLACE_SHARE = 0.1  # of the range, on top of that
_SAME_WORDS_SHARE = 0.75  # of the shorter description


def lead_position(sighting: Sighting) -> Point | None:
    lift = sighting.detection.lift if sighting.detection else None
    return lift.position[:2] if lift else None


def same_thing(one: Sighting, other: Sighting) -> bool:
    """Whether two sightings are one lead: by place where both have one, and else by their words."""
    if one.step != other.step:
        return False
    first, second = one.detection, other.detection
    if first and second and first.name != second.name:
        return False
    if first and second and first.lift and second.lift:
        slack = _SAME_PLACE_M + _SAME_PLACE_SHARE * max(first.lift.range, second.lift.range)
        width = max(first.lift.extent, second.lift.extent)
        return math.dist(first.lift.position, second.lift.position) < slack + width / 2
    words, others = (set(re.findall(r"\w+", s.what.lower())) - _FILLER for s in (one, other))
    return len(words & others) >= _SAME_WORDS_SHARE * max(min(len(words), len(others)), 1)


def file_sightings(leads: list[Sighting], seen: tuple[Sighting, ...], step: int) -> None:
    """Add the sightings for legs after leg number `step`. Of two of one thing, keep the nearer."""
    earlier = len(leads)
    for sighting in seen:
        if sighting.step <= step:
            continue
        twins = (
            index
            for index, lead in enumerate(leads)
            if same_thing(lead, sighting)
            and not (index >= earlier and _one_picture(lead, sighting))
        )
        twin = next(twins, None)
        if twin is None:
            if sum(lead.step == sighting.step for lead in leads) < _MOST_LEADS:
                leads.append(sighting)
        elif _range(sighting) < _range(leads[twin]):
            leads[twin] = sighting


def _one_picture(one: Sighting, other: Sighting) -> bool:
    """Two boxes in one picture are two things, however close they stand."""
    first, second = one.detection, other.detection
    return bool(
        first and second and first.image_index == second.image_index and first.box != second.box
    )


def _range(sighting: Sighting) -> float:
    lift = sighting.detection.lift if sighting.detection else None
    return lift.range if lift else math.inf
