"""Runs a recording through the grounding and mission code again, or past another model."""
