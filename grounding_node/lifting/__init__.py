"""From a box in a picture to a place in the map."""
