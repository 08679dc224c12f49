"""Finds runs, and reads the driven path and the last status out of anybody's bag."""
