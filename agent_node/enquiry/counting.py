"""A count, or a yes or a no, from a place's things."""

from agent_node.enquiry.recollection import AsKnown
from agent_node.objects.extent import box_of
from agent_node.objects.naming import moves_by_itself
from agent_node.objects.track import Track
from agent_node.policy import completeness
from agent_node.policy.need import Need
from agent_node.policy.questions.answers import count_report
from agent_node.policy.questions.tally import Tally
from sightline.records import Counted, Finding, LegReport, YesOrNo


def count(now: AsKnown, is_whole: bool) -> tuple[LegReport, Finding, list[Track]]:
    """The leg's report, its best answer, and the things that were counted."""
    tally, leg = Tally(now), now.ctx.leg
    things, needs = tally.things, [*tally.needs()]
    is_denial = not tally.is_yes and (leg.kind == "exists" or not things)
    if is_denial and not is_whole:
        needs += completeness.needs(now.with_the_unseen())
        if moves_by_itself(leg.phrases[0].noun):
            needs.append(Need("search_incomplete", "a place keeps no people or pets"))
    account = "" if tally.is_yes or is_whole else completeness.account(now)
    report = count_report(tally, needs, account)
    if leg.kind == "exists":
        return report, YesOrNo(yes=tally.is_yes), things
    return report, Counted(count=len(things), objects=tuple(map(box_of, things))), things
