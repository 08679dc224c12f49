"""Deciding: memory, search, routes, the recorder and the mission node."""
