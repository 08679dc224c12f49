"""Finds the box convention that a model really uses.

Four numbers cannot reveal their own order or scale. On a card where the answer is known, they can.
"""

from collections.abc import Sequence
from itertools import product
from statistics import mean
from typing import NamedTuple

from grounding_node.vlm.boxes import BoxError, PictureSizes, to_pixels
from sightline.pixel_boxes import overlap
from sightline.records import PixelBox
from sightline.settings.model import ModelSettings

MIN_OVERLAP = 0.5  # mean intersection over union
ANOTHER_MODEL = "use a model that is trained to draw boxes"


class Sample(NamedTuple):
    numbers: list[float]  # as the model gave them
    truth: PixelBox
    frame: PictureSizes

    def overlap(self, convention: ModelSettings) -> float:
        try:
            box = to_pixels(self.numbers, self.frame, convention, repaired=lambda _: None)
        except BoxError:
            return 0.0
        return overlap(box, self.truth)


class CheckResult(NamedTuple):
    ok: bool
    finding: str
    fix: str = ""  # on a pass it is only advice


def best_convention(samples: Sequence[Sample], settings: ModelSettings) -> ModelSettings:
    """The settings, with the order and scale that fit best. Their own win a tie."""
    conventions = [
        settings.model_copy(update={"box_order": order, "box_scale": scale})
        for order, scale in product(("yxyx", "xyxy"), ("thousandths", "pixels", "unit"))
    ]
    return max([settings, *conventions], key=lambda one: mean(s.overlap(one) for s in samples))


def check_convention(samples: Sequence[Sample], settings: ModelSettings) -> CheckResult:
    best = best_convention(samples, settings)
    fit = mean(sample.overlap(best) for sample in samples)
    if fit < MIN_OVERLAP:
        fix = f"if its server resizes pictures, lower model.picture_max_pixels; or {ANOTHER_MODEL}"
        return CheckResult(False, f"its boxes fit no convention (overlap {fit:.2f})", fix)
    finding = f"its boxes are {best.box_order} in {best.box_scale} (overlap {fit:.2f})"
    wrong = [
        key for key in ("box_order", "box_scale") if getattr(best, key) != getattr(settings, key)
    ]
    changes = " and ".join(f"model.{key}={getattr(best, key)}" for key in wrong)
    return CheckResult(not wrong, finding, f"set {changes}" if wrong else "")
