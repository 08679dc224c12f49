"""A wait that the instruction asks for is added to the mission's time."""

from collections.abc import Iterable

from sightline.instruction import Constraint
from sightline.settings.mission import MissionSettings


def time_limit_s(limits: MissionSettings, legs: Iterable[Constraint]) -> float:
    """Give only the legs that have begun, or a search would use up a later wait's time."""
    return limits.time_limit_s + sum(leg.seconds or 0.0 for leg in legs)
