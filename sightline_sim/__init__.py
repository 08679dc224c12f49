"""Simulation: worlds, sensors, the stand-in base, the stand-in model and Gazebo."""
