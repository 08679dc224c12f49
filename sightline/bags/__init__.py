"""Rosbags and run folders, written and read with no ROS."""
