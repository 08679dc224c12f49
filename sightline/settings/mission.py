"""Settings for the robot's body, and for how a mission decides."""

from typing import Literal

from pydantic import Field

from sightline.settings.group import Group

WAY_MAX_M = 3.0
USE_CLASS_PRIOR = True

Switch = Literal["sightings", "class_prior", "memory", "clauses", "frontiers", "routes", "economy"]


class RobotSettings(Group):
    kind: Literal["rgbd", "panorama"] = Field(
        default="rgbd", description="A Nav2 robot with a depth camera, or the challenge's robot."
    )
    radius_m: float = Field(default=0.2, gt=0, le=2, description="The robot's radius.")
    height_m: float = Field(
        default=1.0, gt=0, description="Nothing higher than this is an obstacle."
    )
    step_m: float = Field(
        default=0.1,
        ge=0,
        description="Nothing lower than this is an obstacle, and no shallower step down is a drop.",
    )
    speed_m_s: float = Field(
        default=0.5, gt=0, description="The robot's usual speed, by which it budgets its time."
    )


class MissionSettings(Group):
    policy: Literal["full", "baseline"] = Field(
        default="full", description="`baseline` turns off every `use_` switch but `use_sightings`."
    )
    way_max_m: float = Field(
        default=WAY_MAX_M, ge=0.5, description="No way point is further than this from the robot."
    )
    relation_max_m: float = Field(
        default=6.0,
        gt=0,
        description="With `use_clauses` off, a thing further than this from its landmark is "
        "ranked lower.",
    )
    time_limit_s: float = Field(
        default=600.0,
        gt=0,
        description="A mission ends within this time, plus the waits that it asks for.",
    )
    max_model_calls: int = Field(
        default=60, ge=1, description="The most calls to the model in one mission."
    )
    tour_limit_s: float = Field(
        default=3600.0,
        gt=0,
        description="Exploring or patrolling has this much time of its own, the way back included.",
    )
    tour_model_calls: int = Field(
        default=500, ge=1, description="Exploring or patrolling has this many calls of its own."
    )
    dry_run: bool = Field(default=False, description="Show the first way point, and do not move.")
    ask_while_driving: bool = Field(
        default=True,
        description="If false, the robot stands until the model has answered. That is slower, and"
        " more thorough.",
    )
    keep_out_m: float = Field(
        default=1.35, gt=0, description="How far the robot's centre stays from a thing to avoid."
    )
    ask_wait_s: float = Field(
        default=45.0,
        gt=0,
        description="How long the robot stands for its sender to say which of two things is meant.",
    )
    wait_limit_s: float = Field(
        default=90.0,
        gt=0,
        description="How long a mission waits for a silent camera, node or base.",
    )
    use_sightings: bool | None = Field(
        default=None, description="Also ask the model for the things that later legs need."
    )
    use_class_prior: bool | None = Field(
        default=None, description="Doubt a thing whose size is wrong for its noun."
    )
    use_memory: bool | None = Field(
        default=None,
        description="Join boxes into things across views and legs. Without it, the robot also "
        "checks no crops, and stands for each answer.",
    )
    use_clauses: bool | None = Field(
        default=None,
        description="Settle nested clauses, and allow for a better match that is still unseen.",
    )
    use_frontiers: bool | None = Field(
        default=None,
        description="Search from where a look would show most for the time that it takes.",
    )
    use_routes: bool | None = Field(
        default=None,
        description="Stop on a thing's own side, drive through gaps, and watch for keep-outs.",
    )
    use_economy: bool | None = Field(
        default=None,
        description="Look only where that settles something, and budget each leg's time. Without "
        "it, the robot also stands for each answer.",
    )

    def uses(self, switch: Switch) -> bool:
        """Whether a mechanism is on. The baseline has sightings alone."""
        chosen: bool | None = getattr(self, f"use_{switch}")
        if chosen is not None:
            return chosen
        if self.policy == "baseline":
            return switch == "sightings"
        return USE_CLASS_PRIOR if switch == "class_prior" else True
