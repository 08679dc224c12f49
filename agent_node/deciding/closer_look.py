"""The looks and crop checks that make sure of a thing, once the leg is taken to mean it."""

from agent_node.deciding.grounds import BEYOND_DOUBT, SURE
from agent_node.deciding.leg import Attempt
from agent_node.deciding.moment import LIKELY, MOST_EXTRA_LOOKS, Moment
from agent_node.deciding.plan import Await, Check, Look, Travel
from agent_node.deciding.search import next_best_view
from agent_node.deciding.view_gain import Interests
from agent_node.resolving.choice import Option
from sightline.geometry import bearing

MOST_CLOSE_LOOKS = 4  # in one leg, at one thing or gap


def check(moment: Moment, option: Option | None, arrived: bool) -> Check | None:
    """Ask about the doubted things that a recent look shows.

    Before the drive, only about one that is likely, and plain to see. A landmark is worth a
    call of its own only while the answer is open.
    """
    due = moment.unchecked(option) if option and (arrived or option.confidence >= LIKELY) else []
    things = [thing for thing in due if moment.has_crop_of(thing, clear=not arrived)]
    others = moment.unchecked_anchors(below=BEYOND_DOUBT if things else SURE) if option else []
    others += moment.unchecked_keep_outs()
    things += [thing for thing in others if moment.has_crop_of(thing, clear=False)]
    things = moment.crops_for_a_call(things)
    if not (things and moment.may_call):
        return None
    moment.leg.tries.update(("check", (thing,)) for thing in things)
    names = " and the ".join(thing.name for thing in things)
    return Check(f"{moment.summary()}; asking what a crop of the {names} shows", tuple(things))


def confirm(moment: Moment, option: Option) -> Look | Travel | Await | None:
    leg, things = moment.leg, moment.unconfirmed(option)
    if not things or leg.hurried or leg.tries["confirm", option.things] >= MOST_CLOSE_LOOKS:
        return None
    reason = f"the {things[0].name} needs a close look during this leg"
    look = _try(moment, option, "confirm", moment.now.interests().confirm(things), reason)
    for thing in things if isinstance(look, Look) else ():
        thing.tried_from.append(moment.now.pose.xy)
    return look


def recheck(moment: Moment, option: Option) -> Look | Travel | Await | None:
    if not (moment.may_call and (things := moment.to_recheck(option))):
        return None
    reason = f"{moment.summary()}; the {things[0].name} needs a second clear look"
    return _try(moment, option, "recheck", moment.now.interests().recheck(things), reason)


def measure(moment: Moment, option: Option) -> Look | Travel | Await | None:
    if not (moment.may_call and (things := moment.to_measure(option))):
        return None
    reason = f"{moment.summary()}; its size needs a look from another side"
    return _try(moment, option, "measure", moment.now.interests().go_round(things), reason)


def last_look(moment: Moment, option: Option) -> Look | None:
    """Face a thing that has only been boxed from afar. If it does not show, doubt it."""
    counts = moment.ctx.settings.sensor.unconfirmed_log_odds > 0
    if len(option.things) != 1 or moment.leg.hurried or not (counts and moment.may_call):
        return None
    (thing,) = option.things
    if thing.confirmed_in or thing.sought or moment.awaits_news_of([thing]):
        return None
    thing.sought = True
    reason = f"the {thing.name} has been boxed only from afar"
    return Look.toward(reason, bearing(moment.now.pose.xy, thing.centre))


def _try(
    moment: Moment, option: Option, attempt: Attempt, interests: Interests, reason: str
) -> Look | Travel | Await | None:
    moment.leg.tries[attempt, option.things] += 1
    if (
        attempt != "confirm"
        and moment.leg.tries[attempt, option.things] > MOST_EXTRA_LOOKS[attempt]
    ):
        return None
    return next_best_view(moment, interests, reason, exact=True)
