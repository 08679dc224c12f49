"""What `sightline doctor` checks of a camera and a model."""
