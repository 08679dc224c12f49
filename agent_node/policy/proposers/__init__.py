"""What could be done next, each with its value and its time. No proposer changes anything."""
