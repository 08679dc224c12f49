"""What the parts share: instructions, geometry, settings, messages and file formats."""

__version__ = "0.2.0"
