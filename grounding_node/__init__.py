"""Seeing: the camera node, and the grounding node that turns a model's boxes into places."""

import sightline  # noqa: F401  (it makes the released import paths work)
