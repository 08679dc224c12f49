"""Settings for the recorder."""

from pydantic import Field

from sightline.settings.group import Group


class RecordingSettings(Group):
    depth: bool = Field(
        default=True,
        description="Record depth, most of a bag's size. Without it a bag cannot be replayed.",
    )
