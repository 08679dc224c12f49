"""A place and a route, in words and as a floor plan."""
