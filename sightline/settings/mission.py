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
        default=6.0,
        gt=0,
        description="With `use_clauses` off, a candidate further from its anchor is demoted.",
    )
    time_limit_s: float = Field(
        default=600.0,
        gt=0,
        description="A mission ends within this time, plus the waits that it asks for.",
    )
    max_model_calls: int = Field(default=60, ge=1, description="The cap on calls for one mission.")
    dry_run: bool = Field(default=False, description="Show way points, and send none.")
    ask_while_driving: bool = Field(
        default=True, description="If false, it stands for each answer, and is more thorough."
    )
    keep_out_m: float = Field(
        default=1.35, gt=0, description="How far the robot's centre stays from a thing to avoid."
    )
    wait_limit_s: float = Field(
        default=90.0, gt=0, description="How long a dead camera, node or base is waited for."
    )
    use_sightings: bool | None = Field(
        default=None, description="Ask for later legs' objects in passing."
    )
    use_class_prior: bool | None = Field(
        default=None, description="Demote a thing of the wrong size for its noun."
    )
    use_memory: bool | None = Field(default=None, description="Fuse objects across views and legs.")
    use_clauses: bool | None = Field(
        default=None, description="Settle nested clauses, and wait for unseen rivals."
    )
    use_frontiers: bool | None = Field(
        default=None, description="Search where a look settles most for its time."
    )
    use_routes: bool | None = Field(
        default=None,
        description="Stop on a thing's own side, drive through gaps, and watch for keep-outs.",
    )
    use_economy: bool | None = Field(
        default=None, description="Look only where it settles something; budget each leg."
    )

    def uses(self, switch: Switch) -> bool:
        """Whether a mechanism is on. The baseline has sightings alone."""
        chosen: bool | None = getattr(self, f"use_{switch}")
        if chosen is not None:
            return chosen
        if self.policy == "baseline":
            return switch == "sightings"
        return USE_CLASS_PRIOR if switch == "class_prior" else True
