"""Settings for a simulated run. The robot's own code never reads them."""

from typing import Literal

from pydantic import Field

from sightline.settings.group import Group


class SimSettings(Group):
    noise: Literal["typical", "none", "harsh", "field", "person"] = Field(
        default="typical",
        description="The error model. `person` is `typical`, with the person of `field`.",
    )
    seed: int = Field(default=0, ge=0, description="The same seed gives the same in-process run.")
    stand_in: bool = Field(
        default=True,
        description="Whether the stand-in answers. If false, the `model` settings name the model.",
    )
    camera_fov_deg: float = Field(
        default=90.0, ge=20, le=140, description="The rgbd camera's horizontal field of view."
    )
    camera_height_m: float = Field(
        default=0.85, gt=0, le=1, description="The rgbd camera's height above the floor."
    )
    call_s: float = Field(
        default=0.0,
        ge=0,
        description="A fixed time for any model's call, so that a run with the local detector "
        "repeats. At 0, the error model times the stand-in, and a real model is "
        "charged the time that it took.",
    )
    lookalike: str = Field(
        default="",
        pattern=r"^(.+=\d{1,9})?$",
        description="NOUN=ID makes that object the noun's lookalike, at any noise level.",
    )
    shiny_floor: float = Field(
        default=0.0,
        ge=0,
        le=1,
        description="The share of the floor that gives no depth, in patches.",
    )
    give_map: bool = Field(
        default=False, description="The robot is given a true map of the walls and furniture."
    )
    keepout_filter: bool = Field(
        default=False, description="The base obeys keep-out masks. A stock Nav2 does not."
    )
    odometry_drift: float = Field(
        default=0.0,
        ge=0,
        le=0.5,
        description="The rgbd robot's odometry is off by this share of the distance, and a "
        "localiser corrects it. This replaces the drift of the `field` errors.",
    )
    correct_every_m: float = Field(
        default=10.0, gt=0, description="How far the robot drives between those corrections."
    )
    start_in_map: str = Field(
        default="",
        pattern=r"^((-?\d{1,4}(\.\d+)?,){2}-?\d(\.\d+)?)?$",
        description="X,Y,YAW is where the rgbd robot is told that it starts, as in a new map.",
    )

    @property
    def start_pose(self) -> tuple[float, ...]:
        return tuple(map(float, (self.start_in_map or "0,0,0").split(",")))
