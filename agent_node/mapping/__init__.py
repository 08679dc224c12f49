"""The occupancy map, from scans, depth and the robot's own map."""
