"""A leg that visits every instance. The policy pursues one at a time, as it would for a `goto`."""

from collections.abc import Iterator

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
    needs = missed = [*_faults(now, len(found), len(reached))]
    # Boxes with no depth are placed where their bearings cross, as those of two things may.
    if unsure := sum(visits[t].state == "unsure" or t.best.lift.inferred for t in reached):
        needs = [*needs, Need("undecided", f"{unsure} of them in doubt")]
    if len(reached) != phrase.count:
        needs = [*needs, *completeness.needs(now)]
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


def _faults(now: Assessment, found: int, reached: int) -> Iterator[Need]:
    asked = now.ctx.leg.phrases[0].count
    if not found:
        yield Need("not_found", "none was seen")
    if reached < found:
        yield Need("blocked", f"{found - reached} could not be reached")
    if reached < (asked or 0):
        yield Need("not_found", f"{asked} were asked for")
    if now.over_budget and reached != asked:
        yield Need("cut_short", completeness.cut_short(now))
