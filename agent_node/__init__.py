"""Deciding: memory, search, routes, the recorder and the mission node."""

import sightline  # noqa: F401  (it makes the released import paths work)
