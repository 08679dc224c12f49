"""How what a place remembers loses its worth. Age counts in whole hours, so seeded runs repeat."""

from sightline.place import Remembered, RuledOut, Search

HOUR_S = 3600.0
LEAST_BELIEF = 0.2  # below this, a thing is forgotten

MOST_BELIEF = 0.93  # however sure the robot was, the thing may have been moved since
_SMALL_M = 0.5
_FURNITURE_HALF_LIFE_H, _SMALL_HALF_LIFE_H = 90 * 24, 14 * 24
_SEARCH_HALF_LIFE_H = 3 * 24
_RULED_OUT_H, _CHOSEN_H = 24, 90 * 24


def hours(then: float, now: float) -> float:
    """A clock that has been set back makes nothing younger."""
    return max(now - then, 0.0) // HOUR_S


def share_left(thing: Remembered, now: float) -> float:
    if thing.by_user:
        return 1.0
    half_life = _SMALL_HALF_LIFE_H if thing.size < _SMALL_M else _FURNITURE_HALF_LIFE_H
    return float(0.5 ** (hours(thing.seen_at, now) / half_life))


def belief_in(thing: Remembered, now: float) -> float:
    return min(thing.belief * share_left(thing, now), MOST_BELIEF)


def worth_of(search: Search, now: float) -> float:
    return float(0.5 ** (hours(search.at, now) / _SEARCH_HALF_LIFE_H))


def still_holds(ruled_out: RuledOut, now: float) -> bool:
    return hours(ruled_out.at, now) < _RULED_OUT_H


def is_worth_keeping(ruled_out: RuledOut, now: float) -> bool:
    """What was chosen is preferred for longer than its rival is barred."""
    return hours(ruled_out.at, now) < (_CHOSEN_H if ruled_out.instead else _RULED_OUT_H)
