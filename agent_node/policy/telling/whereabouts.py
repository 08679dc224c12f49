"""Where a thing, a room, a name or the robot itself is, and which of several is nearer."""

import re
from collections.abc import Sequence
from dataclasses import replace

import shapely

from agent_node.objects.extent import box_of
from agent_node.objects.photos import photo_of
from agent_node.place.names import find_name
from agent_node.policy.need import Need
from agent_node.policy.telling.known import Distance, Known
from agent_node.policy.telling.telling import Telling
from agent_node.reference_resolution.asked_room import SURE_FIT
from agent_node.reference_resolution.choice import Option
from agent_node.reference_resolution.room_words import kind_of, rooms_found, says_which
from sightline.instruction import Phrase
from sightline.language.prose import listed, metres, plural
from sightline.records import Found

_MOST_TOLD = 3
_TIE_M, _TIE_SHARE = 0.5, 0.05  # the map's error, and that of a route's length


def of_things(known: Known, phrase: Phrase, options: Sequence[Option]) -> Telling:
    """`options` are those that suit the phrase, the nearest first."""
    best, told = options[0], [option.things[0] for option in options[:_MOST_TOLD]]
    where = f"{known.words.of_thing(told[0])}, {known.way_to(best)}"
    said, doubts = [f"the {phrase.name} is {where}"], known.doubts(best)
    if len(options) > 1:
        said = [f"the nearest of {len(options)} {_several(phrase)} is {where}"]
        said += (
            f"another is {known.words.of_thing(thing, in_full=False)}, {known.way_to(option)}"
            for thing, option in zip(told[1:], options[1:], strict=False)
        )
    if doubted := len(known.candidates(phrase)) - len(options):
        said.append(f"there may be {doubted} more, which I have seen less well")
    if len(options) + doubted > 1 and not (phrase.plural or phrase.indefinite):
        doubts.append(Need("rival", f"I cannot tell which is {_which(phrase)}"))
    return Telling(said, told, doubts, Found(object=box_of(told[0])), best)


def of_a_find(known: Known, option: Option | None, is_sure: bool) -> Telling:
    """Of a thing that the robot has gone to look for."""
    ctx = known.now.ctx
    gone = ["it is not where I remembered it"] * bool(ctx.place.gone_note(ctx.leg))
    if option is None:
        return Telling([f"I did not find {_to_the_asker(ctx.leg.phrases[0])}", *gone])
    (thing,) = option.things
    views = [v for v in ctx.views_of_this_leg if (v.look, v.image_index) in thing.pictures]
    photos = [photo_of(view, f"the {thing.name}", option.position) for view in views[-1:]]
    where = f"the {thing.name} is {known.words.of_thing(thing)}"
    said = where if is_sure else f"I am not sure, but I think that {where}"
    return Telling([said, *gone], [thing], photos=photos)


def of_a_place(known: Known, phrase: Phrase, options: Sequence[Option]) -> Telling:
    """Of a room, or of a user's name."""
    best, words, layout = options[0], known.words, known.now.ctx.layout()
    name = find_name(layout.names, phrase) if phrase.is_named else None
    title, doubts = title_of(known, phrase, options)
    where = words.next_door(best.region) if best.region else words.of_point(best.position[:2], name)
    where = ", ".join(filter(None, [where, str(known.way_to(best))]))
    is_inside = best.region and shapely.contains_xy(best.region, *known.now.pose.xy)
    said = [f"I am in {phrase.text}" if is_inside else f"{title} is {where}"]
    room = int(layout.plan.at(best.position[:2]))
    telling = [] if name else layout.telling(room, kind_of(phrase))
    telling = list({thing.name: thing for thing in reversed(telling)}.values())[::-1][:_MOST_TOLD]
    if telling:
        said.append(f"I know it by its {listed([thing.name for thing in telling])}")
    return Telling(said, telling, doubts, meant=best)


def title_of(known: Known, phrase: Phrase, options: Sequence[Option]) -> tuple[str, list[Need]]:
    """What to call the first of those that a phrase may mean, and any doubt that it is the one."""
    best, doubts = options[0], known.doubts(options[0])
    if phrase.is_named:
        return find_name(known.now.ctx.layout().names, phrase).name, doubts
    if phrase.is_room and best.fit < SURE_FIT:
        doubts.append(
            Need("poor_fit", f"that room is only {best.fit:.0%} likely to be {phrase.text}")
        )
    rivals = [one for one in options if phrase.is_thing or one.fit >= SURE_FIT]
    if len(rivals) <= 1 or (phrase.is_room and says_which(phrase)):
        return _to_the_asker(phrase), doubts
    if not (phrase.plural or phrase.indefinite):
        doubts.append(Need("rival", f"there are {len(rivals)} {plural(phrase.noun)}"))
    return f"the nearest {phrase.name}", doubts


