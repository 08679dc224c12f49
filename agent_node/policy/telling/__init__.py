"""Answers that need no drive. Each is a pure function of the belief and the pose."""
