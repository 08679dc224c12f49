"""What everyday things are like: how big, and where they are kept. General knowledge only."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from sightline.grammar import ParseError, parse_phrase
from sightline.instruction import Phrase
from sightline.language.labels import covering_keys, name_key

Place = Literal["floor", "surface", "wall", "anywhere"]

# Boxes are loose and things come in odd sizes, so only a clear misfit counts.
_SLACK_FACTOR = 1.35
_HEIGHT_SLACK_M, _WIDTH_SLACK_M = 0.05, 0.15
_DEMOTION = 0.3  # what one misfit multiplies the odds by
_TOO_SMALL_MISFIT = 0.6  # whatever stands in front hides part of a thing, so small says less
_OFF_THE_FLOOR_M = 1.0  # too high for the bottom of a thing that stands on the floor
_ON_THE_FLOOR_M = 0.15  # too low for the bottom of a thing that hangs on a wall,
_FULL_LENGTH_M = 1.3  # unless it is this tall, as a curtain is
_OVERHEAD_M = 2.1
_LEAST_REACH_M = 0.02
_TYPICAL_WIDTH_SHARE = 0.45  # of the widest


def size_factor(misfit: float) -> float:
    """The likelihood ratio of a size: 1 if it is usual, and never 0, as a prior only demotes."""
    return float(_DEMOTION**misfit)


@dataclass(frozen=True)
class Prior:
    low: float  # the usual heights, in metres
    high: float
    widest: float
    place: Place
    hangs: bool = False  # from the ceiling, so that being overhead is no misfit

    @property
    def size(self) -> float:
        """A typical longest side."""
        return float(max(math.sqrt(self.low * self.high), self.width))

    @property
    def width(self) -> float:
        """A typical one."""
        return _TYPICAL_WIDTH_SHARE * self.widest

    def fit(self, height: float, width: float, bottom: float, whole: bool) -> float:
        """1 for a thing of a usual size and height, and less for any other."""
        return size_factor(self.misfit(height, width, bottom, whole))

    def misfit(self, height: float, width: float, bottom: float, whole: bool) -> float:
        """In how many ways a thing is unusual. `whole` says that the picture did not cut it off."""
        too_big = (
            height > self.high * _SLACK_FACTOR + _HEIGHT_SLACK_M
            or width > self.widest * _SLACK_FACTOR + _WIDTH_SLACK_M
        )
        reach = bottom + height if self.place == "floor" else height
        too_small = whole and reach < self.low / _SLACK_FACTOR
        misplaced = whole and (
            (self.place == "floor" and bottom > _OFF_THE_FLOOR_M)
            or (self.place == "wall" and bottom < _ON_THE_FLOOR_M and height < _FULL_LENGTH_M)
        )
        overhead = self.place != "wall" and not self.hangs and bottom > _OVERHEAD_M
        return too_big + _TOO_SMALL_MISFIT * too_small + (misplaced or overhead)

    def shortfall(self, height: float, width: float, bottom: float) -> float:
        """The logarithm of how many times too small a thing is, as a chair lifted flat would be."""
        reach = bottom + height if self.place == "floor" else max(height, width)
        return max(math.log(self.low / _SLACK_FACTOR / max(reach, _LEAST_REACH_M)), 0.0)


# One name for each thing is enough: the lexicon supplies its synonyms.
_KINDS: dict[str, Prior] = {
    "chair, armchair, seat, recliner, wheelchair": Prior(0.65, 1.3, 1.2, "floor"),
    "stool, ottoman": Prior(0.3, 0.85, 1.6, "floor"),
    "sofa": Prior(0.45, 1.15, 4.5, "floor"),
    "bench": Prior(0.35, 0.95, 2.5, "floor"),
    "bed, crib": Prior(0.35, 1.6, 3.2, "floor"),
    "table, desk": Prior(0.3, 1.15, 4.0, "floor"),
    "dining table": Prior(0.65, 1.0, 3.5, "floor"),
    "coffee table": Prior(0.25, 0.6, 2.2, "floor"),
    "nightstand, side table": Prior(0.35, 0.8, 1.1, "floor"),
    "counter, island": Prior(0.8, 1.15, 5.0, "floor"),
    "cabinet, dresser, sideboard, shelf": Prior(0.3, 2.5, 4.0, "anywhere"),
    "wardrobe, locker": Prior(1.5, 2.7, 4.0, "floor"),
    "bookcase": Prior(0.8, 2.6, 3.5, "floor"),
    "refrigerator, freezer, vending machine": Prior(0.8, 2.1, 1.4, "floor"),
    "washing machine, dryer, dishwasher, stove": Prior(0.7, 1.1, 1.2, "anywhere"),
    "water cooler": Prior(0.9, 1.5, 0.6, "floor"),
    "toilet": Prior(0.4, 1.1, 0.9, "floor"),
    "bathtub": Prior(0.4, 0.8, 2.2, "floor"),
    "trash can, bin, bucket, basket": Prior(0.22, 1.1, 0.8, "floor"),
    "suitcase": Prior(0.25, 0.95, 1.0, "floor"),
    "fireplace": Prior(0.45, 1.8, 2.4, "floor"),
    "piano": Prior(0.75, 1.45, 2.6, "floor"),
    "easel, coat rack, floor lamp, ladder": Prior(1.2, 2.2, 1.1, "floor"),
    "guitar": Prior(0.8, 1.3, 0.7, "anywhere"),
    "door, doorway": Prior(1.8, 2.7, 2.4, "floor"),
    "column": Prior(2.0, 4.0, 1.2, "floor"),
    "stairs": Prior(0.6, 4.0, 6.0, "floor"),
    "plant": Prior(0.15, 2.3, 1.5, "anywhere"),
    "lamp, lantern": Prior(0.2, 2.0, 0.9, "anywhere"),
    "ceiling lamp, pendant lamp, chandelier": Prior(0.05, 1.5, 1.5, "anywhere", hangs=True),
    "ceiling fan": Prior(0.15, 0.8, 1.6, "anywhere", hangs=True),
    "box, crate, bag, backpack": Prior(0.1, 0.9, 1.0, "anywhere"),
    "ball": Prior(0.06, 0.75, 0.75, "anywhere"),  # as large as an exercise ball
    "football, basketball": Prior(0.06, 0.45, 0.45, "anywhere"),
    "vase, jar, pot, flower": Prior(0.1, 0.9, 0.7, "surface"),
    "pillow": Prior(0.12, 0.7, 1.0, "surface"),
    "cup, glass, candle": Prior(0.05, 0.25, 0.2, "surface"),
    "bottle, kettle, teapot": Prior(0.12, 0.4, 0.35, "surface"),
    "bowl, plate, dish, tray": Prior(0.01, 0.25, 0.6, "surface"),
    "book, magazine, newspaper, folder": Prior(0.01, 0.4, 0.5, "surface"),
    "phone, remote, keyboard, mouse": Prior(0.01, 0.25, 0.5, "surface"),
    "laptop, monitor, microwave, toaster": Prior(0.15, 0.6, 0.8, "surface"),
    "printer": Prior(0.15, 1.3, 1.0, "anywhere"),
    "radio, globe, trophy, figurine, ornament, toy": Prior(0.08, 0.5, 0.5, "surface"),
    "decoration, sculpture": Prior(0.08, 1.8, 0.8, "anywhere"),
    "speaker, fan, heater, extinguisher": Prior(0.15, 1.4, 0.6, "anywhere"),
    "radiator": Prior(0.4, 1.0, 2.0, "floor"),
    "bicycle, cart, stroller": Prior(0.7, 1.3, 1.9, "floor"),
    "sink, towel": Prior(0.08, 1.0, 1.3, "anywhere"),
    "calendar, sign": Prior(0.12, 0.8, 0.9, "wall"),
    "clock": Prior(0.08, 0.7, 0.7, "anywhere"),
    "tv": Prior(0.35, 1.2, 2.1, "wall"),
    "picture, poster, map": Prior(0.2, 1.8, 2.6, "wall"),
    "mirror": Prior(0.4, 2.1, 2.4, "wall"),
    "whiteboard, blackboard": Prior(0.6, 1.5, 3.6, "wall"),
    "window": Prior(0.5, 3.2, 8.0, "wall"),
    "curtain": Prior(1.0, 4.0, 5.0, "wall"),
}
_PRIORS = {name_key(noun): prior for nouns, prior in _KINDS.items() for noun in nouns.split(", ")}
_HANGING = {"ceiling", "hanging", "overhead", "pendant"}  # as in "hanging plant"


def prior_for_phrase(phrase: Phrase | str) -> Prior | None:
    """The prior of the head noun, never of an anchor. An unknown noun has none."""
    if isinstance(phrase, str):
        try:
            phrase = parse_phrase(phrase)
        except ParseError:
            return None
    prior = next((_PRIORS[key] for key in covering_keys(phrase.noun) if key in _PRIORS), None)
    if prior and _HANGING.intersection(phrase.noun.split()):
        return replace(prior, hangs=True)
    return prior
