"""The camera and grounding nodes."""
