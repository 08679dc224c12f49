"""From a camera's messages to views: rectified colour, aligned depth and a pose."""
