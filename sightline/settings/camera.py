"""Settings for the camera."""

from sightline.settings.group import Group


class CameraSettings(Group):
    pass
