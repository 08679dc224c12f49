"""Writes a mission's events to its run folder."""
