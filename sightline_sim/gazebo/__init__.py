"""Gazebo as the simulator: worlds as SDF, the server, and the link to it."""
