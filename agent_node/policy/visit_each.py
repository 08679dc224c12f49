"""A leg that visits every instance. The policy pursues one at a time, as it would for a `goto`."""

from agent_node.objects.track import BELIEVED, Track
from agent_node.policy import completeness
from agent_node.policy.actions import CloseLeg, Stand
from agent_node.policy.assessment import Assessment
from agent_node.policy.need import Need, codes_of, doubts_in
from agent_node.reference_resolution.explanations import listed_places
from sightline.records import LegReport

_STAY_S = 1.0


def after_visit(now: Assessment, report: LegReport) -> Stand | CloseLeg:
    """Take the report on one instance, and go on, or close the leg with the count."""
    visits, visited = now.tried.visits, now.ctx.leg_state.binding
    if visited:
        visits[visited.things[0]] = report
        if not now.over_budget and len(_reached(visits)) != now.ctx.leg.phrases[0].count:
            return Stand(report.reason, _STAY_S, report, things=visited.things)
    return CloseLeg.of(_report(now, visits))


def _reached(visits: dict[Track, LegReport]) -> list[Track]:
    return [t for t, visit in visits.items() if t.belief > BELIEVED and visit.state != "missed"]


def _report(now: Assessment, visits: dict[Track, LegReport]) -> LegReport:
    leg, reached = now.ctx.leg, _reached(visits)
    phrase, found = leg.phrases[0], [thing for thing in visits if thing.belief > BELIEVED]
    counted = len(reached) == phrase.count
    faults = {
        Need("not_found", "none was seen"): not found,
        Need("blocked", f"{len(found) - len(reached)} could not be reached"): found != reached,
        Need("not_found", f"{phrase.count} were asked for"): len(reached) < (phrase.count or 0),
        Need("cut_short", completeness.cut_short(now)): now.over_budget and not counted,
    }
    missed = [fault for fault, holds in faults.items() if holds]
    # Boxes with no depth are placed where their bearings cross, as those of two things may.
    unsure = sum(visits[t].state == "unsure" or t.latest.lift.inferred for t in reached)
    needs = missed + [Need("undecided", f"{unsure} of them in doubt")] * bool(unsure)
    needs += () if counted else completeness.needs(now)
    places = listed_places([thing.centre for thing in reached])
    count = f'visited {len(reached)} of the {len(found)} found for "{phrase.name}"{places}'
    return LegReport(
        kind=leg.kind,
        text=leg.text,
        state="missed" if missed else "unsure" if codes_of(needs) else "done",
        reason="; ".join([count, *doubts_in(needs)]),
        doubts=codes_of(needs),
        position=visits[reached[-1]].position if reached else None,
    )
