"""Tests marked `ros`, or in a `ros` folder, need rclpy. In CI on x86-64 they may not skip."""

import os
import platform

import pytest

from sightline_sim.running.on_ros import missing_ros


def _need_ros():
    if why := missing_ros():
        if os.environ.get("CI") == "true" and platform.machine() == "x86_64":
            pytest.fail(why, pytrace=False)
        pytest.skip(why)


class _RosModule(pytest.Module):
    def collect(self):
        _need_ros()  # before the module's own imports
        return super().collect()


def pytest_configure(config):
    config.addinivalue_line("markers", "ros: needs rclpy and the Nav2 interfaces")


def pytest_pycollect_makemodule(module_path, parent):
    if module_path.parent.name == "ros":
        return _RosModule.from_parent(parent, path=module_path)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.get_closest_marker("ros"):
        _need_ros()
