"""How well each site suits a phrase, clause by clause.

A site is a remembered thing, or a patch of floor where one may still be unseen. Its fit f is the
probability that a thing there exists and suits the words. It starts at the thing's belief, and each
clause multiplies it. With k(i, a) the likelihood of the relation word (`relation_model`):

    near, on, above, below    f(i) *= 1 - prod over anchors a of (1 - k(i, a) f(a))      (noisy-OR)
    closest, farthest         f(i) *= sum over a of P(a) k(i, a) prod over better j of (1 - f(j))

"The" says that one thing fits, so fits become odds, and are normalised to the posterior:

    odds(i) = f(i) / (1 - u f(i))        P(i) = odds(i) / (sum of odds + e)

A superlative has already made the sites compete, so its fits serve as the odds.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from agent_node.objects.memory import Memory
from agent_node.objects.track import Track
from agent_node.reference_resolution import relation_model
from agent_node.reference_resolution.relation_model import Pairs, Sites
from agent_node.reference_resolution.room_words import kind_of
from agent_node.reference_resolution.rooms import Rooms
from agent_node.reference_resolution.unseen import Unseen
from agent_node.rooms.layout import NAMED
from sightline.geometry import Array, Point
from sightline.instruction import Phrase, Relation
from sightline.settings.sensor import SensorModel

_NOTHING_FITS = 0.004  # e: keeps the posterior off sites that all but rule themselves out
_FALSE_ODDS = 0.08  # F: the odds of a sentence that is wrong about the place
_UNIQUE = 0.95  # u: how firmly "the" says that only one thing fits
MOST_UNSEEN_ODDS = 1.2  # however large the place, only one of the unseen things is the one meant
MOST_PATCH_FIT = 0.5  # the probability that one patch holds an unseen thing, at most
_ODD_SIZE_FACTOR = 0.85  # of two things that a noun fits, a speaker means the more usual
_FAINT_FACTOR = 0.25
_BETWEEN_ANCHORS = 8  # the most believed of each name that are tried in pairs
_LOOSELY_BETWEEN = 0.08  # the likelihood of "between" for a thing that is merely near both
_LOOSELY_BETWEEN_M = 3.0
_LEAST_GRANTED = 0.4  # a posterior
# No probability is taken as 1, so that its complement has a logarithm.
_SUREST_RIVAL, _SUREST_ANCHOR = 0.995, 0.999
TINY = 1e-9


@dataclass
class PhraseFit:
    """One phrase of the sentence, with its fit at every site."""

    name: str
    sites: Sites
    fit: Array
    grounded: Array  # the share of the fit that rests only on things seen
    holds: Array  # the clauses' part of the fit, by anchors that have been seen
    truth: float | None = None  # P(the phrase is true), which a superlative's fits no longer show
    ranked: bool = False  # a superlative has already made the sites compete
    floor: Array | float = 1.0  # by vertex, the chance that it is in a question's room
    # Each anchor, with the responsibility of its sites (columns) for each site's fit (rows).
    anchors: list[tuple["PhraseFit", Array]] = field(default_factory=list)

    def add_anchor(self, anchor: "PhraseFit", support: Array) -> None:
        responsibility = support / (support.sum(axis=1, keepdims=True) + TINY)
        self.anchors.append((anchor, responsibility))
        self.grounded = self.grounded * (responsibility @ anchor.grounded)

    def multiply(self, by_any: Array, by_seen: Array) -> None:
        """Apply a clause, as all anchors support it, and as those that have been seen do."""
        self.fit, self.holds = self.fit * by_any, self.holds * by_seen

    def rank(self, fit: Array, anchor_truth: float = 1.0) -> None:
        """Apply a superlative."""
        self.truth = self.is_true() * anchor_truth
        self.fit, self.ranked = normalised(fit), True

    def take_for_granted(self) -> None:
        """Its likeliest site counts in full, and the others by their odds against that."""
        posterior = self.posterior()
        likeliest = max(posterior[self.sites.seen].max(initial=0.0), _LEAST_GRANTED)
        self.fit = np.minimum(posterior / likeliest, _SUREST_RIVAL)

    def settle_for(self, site: int) -> None:
        """For "a chair": no other is its rival, and unseen ones matter only if it may not do."""
        kept, unseen = self.fit[site], self.sites.unseen
        self.fit[self.sites.seen] = 0.0
        self.fit[unseen] *= (1 - kept) / max(self.fit[unseen].sum(), 1.0)
        self.fit[site] = kept

    def is_true(self) -> float:
        """The probability that anything suits the phrase."""
        return truth_of(odds_of(self.fit)) if self.truth is None else self.truth

    def seen_support(self, likelihood: Array) -> Array:
        """For each row, that it relates to a thing seen that suits this phrase."""
        seen = self.sites.seen
        return _noisy_or(likelihood[:, seen] * (self.fit * self.grounded)[seen])

    def posterior(self) -> Array:
        """For each site, the probability that it is the very thing that is meant."""
        if self.ranked:
            return normalised(self.fit)
        odds = odds_of(self.fit)
        odds[self.sites.unseen] /= 1 + odds[self.sites.unseen].sum() / MOST_UNSEEN_ODDS
        return normalised(odds)


class Fitter:
    def __init__(
        self,
        memory: Memory,
        unseen: Unseen,
        leg_start: Point,
        rooms: Callable[[], Rooms],
        is_a_question: bool = False,
    ) -> None:
        self._is_a_question = is_a_question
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
        # A superlative picks among the things that the other clauses leave.
        for relation in sorted(phrase.relations, key=lambda r: r.is_superlative):
            self._apply(node, relation, presupposed)
        if phrase.from_robot:
            distance = np.linalg.norm(xy - self._leg_start, axis=1, keepdims=True)
            wins = _wins(node.fit[:, None], distance, phrase.from_robot == "farthest")
            node.rank(wins[:, 0])
        return node

    def _in_its_room(self, node: PhraseFit, phrase: Phrase) -> None:
        if self._is_a_question:
            inside, node.floor = self._rooms().asked_about(phrase, node.sites.tracks)
        else:
            inside = self._rooms().holding(phrase, node.sites.tracks)
        node.multiply(inside, inside)
        node.grounded = node.grounded * np.minimum(inside / NAMED, 1.0)

    def _apply(self, node: PhraseFit, relation: Relation, presupposed: bool) -> None:
        if _is_about_height(relation):
            return _by_height(node, relation)
        if not all(anchor.is_thing for anchor in relation.anchors):
            return self._by_room(node, relation)
        anchors = [self.fit(anchor) for anchor in relation.anchors]
        if presupposed and len(anchors) == 1 and is_definite(relation.anchors[0]):
            anchors[0].take_for_granted()
        if relation.kind == "between":
            self._between(node, *anchors)
        elif relation.kind in ("closest", "farthest"):
            self._superlative(node, anchors[0], relation.kind == "farthest")
        else:
            pairs = self._pairs(node, anchors[0])
            likelihood = pairs.near() if relation.kind == "near" else pairs.stacked(relation.kind)
            support = likelihood * anchors[0].fit
            node.multiply(_noisy_or(support), anchors[0].seen_support(likelihood))
            node.add_anchor(anchors[0], support)

    def _by_room(self, node: PhraseFit, relation: Relation) -> None:
        """A clause that has a room or a user's name for an anchor."""
        if relation.is_superlative:
            apart, found = self._rooms().distances(relation.anchors[0], node.sites.xy)
            node.rank(_wins(node.fit[:, None], apart[:, None], relation.kind == "farthest")[:, 0])
            node.holds = node.holds * found
        else:
            likelihood, found = self._rooms().likelihood(relation, node.sites.tracks)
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
        loosely = _LOOSELY_BETWEEN * _noisy_or(supports[0]) * _noisy_or(supports[1])
        node.multiply(np.maximum(lined_up, loosely), lined_up)
        node.add_anchor(one, supports[0])
        node.add_anchor(other, supports[1])

    def _superlative(self, node: PhraseFit, anchor: PhraseFit, farthest: bool) -> None:
        pairs = self._pairs(node, anchor)
        support = _wins(node.fit[:, None] * pairs.distinct, pairs.distance, farthest)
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
    node.rank(_wins(node.fit[:, None], np.concatenate([heights, unseen])[:, None], highest)[:, 0])


