"""What to do next, given the belief and the log. `decide` is the way in, and writes nothing."""
