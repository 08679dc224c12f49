"""Each leg's share of a mission's time and model calls."""

from dataclasses import dataclass

from sightline.settings.mission import MissionSettings

_LEG_RESERVE = 0.17  # of each limit, kept for each later leg
_FINISH_S = 35.0  # to finish a leg, on top of the drive and one call
_MOST_FINISH_SHARE = 0.15  # of the time limit


@dataclass(frozen=True)
class Spent:
    """What the mission has used up."""

    seconds: float
    calls: int
    call_seconds: float  # of a typical call


def share_is_spent(
    spent: Spent, travel_s: float, later_legs: int, legs: int, limits: MissionSettings
) -> bool:
    """Whether a leg that is `travel_s` from its best guess must go now, to leave the rest theirs.

    The first leg may use most, since its search also maps the place for the rest.
    """
    share = 1 - min(_LEG_RESERVE * later_legs, later_legs / legs)
    margin = min(spent.call_seconds + _FINISH_S, _MOST_FINISH_SHARE * limits.time_limit_s)
    late = spent.seconds + travel_s + margin > limits.time_limit_s * share
    return late or spent.calls >= limits.max_model_calls * share
