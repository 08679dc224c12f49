"""Answers and routes from what a place holds, with no robot."""
