"""The looks of a leg that may turn the robot, and may not drive it."""

from collections.abc import Iterator
from dataclasses import replace

from agent_node.policy.actions import Look
from agent_node.policy.agenda import Agenda
from agent_node.policy.arbiter import Offer
from agent_node.reference_resolution.choice import is_fair
from sightline.geometry import bearing


def offers(agenda: Agenda) -> Iterator[Offer]:
    """Towards what it is taken to mean; and all round, if that does not show."""
    now, best = agenda.now, agenda.now.best
    if now.ctx.pending.looks:
        yield Offer.free(agenda.wait())
    if now.over_budget or not (now.may_call and any(need.code for need in agenda.needs)):
        return
    looks = [one.action for one in now.tried.finished("search", "evidence")]
    if best and best.things and not any(look.things == best.things for look in looks):
        reason = f"{now.summary}; looking that way"
        look = Look.toward(reason, bearing(now.pose.xy, best.position[:2]), best.things)
        yield Offer.free(replace(look, purpose="evidence"))
    shows = best and is_fair(best) and all(now.ctx.leg_number in t.asked_in for t in best.things)
    if not (shows or any(isinstance(look, Look) and look.whole for look in looks)):
        yield Offer.free(Look.all_round(f"{now.summary}; looking all round"))
