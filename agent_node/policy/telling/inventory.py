"""Lists of things: those in a room, those on or by another, and those that a look has shown."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from agent_node.objects.photos import photo_of
from agent_node.objects.track import Track
from agent_node.place.names import find_name
from agent_node.policy.need import Need
from agent_node.policy.telling import whereabouts
from agent_node.policy.telling.known import Known
from agent_node.policy.telling.telling import Telling, age_of
from agent_node.reference_resolution import named
from agent_node.reference_resolution.choice import Option
from agent_node.reference_resolution.explanations import support_of
from agent_node.reference_resolution.gazetteer import NEAR_M, noun_of
from agent_node.rooms.layout import front_of
from sightline.instruction import Constraint
from sightline.language.prose import counted, listed, plural
from sightline.views import View

_MOST_NOUNS = 20
_EDGE_M = 0.5  # a room's outline may go round a thing that stands against its wall
_OVER_M = 0.1
_FITTINGS = ("window", "door", "doorway", "frame", "column", "pillar", "curtain", "blind")
_WORDS = {"in": "in", "on": "on", "near": "near", "below": "under", "above": "above"}


def contents(known: Known, leg: Constraint) -> Telling:
    """Afresh, it lists only what this mission has seen."""
    now, (phrase,) = known.now, leg.phrases
    if not (options := known.meanings(phrase)):
        return whereabouts.unknown(known, phrase)
    title, doubts = whereabouts.title_of(known, phrase, options)
    if leg.afresh and any(done.state == "missed" for done in now.ctx.done):
        return Telling.unknown(f"I could not get to {title}", Need("blocked", "it was not reached"))
    where, things = f"{_WORDS[leg.relation or 'in']} {title}", _held_by(known, leg, options[0])
    missed = [thing for thing in things if leg.afresh and age_of(now, thing) is not None]
    things = [thing for thing in things if thing not in missed]
    if not (things or leg.afresh):
        doubt = Need("search_incomplete", "nothing is remembered there, which proves little")
        return Telling.unknown(f"I remember nothing {where}", doubt)
    said = _account(known, things, f"I {'saw' if leg.afresh else 'know of'}", f" {where}")
    if missed:
        said.append(f"I remember {_inventory(missed)} there too, which I did not see this time")
    said.append("there may be things that I did not notice")
    return Telling(said, _chief_first(things), doubts, meant=options[0])


def in_view(known: Known, views: Sequence[View]) -> Telling:
    """What the model has listed in one look."""
    pictures = {(view.look, view.image_index) for view in views}
    things = [t for t in known.words.things if t.thing and not pictures.isdisjoint(t.thing.looks)]
    said = _account(known, things, "I can see")
    if where := known.words.of_point(known.now.pose.xy):
        said.append(f"I am {where}")
    of = "the view" if len(views) == 1 else "the view round the robot"
    return Telling(said, _chief_first(things), photos=[photo_of(view, of) for view in views])


def _held_by(known: Known, leg: Constraint, holder: Option) -> list[Track]:
    now, words, layout = known.now, known.words, known.now.ctx.layout()
    if holder.things:
        return _about(known, leg, holder.things[0])
    if leg.phrases[0].is_named:
        name = find_name(layout.names, leg.phrases[0])
        floor = named.floor_of(name, layout, whole_room=leg.relation == "in")
        floor = floor.buffer(NEAR_M) if leg.relation == "near" and name.region else floor
        return [t for t in words.around(floor, _EDGE_M) if named.holds(floor, t, now.costmap)]
    assert holder.region is not None
    near = words.around(holder.region, _EDGE_M)
    rooms = layout.plan.at(np.reshape([*map(front_of, near)], (-1, 2)))
    inside = rooms == layout.plan.at(holder.position[:2])
    return [near[index] for index in np.flatnonzero(inside)]


def _about(known: Known, leg: Constraint, thing: Track) -> list[Track]:
    near = known.words.beside(thing)
    on_it = [other for other in near if support_of(other, [thing])]
    if leg.relation in ("on", "near"):
        return on_it if leg.relation == "on" else [other for other in near if other not in on_it]
    over = [t for t in known.words.beside(thing, _OVER_M) if t not in on_it]
    if leg.relation == "above":
        return [other for other in over if other.bottom > thing.top]
    return [
        t for t in over if t.top < thing.top and thing.footprint.intersects(t.footprint.centroid)
    ]


def _account(known: Known, things: Sequence[Track], lead: str, where: str = "") -> list[str]:
    """With a `where`, it is no account of one look, and the things in doubt are told apart."""
    if not things:
        return [f"{lead} nothing that I could name{where}"]
    least = known.now.ctx.settings.sensor.done_belief * bool(where)
    sure, doubted = ([t for t in things if (t.belief >= least) == side] for side in (True, False))
    if not (sure and doubted):
        return [f"{lead} {'what may be ' * bool(doubted)}{_inventory(things)}{where}"]
    return [f"{lead} {_inventory(sure)}{where}", f"there may also be {_inventory(doubted, sure)}"]


def _inventory(things: Sequence[Track], told: Sequence[Track] = ()) -> str:
    """Such as "a table, 4 more chairs and a vase", with the chief first."""
    counts = list(Counter(map(noun_of, sorted(things, key=_rank))).items())
    again = set(map(noun_of, told))
    items = [
        f"{count} more {plural(noun) if count > 1 else noun}"
        if noun in again
        else counted(count, noun)
        for noun, count in counts[:_MOST_NOUNS]
    ]
    rest = sum(count for _, count in counts[_MOST_NOUNS:])
    return listed([*items, counted(rest, "smaller thing")] if rest else items)


def _chief_first(things: Sequence[Track]) -> list[Track]:
    """The best of each noun, and then the rest."""
    ranked = sorted(things, key=_rank)
    firsts = {noun_of(thing): thing for thing in reversed(ranked)}.values()
    return sorted(ranked, key=lambda thing: thing not in firsts)


def _rank(thing: Track) -> tuple[bool, float]:
    """Large things first, but for those that are only a part of the room."""
    return noun_of(thing).rpartition(" ")[2] in _FITTINGS, -thing.size * thing.belief
