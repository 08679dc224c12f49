"""The two simulated robots: a base and its sensors."""
