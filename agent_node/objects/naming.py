"""Names compete for a thing, over all its views.

A chat model's words are counted. A local detector's embeddings are averaged, and then any word,
even one that comes years later, has a logit for the thing:

    logit(name) = a * box embedding . name's + b * crop embedding . name's - c * misfit of its size
"""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from agent_node.objects.photo import PhotoMatch
from agent_node.objects.priors import prior_for_phrase
from sightline.appearance import IN_THE_PHOTO, Glossary, Like, Quality, unpack
from sightline.geometry import Array
from sightline.language.labels import label_fits, name_words
from sightline.language.nouns import canonical_noun

Names = dict[str, float]  # the share of each, the best first

# Weights on the logits, set between a fit to rendered tours and what real ones bear.
_BOX_ALONE, _BOX, _CROP, _MISFIT = 1.2, 1.5, 1.0, 1.0
_FAIR_SHARE = 0.3
_CONTENDERS, _KEPT = 10, 5
_ASKED_ODDS = 2.0
_OUTSIDE = 0.2
_QUALITY = 0.9  # on the verifier's logits; fitted on `benchmarks/looks.py --seed 1`

_HUMAN = frozenset(
    name_words(
        """person human man woman child kid baby toddler boy girl guy lady adult someone somebody
        worker visitor pedestrian crowd colleague nurse patient face hand"""
    )
)
_LIVING = _HUMAN.union(name_words("dog puppy cat kitten pet robot"))

_prior = lru_cache(maxsize=4096)(prior_for_phrase)


class Shape(NamedTuple):
    height: float
    width: float
    bottom: float
    whole: bool  # some view has held all of it


class Words:
    """A glossary, as arrays."""

    def __init__(self, glossary: Glossary, like: Like | None = None) -> None:
        self.photo = PhotoMatch(like) if like and like.models == glossary.models else None
        words = glossary.rivals | glossary.nouns
        self.models = glossary.models
        self.qualities = {n: [*map(_contest, own)] for n, own in glossary.qualities.items()}
        self.not_things = frozenset(map(canonical_noun, glossary.not_things))
        self._names = [canonical_noun(name) for name in words]
        self._covers: dict[str, Array] = {}
        self._box = np.array([unpack(word.box) for word in words.values()])
        self._crop = np.array([unpack(word.crop) for word in words.values()])

    def names(self, box: Array, crop: Array, shape: Shape | None = None) -> Names:
        """For those embeddings, either of which may be empty."""
        logits = self._logits(box, crop)
        rows = np.argsort(-logits)[:_CONTENDERS]
        misfits = [misfit(self._names[row], shape) if shape else 0.0 for row in rows]
        shares = softmax(logits[rows] - _MISFIT * np.array(misfits))
        return _best(
            {self._names[row]: share for row, share in zip(rows, shares.tolist(), strict=True)}
        )

    def outside_chance(self, noun: str, box: Array, crop: Array) -> float:
        """The share of a noun that has lost to a thing's other names.

        The models are far too sure that an odd thing is something else. Of all the things in a
        place, the one that comes nearest to a noun is still mostly the right one.
        """
        if noun not in self._covers:
            self._covers[noun] = np.array([label_fits(name, noun) for name in self._names])
        return _OUTSIDE * math.sqrt(softmax(self._logits(box, crop)) @ self._covers[noun])

    def _logits(self, box: Array, crop: Array) -> Array:
        logits = np.zeros(len(self._names))
        if len(box):
            logits += (_BOX if len(crop) else _BOX_ALONE) * (self._box @ box)
        if len(crop):
            logits += _CROP * (self._crop @ crop)
        return logits

    def judges(self, name: str) -> bool:
        """Whether a crop can settle all that the name says beyond its noun."""
        if IN_THE_PHOTO in name:
            return self.photo is not None and name.endswith(IN_THE_PHOTO)
        return name in self.qualities

    def suits(self, name: str, crop: Array) -> float | None:
        """The probability that a crop has that name's colour and material, or is the photo's."""
        if not (len(crop) and self.judges(name)):
            return None
        if self.photo and IN_THE_PHOTO in name:
            return self.photo.shows(crop)
        return math.prod(
            float(softmax(_QUALITY * (texts @ crop))[:meant].sum())
            for texts, meant in self.qualities[name]
        )


def of_votes(votes: Mapping[str, float]) -> Names:
    """A vote for "table" goes to "dining table", if that has a fair number of its own."""
    merged = dict(votes)
    for name in sorted(votes, key=len):
        fair = (other for other in merged if merged[other] >= _FAIR_SHARE * merged[name])
        if kinds := [other for other in fair if other != name and label_fits(other, name)]:
            merged[max(kinds, key=merged.__getitem__)] += merged.pop(name)
    total = sum(merged.values())
    return _best({name: vote / total for name, vote in merged.items()})


def share_of(names: Names, noun: str) -> float:
    """An armchair is no rival to "chair"."""
    return min(sum(share for name, share in names.items() if label_fits(name, noun)), 1.0)


def if_asked(share: float) -> float:
    """A noun that someone asks for is likelier to be in the place than a rival off a long list."""
    return _ASKED_ODDS * share / (_ASKED_ODDS * share + 1 - share)


def likeness(one: Names, other: Names) -> float:
    """From 0 to 1: the Bhattacharyya coefficient, where a name matches its kinds."""
    pairs = (a * b for m, a in one.items() for n, b in other.items() if _akin(m, n))
    return min(sum(map(math.sqrt, pairs)), 1.0)


def misfit(name: str, shape: Shape) -> float:
    prior = _prior(name)
    return prior.misfit(*shape) + prior.shortfall(*shape[:3]) if prior else 0.0


def stands_on_the_floor(name: str) -> bool:
    prior = _prior(name)
    return prior is not None and prior.place == "floor"


def is_human(noun: str) -> bool:
    return not _HUMAN.isdisjoint(name_words(noun)[-1:])


def moves_by_itself(noun: str) -> bool:
    return not _LIVING.isdisjoint(name_words(noun)[-1:])


@lru_cache(maxsize=65536)
def _akin(one: str, other: str) -> bool:
    return label_fits(one, other) or label_fits(other, one)


def _contest(quality: Quality) -> tuple[Array, int]:
    """Its texts' embeddings, and how many of the first are meant."""
    return np.array([*map(unpack, (*quality.meant, *quality.rivals))]), len(quality.meant)


def _best(shares: Names) -> Names:
    return dict(sorted(shares.items(), key=lambda pair: -pair[1])[:_KEPT])
