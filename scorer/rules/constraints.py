"""The rules: six marks, shared among an instruction's constraints."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from scorer.rules.legs import is_final, why_not_judged
from scorer.rules.scenes import Scene
from scorer.rules.targets import (
    ClosestApproach,
    ExitTarget,
    GapTarget,
    GateTarget,
    Ids,
    RoomTarget,
    Target,
    sample,
    target_for,
    targets_of,
)
from sightline.errors import InputError
from sightline.formats.trajectory import as_points
from sightline.geometry import Array, Point
from sightline.instruction import Instruction, Kind

FULL_MARKS = 6.0
TAU_M = 1.25
PASS_MARGIN_M = 0.25
IN_GAP_M = 0.5  # from the line between two things, for a stop to be between them
NEAR_MISS_M = 0.5

Pins = tuple[tuple[Ids, ...], ...]  # for each constraint, the targets that count
Verdict = Literal[
    "met",
    "too far",
    "not crossed",
    "outside",
    "not left",
    "behind a wall",
    "out of order",
    "kept clear",
    "entered",
    "no leg met",
    "unscored",
    "not judged",
]
_UNMET: dict[type, Verdict] = {
    GateTarget: "not crossed",
    RoomTarget: "outside",
    ExitTarget: "not left",
}


@dataclass(frozen=True)
class ConstraintMark:
    """How one constraint went, on one reading."""

    verdict: Verdict
    ids: Ids = ()  # the instance that earned it, or else the one that decided against it
    distance: float | None = None  # to the footprint, or to the gate
    limit: float | None = None  # the tolerance that applied; a gate or a room has none
    at: Point | None = None  # where on the path that was measured

    @property
    def ok(self) -> bool:
        return self.verdict in ("met", "kept clear")

    @property
    def miss(self) -> float | None:
        """By how much a leg fell short, where distance is what it lacked."""
        if self.verdict not in ("too far", "not crossed", "outside") or self.distance is None:
            return None
        return self.distance - (self.limit or 0.0)


@dataclass(frozen=True)
class Marking:
    """A mark for each constraint, legs first."""

    marks: tuple[ConstraintMark, ...]

    @property
    def score(self) -> float:
        judged = [mark.ok for mark in self.marks if mark.verdict != "not judged"]
        return FULL_MARKS * sum(judged) / max(len(judged), 1)


def score_trajectory(
    path: ArrayLike,
    scene: Scene,
    instruction: Instruction,
    pin: Pins | None = None,
    tau: float = TAU_M,
) -> Marking:
    """Score points (n, 2+): strictly with a `pin`, and else on any instance of each label."""
    return Judge(path, scene, instruction, tau).read(pin or any_instance(scene, instruction), tau)


def any_instance(scene: Scene, instruction: Instruction) -> Pins:
    return tuple(
        () if why_not_judged(instruction, index) else tuple(t.ids for t in targets_of(c, scene))
        for index, c in enumerate(instruction.constraints)
    )


def tolerance(kind: Kind, thing: Target, tau: float, through: bool) -> float:
    """A room must be entered, unless it is only to be driven past."""
    if isinstance(thing, GateTarget):
        return IN_GAP_M if isinstance(thing, GapTarget) else 0.0
    if kind == "pass_near" and not (through and isinstance(thing, RoomTarget)):
        return tau + PASS_MARGIN_M
    if isinstance(thing, RoomTarget):
        return 0.0
    return tau + (thing.reach if kind in ("goto", "find", "visit_each") else 0.0)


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
        self._approaches: dict[tuple[type, Ids, int], ClosestApproach] = {}

    def read(self, pins: Pins, tau: float) -> Marking:
        legs = self._instruction.legs
        options = [self.options(index, pin, tau) for index, pin in enumerate(pins)]
        for n, leg in enumerate(legs):
            if any(phrase.another for phrase in leg.phrases):
                earlier = options[:n]
                options[n] = _as_another(options[n], earlier)
        times = [_times_met(options[n], leg.kind == "visit_each") for n, leg in enumerate(legs)]
        windows = _in_order(times)
        if all(legs[index].kind == "go_back" for index in windows):
            windows = {}  # or standing still would earn it
        marks = [self._leg(index, options[index], windows) for index in range(len(legs))]
        marks += [self._keep_out(choices, bool(windows)) for choices in options[len(legs) :]]
        return Marking(tuple(marks))

    def options(self, index: int, pin: Sequence[Ids], tau: float) -> list["Alternative"]:
        """Constraint `index`, measured on each of the pinned targets."""
        constraint, (x, y) = self._instruction.constraints[index], self.path[0]
        start = len(self.path) - 1 if is_final(self._instruction, index) else 0
        options = []
        for ids in pin:
            thing = target_for(constraint, ids, self._scene, (x, y))
            if constraint.kind == "avoid_near" and isinstance(thing, RoomTarget):
                # A robot that starts in it may leave.
                start = int(np.argmax(thing.approach(self.path, 0.0).plain > 0))
            key = type(thing), ids, start
            if key not in self._approaches:
                within = self._largest_tau + thing.reach + PASS_MARGIN_M + NEAR_MISS_M
                self._approaches[key] = thing.approach(self.path[start:], within)
            limit = tolerance(constraint.kind, thing, tau, constraint.through)
            options.append(Alternative(thing, limit, start, *self._approaches[key]))
        return options

    def _leg(
        self, index: int, options: list["Alternative"], met: dict[int, tuple[int, int]]
    ) -> ConstraintMark:
        kind = self._instruction.legs[index].kind
        if index in met:
            return self._met(options, met[index])
        if why_not_judged(self._instruction, index):
            return ConstraintMark("not judged")
        if kind == "visit_each":  # the one that it came least near decides
            options = sorted(options, key=lambda option: option.clear.min() - option.limit)[-1:]
        mark = self._missed(options)
        alone = kind == "go_back" and not met and mark.verdict == "out of order"
        return replace(mark, verdict="no leg met") if alone else mark

    def _met(self, options: list["Alternative"], window: tuple[int, int]) -> ConstraintMark:
        first, last = window
        start = options[0].start
        span = slice(max(first - start, 0), last - start + 1)
        best = min(options, key=lambda option: option.clear[span].min() - option.limit)
        return self._mark("met", best, best.clear, span)

    def _missed(self, options: list["Alternative"]) -> ConstraintMark:
        if not options:
            return ConstraintMark("unscored")
        best = min(options, key=lambda option: option.clear.min() - option.limit)
        short = best.clear.min() - best.limit
        if short <= 0 or (short <= NEAR_MISS_M and best.limit):
            return self._mark("too far" if short > 0 else "out of order", best, best.clear)
        best = min(options, key=lambda option: option.plain.min() - option.limit)
        if not best.limit:
            return self._mark(_UNMET[type(best.target)], best, best.plain)
        walled = best.plain.min() - best.limit <= NEAR_MISS_M
        return self._mark("behind a wall" if walled else "too far", best, best.plain)

    def _keep_out(self, options: list["Alternative"], some_leg_met: bool) -> ConstraintMark:
        if not options:
            return ConstraintMark("unscored")
        worst = min(options, key=lambda option: option.clear.min())
        if worst.clear.min() <= worst.limit:
            return self._mark("entered", worst, worst.clear)
        worst = min(options, key=lambda option: option.plain.min())
        return self._mark("kept clear" if some_leg_met else "no leg met", worst, worst.plain)

    def _mark(
        self,
        verdict: Verdict,
        option: "Alternative",
        distances: Array,
        span: slice = slice(0, None),
    ) -> ConstraintMark:
        closest = span.start + int(distances[span].argmin())
        x, y = self.path[option.start + closest]
        at = (float(x), float(y))
        return ConstraintMark(
            verdict, option.target.ids, float(distances[closest]), option.limit or None, at
        )


@dataclass(frozen=True, eq=False)
class Alternative:
    """One way to meet a constraint. The distances begin at sample `start` of the path."""

    target: Target
    limit: float
    start: int
    plain: Array
    clear: Array


def _as_another(options: list[Alternative], earlier: list[list[Alternative]]) -> list[Alternative]:
    """For "another chair": one chair cannot earn both that leg and an earlier one."""
    for own in earlier:
        met = {one.target.ids for one in own if len(_times_met([one], every=False))}
        if len(met) == 1:
            options = [one for one in options if one.target.ids not in met]
    return options


def _times_met(options: list[Alternative], every: bool) -> Array:
    """The samples at which any of the options is met; with `every`, once all have been."""
    if not options:
        return np.empty(0, dtype=int)
    each = np.array([option.clear <= option.limit for option in options])
    met = each.any(axis=0)
    if every:
        met &= np.logical_or.accumulate(each, axis=1).all(axis=0)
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
