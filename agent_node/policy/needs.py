"""All that a leg still needs. The looks that the robot takes, and its doubts, are this one list."""

from collections.abc import Iterator

from agent_node.objects.extent import ENOUGH_SIDES, sides_seen
from agent_node.objects.track import Track
from agent_node.policy import completeness, evidence, tour_report
from agent_node.policy.assessment import Assessment
from agent_node.policy.evidence import BEYOND_DOUBT, DONE_CONFIDENCE, SURE
from agent_node.policy.need import Need, Remedy
from agent_node.policy.questions.tally import Tally
from agent_node.reference_resolution.choice import LIKELY, Option

_DONE_FIT = 0.3


def needs_of(now: Assessment) -> list[Need]:
    if now.ctx.is_touring:
        needs = [*tour_report.needs(now)]
    elif now.is_a_count:
        tally = Tally(now)
        needs = [*tally.needs(), *(() if now.all_in_view else completeness.needs(now))]
        if tally.is_yes:  # more things, seen or unseen, could not undo it
            searches = (need._replace(code=None) for need in needs if need.remedy == "search")
            needs = [*tally.needs(), *(() if tally.proof else searches)]
    elif now.ctx.leg.kind == "face":
        needs = [*_from_where_it_stands(now, now.best)] if now.best else [Need("not_found")]
    else:
        needs = [*of_arrival(now, now.best)] if now.best else [Need("not_found", remedy="search")]
    worth_a_crop = [*_at_stake(now), *_doubted_keep_outs(now)] if now.ctx.uses.crops else []
    return needs + [Need(None, "", "crop", t) for t in worth_a_crop if evidence.has_crop_of(now, t)]


def _from_where_it_stands(now: Assessment, option: Option) -> Iterator[Need]:
    """For a leg that may not drive, a box from here and its crop stand for the nearer looks."""
    for need in of_arrival(now, option):
        if need.code not in ("no_close_look", "no_second_look", "no_crop"):
            yield need._replace(remedy=None)
    for thing in option.things:
        if now.ctx.leg_number not in thing.asked_in:
            yield Need("no_close_look", f"the {thing.name} does not show from here")
        elif now.ctx.uses.crops and not (thing.is_checked or evidence.is_corroborated(thing)):
            remedy: Remedy | None = "crop" if evidence.has_crop_of(now, thing) else None
            yield Need("no_crop", f"the {thing.name} is too far off to be sure of", remedy, thing)


def of_arrival(now: Assessment, option: Option) -> Iterator[Need]:
    if option.confidence < SURE:
        is_doubt = option.confidence < DONE_CONFIDENCE
        yield Need("rival" if is_doubt else None, "it may not be the one meant", "search")
    if option.fit < _DONE_FIT:
        yield Need("poor_fit", "it fits the words poorly")
    yield from evidence.of_option(now, option)
    if len(option.things) == 1:
        yield from evidence.of_landmarks(now)
    yield from evidence.unjudged(now, option.things)
    for thing in option.things if now.ctx.leg.kind == "find" else ():
        if sides_seen(thing) < ENOUGH_SIDES:
            yield Need(None, "its size needs a look from another side", "other side", thing)


def _at_stake(now: Assessment) -> Iterator[Track]:
    """Rivals and anchors while the answer is open, and an anchor that may be a box on nothing."""
    if best := now.best:
        own = () if best.is_gap else best.things  # that has a need of its own
        for track, stake in now.choice().stakes.items():
            is_doubted = best.confidence < SURE or len(track.pictures) == 1
            if track not in own and stake > 1 - SURE and is_doubted and not _is_plain(track):
                yield track


def _is_plain(thing: Track) -> bool:
    """A crop of a large box that the model was sure of would ask it the same again."""
    sure = (view for view in thing.views if view.detection.sure)
    return thing.is_checked or any(view.pixels >= view.sensor.clear_px for view in sure)


def _doubted_keep_outs(now: Assessment) -> Iterator[Track]:
    """A false one can bar the only way, or send the robot through the true one."""
    rivalled = {zone.constraint for zone in now.keep_outs if zone.chance < LIKELY}
    for zone in now.keep_outs:
        enough = BEYOND_DOUBT if zone.constraint in rivalled else SURE
        if zone.chance >= LIKELY:
            yield from (t for t in zone.things if t.belief < enough and not t.evidence.verdict)