def _faintness(tracks: list[Track], sensor: SensorModel) -> Array:
    """A detector that shows one such thing clearly is likely to be wrong about a faint one."""
    beliefs = np.array([track.belief for track in tracks])
    outshone = (beliefs < sensor.faint_belief) & (beliefs > sensor.done_belief).any()
    return np.where(outshone, _FAINT_FACTOR, 1.0)


def _wins(there: Array, distance: Array, farthest: bool) -> Array:
    """A site (row) wins for an anchor (column) if a thing is there, and none that would beat it."""
    order = np.argsort(-distance if farthest else distance, axis=0)
    order *= there.shape[1]
    order += np.arange(there.shape[1])  # flat indices, with the best site in the first row
    absent = there.take(order[:-1])
    np.subtract(1.0, np.minimum(absent, _SUREST_RIVAL, out=absent), out=absent)
    wins = there.copy()
    wins.reshape(-1)[order[1:]] *= np.cumprod(absent, axis=0, out=absent)
    return wins


def _noisy_or(chances: Array) -> Array:
    """For each row, the probability that at least one of its independent columns holds."""
    failing = -np.minimum(chances, _SUREST_ANCHOR)
    return np.asarray(-np.expm1(np.log1p(failing, out=failing).sum(axis=1)))


def odds_of(fit: Array) -> Array:
    return np.asarray(fit / (1 - _UNIQUE * fit))


def normalised(odds: Array) -> Array:
    return np.asarray(odds / (odds.sum() + _NOTHING_FITS))


def truth_of(odds: Array) -> float:
    return float(odds.sum() / (odds.sum() + _FALSE_ODDS))
