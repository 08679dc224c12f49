"""Where the robot can drive, where it stops, and what it keeps out of."""
