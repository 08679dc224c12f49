"""Applies a phrase's clauses to its sites, by the equations of `phrase_fit`."""

from collections.abc import Callable

import numpy as np

from agent_node.objects.memory import Memory
from agent_node.objects.track import Track
from agent_node.reference_resolution import relation_model, spots
from agent_node.reference_resolution.phrase_fit import MOST_PATCH_FIT, TINY, PhraseFit, noisy_or
from agent_node.reference_resolution.ranking import ranked, wins
from agent_node.reference_resolution.relation_model import Pairs, Sites
from agent_node.reference_resolution.room_words import kind_of
from agent_node.reference_resolution.rooms import Rooms
from agent_node.reference_resolution.spots import Standpoint
from agent_node.reference_resolution.unseen import Unseen
from agent_node.rooms.floor_plan import FloorPlan
from agent_node.rooms.layout import NAMED
from sightline.geometry import Array, Point, Pose
from sightline.instruction import Order, Phrase, Rank, Relation
from sightline.settings.sensor import SensorModel

_ODD_SIZE_FACTOR = 0.85  # of two things that a noun fits, a speaker means the more usual
_CONFIRMED_ODDS = 4.0
_FAINT_FACTOR = 0.25
_BETWEEN_ANCHORS = 8  # the most believed of each name that are tried in pairs
_LOOSELY_BETWEEN = 0.08  # the likelihood of "between" for a thing that is merely near both
_LOOSELY_BETWEEN_M = 3.0
_NOT_FAR_M = 1.5  # where "far from" is as likely true as not
_BEEN_TO_M = 0.75  # a thing's estimate may have moved this far since the robot arrived at it
# "The big table" is the model's to judge. Between tables that it passes, the bigger is likelier.
_LEANINGS: dict[str, Order] = {
    "big": "biggest",
    "large": "biggest",
    "small": "smallest",
    "little": "smallest",
    "tall": "tallest",
    "short": "shortest",
    "long": "longest",
}
_AGAINST_A_LEANING = 0.9
_ENOUGH_TO_RANK = 0.4  # "the third" of two things is false, however well they fit


