"""One object in 3D, whatever it has been called."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from agent_node.mapping.correction import PoseCorrection
from agent_node.objects import hull, naming
from agent_node.objects.boxes import NOTHING, Boxed
from agent_node.objects.denials import is_among
from agent_node.objects.naming import Names, Shape, Words
from sightline.appearance import Appearance, unpack
from sightline.geometry import Array, Point
from sightline.language.labels import label_fits
from sightline.language.nouns import is_background
from sightline.place import Picture, Remembered

MOST_CROPS = 3
USERS_BELIEF = 0.99  # in a thing that the user has added or relabelled
_KEPT_VIEWS, _KEPT_LOOKS = 24, 200
# A view shows less of a thing than there is, and one that the picture cuts shows less still.
_QUANTILE, _ALL_CUT_QUANTILE = 0.65, 0.8
_RECALLED_WEIGHT, _MOST_RECALLED_LOOKS = 0.3, 4.0  # of each earlier look, in shape and in naming
_CROP_VOTES = 2.0
_WIDTH_SHARE = 0.85  # of its longest span, which is a diagonal


class Presence(NamedTuple):
    """The log odds that a thing is there are the sum of these, each times its feature."""

    bias: float
    looks: float  # the logarithm of how many boxed it
    rate: float  # and of their share among those that should have
    objectness: float
    misfit: float  # of its size to its best name
    named: float  # the logit of that name's share, as clutter has no one name


# A local detector boxes every smudge, and says how faintly. Its weights lie between logistic
# fits to rendered tours and to real ones.
_SCORED = Presence(4.0, 0.4, 3.0, 1.3, -0.9, 0.35)
_UNSCORED = Presence(3.0, 0.8, 3.2, 0.0, -1.0, 0.0)
_NAMED_SHARES = 0.2, 0.98
_MOST_LOOKS = 12.0  # more add no belief, and old ones fade so that new misses can outweigh them


class _Mean:
    """A weighted mean of embeddings."""

    def __init__(self) -> None:
        self.value, self.weight = NOTHING, 0.0

    def add(self, value: Array, weight: float) -> None:
        if len(value) and weight:
            self.weight += weight
            old = self.value if len(self.value) else value
            self.value = old + (value - old) * np.float32(weight / self.weight)


class MappedThing:
    def __init__(self, identity: str, words: Words | None) -> None:
        self.id, self.words = identity, words
        self.record: Remembered | None = None  # that it was recalled from
        self.views: list[Boxed] = []  # the best for its shape, the best first
        self.looks: dict[tuple[str, int], None] = {}  # the latest pictures that boxed it
        self.seen = self.missed = self.strength = 0.0
        self.hull: Array = NOTHING
        self.crops: list[Picture] = []
        self.is_not: tuple[str, ...] = ()  # the nouns that the user has denied of it
        self.changed = 0  # how many times, since it was recalled
        self._fresh = 1.0  # the share of its record's belief that time has left
        self._votes: defaultdict[str, float] = defaultdict(float)
        self._box, self._crop, self._objectness = _Mean(), _Mean(), _Mean()
        self._recalled: list[tuple[Array, float]] = []  # hulls, with their weights
        self._names: Names | None = None
        self._joined: MappedThing | None = None

    @classmethod
    def recalled(cls, record: Remembered, fresh: float, words: Words | None) -> "MappedThing":
        thing = cls(record.id, words)
        thing.record, thing._fresh, thing.hull = record, fresh, hull.of_lift(record.lift)
        thing.seen, thing.missed, thing.is_not = record.seen, record.missed, record.is_not
        thing.strength = weight = _RECALLED_WEIGHT * min(record.seen, _MOST_RECALLED_LOOKS)
        thing._recalled = [(thing.hull, weight)]
        if record.objectness is not None:
            thing._objectness.add(np.array([record.objectness]), weight)
        thing._vote({name: record.seen * share for name, share in record.names.items()})
        thing.take_up(words)
        return thing

    @property
    def survivor(self) -> "MappedThing":
        """Itself, or the thing that it has been joined to."""
        return self._joined.survivor if self._joined else self

    @property
    def by_user(self) -> bool:
        """Whether its noun is the user's word, which no box or miss changes."""
        return self.record is not None and self.record.by_user

    @property
    def is_a_guess(self) -> bool:
        """Whether the user gave its spot, and no box has shown its shape."""
        return bool(self.record and self.by_user and self.record.lift.inferred and not self.looks)

    @property
    def called(self) -> Names:
        """The names that a box of it is likely to have."""
        return dict.fromkeys((self.noun, *self.is_not), 1.0) if self.by_user else self.names

    @property
    def names(self) -> Names:
        if self.record and self.by_user:
            return self.record.names
        if self._names is None:
            if self.words and self.is_embedded:
                self._names = self.words.names(self._box.value, self._crop.value, self.shape)
            elif self.record and not self.changed:
                self._names = self.record.names
            else:
                self._names = naming.of_votes(self._votes or {"": 1.0})
        return self._names

    @property
    def noun(self) -> str:
        return next(iter(self.names))

    @property
    def seen_from(self) -> Point:
        """Where the camera stood for its best view."""
        if self.record and not self.views:
            return self.record.seen_from
        return self.views[0].detection.origin

    @property
    def is_background(self) -> bool:
        """Whether its best name is that of no thing, such as "floor", or one that is denied."""
        noun = self.noun
        if self.by_user or self.cannot_be(noun):
            return not self.by_user
        return not noun or is_background(noun) or bool(self.words and noun in self.words.not_things)

    @property
    def is_embedded(self) -> bool:
        return bool(self._box.weight)

    @property
    def embeddings(self) -> tuple[Array, Array]:
        return self._box.value, self._crop.value

    @property
    def objectness(self) -> float | None:
        return float(self._objectness.value[0]) if self._objectness.weight else None

    @property
    def shape(self) -> Shape:
        whole = bool(self.record) or not all(view.detection.cut for view in self.views)
        width = 2 * _WIDTH_SHARE * float(hull.radius(self.hull))
        return Shape(float(hull.widths(self.hull)[-1]), width, -float(self.hull[hull.DOWN]), whole)

    @property
    def features(self) -> Presence:
        rate = self.seen / (self.seen + self.missed + 1)
        looks = min(self.seen, _MOST_LOOKS)
        misfit = naming.misfit(self.noun, self.shape)
        named = float(logit(np.clip(naming.share_of(self.names, self.noun), *_NAMED_SHARES)))
        objectness = self.objectness or 0.0
        return Presence(1.0, math.log(looks), math.log(rate), objectness, misfit, named)

    @property
    def presence(self) -> float:
        """The probability that anything is there."""
        if self.record and (self.by_user or not self.changed):
            return self.record.presence * self._fresh
        weights = _UNSCORED if self.objectness is None else _SCORED
        presence = float(expit(np.dot(weights, self.features)))
        if self.record and not self.looks:
            return min(presence, self.record.presence) * self._fresh
        return presence

    @property
    def solid(self) -> Array:
        """Its hull, down to the floor if it stands there: a table is mostly seen by its top."""
        solid = self.hull.copy()
        solid[hull.DOWN] *= not naming.stands_on_the_floor(self.noun)
        return solid

    @property
    def aged(self) -> float:
        """The share of its presence that time has left. A new box makes it whole again."""
        return 1.0 if self.looks else self._fresh

    def share(self, noun: str) -> float:
        """Of its names. A photo's noun may be wrong, so what looks like the photo has it too."""
        if self.cannot_be(noun):
            return 0.0
        share, photo = naming.share_of(self.names, noun), self.words and self.words.photo
        if self.words and len(self._crop.value) and not self.by_user:
            share = max(share, self.words.outside_chance(noun, *self.embeddings))
        if photo and noun == photo.noun:
            share = max(share, photo.resembles(self._crop.value))
        return share

    def cannot_be(self, noun: str) -> bool:
        """By the user's word. A thing that was relabelled is nothing else."""
        if not self.is_not:
            return False
        return not label_fits(self.noun, noun) if self.by_user else is_among(noun, self.is_not)

    def suits(self, name: str) -> float | None:
        """The probability that it has the colour and material of a name such as "red chair"."""
        return self.words.suits(name, self._crop.value) if self.words else None

    def boxed_with(self, other: "MappedThing") -> int:
        """In how many pictures both were boxed."""
        return len(self.looks.keys() & other.looks.keys())

    def faded_looks(self) -> tuple[float, float]:
        """Seen and missed, as the next mission is to count them."""
        share = min(_MOST_LOOKS / self.seen, 1.0)
        return self.seen * share, self.missed * share

    def take_up(self, words: Words | None) -> None:
        """A glossary has come. What it looked like to other models is of no use with that."""
        self.words, self._names, old = words, None, self.record
        if words and old and old.appearance and old.models == words.models and not self.is_embedded:
            self._box.add(unpack(old.appearance.box), self.strength)
            self._crop.add(unpack(old.appearance.crop), self.strength)

    def add(self, boxed: Boxed) -> None:
        look = boxed.view.look
        self.seen += all(look != other for other, _ in self.looks)
        self.strength += boxed.weight
        self._vote(boxed.votes)
        if boxed.detection.appearance:
            for mean, value in zip((self._box, self._crop), boxed.embeddings, strict=True):
                mean.add(value, boxed.weight)
            self._objectness.add(np.array([boxed.detection.objectness]), boxed.weight)
            boxed.detection = boxed.detection.model_copy(update={"appearance": None})
        self._fuse([boxed], [(look, boxed.view.image_index)])

    def miss(self, worth: float) -> None:
        self.missed += worth
        self.changed += 1

    def hear(self, noun: str, appearance: Appearance | None) -> None:
        """The model's word on a crop of it, which was taken from close by."""
        if appearance and self.is_embedded and self.views:
            self._crop.add(unpack(appearance.crop), max(v.weight for v in self.views))
        elif noun:
            self._votes[noun] += _CROP_VOTES
        self._names, self.changed = None, self.changed + 1

    def absorb(self, other: "MappedThing") -> None:
        """Take over a thing that has turned out to be the same. Each one's box excuses a miss."""
        other._joined, self.record = self, self.record or other.record
        shared = len({look for look, _ in self.looks} & {look for look, _ in other.looks})
        self.missed = min(self.missed, other.missed)
        self.seen += other.seen - shared
        self.strength += other.strength
        self._vote(other._votes)
        self._recalled += other._recalled
        for mine, theirs in zip(self._means, other._means, strict=True):
            mine.add(theirs.value, theirs.weight)
        self.keep(other.crops)
        self._fuse(other.views, other.looks)

    def carry(self, correction: PoseCorrection) -> None:
        """Move each of its boxes. What it was recalled from stays."""
        moves = [correction.of_picture((v.view.look, v.view.image_index)) for v in self.views]
        self.views = [
            replace(boxed, detection=move.detection(boxed.detection), view=move.view(boxed.view))
            for boxed, move in zip(self.views, moves, strict=True)
        ]
        self._fuse([], [])

    def keep(self, crops: Iterable[Picture]) -> None:
        self.crops = sorted([*self.crops, *crops], key=lambda crop: -crop.quality)[:MOST_CROPS]

    @property
    def _means(self) -> tuple[_Mean, ...]:
        return self._box, self._crop, self._objectness

    def _vote(self, votes: Mapping[str, float]) -> None:
        for name, vote in votes.items():
            self._votes[name] += vote

    def _fuse(self, views: Iterable[Boxed], looks: Iterable[tuple[str, int]]) -> None:
        self.looks = dict.fromkeys([*self.looks, *looks][-_KEPT_LOOKS:])
        self.views = sorted([*self.views, *views], key=lambda v: -v.shape_weight)[:_KEPT_VIEWS]
        placed = [(v.hull, v.shape_weight) for v in self.views if v.hull is not None]
        hulls, weights = map(np.array, zip(*placed, *self._recalled, strict=True))
        cut = sum(v.shape_weight for v in self.views if v.detection.cut) / float(weights.sum())
        self.hull = hull.fused(hulls, weights, _QUANTILE + cut * (_ALL_CUT_QUANTILE - _QUANTILE))
        self._names, self.changed = None, self.changed + 1
