"""A user's word on things. It is stored apart from what was seen, and laid over that at each
change, so no mission can undo it, however old the place that it started from.
"""

import math
import re

import numpy as np
import shapely

from agent_node.mapping.occupancy import Occupancy
from agent_node.objects import hull
from agent_node.objects.denials import Denials, is_among, same_spot
from agent_node.objects.fronts import FRONT_M
from agent_node.objects.naming import moves_by_itself
from agent_node.objects.priors import Prior, prior_for_phrase
from agent_node.objects.thing import USERS_BELIEF
from sightline.errors import InputError
from sightline.geometry import Point, ahead, bearing
from sightline.grammar import ParseError, parse_phrase
from sightline.grammar.names import LONGEST
from sightline.language.labels import label_fits
from sightline.language.nouns import is_background
from sightline.place import Correction, Place, Remembered, new_id
from sightline.records import Lift, OrientedBox

_FAIR_SHARE = 0.15  # of a thing's names. The model may well call it any with more.
_UNKNOWN = Prior(0.4, 0.4, 0.9, "anywhere")
_MIDDLE_M = {"surface": 0.9, "wall": 1.4}  # the usual height of a thing that is off the floor
_MOST_SIDE_M = 0.6  # its heading is not known, so a larger guess could reach through a wall
_TO_FLOOR_M = 1.5


def corrected(place: Place) -> Place:
    """With its things as the user has said. It is the same place if they are so already."""
    told = {one.thing.id: one for one in place.corrections}
    denied, things = Denials(place.corrections).of_records(place.things), list[Remembered]()
    for thing in place.things:
        if one := told.pop(thing.id, None):
            things += [_as_told(thing, one)] if one.noun else []
        elif not thing.by_user:  # or else its correction has been taken back
            is_not = denied.get(thing.id, ())
            if not is_among(thing.noun, is_not):
                same = is_not == thing.is_not
                things.append(thing if same else thing.model_copy(update={"is_not": is_not}))
    things += (_as_told(one.thing, one) for one in told.values() if one.noun)
    same = tuple(things) == place.things
    return place if same else place.model_copy(update={"things": tuple(things)})


def checked_noun(words: str) -> str:
    """As it is stored, or an InputError if no sentence could mean a lasting thing by it."""
    said = " ".join(words.split())
    try:
        is_text = said.isprintable() and len(said) <= LONGEST
        phrase = parse_phrase(re.sub(r"(?i)^(the |an? )?", "the ", said)) if is_text else None
    except ParseError:
        phrase = None
    noun = phrase.name if phrase and phrase.is_thing else ""
    is_placed = phrase and (phrase.relations or phrase.qualifier or phrase.picks)
    if not (phrase and noun) or is_placed or is_background(noun):
        raise InputError(
            f"{said!r:.90} is no noun for a thing: for a label of your own, use a name"
        )
    if moves_by_itself(noun):
        raise InputError(f"a place keeps nothing that moves by itself, such as a {noun}")
    return noun


def with_added(place: Place, thing: Remembered) -> Place:
    if any(one.id == thing.id for one in place.things):
        raise InputError(f"that {thing.noun} has been added already, as {thing.id}")
    return _with(place, Correction(thing=thing, noun=thing.noun, added=True))


def with_relabelled(place: Place, thing: Remembered, noun: str) -> Place:
    earlier = _correction_of(place, thing)
    is_not = tuple(name for name in _called(earlier.thing) if not label_fits(name, noun))
    changes = {"noun": noun, "is_not": () if earlier.added else is_not}
    return _with(place, earlier.model_copy(update=changes))


def with_removed(place: Place, thing: Remembered) -> Place:
    """To remove a thing that the user added only takes that back."""
    earlier = _correction_of(place, thing)
    if earlier.added:
        return without_correction(place, thing.id)
    is_not = tuple(dict.fromkeys((*_called(earlier.thing), thing.noun)))
    return _with(place, earlier.model_copy(update={"noun": "", "is_not": is_not}))


def without_correction(place: Place, identity: str) -> Place:
    """The thing is again as it was before. One that was added is gone."""
    things = [thing for thing in place.things if thing.id != identity]
    things += (one.thing for one in place.corrections if one.thing.id == identity and not one.added)
    others = tuple(one for one in place.corrections if one.thing.id != identity)
    return corrected(place.model_copy(update={"things": tuple(things), "corrections": others}))


def guessed_thing(
    noun: str, xy: Point, z: float | None, floor: Occupancy, now: float
) -> Remembered:
    """One of a usual size, which faces the nearest free floor, until a look shows its shape."""
    spots = floor.grid.points(floor.known & ~floor.occupied)
    apart = np.linalg.norm(spots - xy, axis=1)
    if apart.min(initial=math.inf) > _TO_FLOOR_M:
        raise InputError(f"({xy[0]:g}, {xy[1]:g}) is not by any floor that has been mapped")
    prior = prior_for_phrase(noun) or _UNKNOWN
    height, side = math.sqrt(prior.low * prior.high), min(prior.size, prior.widest, _MOST_SIDE_M)
    middle = _MIDDLE_M.get(prior.place, height / 2) if z is None else z
    facing = bearing(xy, tuple(spots[apart < apart.min() + FRONT_M].mean(axis=0)))
    outline = shapely.Point(xy).buffer(side / 2, quad_segs=2).exterior.coords[:-1]
    lift = Lift(
        position=(*xy, middle),
        outline=tuple(outline),
        extent=side,
        bottom=max(middle - height / 2, 0.0),
        top=middle + height / 2,
        height=height,
        range=1.0,
        inferred=True,
    )
    return Remembered(
        id=new_id("added", noun, lift.position),
        noun=noun,
        position=lift.position,
        radius=side / 2,
        size=max(height, side),
        front=ahead(xy, facing, FRONT_M),
        lift=lift,
        seen_from=ahead(xy, facing, lift.range),
        belief=USERS_BELIEF,
        seen_at=now,
        box=OrientedBox(centre=lift.position, size=(side, side, height), heading=facing),
    )


def _as_told(thing: Remembered, correction: Correction) -> Remembered:
    noun, is_not = correction.noun, correction.is_not
    told = {"noun": noun, "names": {noun: 1.0}, "is_not": is_not, "by_user": True, "checked": True}
    return thing.model_copy(update=told | {"belief": USERS_BELIEF, "presence": USERS_BELIEF})


def _correction_of(place: Place, thing: Remembered) -> Correction:
    """Its earlier one; or a blank one, which spares whatever else the place has at that spot."""
    if earlier := next((one for one in place.corrections if one.thing.id == thing.id), None):
        return earlier
    others = [other for other in place.things if other.id != thing.id]
    hulls = np.reshape([hull.of_lift(other.lift) for other in others], (-1, hull.WIDTH))
    beside = (others[row] for row in np.flatnonzero(same_spot(hull.of_lift(thing.lift), hulls)))
    spared = tuple(other.id for other in beside if is_among(other.noun, _called(thing)))
    bare = thing.model_copy(update={"appearance": None, "models": ""})
    return Correction(thing=bare, noun=thing.noun, spared=spared)


def _called(thing: Remembered) -> list[str]:
    fair = (name for name, share in thing.names.items() if share >= _FAIR_SHARE)
    return [*dict.fromkeys((thing.noun, *fair))]


def _with(place: Place, correction: Correction) -> Place:
    others = (one for one in place.corrections if one.thing.id != correction.thing.id)
    return corrected(place.model_copy(update={"corrections": (*others, correction)}))
