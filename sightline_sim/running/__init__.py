"""Runs missions: in one process, on the ROS graph, or a whole set of them."""
