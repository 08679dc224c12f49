"""Furniture and its textures, made from arithmetic alone. Lengths are in metres."""
