"""Counts, finds, and questions with a yes or a no."""
