"""Annotations and question sets. The robot's own code may never import these."""
