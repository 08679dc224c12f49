"""What the parts share: instructions, geometry, settings, messages and file formats."""

from sightline import moved

__version__ = "0.1.0"

moved.install()
