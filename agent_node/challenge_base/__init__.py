"""All that is particular to the base of the challenge's robot."""
