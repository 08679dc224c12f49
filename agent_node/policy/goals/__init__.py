"""The kinds of goal. `goal` says what they share."""
