"""The photos that a leg takes at its goal, and how they bear on its report."""

from collections.abc import Iterator

from agent_node.objects.track import Track
from agent_node.policy.assessment import Assessment
from agent_node.policy.need import Need
from agent_node.policy.photograph import Photograph, Snapshot

MOST_SHOTS = 3  # of one thing, each from a new spot


def shots_of(now: Assessment, things: tuple[Track, ...]) -> list[Snapshot]:
    """With no things, those of a room or a spot."""
    wanted = [thing.survivor for thing in things]
    return [
        one.shot
        for one in now.tried.attempts
        if one.shot and [thing.survivor for thing in one.action.things] == wanted
    ]


def best_shot(now: Assessment, things: tuple[Track, ...]) -> Snapshot | None:
    def rank(shot: Snapshot) -> tuple[bool, bool, float]:
        return will_do(now, shot), shot.judgement is not None, shot.shown

    return max(shots_of(now, things), key=rank, default=None)


def will_do(now: Assessment, shot: Snapshot) -> bool:
    return shot.shows_it and (shot.yes is not None or not now.ctx.leg.question)


def wants_a_shot(now: Assessment, things: tuple[Track, ...]) -> bool:
    """Whether there is none yet, or another could be better."""
    shots = shots_of(now, things)
    if not shots:
        return True
    if now.over_budget or len(shots) >= MOST_SHOTS or any(will_do(now, one) for one in shots):
        return False
    return bool(things) or shots[-1].judgement is None  # a room has no other side


def photograph(
    now: Assessment, things: tuple[Track, ...], heading: float | None, reason: str
) -> Photograph:
    leg, limit = now.ctx.leg, now.ctx.settings.mission.max_model_calls
    of = f"the {things[0].name}" if things else leg.phrases[0].text if leg.phrases else "the view"
    position = now.best.position if now.best and leg.phrases else None
    question = leg.question if now.spent.calls < limit else ""
    return Photograph(f"{now.summary}; {reason}", of, position, heading, question, things=things)


def doubts(now: Assessment, things: tuple[Track, ...]) -> Iterator[Need]:
    shot = best_shot(now, things)
    if shot is None or not shot.shows_it:
        yield Need("poor_view", "no spot was found from which most of it shows")
    if shot and now.ctx.leg.question and shot.yes is None:
        said = f'the model could not tell: "{shot.judgement.seen}"' if shot.judgement else ""
        yield Need("cannot_tell", said or "the model gave no answer about the photo")
