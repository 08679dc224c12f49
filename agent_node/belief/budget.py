"""Each leg's share of a mission's time and model calls."""

from collections.abc import Sequence
from dataclasses import dataclass

from sightline.instruction import TOURS, Constraint
from sightline.settings.mission import MissionSettings

# Of each limit, kept for a later leg: one that still needs a search, and one that does not.
_SEARCH_RESERVE, _DRIVE_RESERVE = 0.17, 0.07
_MOST_RESERVE = 0.5  # of what was left when this leg began
_FINISH_S = 35.0  # to finish a leg, on top of the drive and one call
_MOST_FINISH_SHARE = 0.15  # of the time limit


@dataclass(frozen=True)
class Spent:
    """What the mission has used up."""

    seconds: float = 0.0
    calls: int = 0
    call_seconds: float = 0.0  # of a typical call


@dataclass(frozen=True)
class Budget:
    """What a leg may still use before it must finish. What it leaves goes to the legs after it."""

    seconds: float
    calls: float

    @classmethod
    def of(
        cls, spent: Spent, at_start: Spent, limit_s: float, most_calls: int, found: list[bool]
    ) -> "Budget":
        """`found` says, of each later leg, whether its things have been seen."""
        reserve = _SEARCH_RESERVE * found.count(False) + _DRIVE_RESERVE * found.count(True)

        def share(limit: float, used_at_start: float) -> float:
            return limit - min(reserve * limit, _MOST_RESERVE * (limit - used_at_start))

        margin = min(spent.call_seconds + _FINISH_S, _MOST_FINISH_SHARE * limit_s)
        seconds = share(limit_s, at_start.seconds) - margin - spent.seconds
        return cls(seconds, share(most_calls, at_start.calls) - spent.calls)


def time_limit_s(limits: MissionSettings, legs: Sequence[Constraint]) -> float:
    """For the legs that have begun, so that no search uses a later wait's or tour's time."""
    own = (leg.seconds or limits.tour_limit_s * (leg.kind in TOURS) for leg in legs)
    return limits.time_limit_s * _has_an_errand(legs) + sum(own)


def call_limit(limits: MissionSettings, legs: Sequence[Constraint]) -> int:
    tours = sum(leg.kind in TOURS for leg in legs)
    return limits.max_model_calls * _has_an_errand(legs) + limits.tour_model_calls * tours


def _has_an_errand(legs: Sequence[Constraint]) -> bool:
    """Each tour has limits of its own, and all other legs share one."""
    return not (legs and all(leg.kind in TOURS for leg in legs))
