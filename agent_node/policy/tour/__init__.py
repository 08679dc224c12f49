"""Exploring and patrolling: what is left to see, where to see it from, and in what order."""
