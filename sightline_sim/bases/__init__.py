"""Stand-ins for Nav2 and for the challenge's base."""
