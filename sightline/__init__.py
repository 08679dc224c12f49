"""What the parts share: instructions, geometry, settings, messages and file formats."""

__version__ = "0.2.0"

STAND_IN = "stand-in"  # the simulator's fake model; here, as launch files cannot load pydantic
