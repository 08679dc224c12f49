"""What a mission knows, and what it does next: look, drive, or close the leg."""