class Fitter:
    def __init__(
        self,
        memory: Memory,
        unseen: Unseen,
        leg_start: Point,
        standpoint: Standpoint,
        rooms: Callable[[], Rooms],
        is_a_question: bool = False,
    ) -> None:
        self._is_a_question, self._standpoint = is_a_question, standpoint
        self._memory, self._unseen, self._leg_start, self._rooms = memory, unseen, leg_start, rooms

    def fit(self, phrase: Phrase, presupposed: bool = False) -> PhraseFit:
        tracks, unseen = self._memory.of(phrase.name), self._unseen
        xy = np.vstack([*(track.centre for track in tracks), unseen.patch_xy])
        of_tracks = [
            t.belief * t.suits_text(phrase.text) * (1.0 if t.likely else _ODD_SIZE_FACTOR)
            for t in tracks
        ]
        of_patches = np.minimum(unseen.in_patches(phrase.name), MOST_PATCH_FIT)
        fit = np.concatenate([of_tracks, of_patches])
        fit[: len(tracks)] *= _faintness(tracks, unseen.coverage.sensor)
        fit[: len(tracks)] *= [_FAINT_FACTOR if t.evidence.is_outvoted else 1.0 for t in tracks]
        grounded = (np.arange(len(fit)) < len(tracks)).astype(float)
        node = PhraseFit(
            phrase.name, Sites(tracks, xy, unseen.patch_size), fit, grounded, np.ones(len(fit))
        )
        if kind_of(phrase):
            self._in_its_room(node, phrase)
        if phrase.another:
            self._rule_out_the_visited(node)
        for relation in phrase.relations:
            if not (relation.is_superlative or relation.kind == "facing"):
                self._apply(node, relation, presupposed, phrase.text)
        pose = self._view_of(node, phrase)
        for spot in phrase.spots:
            in_a_row = bool(phrase.rank or phrase.from_robot) and spot.endswith(("left", "right"))
            there = spots.at_spot(spot, node.sites, node.fit, pose, self._plan, in_a_row)
            node.multiply(there, there)
        self._rank(node, phrase, pose, presupposed)
        return node

    def _rank(self, node: PhraseFit, phrase: Phrase, pose: Pose, presupposed: bool) -> None:
        """A superlative picks among the things that the other clauses leave."""
        is_one = not (phrase.plural or phrase.indefinite)
        for relation in phrase.relations:
            if relation.is_superlative:
                self._apply(node, relation, presupposed)
            elif relation.kind == "far" and is_one:  # of several that are far, the farthest
                self._apply(node, relation.model_copy(update={"kind": "farthest"}), presupposed)
        if phrase.rank:
            fit = ranked(phrase.rank, node.sites, node.fit, pose)
            node.rank(fit, min(fit.sum() / max(node.fit.max(), TINY) / _ENOUGH_TO_RANK, 1.0))
        if phrase.from_robot:
            distance = np.linalg.norm(node.sites.xy - self._leg_start, axis=1, keepdims=True)
            node.rank(wins(node.fit[:, None], distance, phrase.from_robot == "farthest")[:, 0])
        for order in filter(None, map(_LEANINGS.get, phrase.attributes if is_one else ())):
            lead = ranked(Rank(order=order), node.sites, node.fit, pose)[node.sites.seen]
            is_beaten = lead < lead.max(initial=0.0)
            node.fit[node.sites.seen] *= np.where(is_beaten, _AGAINST_A_LEANING, 1.0)

    def _rule_out_the_visited(self, node: PhraseFit) -> None:
        for xy in self._standpoint.been_to if node.sites.tracks else ():
            apart = np.linalg.norm(node.sites.xy[node.sites.seen] - xy, axis=1)
            if apart.min() < _BEEN_TO_M:
                node.fit[apart.argmin()] = node.holds[apart.argmin()] = 0.0

    def _view_of(self, node: PhraseFit, phrase: Phrase) -> Pose:
        """The robot's, unless the speaker says what they are facing."""
        pose = self._standpoint.pose
        for relation in phrase.relations:
            if relation.kind == "facing" and relation.anchors[0].is_thing:
                faced = self.fit(relation.anchors[0])
                node.add_anchor(faced, np.tile(faced.fit, (len(node.fit), 1)))
                if faced.sites.tracks:
                    best = faced.sites.tracks[faced.fit[faced.sites.seen].argmax()]
                    pose = spots.facing(best.centre, pose.xy, self._plan())
        return pose

    def _plan(self) -> FloorPlan:
        return self._rooms().plan

    def _in_its_room(self, node: PhraseFit, phrase: Phrase) -> None:
        if self._is_a_question:
            inside, node.floor = self._rooms().asked_about(phrase, node.sites.tracks)
        else:
            inside = self._rooms().holding(phrase, node.sites.tracks)
        node.multiply(inside, inside)
        node.grounded = node.grounded * np.minimum(inside / NAMED, 1.0)

    def _apply(
        self, node: PhraseFit, relation: Relation, presupposed: bool, text: str = ""
    ) -> None:
        if _is_about_height(relation):
            return _by_height(node, relation)
        if not all(anchor.is_thing for anchor in relation.anchors):
            return self._by_room(node, relation)
        anchors = [self.fit(anchor) for anchor in relation.anchors]
        if presupposed and len(anchors) == 1 and is_definite(relation.anchors[0]):
            anchors[0].take_for_granted()
        if relation.kind == "between":
            self._between(node, *anchors)
        elif relation.kind == "far":
            self._far(node, anchors[0])
        elif relation.kind in ("closest", "farthest"):
            self._superlative(node, anchors[0], relation.kind == "farthest", relation.nth)
        else:
            pairs = self._pairs(node, anchors[0])
            likelihood = pairs.near() if relation.kind == "near" else pairs.stacked(relation.kind)
            if relation.side:
                ends, robot = (node.sites, anchors[0].sites), self._standpoint.pose.xy
                likelihood = likelihood * spots.on_side(relation.side, *ends, robot, self._plan())
            _lift_the_confirmed(likelihood, node.sites.tracks, anchors[0].sites.tracks, text)
            support = likelihood * anchors[0].fit
            node.multiply(noisy_or(support), anchors[0].seen_support(likelihood))
            node.add_anchor(anchors[0], support)

    def _by_room(self, node: PhraseFit, relation: Relation) -> None:
        """A clause that has a room or a user's name for an anchor."""
        if relation.is_superlative:
            apart, found = self._rooms().distances(relation.anchors[0], node.sites.xy)
            is_far = relation.kind == "farthest"
            node.rank(wins(node.fit[:, None], apart[:, None], is_far, relation.nth)[:, 0])
            node.holds = node.holds * found
        else:
            likelihood, found = self._rooms().likelihood(relation, node.sites.tracks)
            if relation.kind == "far" and found:
                likelihood = 1 - likelihood
            node.multiply(likelihood, likelihood * found)
        node.grounded = node.grounded * found

    def _between(self, node: PhraseFit, one: PhraseFit, other: PhraseFit) -> None:
        lined_up = np.zeros(len(node.fit))
        firsts, seconds = self._pairs(node, one), self._pairs(node, other)
        for i, first in enumerate(one.sites.tracks[:_BETWEEN_ANCHORS]):
            for j, second in enumerate(other.sites.tracks[:_BETWEEN_ANCHORS]):
                if first is not second:
                    likelihood = relation_model.between(node.sites, first, second)
                    likelihood *= firsts.distinct[:, i] * seconds.distinct[:, j]
                    lined_up = np.maximum(lined_up, one.fit[i] * other.fit[j] * likelihood)
        supports = [
            firsts.near(_LOOSELY_BETWEEN_M) * one.fit,
            seconds.near(_LOOSELY_BETWEEN_M) * other.fit,
        ]
        loosely = _LOOSELY_BETWEEN * noisy_or(supports[0]) * noisy_or(supports[1])
        node.multiply(np.maximum(lined_up, loosely), lined_up)
        node.add_anchor(one, supports[0])
        node.add_anchor(other, supports[1])

    def _far(self, node: PhraseFit, anchor: PhraseFit) -> None:
        """It is near none of them."""
        far = 1 - anchor.seen_support(self._pairs(node, anchor).near(_NOT_FAR_M))
        node.multiply(far, far * anchor.seen_support(np.ones((1, len(anchor.fit)))))
        node.add_anchor(anchor, np.tile(anchor.posterior(), (len(node.fit), 1)))

    def _superlative(self, node: PhraseFit, anchor: PhraseFit, farthest: bool, nth: int) -> None:
        pairs = self._pairs(node, anchor)
        support = wins(node.fit[:, None] * pairs.distinct, pairs.distance, farthest, nth)
        support *= pairs.superlative(farthest)  # in place, as these arrays are large
        support *= anchor.posterior()
        node.rank(support.sum(axis=1), anchor.is_true())
        node.holds = node.holds * anchor.seen_support(np.ones((1, len(anchor.fit))))
        node.add_anchor(anchor, support)

    def _pairs(self, things: PhraseFit, anchors: PhraseFit) -> Pairs:
        return Pairs(things.sites, anchors.sites, self._unseen.costmap)


