"""Settings for the robot's body, and for how a mission decides."""

from typing import Literal

from pydantic import Field

from sightline.settings.group import Group

WAY_MAX_M = 3.0
RELATION_MAX_M = 6.0
USE_CLASS_PRIOR = True


class RobotSettings(Group):
    kind: Literal["rgbd", "panorama"] = Field(
        default="rgbd", description="A Nav2 robot with a depth camera, or the challenge's robot."
    )
    radius_m: float = Field(default=0.2, gt=0, le=2, description="The robot's radius.")
    height_m: float = Field(
        default=1.0, gt=0, description="Nothing higher than this is an obstacle."
    )
    step_m: float = Field(default=0.1, ge=0, description="Nothing lower than this is an obstacle.")
    speed_m_s: float = Field(default=0.5, gt=0, description="Its usual speed, for budgeting time.")


class MissionSettings(Group):
    policy: Literal["full", "baseline"] = Field(
        default="full", description="Which mechanisms are on."
    )
    way_max_m: float = Field(
        default=WAY_MAX_M, ge=0.5, description="No way point is further than this from the robot."
    )
    relation_max_m: float = Field(
        default=RELATION_MAX_M, gt=0, description="A candidate further from its anchor is demoted."
    )
    time_limit_s: float = Field(default=600.0, gt=0, description="A mission ends within this time.")
    max_model_calls: int = Field(default=60, ge=1, description="The cap on calls for one mission.")
    dry_run: bool = Field(default=False, description="Show way points, and send none.")
