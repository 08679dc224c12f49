"""Questions: the search for a count, and each kind's answer, as a record and in words."""

import math

from agent_node.deciding import grounds, searched, verdict
from agent_node.deciding.moment import Moment
from agent_node.deciding.plan import Await, Check, CloseLeg, Look, Travel
from agent_node.deciding.search import next_best_view
from agent_node.deciding.tally import Tally
from agent_node.objects.extent import oriented_box
from agent_node.objects.track import Track
from agent_node.resolving.instead import found_instead, whereabouts
from sightline.geometry import Point
from sightline.records import Counted, Found, LegReport, YesOrNo

_AIMED_AT_M = 3.0  # a look from this near a doubted thing is one of its own
_LISTED = 8


def note_guess(moment: Moment) -> None:
    """Keep the best answer so far, in case the mission is cut short."""
    ctx, leg, kind = moment.ctx, moment.leg, moment.ctx.leg.kind
    if kind == "find":
        thing = leg.binding.things[0] if leg.binding and leg.binding.things else None
        ctx.guess = Found(object=oriented_box(thing)) if thing and thing.pictures else None
        leg.account = f"so far, {moment.summary()}; {searched.account(moment)}"
    elif kind in ("count", "exists"):
        boxes = tuple(one.box for one in Tally.of(moment).counted)
        ctx.guess = Counted(count=len(boxes), objects=boxes)
        if kind == "exists":
            ctx.guess = YesOrNo(yes=len(boxes) >= _few(moment))
        leg.account = f"{moment.summary()}; {searched.account(moment)}"


def with_whereabouts(moment: Moment, close: CloseLeg) -> CloseLeg:
    """The end of a `find`. A thing that could not be reached is an answer, and a poor guess not."""
    best, guess, report = moment.leg.binding, moment.ctx.guess, close.report
    if best is None or guess is None:
        return close
    where = whereabouts(best.things[0], moment.ctx.memory, moment.ctx.track[0])
    report = report.model_copy(update={"reason": f"{report.reason}; {where}"})
    return CloseLeg(report, None if verdict.is_hopeless(best) else guess)


def next_step(moment: Moment) -> Look | Travel | Check | Await | CloseLeg:
    """Look until little could be unseen, and nothing seen is in doubt."""
    tally = Tally.of(moment)
    if searched.cut_short(moment) or _proof(moment, tally):
        return _close(moment, tally)
    if check := _check(moment, tally):
        return check
    interests = tally.add_doubts(moment.now.interests())
    if searched.unseen(moment) > searched.LITTLE_UNSEEN:
        interests.add(tally.choice)
    if (look := next_best_view(moment, interests, moment.summary())) is None:
        return _close(moment, tally)
    if isinstance(look, Await):
        return look
    spot = tuple(look.route[-1]) if isinstance(look, Travel) else moment.now.pose.xy
    for thing in dict.fromkeys([*tally.doubted(), *tally.to_go_round()]):
        near = math.dist(spot, thing.centre) < _AIMED_AT_M + thing.radius
        moment.leg.tries["recheck", (thing,)] += near
    return look


def _few(moment: Moment) -> int:
    """How many make it a yes: "are there two chairs?"."""
    return moment.ctx.leg.phrases[0].count or 1


def _proof(moment: Moment, tally: Tally) -> list[Track]:
    """The things that make it a yes, once they and the landmarks lack nothing that a look gives."""
    if moment.ctx.leg.kind != "exists" or grounds.of_landmarks(moment.now):
        return []
    settled = [thing for thing in tally.tracks if not tally.lacks(thing)]
    return settled if len(settled) >= _few(moment) else []


def _check(moment: Moment, tally: Tally) -> Check | None:
    """Crops of the things that a recent look leaves in doubt."""
    doubted = grounds.wanting(tally.all_lacks(), "crop")
    things = moment.crops_for_a_call([t for t in doubted if moment.has_crop_of(t, clear=False)])
    moment.leg.tries.update(("check", (thing,)) for thing in things)
    return Check(f"{moment.summary()}; asking what crops show", tuple(things)) if things else None


def _close(moment: Moment, tally: Tally) -> Await | CloseLeg:
    proof = _proof(moment, tally)
    if moment.ctx.awaited.asked and not proof:
        return moment.wait()
    leg, counted = moment.ctx.leg, tally.tracks
    phrase, is_yes = leg.phrases[0], leg.kind == "exists" and len(counted) >= _few(moment)
    # More things, seen or unseen, would change a count or a no, and could not undo a yes.
    incomplete = [] if is_yes else searched.doubts(moment)
    why = doubts(moment, tally, proof, is_yes) + incomplete
    is_answer = not (incomplete or (why and (leg.kind == "exists" or not counted)))
    places = listed_places([one.place for one in tally.counted])
    said = f'{len(counted)} found for "{phrase.text}"{places}'
    if not is_answer:
        said = f"not known: {said}"
    elif leg.kind == "exists":
        said = f"{'yes' if is_yes else 'no'}: {said}"
    instead = found_instead(phrase, moment.ctx.memory) if phrase.relations and not counted else ""
    account = "" if proof else searched.account(moment)
    report = LegReport(
        kind=leg.kind,
        text=leg.text,
        state="unsure" if why else "done",
        reason="; ".join(filter(None, [said, instead, *why, account])),
        position=(proof or counted)[0].position if leg.kind == "exists" and counted else None,
    )
    return CloseLeg(report, moment.ctx.guess if is_answer else None)


def doubts(moment: Moment, tally: Tally, proof: list[Track], is_yes: bool) -> list[str]:
    """About the things that were seen."""
    now, why = moment.now, []
    things = proof or (tally.tracks if is_yes or moment.ctx.leg.kind == "count" else [])
    if lacking := [lacks for thing in things if (lacks := tally.lacks(thing))]:
        why.append(f"{len(lacking)} of them in doubt, as {lacking[0][0].doubt}")
    if not is_yes and (undecided := tally.undecided()):
        places = listed_places([thing.centre for thing in undecided])
        why.append(f"{len(undecided)} more could not be ruled out{places}")
    elif not tally.tracks and (none := tally.chance_of_none()) < verdict.DONE_CONFIDENCE:
        why.append(f"there is a {1 - none:.0%} chance that one of those seen suits the words")
    if things:
        why += [lack.doubt for lack in grounds.of_landmarks(now)]
        why += grounds.unjudged(now, [*things, *grounds.landmarks(now)])
    return why


def listed_places(places: list[Point]) -> str:
    listed = ", ".join(f"({x:.1f}, {y:.1f})" for x, y in places[:_LISTED])
    return f", at {listed}{', ...' * (len(places) > _LISTED)}" if places else ""
