"""Settle a constraint's clauses in geometry: a posterior over which thing a phrase means.

`phrase_fit` gives each site's posterior. That takes the sentence to be true, which is right for the
search. But a lone candidate must not win for want of a rival, so the confidence in it is the
posterior times

    P(the sentence is true) = sum of odds / (sum of odds + F)

As unseen patches are sites too, "closest" stays in doubt while a better rival could hide.
Propagating the posterior back through the anchors gives each site's stake in the answer, which
tells where to look.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import shapely
from scipy.spatial.distance import cdist
from shapely.geometry.base import BaseGeometry

from agent_node.objects.memory import Memory
from agent_node.planning.keep_outs import bars_all
from agent_node.reference_resolution.choice import Choice, Option
from agent_node.reference_resolution.fitter import Fitter
from agent_node.reference_resolution.phrase_fit import (
    MOST_PATCH_FIT,
    MOST_UNSEEN_ODDS,
    TINY,
    PhraseFit,
    normalised,
    odds_of,
    truth_of,
)
from agent_node.reference_resolution.relation_model import Pairs, Sites
from agent_node.reference_resolution.room_words import is_about_a_room, kind_of
from agent_node.reference_resolution.rooms import Rooms
from agent_node.reference_resolution.spots import Standpoint
from agent_node.reference_resolution.unseen import Unseen
from agent_node.rooms.layout import Layout
from sightline.geometry import Array, Point
from sightline.instruction import Constraint, Phrase

_BARRED_M, _BARRED_FACTOR = 0.3, 0.1  # nobody sends a robot to what it is to keep away from
_UNGROUNDED_SHARE = 0.05  # of the posterior, kept to rank guesses when no anchor is ever found
_LEAST_GAP_CHANCE = 1e-5  # a pair with less is no option
_GAP_SAMPLES = 300
_WILL_DO_FIT, _OUT_OF_REACH_COST = 0.6, 1000.0  # where any one will do; in metres of driving
_ASKED_ABOUT = 1.5  # the prior number of things that suit a question
_SEARCHED_SHARE, _LEAST_STAKE = 0.7, 0.4  # until so much is searched, so much is at stake


class Clauses:
    def __init__(
        self,
        memory: Memory,
        unseen: Unseen,
        leg_start: Point,
        standpoint: Standpoint,
        barred: Sequence[BaseGeometry] = (),
        layout: Callable[[], Layout] | None = None,
        is_a_question: bool = False,
    ) -> None:
        """`barred` are the footprints of things to keep away from.

        A question with a count or a no for its answer takes its rooms for granted.
        """
        self._unseen, self._leg_start = unseen, leg_start
        self._barred, self._layout = shapely.union_all(barred), layout
        self._fitter = Fitter(
            memory, unseen, leg_start, standpoint, lambda: self._rooms, is_a_question
        )

    @cached_property
    def _rooms(self) -> Rooms:
        def thing(phrase: Phrase) -> Choice:
            return self.choose(Constraint(kind="goto", phrases=(phrase,), text=phrase.text))

        assert self._layout, "words about rooms need a layout"
        return Rooms(self._layout(), self._unseen, self._leg_start, thing)

    def choose(self, constraint: Constraint) -> Choice:
        if is_about_a_room(constraint):
            return self._rooms.choose(constraint)
        if bars_all(constraint) or constraint.visits_each:
            return self.choose_every(constraint.phrases[0])
        if constraint.kind in ("count", "exists"):
            return self.choose_every(constraint.phrases[0], presupposed=True)
        phrases = constraint.phrases
        fits = [
            self._fitter.fit(_with_tie_break(p) if constraint.kind == "find" else p)
            for p in phrases
        ]
        if len(fits) == 1:
            self._discount_barred(fits[0])
        self._settle_for_any(phrases, fits)
        choice = self._choose_thing(*fits) if len(fits) == 1 else self._choose_gap(*fits)
        choice.options.sort(key=lambda option: -option.confidence)
        if any(map(kind_of, constraint.walk())):
            self._rooms.add_doubts(choice, constraint)
        return choice

    def choose_every(self, phrase: Phrase, presupposed: bool = False) -> Choice:
        """For "every rug": the sites do not compete, so each one's fit is its probability.

        A question about the cups on "the table" has `presupposed` that there is one such table.
        """
        target = self._fitter.fit(phrase, presupposed)
        if presupposed:
            self._expect_some(target)
        fit, xy = target.fit * target.grounded, target.sites.xy
        options = [
            Option((track,), float(fit[i]), float(target.fit[i]), float(fit[i]), target.holds[i])
            for i, track in enumerate(target.sites.tracks)
        ]
        options.sort(key=lambda option: -option.confidence)
        hidden = np.column_stack([xy, xy, target.fit])[target.sites.unseen]
        choice = Choice(options, elsewhere=hidden, floor=target.floor)
        self._propagate(choice, target, target.fit)
        return choice

    def _expect_some(self, target: PhraseFit) -> None:
        """Nobody asks about cups on a table unless there may well be some: raise their prior."""
        unseen, fit = self._unseen, target.fit[target.sites.unseen]
        clauses = fit / np.clip(unseen.in_patches(target.name), TINY, MOST_PATCH_FIT)
        before_any_look = float(clauses @ unseen.prior_in_patches(target.name))
        fit *= max(_ASKED_ABOUT / max(before_any_look, TINY), 1.0)
        np.minimum(fit, MOST_PATCH_FIT, out=fit)

    def _discount_barred(self, target: PhraseFit) -> None:
        for i, track in enumerate(target.sites.tracks):
            if self._barred.distance(track.footprint) < _BARRED_M:
                target.fit[i] *= _BARRED_FACTOR

    def _settle_for_any(self, phrases: Sequence[Phrase], fits: Sequence[PhraseFit]) -> None:
        """Where any one will do, take the nearest of those that fit and that can be reached."""
        free = [n for n, phrase in enumerate(phrases) if phrase.indefinite and not fits[n].ranked]
        if not (free and all(one.sites.tracks for one in fits)):
            return
        costmap, first = self._unseen.costmap, fits[0].sites
        fit, *others = (one.fit * one.grounded for one in fits)
        fit = fit[:, None]
        if others:
            fit = fit * others[0] * Pairs(first, fits[1].sites, costmap).gap()
        fit = fit[first.seen, fits[1].sites.seen if others else slice(None)]
        apart = cdist(first.of_tracks("front"), costmap.xy)
        cost = costmap.cost[apart.argmin(axis=1)] + apart.min(axis=1)
        cost += _OUT_OF_REACH_COST * (apart.min(axis=1) > costmap.reach.done)
        will_do = fit >= min(_WILL_DO_FIT, fit.max())
        best = np.unravel_index(np.where(will_do, cost[:, None] - fit, np.inf).argmin(), fit.shape)
        for n in free:
            fits[n].settle_for(int(best[n]))

    def _choose_thing(self, target: PhraseFit) -> Choice:
        posterior, holds = target.posterior(), target.holds.tolist()
        confidence = _confidence(posterior, target.grounded) * target.is_true()
        fit = target.fit * target.grounded
        options = [
            Option((track,), float(confidence[i]), float(posterior[i]), float(fit[i]), holds[i])
            for i, track in enumerate(target.sites.tracks)
        ]
        xy, unseen = target.sites.xy, target.sites.unseen
        # While it is not found, any unseen thing that suits the words may be it.
        hidden = np.maximum(posterior, target.fit * posterior[unseen].sum())
        choice = Choice(options, elsewhere=np.column_stack([xy, xy, hidden])[unseen])
        if self._unseen.searched_share(target.name) < _SEARCHED_SHARE:
            # With several things still unseen, every site's fit is tiny. That is no reason to stop.
            posterior = posterior * max(_LEAST_STAKE / max(posterior.sum(), TINY), 1.0)
        self._propagate(choice, target, posterior)
        return choice

    def _choose_gap(self, one: PhraseFit, other: PhraseFit) -> Choice:
        """The same over pairs of sites: f(i, j) = f(i) f(j) k(i, j)."""
        fit = (
            np.outer(one.fit, other.fit) * Pairs(one.sites, other.sites, self._unseen.costmap).gap()
        )
        odds = fit / (1 + fit.sum() / MOST_UNSEEN_ODDS)
        seen = (one.sites.seen, other.sites.seen)
        odds[seen] = odds_of(fit[seen])
        posterior = normalised(odds)
        grounded = np.outer(one.grounded, other.grounded)[seen]
        known = posterior[seen]
        if one.name == other.name:  # "the two columns": either order is the same gap
            known = np.triu(known + known.T, 1)
        confidence = _confidence(known, grounded) * truth_of(odds)
        options = [
            Option(
                (one.sites.tracks[i], other.sites.tracks[j]),
                float(confidence[i, j]),
                float(known[i, j]),
                float(fit[i, j] * grounded[i, j]),
                float(one.holds[i] * other.holds[j]),
            )
            for i, j in zip(*np.nonzero(known > _LEAST_GAP_CHANCE), strict=True)
        ]
        hidden = posterior.copy()
        hidden[seen] = 0.0
        choice = Choice(options, elsewhere=_sample_gaps(hidden, one.sites, other.sites))
        self._propagate(choice, one, posterior.sum(axis=1))
        self._propagate(choice, other, posterior.sum(axis=0))
        return choice

    def _propagate(self, choice: Choice, node: PhraseFit, stakes: Array) -> None:
        """Pass the posterior to the anchors: stake(a) = sum of stake(i) responsibility(i, a)."""
        unseen = self._unseen.spread(node.name, stakes[node.sites.unseen], node.floor)
        choice.unseen[node.name] = choice.unseen.get(node.name, 0.0) + unseen
        for track, stake in zip(node.sites.tracks, stakes, strict=False):
            choice.stakes[track] = choice.stakes.get(track, 0.0) + float(stake)
        for anchor, responsibility in node.anchors:
            self._propagate(choice, anchor, stakes @ responsibility)


def _with_tie_break(phrase: Phrase) -> Phrase:
    """In "the cup on the table closest to the door", that table may hold several cups."""
    own = [relation for relation in phrase.relations if relation.is_superlative]
    anchors = [anchor for relation in phrase.relations[-1:] for anchor in relation.anchors[-1:]]
    inner = [r for anchor in anchors for r in anchor.relations if r.is_superlative]
    inner = [relation for relation in inner if relation.nth == 1]
    return (
        phrase
        if own or phrase.rank
        else phrase.model_copy(update={"relations": (*phrase.relations, *inner)})
    )


def _confidence(posterior: Array, grounded: Array) -> Array:
    """The posterior, less nearly all of it that rests on anchors not yet seen."""
    return np.asarray(posterior * (_UNGROUNDED_SHARE + (1 - _UNGROUNDED_SHARE) * grounded))


def _sample_gaps(chances: Array, one: Sites, other: Sites) -> Array:
    """Systematic samples of pairs of sites, as rows of two ends and an equal share of chance."""
    running = np.cumsum(chances)
    marks = (np.arange(_GAP_SAMPLES) + 0.5) / _GAP_SAMPLES * running[-1]
    rows, columns = np.unravel_index(np.searchsorted(running, marks), chances.shape)
    each = np.full(_GAP_SAMPLES, running[-1] / _GAP_SAMPLES)
    return np.column_stack([one.xy[rows], other.xy[columns], each])
