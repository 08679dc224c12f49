"""Settle a constraint's clauses in geometry, over what is remembered and what may be unseen.

Each phrase gets a fit at every site: the chance that a thing there exists and suits the words.
Patches of unseen floor are sites too, so "closest" stays in doubt while a better rival could hide,
and tracing the doubt back down the phrase tells where to look.
"""

from dataclasses import dataclass, field

import numpy as np

from agent_node.objects.memory import Memory
from agent_node.resolving import relation_model
from agent_node.resolving.choice import Choice, Option
from agent_node.resolving.relation_model import Pairs, Sites
from agent_node.resolving.unseen import Unseen
from sightline.geometry import Array, Point
from sightline.instruction import Constraint, Phrase, Relation

_NOTHING_FITS = 0.004  # the weight of a sentence that is wrong about the place
_UNIQUE = 0.95  # "the" says that one thing fits, so a good fit speaks against every other
_MOST_UNSEEN = 1.2  # however large the place, only one of the unseen things is the one meant
_UNLIKELY = 0.85  # of two things that a noun fits, a speaker means the more usual
_GAP_SAMPLES = 300
_TINY = 1e-9


@dataclass
class _Fit:
    name: str
    sites: Sites
    fit: Array
    grounded: Array  # the share of the fit that rests only on things seen
    ranked: bool = False  # a superlative has already made the sites compete
    # Each anchor, with the share that its sites (columns) have in each site's fit (rows).
    anchors: list[tuple["_Fit", Array]] = field(default_factory=list)

    def lean_on(self, anchor: "_Fit", support: Array) -> None:
        share = support / (support.sum(axis=1, keepdims=True) + _TINY)
        self.anchors.append((anchor, share))
        self.grounded = self.grounded * (share @ anchor.grounded)

    def odds(self) -> Array:
        """Weights for each site being the very thing that is meant."""
        if self.ranked:
            return self.fit
        odds = _favour(self.fit)
        odds[self.sites.unseen] /= 1 + odds[self.sites.unseen].sum() / _MOST_UNSEEN
        return odds


