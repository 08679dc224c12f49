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

from dataclasses import dataclass, field

import numpy as np

from agent_node.reference_resolution.ranking import SUREST_RIVAL
from agent_node.reference_resolution.relation_model import Sites
from sightline.geometry import Array

_NOTHING_FITS = 0.004  # e: keeps the posterior off sites that all but rule themselves out
_FALSE_ODDS = 0.08  # F: the odds of a sentence that is wrong about the place
_UNIQUE = 0.95  # u: how firmly "the" says that only one thing fits
MOST_UNSEEN_ODDS = 1.2  # however large the place, only one of the unseen things is the one meant
MOST_PATCH_FIT = 0.5  # the probability that one patch holds an unseen thing, at most
_LEAST_GRANTED = 0.4  # a posterior
_SUREST_ANCHOR = 0.999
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
        self.fit = np.minimum(posterior / likeliest, SUREST_RIVAL)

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
        return noisy_or(likelihood[:, seen] * (self.fit * self.grounded)[seen])

    def posterior(self) -> Array:
        """For each site, the probability that it is the very thing that is meant."""
        if self.ranked:
            return normalised(self.fit)
        odds = odds_of(self.fit)
        odds[self.sites.unseen] /= 1 + odds[self.sites.unseen].sum() / MOST_UNSEEN_ODDS
        return normalised(odds)


def noisy_or(chances: Array) -> Array:
    """For each row, the probability that at least one of its independent columns holds."""
    failing = -np.minimum(chances, _SUREST_ANCHOR)
    return np.asarray(-np.expm1(np.log1p(failing, out=failing).sum(axis=1)))


def odds_of(fit: Array) -> Array:
    return np.asarray(fit / (1 - _UNIQUE * fit))


def normalised(odds: Array) -> Array:
    return np.asarray(odds / (odds.sum() + _NOTHING_FITS))


def truth_of(odds: Array) -> float:
    return float(odds.sum() / (odds.sum() + _FALSE_ODDS))
