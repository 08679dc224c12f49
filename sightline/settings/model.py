"""Settings for the vision-language model and its server."""

from sightline.settings.group import Group


class ModelSettings(Group):
    pass
