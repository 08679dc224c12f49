"""Text files and trajectories, as people and other programs save them."""
