"""The corpus as pictures: one HTML page, and each plan as a file."""

from scorer.atlas.page import atlas_data, write_atlas

__all__ = ["atlas_data", "write_atlas"]
