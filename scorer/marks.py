"""The rules: six marks, shared among an instruction's constraints."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from scorer.scenes import Scene
from scorer.targets import Approach, Gate, Ids, Target, sample, target, targets_of
from sightline.errors import InputError
from sightline.formats.trajectory import as_points
from sightline.geometry import Array, Point
from sightline.instruction import Instruction, Kind

FULL_MARKS = 6.0
TAU_M = 1.25
PASS_MARGIN_M = 0.25
NEAR_MISS_M = 0.5

Pins = tuple[tuple[Ids, ...], ...]  # for each constraint, the targets that count
Verdict = Literal[
    "met",
    "too far",
    "not crossed",
    "behind a wall",
    "out of order",
    "kept clear",
    "entered",
    "no leg met",
    "unscored",
]


@dataclass(frozen=True)
class Mark:
    """How one constraint went, on one reading."""

    verdict: Verdict
    ids: Ids = ()  # the instance that earned it, or else the one that decided against it
    distance: float | None = None  # to the footprint, or to the gate
    limit: float | None = None  # the tolerance that applied; a gate has none
    at: Point | None = None  # where on the path that was measured

    @property
    def ok(self) -> bool:
        return self.verdict in ("met", "kept clear")

    @property
    def miss(self) -> float | None:
        """By how much a leg fell short, where distance is what it lacked."""
        if self.verdict not in ("too far", "not crossed") or self.distance is None:
            return None
        return self.distance - (self.limit or 0.0)


@dataclass(frozen=True)
class Reading:
    """A mark for each constraint, legs first."""

    marks: tuple[Mark, ...]

    @property
    def score(self) -> float:
        return FULL_MARKS * sum(mark.ok for mark in self.marks) / len(self.marks)


def score_trajectory(
    path: ArrayLike,
    scene: Scene,
    instruction: Instruction,
    pin: Pins | None = None,
    tau: float = TAU_M,
) -> Reading:
    """Score points (n, 2+): strictly with a `pin`, and else on any instance of each label."""
    return Judge(path, scene, instruction, tau).read(pin or any_instance(scene, instruction), tau)


def any_instance(scene: Scene, instruction: Instruction) -> Pins:
    return tuple(tuple(t.ids for t in targets_of(c, scene)) for c in instruction.constraints)


def tolerance(kind: Kind, thing: Target, tau: float) -> float:
    if isinstance(thing, Gate):
        return 0.0
    return tau + (thing.reach if kind == "goto" else PASS_MARGIN_M if kind == "pass_near" else 0.0)


class Judge:
    """One path, measured once, to be read with any pins and any `tau` up to `largest_tau`."""

    def __init__(
        self, path: ArrayLike, scene: Scene, instruction: Instruction, largest_tau: float
    ) -> None:
        if not 0 < largest_tau < math.inf:
            raise InputError(f"tau is {largest_tau}, and must be a positive number of metres")
        try:
            self.path = sample(as_points(path))
        except ValueError as error:
            raise InputError(f"the path cannot be scored: {error}") from None
        self._scene, self._instruction, self._largest_tau = scene, instruction, largest_tau
        self._approaches: dict[tuple[Ids, int], Approach] = {}

    def read(self, pins: Pins, tau: float) -> Reading:
        count = len(self._instruction.legs)
        options = [self.options(index, pin, tau) for index, pin in enumerate(pins)]
        times = [_times_met(choices) for choices in options[:count]]
        windows = _in_order(times)
        marks = [
            self._met(options[leg], windows[leg]) if leg in windows else self._missed(options[leg])
            for leg in range(count)
        ]
        marks += [self._keep_out(choices, bool(windows)) for choices in options[count:]]
        return Reading(tuple(marks))

    def options(self, index: int, pin: Sequence[Ids], tau: float) -> list["Option"]:
        """Constraint `index`, measured on each of the pinned targets."""
        kind = self._instruction.constraints[index].kind
        final = kind == "goto" and index == len(self._instruction.legs) - 1
        start = len(self.path) - 1 if final else 0
        options = []
        for ids in pin:
            thing = target(ids, self._scene)
            if (ids, start) not in self._approaches:
                within = self._largest_tau + thing.reach + PASS_MARGIN_M + NEAR_MISS_M
                self._approaches[ids, start] = thing.approach(self.path[start:], within)
            limit = tolerance(kind, thing, tau)
            options.append(Option(thing, limit, start, *self._approaches[ids, start]))
        return options

    def _met(self, options: list["Option"], window: tuple[int, int]) -> Mark:
        first, last = window
        start = options[0].start
        span = slice(max(first - start, 0), last - start + 1)
        best = min(options, key=lambda option: option.clear[span].min() - option.limit)
        return self._mark("met", best, best.clear, span)

    def _missed(self, options: list["Option"]) -> Mark:
        if not options:
            return Mark("unscored")
        best = min(options, key=lambda option: option.clear.min() - option.limit)
        short = best.clear.min() - best.limit
        if short <= NEAR_MISS_M:
            return self._mark("too far" if short > 0 else "out of order", best, best.clear)
        best = min(options, key=lambda option: option.plain.min() - option.limit)
        if isinstance(best.target, Gate):
            return self._mark("not crossed", best, best.plain)
        walled = best.plain.min() - best.limit <= NEAR_MISS_M
        return self._mark("behind a wall" if walled else "too far", best, best.plain)

    def _keep_out(self, options: list["Option"], some_leg_met: bool) -> Mark:
        if not options:
            return Mark("unscored")
        worst = min(options, key=lambda option: option.clear.min())
        if worst.clear.min() <= worst.limit:
            return self._mark("entered", worst, worst.clear)
        worst = min(options, key=lambda option: option.plain.min())
        return self._mark("kept clear" if some_leg_met else "no leg met", worst, worst.plain)

    def _mark(
        self, verdict: Verdict, option: "Option", distances: Array, span: slice = slice(0, None)
    ) -> Mark:
        closest = span.start + int(distances[span].argmin())
        x, y = self.path[option.start + closest]
        limit = None if isinstance(option.target, Gate) else option.limit
        at = (float(x), float(y))
        return Mark(verdict, option.target.ids, float(distances[closest]), limit, at)


@dataclass(frozen=True, eq=False)
class Option:
    """One way to meet a constraint. The distances begin at sample `start` of the path."""

    target: Target
    limit: float
    start: int
    plain: Array
    clear: Array


def _times_met(options: list[Option]) -> Array:
    """The samples at which any of the options is met."""
    if not options:
        return np.empty(0, dtype=int)
    met = np.logical_or.reduce([option.clear <= option.limit for option in options])
    return np.asarray(np.flatnonzero(met) + options[0].start)


def _in_order(times: list[Array]) -> dict[int, tuple[int, int]]:
    """The most legs met in order, each with the first and last sample that could serve."""
    chains: list[list[tuple[int, int]]] = [[]]  # for each length, the one that ends soonest
    for leg, met in enumerate(times):
        for chain in chains[::-1]:
            at = np.searchsorted(met, chain[-1][1] if chain else 0)
            if at == len(met):
                continue
            longer = [*chain, (leg, int(met[at]))]
            if len(longer) == len(chains):
                chains.append(longer)
            elif longer[-1][1] < chains[len(longer)][-1][1]:
                chains[len(longer)] = longer
    windows, last = {}, math.inf
    for leg, first in reversed(chains[-1]):
        last = int(times[leg][times[leg] <= last][-1])
        windows[leg] = (first, last)
    return windows