def is_definite(phrase: Phrase) -> bool:
    return not phrase.plural and phrase.text.lower().startswith("the ")


def _is_about_height(relation: Relation) -> bool:
    return relation.is_superlative and relation.anchors[0].noun in ("floor", "ground", "ceiling")


def _by_height(node: PhraseFit, relation: Relation) -> None:
    """As in "furthest from the floor". An unseen thing is taken to be as high as those seen."""
    heights = np.array([track.position[2] for track in node.sites.tracks])
    unseen = np.full(len(node.fit) - len(heights), heights.mean() if len(heights) else 0.0)
    highest = (relation.kind == "farthest") != (relation.anchors[0].noun == "ceiling")
    node.rank(wins(node.fit[:, None], np.concatenate([heights, unseen])[:, None], highest)[:, 0])


def _lift_the_confirmed(
    likelihood: Array, things: list[Track], anchors: list[Track], text: str
) -> None:
    """Raise the odds of a relation, which depth may blur, where the model saw the phrase hold.

    That says no more of what the anchor is than its box did.
    """
    for i, thing in enumerate(things):
        if thing.text_lead(text) > 0:
            pictures = {view.picture for view in thing.said_of(text, True)}
            shown = [j for j, anchor in enumerate(anchors) if anchor.pictures & pictures]
            before = likelihood[i, shown]
            likelihood[i, shown] = _CONFIRMED_ODDS * before / (1 + (_CONFIRMED_ODDS - 1) * before)


def _faintness(tracks: list[Track], sensor: SensorModel) -> Array:
    """A detector that shows one such thing clearly is likely to be wrong about a faint one."""
    beliefs = np.array([track.belief for track in tracks])
    outshone = (beliefs < sensor.faint_belief) & (beliefs > sensor.done_belief).any()
    return np.where(outshone, _FAINT_FACTOR, 1.0)