def unknown(known: Known, phrase: Phrase) -> Telling:
    if phrase.is_room:
        why = f"no such room was recognised ({rooms_found(known.now.ctx.layout())})"
        return Telling.unknown(
            f"I do not know where {_to_the_asker(phrase)} is", Need("unknown_room", why)
        )
    if known.meanings(phrase):
        doubt = Need("unjudged_word", "nothing has judged how it looks")
        return Telling.unknown(f"I cannot tell which {phrase.noun} that is", doubt)
    doubt = Need("not_found", "nothing like it is known")
    did_not = "did not find" if known.now.ctx.leg.afresh else "do not remember seeing"
    return Telling.unknown(f"I {did_not} {_to_the_asker(phrase)}", doubt)


def of_the_robot(known: Known) -> Telling:
    pose = known.now.pose
    where, spot = known.words.of_point(pose.xy), f"at ({pose.x:.1f}, {pose.y:.1f}) on the map"
    said = [f"I am {where}", f"that is {spot}"] if where else [f"I am {spot}", "I know no more"]
    return Telling(said, meant=Option((), 1.0, 1.0, 1.0, pose=pose))


def nearer(known: Known, phrases: Sequence[Phrase], farthest: bool) -> Telling:
    """By route, unless there is none to one of them."""
    meanings = [known.meanings(phrase) for phrase in phrases]
    for phrase, options in zip(phrases, meanings, strict=True):
        if not options:
            return unknown(known, phrase)
    titles = [title_of(known, *pair) for pair in zip(phrases, meanings, strict=True)]
    doubts = [doubt for _, own in titles for doubt in own if doubt.code != "rival"]
    ways, doubt = _comparable(known, [options[0] for options in meanings])
    order = sorted(range(len(ways)), key=lambda n: ways[n].metres, reverse=farthest)
    (first, second), lengths = order[:2], [ways[n].metres for n in order]
    word = ("farthe" if farthest else "neare") + ("r" if len(order) == 2 else "st")
    one, other = (titles[n][0].replace("the nearest ", "the ") for n in (first, second))
    verdict = f"{one} is {'the ' * (len(order) > 2)}{word}"
    if abs(lengths[0] - lengths[1]) < max(_TIE_M, _TIE_SHARE * lengths[0]):
        verdict = f"{one} and {other} are about equally far"
    how = "by route" if ways[first].is_route else "in a straight line"
    spans = [f"{metres(ways[n].metres)} to {titles[n][0]}" for n in order]
    said = [verdict, f"{how}, it is {listed(spans)}"]
    best, things = meanings[first][0], [t for n in order for t in meanings[n][0].things]
    if best.things:
        said.append(f"that {phrases[first].name} is {known.words.of_thing(best.things[0])}")
    return Telling(said, things, [*doubts, *doubt], meant=best)


def _comparable(known: Known, options: Sequence[Option]) -> tuple[list[Distance], list[Need]]:
    ways = [known.way_to(option) for option in options]
    if all(way.is_route for way in ways):
        guessed = Need("unseen_floor", "a route crosses floor that was not seen")
        return ways, [guessed] * any(way.is_guessed for way in ways)
    here = shapely.Point(known.now.costmap.start)
    lines = [here.distance(one.region or shapely.Point(one.position[:2])) for one in options]
    ways = [replace(way, metres=m, is_route=False) for way, m in zip(ways, lines, strict=True)]
    has_map = bool(known.now.costmap.known.any())
    return ways, [Need("blocked", "no route to one of them is known")] * has_map


def _several(phrase: Phrase) -> str:
    """The plural of its noun, with the words that describe it."""
    nouns = " ".join([*phrase.attributes, plural(phrase.noun)])
    is_placed = phrase.relations or phrase.room or phrase.qualifier or phrase.picks
    return f"such {nouns}" if is_placed else nouns


def _to_the_asker(phrase: Phrase) -> str:
    return re.sub(r"^(my|our) ", "your ", phrase.text)


def _which(phrase: Phrase) -> str:
    return "yours" if _to_the_asker(phrase) != phrase.text else "meant"
