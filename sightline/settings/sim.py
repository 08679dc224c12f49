"""Settings for a simulated run. The robot's own code never reads them."""

from typing import Literal

from pydantic import Field

from sightline.settings.group import Group


class SimSettings(Group):
    noise: Literal["typical", "none", "harsh"] = Field(
        default="typical", description="The error model."
    )
    seed: int = Field(default=0, ge=0, description="The same seed gives the same in-process run.")
