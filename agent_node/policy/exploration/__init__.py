"""What a look would settle, and where to take it from."""
