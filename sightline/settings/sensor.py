"""What the robot assumes of its detector, depth and pose.

These are assumptions, not measurements. `agent_node/sensor_model.py` has their formulas.
"""

from typing import Any

from pydantic import Field, model_validator

from sightline.settings.group import Group


def _positive(default: float, description: str) -> Any:
    return Field(default=default, gt=0, description=description)


def _from_zero(default: float, description: str) -> Any:
    return Field(default=default, ge=0, description=description)


def _share(default: float, description: str) -> Any:
    return Field(default=default, gt=0, le=1, description=description)


class SensorModel(Group):
    # What the detector finds.
    focal_px: float = _positive(
        320.0, "The focal length for which this group's sizes in pixels are given."
    )
    unseen_px: float = _positive(10.0, "A thing whose longer side is under this is never boxed.")
    small_px: float = _positive(18.0, "The size in the picture at which `small_recall` holds.")
    plain_px: float = _positive(35.0, "The size in the picture from which `recall` holds.")
    small_recall: float = _share(0.6, "The chance that a small thing in view is boxed.")
    recall: float = _share(0.82, "The chance that a larger thing in view is boxed.")
    blind_share: float = Field(
        default=0.08,
        ge=0,
        lt=1,
        description="The chance that a thing is never boxed from one side of it.",
    )
    side_rad: float = _positive(
        0.7, "Views whose bearings differ by this much show different sides of a thing."
    )
    sighting_share: float = _share(
        0.7, "The recall for a later leg's things, as a share of the usual recall."
    )
    most_boxes: int = Field(
        default=20,
        ge=1,
        description="If a picture has this many boxes of a noun, the model may have left more out.",
    )
    most_pictures: int = Field(default=6, ge=2, le=24, description="The most pictures in one call.")

    # How far it is believed.
    lookalike_px: float = _positive(
        60.0, "Up to this size, a lookalike often passes for the real thing."
    )
    clear_px: float = _positive(
        100.0, "From this size, a lookalike seldom passes for the real thing."
    )
    prior_odds: float = _positive(2.0, "The odds that a box is right, before its size is weighed.")
    hit_log_odds: float = _from_zero(0.2, "What a box adds to the log odds that its thing is real.")
    clear_hit_log_odds: float = _from_zero(
        1.4, "What a box of `clear_px` or more adds on top of `hit_log_odds`."
    )
    miss_log_odds: float = _from_zero(
        0.55, "What a thing loses when it is in view and gets no box."
    )
    clear_miss_log_odds: float = _from_zero(
        0.95, "What it loses on top of `miss_log_odds`, if it is `clear_px` or larger."
    )
    miss_worth: float = _share(
        1.0, "How much evidence a miss is, compared with a box of the same size."
    )
    score_weight: float = _from_zero(
        1.0, "The weight of a box's own score, if the model gives one."
    )
    sure_px_factor: float = Field(
        default=1.0,
        ge=1,
        description="A box that the model is sure of counts like one this many times as large.",
    )
    total_witnesses: int = Field(
        default=3,
        ge=1,
        description="How many must agree before the model's `total` ends a count. Each side that "
        "it gave that total from is one, and the robot's own count is another.",
    )
    correlation: float = Field(
        default=0.5,
        ge=0,
        le=1,
        description="How much the model repeats a mistake about a thing from other spots, from 0 "
        "to 1.",
    )
    most_log_odds: float = Field(
        default=4.5,
        gt=0,
        le=30,
        description="The most that all of a thing's boxes together can add to its log odds.",
    )
    crop_yes_log_odds: float = _from_zero(
        0.6, "What a thing gains when the model confirms a crop of it."
    )
    crop_no_log_odds: float = _from_zero(
        3.0, "What a thing loses when the model denies a crop of it."
    )
    unconfirmed_log_odds: float = _from_zero(
        0.0, "What a thing loses if the robot goes to it, and gets no box from close by."
    )
    faint_belief: float = _from_zero(
        0.0, "A thing believed less than this counts for little beside a well-believed one."
    )
    crop_px: float = _positive(
        60.0, "A distant box must be this large for a crop of it to be worth checking."
    )
    done_belief: float = _share(0.8, "A leg is `done` only at a thing that is believed this much.")
    way_odds: float = Field(
        default=8.0,
        ge=1,
        description="How many times likelier a thing is to lie just beyond the opening that the "
        "model suggests, as a search begins.",
    )
    same_spot_m: float = _positive(0.55, "Looks from this near each other make the same mistakes.")
    trust_range_m: float = _positive(
        2.5, "A box counts as a close look at its thing from within this range."
    )
    clear_trust_range_m: float = _positive(4.0, "The same range, for a box of `clear_px` or more.")

    # Depth.
    position_sigma_m: float = _positive(
        0.05, "The part of a lifted position's error that is the same at any range."
    )
    position_sigma_share: float = _from_zero(
        0.03, "The part of that error that grows with the range, as a share of it."
    )
    depth_sigma_per_m: float = _from_zero(
        0.004, "The part of that error that grows with the square of the range."
    )
    inferred_sigma_factor: float = _positive(
        2.0, "That error is this many times larger for a thing that gave no depth."
    )
    free_margin_m: float = _from_zero(
        0.2, "A point is empty only if depth reaches this far beyond it."
    )
    free_margin_per_m: float = _from_zero(
        0.008, "That margin grows by this much times the square of the range."
    )
    obstacle_range_m: float = _positive(3.5, "Depth from beyond this range marks no obstacle.")
    search_range_m: float = Field(
        default=6.0,
        ge=2,
        le=30,
        description="The floor counts as searched by a picture out to this range.",
    )
    no_depth_visibility: float = Field(
        default=0.6,
        ge=0,
        le=1,
        description="The chance that nothing blocks the view where depth is missing.",
    )

    # Pose.
    jump_m: float = _positive(
        0.6, "Localisation has jumped if the pose moves this much more than driving explains."
    )
    jump_rad: float = _positive(0.8, "The same limit, for the pose's heading.")
    correction_m: float = _positive(
        0.2, "What the robot has seen is moved with any correction to its pose that is larger."
    )
    most_correction_m: float = _positive(3.0, "A larger correction is taken for a jump.")

    @model_validator(mode="after")
    def _sizes_in_order(self) -> "SensorModel":
        if not self.unseen_px < self.small_px < self.plain_px:
            raise ValueError("must have unseen_px < small_px < plain_px")
        if not self.lookalike_px < self.clear_px:
            raise ValueError("must have lookalike_px < clear_px")
        return self
