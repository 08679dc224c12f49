"""Settings for the ROS graph: frames, topics and time limits."""

from sightline.settings.group import Group


class GraphSettings(Group):
    pass