class Clauses:
    def __init__(self, memory: Memory, unseen: Unseen, leg_start: Point) -> None:
        self._memory, self._unseen, self._leg_start = memory, unseen, leg_start

    def choose(self, constraint: Constraint) -> Choice:
        fits = [self._fit(phrase) for phrase in constraint.phrases]
        choice = self._one(*fits) if len(fits) == 1 else self._two(*fits)
        choice.options.sort(key=lambda option: -option.confidence)
        return choice

    def _one(self, target: _Fit) -> Choice:
        chance = _normalised(target.odds())
        # A little of the ungrounded share stays, to rank guesses when no anchor is ever found.
        sure = chance * (0.05 + 0.95 * target.grounded)
        fit = target.fit * target.grounded
        options = [
            Option((track,), float(sure[i]), float(chance[i]), float(fit[i]))
            for i, track in enumerate(target.sites.tracks)
        ]
        xy, unseen = target.sites.xy, target.sites.unseen
        # While it is not found, any unseen thing that suits the words may be it.
        hidden = np.maximum(chance, target.fit * chance[unseen].sum())
        choice = Choice(options, elsewhere=np.column_stack([xy, xy, hidden])[unseen])
        self._blame(choice, target, chance)
        return choice

    def _two(self, one: _Fit, other: _Fit) -> Choice:
        fit = np.outer(one.fit, other.fit) * self._pairs(one, other).gap()
        odds = fit / (1 + fit.sum() / _MOST_UNSEEN)
        seen = (one.sites.seen, other.sites.seen)
        odds[seen] = _favour(fit[seen])
        chance = _normalised(odds)
        grounded = np.outer(one.grounded, other.grounded)[seen]
        known = chance[seen]
        if one.name == other.name:  # "the two columns": either order is the same gap
            known = np.triu(known + known.T, 1)
        options = [
            Option(
                (one.sites.tracks[i], other.sites.tracks[j]),
                float(known[i, j] * (0.05 + 0.95 * grounded[i, j])),
                float(known[i, j]),
                float(fit[i, j] * grounded[i, j]),
            )
            for i, j in zip(*np.nonzero(known > 1e-5), strict=True)
        ]
        hidden = chance.copy()
        hidden[seen] = 0.0
        running = np.cumsum(hidden)
        marks = (np.arange(_GAP_SAMPLES) + 0.5) / _GAP_SAMPLES * running[-1]
        rows, columns = np.unravel_index(np.searchsorted(running, marks), hidden.shape)
        each = np.full(_GAP_SAMPLES, running[-1] / _GAP_SAMPLES)
        ends = np.column_stack([one.sites.xy[rows], other.sites.xy[columns], each])
        choice = Choice(options, elsewhere=ends)
        self._blame(choice, one, chance.sum(axis=1))
        self._blame(choice, other, chance.sum(axis=0))
        return choice

    def _blame(self, choice: Choice, node: _Fit, stakes: Array) -> None:
        """Hand the answer's weight down to every site that it rests on."""
        unseen = self._unseen.spread(node.name, stakes[node.sites.unseen])
        choice.unseen[node.name] = choice.unseen.get(node.name, 0.0) + unseen
        for track, stake in zip(node.sites.tracks, stakes, strict=False):
            choice.stakes[track] = choice.stakes.get(track, 0.0) + float(stake)
        for anchor, share in node.anchors:
            self._blame(choice, anchor, stakes @ share)

    def _fit(self, phrase: Phrase) -> _Fit:
        tracks, unseen = self._memory.of(phrase.name), self._unseen
        xy = np.vstack([*(track.centre for track in tracks), unseen.patch_xy])
        there = np.minimum(unseen.in_patches(phrase.name), 0.5)
        fit = np.concatenate(
            [[t.belief * t.suits * (1.0 if t.likely else _UNLIKELY) for t in tracks], there]
        )
        grounded = (np.arange(len(fit)) < len(tracks)).astype(float)
        node = _Fit(phrase.name, Sites(tracks, xy, unseen.patch_size), fit, grounded)
        # A superlative picks among the things that the other clauses leave.
        for relation in sorted(phrase.relations, key=lambda r: r.kind in ("closest", "farthest")):
            self._apply(node, relation)
        if phrase.from_robot:
            distance = np.linalg.norm(xy - self._leg_start, axis=1, keepdims=True)
            wins = _wins(node.fit[:, None], distance, phrase.from_robot == "farthest")
            node.fit, node.ranked = _normalised(wins[:, 0]), True
        return node

    def _apply(self, node: _Fit, relation: Relation) -> None:
        anchors = [self._fit(anchor) for anchor in relation.anchors]
        if relation.kind == "between":
            self._between(node, *anchors)
        elif relation.kind in ("closest", "farthest"):
            self._rank(node, anchors[0], relation.kind == "farthest")
        else:
            pairs = self._pairs(node, anchors[0])
            kernel = pairs.near() if relation.kind == "near" else pairs.stacked(relation.kind)
            support = kernel * anchors[0].fit
            node.fit = node.fit * _any_of(support)
            node.lean_on(anchors[0], support)

    def _between(self, node: _Fit, one: _Fit, other: _Fit) -> None:
        lined_up = np.zeros(len(node.fit))
        for i, first in enumerate(one.sites.tracks[:8]):
            for j, second in enumerate(other.sites.tracks[:8]):
                if first is not second:
                    between = relation_model.between(node.sites, first, second)
                    fit = one.fit[i] * other.fit[j] * between
                    lined_up = np.maximum(lined_up, fit)
        supports = [self._pairs(node, a).near(scale=3.0) * a.fit for a in (one, other)]
        loosely = 0.08 * _any_of(supports[0]) * _any_of(supports[1])
        node.fit = node.fit * np.maximum(lined_up, loosely)
        node.lean_on(one, supports[0])
        node.lean_on(other, supports[1])

    def _rank(self, node: _Fit, anchor: _Fit, farthest: bool) -> None:
        pairs = self._pairs(node, anchor)
        wins = _wins(node.fit[:, None] * pairs.distinct, pairs.distance, farthest)
        # Nobody names a thing by an anchor at the other end of the house.
        natural = 1 / (1 + (pairs.distance / (10.0 if farthest else 3.3)) ** 3)
        support = wins * natural * _normalised(anchor.odds())
        node.fit, node.ranked = _normalised(support.sum(axis=1)), True
        node.lean_on(anchor, support)

    def _pairs(self, things: _Fit, anchors: _Fit) -> Pairs:
        return Pairs(things.sites, anchors.sites, self._unseen.terrain)


def _wins(there: Array, distance: Array, farthest: bool) -> Array:
    """A site (row) wins for an anchor (column) if a thing is there, and none that would beat it."""
    order = np.argsort(-distance if farthest else distance, axis=0)
    absent = np.take_along_axis(np.log1p(-np.minimum(there, 0.995)), order, axis=0)
    unbeaten = np.empty_like(there)
    np.put_along_axis(unbeaten, order, np.exp(np.cumsum(absent, axis=0) - absent), axis=0)
    return np.asarray(there * unbeaten)


def _any_of(chances: Array) -> Array:
    return np.asarray(-np.expm1(np.log1p(-np.minimum(chances, 0.999)).sum(axis=1)))


def _favour(fit: Array) -> Array:
    return np.asarray(fit / (1 - _UNIQUE * fit))


def _normalised(weights: Array) -> Array:
    return np.asarray(weights / (weights.sum() + _NOTHING_FITS))
