"""Simulation: worlds, sensors, the stand-in base, the stand-in model and Gazebo."""

import sightline  # noqa: F401  (it makes the released import paths work)
