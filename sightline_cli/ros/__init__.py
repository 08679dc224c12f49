"""The part of the command that joins a live graph."""
