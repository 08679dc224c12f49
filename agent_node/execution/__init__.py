"""Turns actions into goals, pictures and model calls."""
