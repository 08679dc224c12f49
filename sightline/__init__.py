"""What the parts share: instructions, geometry, settings, messages and file formats."""

from sightline import moved

__version__ = "0.2.0"

moved.install()
