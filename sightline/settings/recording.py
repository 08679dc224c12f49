"""Settings for the recorder."""

from sightline.settings.group import Group


class RecordingSettings(Group):
    pass
