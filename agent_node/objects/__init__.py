"""The object memory: tracks, what is usual for a noun, and where has been searched."""
