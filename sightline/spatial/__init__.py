"""Rotations, transforms, and sensor messages placed in the map frame."""
