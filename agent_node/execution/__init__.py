"""Turns plans into goals, pictures and model calls."""
