"""Simulated cameras, scanners and lidar."""
