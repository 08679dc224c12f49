"""Judging runs offline: constraints, pins, the table and the atlas."""
