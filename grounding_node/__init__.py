"""Seeing: the camera node, and the grounding node that turns a model's boxes into places."""
