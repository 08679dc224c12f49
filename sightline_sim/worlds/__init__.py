"""Worlds, the rays cast in them, and the error model."""
