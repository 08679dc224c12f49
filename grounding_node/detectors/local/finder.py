"""Finds nouns in pictures, in two stages: a detector proposes boxes, and a verifier names the best.

The detector finds nearly every object and misnames most. The verifier names them far better, but
costs a third of a picture for each, so it sees only those most likely to matter.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from scipy.special import expit, logit, softmax

from grounding_node.detectors.local.proposals import Proposer
from grounding_node.detectors.local.proposers import Owl
from grounding_node.detectors.local.scores import probabilities
from grounding_node.detectors.local.verifier import Verifier
from grounding_node.detectors.local.vocabulary import NOT_THINGS, covered, known_as, with_rivals
from grounding_node.vlm.pictures import cut_out
from sightline.appearance import Appearance, pack
from sightline.geometry import Array
from sightline.records import MOST_OTHERS, PixelBox

_LEAST_OBJECTNESS = 0.025  # the detector's raw score for a box's best name
_SAME_BOX_IOU = 0.5
_MOST_PROPOSALS = 30  # in one picture
_CROP_FITS_SHARE = 0.15  # of the verifier's vote among all the names
_LEAST_OTHER_SCORE = 0.3  # for a thing that was not asked for to be worth remembering


class NamedBox(NamedTuple):
    picture: int  # its position among the pictures given
    noun: str
    box: PixelBox
    score: float


class Named(NamedTuple):
    what: str  # that a box most likely shows
    fits: bool  # it may well be the noun that was asked about
    share: float  # that noun's
    appearance: Appearance


@dataclass(eq=False)
class Proposal:
    picture: int
    box: PixelBox
    by_detector: Array  # a logit for each name
    by_verifier: Array | None = None
    embedding: Array | None = None  # the detector's, if it gives one
    crop: Array | None = None  # the verifier's

    @property
    def objectness(self) -> float:
        return float(self.by_detector.max())

    @property
    def appearance(self) -> Appearance:
        box, crop = ("" if one is None else pack(one) for one in (self.embedding, self.crop))
        return Appearance(box=box, crop=crop)

    def scores(self, covers: Array) -> Array:
        return probabilities(self.by_detector, self.by_verifier, covers)


class Finder:
    def __init__(self, proposer: Proposer, verifier: Verifier | None) -> None:
        self.proposer, self.verifier = proposer, verifier
        self.embeds = isinstance(proposer, Owl)  # its boxes can be matched to words later
        self.prepare([])

    def prepare(self, nouns: Sequence[str]) -> list[str]:
        """Embed the nouns and their rivals, and return all their names."""
        names = with_rivals(nouns)
        self.proposer.prepare(names)
        if self.verifier:
            self.verifier.prepare(names)
        return names

    def look(self, pictures: Sequence[Array], nouns: Sequence[str], crops: float) -> list[Proposal]:
        """Every box. `crops` is how many may be verified for each picture, on average.

        Those are the likeliest to show a noun; or with no nouns, to show anything.
        """
        names = self.prepare(nouns)
        asked = list(dict.fromkeys(known_as(names, noun) for noun in nouns))
        proposals = [
            proposal
            for number, picture in enumerate(pictures)
            for proposal in self.propose(number, picture, names, asked)
        ]
        covers = _covers(names, nouns)
        worth = {
            one: one.scores(covers).max() if nouns else expit(one.objectness) for one in proposals
        }
        for one in sorted(proposals, key=lambda one: -worth[one])[: round(crops * len(pictures))]:
            if self.verifier:
                one.crop = self.verifier.embed(pictures[one.picture], one.box)
                one.by_verifier = self.verifier.logits(one.crop, names)
        return proposals

    def find(
        self,
        proposals: Sequence[Proposal],
        nouns: Sequence[str],
        least_score: float,
        survey: bool = False,
    ) -> list[NamedBox]:
        """The boxes of a `look` for the same nouns, under each noun that they may well show.

        A survey adds the best boxes that a rival won, each under that rival's name.
        """
        names = with_rivals(nouns)
        covers = _covers(names, nouns)
        found = [
            NamedBox(proposal.picture, noun, proposal.box, float(score))
            for proposal in proposals
            for noun, score in zip(nouns, proposal.scores(covers), strict=True)
            if score >= least_score
        ]
        if survey:
            found += _others(proposals, names, np.asarray(covers.any(axis=1)))
        return sorted(found, key=lambda one: -one.score)

    def propose(
        self, number: int, picture: Array, names: Sequence[str], asked: Sequence[str]
    ) -> list[Proposal]:
        """One box for each object, whatever its name, by non-maximum suppression."""
        centred, logits, embeddings = self.proposer.propose(picture, names, asked)
        size = np.array(picture.shape[1::-1])
        low = np.clip(centred[:, :2] - centred[:, 2:] / 2, 0, 1) * size
        high = np.clip(centred[:, :2] + centred[:, 2:] / 2, 0, 1) * size
        margins = logits.max(axis=1) - logit(_LEAST_OBJECTNESS)
        margins[(high - low).min(axis=1) < 1] = 0.0
        boxes = np.hstack([low, high - low]).tolist()
        kept = cv2.dnn.NMSBoxes(boxes, margins.tolist(), 0.0, _SAME_BOX_IOU)
        return [
            Proposal(
                number,
                (*low[i].tolist(), *high[i].tolist()),
                logits[i],
                embedding=None if embeddings is None else embeddings[i],
            )
            for i in kept[:_MOST_PROPOSALS]
        ]

    def name(self, picture: Array, box: PixelBox, noun: str) -> Named:
        names, crop = self.prepare([noun]), ""
        if self.verifier:
            embedding = self.verifier.embed(picture, box)
            logits, crop = self.verifier.logits(embedding, names), pack(embedding)
        else:
            logits = self._detector_logits(picture, box, names, known_as(names, noun))
        covers, best = covered(names, noun), int(logits.argmax())
        share = float(softmax(logits) @ covers)
        fits = bool(covers[best]) or share >= _CROP_FITS_SHARE
        return Named(names[best], fits, share, Appearance(crop=crop))

    def _detector_logits(
        self, picture: Array, box: PixelBox, names: Sequence[str], asked: str
    ) -> Array:
        """Those of its most certain box, in the part of the picture that the box fills."""
        return np.asarray(
            max(self.proposer.propose(cut_out(picture, box), names, [asked]).logits, key=np.max)
        )


def _covers(names: Sequence[str], nouns: Sequence[str]) -> Array:
    return np.reshape([covered(names, noun) for noun in nouns], (len(nouns), len(names))).T


def _others(proposals: Sequence[Proposal], names: Sequence[str], asked: Array) -> list[NamedBox]:
    """From the logits in hand, so they cost no pass of either network."""
    pictures: dict[int, list[NamedBox]] = {}
    each_alone = np.eye(len(names))
    for proposal in proposals:
        scores = proposal.scores(each_alone)
        best = int(scores.argmax())
        if scores[best] >= _LEAST_OTHER_SCORE and not (asked[best] or names[best] in NOT_THINGS):
            other = NamedBox(proposal.picture, names[best], proposal.box, float(scores[best]))
            pictures.setdefault(proposal.picture, []).append(other)
    ranked = (sorted(found, key=lambda one: -one.score) for found in pictures.values())
    return [one for found in ranked for one in found[:MOST_OTHERS]]
