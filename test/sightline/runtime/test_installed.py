"""Each kind of install is told the fix that works for it."""

import shlex
import sys
from importlib import metadata

import pytest

from sightline.errors import InputError
from sightline.runtime import installed

METADATA = """Name: sightline
Requires-Dist: numpy>=1.26
Requires-Dist: mcp<3,>=2.3; extra == "console"
Requires-Dist: psutil; extra == 'console'
Requires-Dist: torch; extra == "local"
"""


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder that holds all the distributions there are."""
    search = metadata.distributions
    monkeypatch.setattr(metadata, "distributions", lambda name: search(name=name, path=[tmp_path]))
    (tmp_path / "sightline-1.dist-info").mkdir()
    (tmp_path / "sightline-1.dist-info/METADATA").write_text(METADATA)
    return tmp_path


def refusal():
    with pytest.raises(InputError, match="console extra, and no_such is not installed") as caught:
        installed.require_extra("console", "it", ["json", "no_such"])
    return str(caught.value)


def test_pip_is_given_the_extras_libraries_and_never_the_projects_name(site):
    (site / "sightline-1.dist-info/INSTALLER").write_text("pip\n")
    command = shlex.split(refusal().split("`")[1])
    assert command == [sys.executable, "-m", "pip", "install", "mcp<3,>=2.3", "psutil"]


def test_a_colcon_workspace_is_sent_to_its_install_lines(site):
    assert 'docs/robot.md again, with "./src/sightline[console]"' in refusal()
    assert "virtual environment's Python" in installed.why_missing("typer")


def test_a_missing_ros_package_has_the_fix_for_the_ros_that_is_there(site, monkeypatch):
    monkeypatch.setattr(installed, "find_spec", lambda name: None)
    assert "setup.bash" in installed.why_missing("nav2_msgs.action")
    monkeypatch.setattr(installed, "find_spec", lambda name: True)
    assert "ros-$ROS_DISTRO-nav2-msgs" in installed.why_missing("nav2_msgs.action")


def test_the_ros_wheels_are_told_to_build_the_interfaces(site):
    (site / "ros_rclpy-7.dist-info").mkdir()
    assert "interfaces/build.py" in installed.why_missing("tf2_msgs.msg")
