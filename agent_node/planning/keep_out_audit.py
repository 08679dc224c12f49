"""Whether the keep-outs held: the driven track, checked against all that has been learnt.

A zone is drawn wide, since to cross it cannot be undone. The audit goes by the best estimate of
the thing itself, so that it raises no alarm for a track that only cut that margin.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from agent_node.mapping.layers import Layers
from agent_node.planning.keep_outs import KeepOut, bars_all, missing_radius
from agent_node.planning.thing_outline import likely_outline, on_its_side
from sightline.geometry import Array, Point
from sightline.instruction import Constraint
from sightline.records import KeepOutReport, KeepOutState
from sightline.settings import Settings

_LIKELY = 0.5  # with this chance of having entered it, the robot says that it has
_PLAUSIBLE = 0.3  # a zone with less chance is not taken for the keep-out,
_POSSIBLE = 0.015  # unless none is proven, and the robot has been in it
_LEAST_LEAD = 0.5  # a thing with less may well be a lookalike, and raises no alarm
_SURE = 0.9  # with less, the one that was meant may be another, never seen
_WORTH_SAYING = 0.05  # the chance of having passed an unseen one of a plural
_MOST_DOUBT = 0.2  # with more, it is not `kept`, as an arrival with as much is not `done`
_RIM_M = 0.05  # the track may graze a zone by this much
_OUTLINE_ERROR_M, _LYING_ERROR_M = 0.05, 0.2  # the map does not show where a rug ends
_ON_THE_LINE_M = 0.1  # of a gap


class _Incursion(NamedTuple):
    zone: KeepOut
    how: str
    is_sure: bool  # it went deeper than the outline may be wrong by


class KeepOutAudit:
    def __init__(self, constraints: Sequence[Constraint], settings: Settings) -> None:
        self._settings = settings
        self._reports = {constraint: _judge(constraint, [], []) for constraint in constraints}
        self._track: Sequence[Point] = ()
        self._settled: set[Constraint] = set()

    def reports(
        self,
        zones: Sequence[KeepOut],
        track: Sequence[Point],
        floor: Layers,
        passed_unseen: Mapping[Constraint, float],
    ) -> tuple[KeepOutReport, ...]:
        """A new `track`, as after a jump in localisation, undoes no entry made on the old one."""
        if track is not self._track:
            self._track = track
            self._settled = {c for c, report in self._reports.items() if report.state == "entered"}
        for constraint in self._reports.keys() - self._settled:
            own = [z for z in zones if z.constraint == constraint and z.chance > _POSSIBLE]
            entries = [*filter(None, (self._entry(zone, np.array(track), floor) for zone in own))]
            self._reports[constraint] = _judge(constraint, own, entries)
        return tuple(_with_doubt(r, passed_unseen.get(c, 0.0)) for c, r in self._reports.items())

    def _entry(self, zone: KeepOut, track: Array, floor: Layers) -> _Incursion | None:
        # A zone that allowed for a rug's error would shut corridors, so the audit looks wider.
        wider = _LYING_ERROR_M * (len(zone.things) == 1 and zone.things[0].is_lying)
        inside = np.flatnonzero(shapely.contains_xy(zone.region.buffer(wider - _RIM_M), *track.T))
        if not len(inside):
            return None
        core, limit = zone.core, self._settings.mission.keep_out_m - _RIM_M
        too_large = too_small = 0.0  # by how much the outline may be
        if len(zone.things) == 1:
            core = likely_outline(zone.things[0], floor)
            too_large = max(wider, _OUTLINE_ERROR_M)
            too_small = max(wider, _OUTLINE_ERROR_M + missing_radius(zone.things[0]))
            inside = inside[on_its_side(zone.things[0], track[inside], floor)]
        elif zone.way_out:  # a room or a region, which no part of the body may be in
            limit = self._settings.robot.radius_m
        elif len(zone.constraint.phrases) == 2:
            limit = _ON_THE_LINE_M
        distances = np.asarray(shapely.distance(core, shapely.points(track[inside])))
        if not (distances < limit + too_small).any():
            return None
        x, y = track[inside[distances.argmin()]]
        how = "began inside it" if inside[0] == 0 and distances[0] < limit else "drove into it"
        if not (is_sure := bool(distances.min() < limit - too_large)):
            how = "may have grazed it"
        near = f", {distances.min():.1f} m from it" if distances.min() > _ON_THE_LINE_M else ""
        return _Incursion(zone, f"the robot {how}, and was at ({x:.1f}, {y:.1f}){near}", is_sure)


def keep_out_notes(reports: Sequence[KeepOutReport], verb: str) -> list[tuple[KeepOutState, str]]:
    """Each in words. A site may have many no-go zones, so those that were kept are only counted."""
    notes, kept = [], sum(report.is_routine for report in reports)
    for report in (report for report in reports if not report.is_routine):
        name = report.text if report.no_go else f'the keep-out "{report.text}"'
        notes.append((report.state, f"{name} {verb} {report.state}: {report.reason}".rstrip(": ")))
    return notes + ([("kept", f"no-go zones kept: {kept}")] if kept else [])


def _with_doubt(report: KeepOutReport, chance: float) -> KeepOutReport:
    """To keep clear of the rugs that were seen is not to keep clear of them all."""
    if report.state != "kept" or chance < _WORTH_SAYING:
        return report
    reason = f"of those seen; there is a {chance:.0%} chance that it passed one that was not"
    if chance > _MOST_DOUBT:
        return report.model_copy(update={"state": "unseen", "reason": f"it kept clear {reason}"})
    return report.model_copy(update={"reason": reason})


def _judge(
    constraint: Constraint, zones: list[KeepOut], entries: list[_Incursion]
) -> KeepOutReport:
    def report(state: KeepOutState, reason: str) -> KeepOutReport:
        return KeepOutReport(text=constraint.text, state=state, reason=reason)

    entries = sorted(entries, key=lambda entry: -entry.zone.chance)
    for zone, how, is_sure in entries:
        if is_sure and zone.chance >= _LIKELY and zone.lead >= _LEAST_LEAD:
            return report("entered", how if zone.firm else f"{how}, if that is the one meant")
    cleared = any(zone.is_proven for zone in zones)
    for zone, how, _ in entries:
        if zone.chance > _PLAUSIBLE or not cleared:
            doubt = "it was never located for certain; of one that it may be, "
            return report("unseen", how if zone.is_proven else doubt + how)
    return report(*_unentered(constraint, zones))


def _unentered(constraint: Constraint, zones: list[KeepOut]) -> tuple[KeepOutState, str]:
    """To have entered no zone means as much as the zones are likely to be the keep-out."""
    chance = sum(zone.chance for zone in zones)
    if chance < _LIKELY or not any(zone.chance > _PLAUSIBLE for zone in zones):
        return "unseen", "it was never located"
    if chance < _SURE and not bars_all(constraint):
        return "kept", f"if it is one that was seen, which is {chance:.0%} likely"
    return "kept", ""
