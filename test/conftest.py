"""Tests marked `ros` need rclpy. CI on x86-64 installs it, so there they may not skip."""

import os
import platform

import pytest

from sightline_sim.graph import missing_ros


def pytest_configure(config):
    config.addinivalue_line("markers", "ros: needs rclpy and the Nav2 interfaces")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.get_closest_marker("ros") and (why := missing_ros()):
        if os.environ.get("CI") == "true" and platform.machine() == "x86_64":
            pytest.fail(why, pytrace=False)
        pytest.skip(why)
