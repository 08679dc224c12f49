"""Settings for the recorder."""

from pydantic import Field

from sightline.settings.group import Group


class RecordingSettings(Group):
    depth: bool = Field(
        default=True,
        description="Record depth, which is most of a bag's size. Without it a bag cannot be "
        "replayed.",
    )
    min_free_mb: float = Field(
        default=50.0, ge=0, description="Recording stops when the disk has less room than this."
    )
    warn_ahead_mb: float = Field(
        default=1000.0,
        ge=0,
        description="A live robot warns when the disk's free room is within this much of "
        "`min_free_mb`.",
    )
    max_runs_mb: float | None = Field(
        default=None,
        gt=0,
        description="When its runs take more than this, a live robot removes the oldest.",
    )
