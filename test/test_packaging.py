"""The wheel, installed away from the checkout."""

import configparser
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sightline import __version__
from sightline.runtime import nodes

CHECKOUT = Path(__file__).parents[1]
UNTRACKED = shutil.ignore_patterns(
    ".*", "__pycache__", "*.egg-info", "*.mcap", "build", "install", "log"
)
RUN = """
import sys
sys.modules["rclpy"] = None  # no ROS
import sightline_sim
from sightline_cli.main import main
assert sightline_sim.__file__.startswith(sys.argv[1])
flat = sightline_sim.__path__[0] + "/sample/flat"
profile = ["--set", "camera.profile=zed", "--set", "time_limit_s=15", "--no-require-done"]
assert main(["run", flat, "Go to the vase.", "--out", "run", *profile]) == 0
assert main(["atlas", "run", "--out", "atlas.html"]) == 0
"""
LOAD = """
import runpy, sys, unittest.mock
for name in '''ament_index_python.packages launch launch.actions launch_ros.actions
        launch_ros.parameter_descriptions launch_ros.substitutions'''.split():
    sys.modules[name] = unittest.mock.MagicMock()
for file in sys.argv[1:]:
    runpy.run_path(file)["generate_launch_description"]()
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    source = shutil.copytree(CHECKOUT, folder / "source", ignore=UNTRACKED)
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile"]
    where = ["--no-build-isolation", "--ignore-installed", "--prefix", folder / "prefix"]
    subprocess.run([*pip, *where, source], check=True, capture_output=True)
    shutil.rmtree(source)
    return folder / "prefix"


def test_it_runs_and_draws_a_mission_with_no_ros_and_no_checkout(prefix, tmp_path):
    (packages,) = prefix.glob("lib/*/site-packages")
    done = subprocess.run(
        [sys.executable, "-c", RUN, str(prefix)],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(packages)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def test_it_holds_every_file_of_the_packages_of_config_and_of_launch(prefix):
    (packages,) = prefix.glob("lib/*/site-packages")
    homes = {path.parent.name: packages for path in CHECKOUT.glob("*/__init__.py")}
    homes |= dict.fromkeys(("config", "launch"), prefix / "share" / "sightline")
    missing = [
        path
        for folder, home in homes.items()
        for path in (CHECKOUT / folder).rglob("[!.]*.*")
        if path.suffix != ".pyc" and not (home / path.relative_to(CHECKOUT)).exists()
    ]
    assert missing == []


def test_each_node_has_the_executable_that_the_launch_files_name(prefix):
    (file,) = prefix.glob(f"lib/*/site-packages/sightline-{__version__}.dist-info/entry_points.txt")
    entries = configparser.ConfigParser()
    entries.read(file)
    for spec in (*nodes.ROBOT_NODES, nodes.SIMULATOR, nodes.GAZEBO):
        assert entries["console_scripts"][spec.name] == f"sightline_cli.executables:{spec.name}"
    assert f"<version>{__version__}</version>" in (CHECKOUT / "package.xml").read_text()


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_make_finishes_a_virtual_environment_that_was_left_without_pip(tmp_path):
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/python").symlink_to(shutil.which("true"))
    for name in ("Makefile", "setup.py", "constraints.txt"):
        shutil.copy(CHECKOUT / name, tmp_path)
    command = ["make", ".venv/.installed", "PYTHON=echo"]
    assert "-m venv .venv" in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_package_xml_names_each_ros_package_that_is_imported_or_always_launched():
    sources = [*CHECKOUT.glob("*/ros/*.py"), *CHECKOUT.glob("launch/*.py")]
    code = "\n".join(path.read_text() for path in sources)
    imported = re.findall(r"^from (\w+_(?:msgs|srvs|interfaces|python|ros))\b", code, re.MULTILINE)
    declared = re.findall(r"<exec_depend>(\w+)<", (CHECKOUT / "package.xml").read_text())
    assert {*imported, "rviz2", "tf2_ros"} - {*declared} == {"sightline_msgs"}  # it is optional


def test_the_launch_files_need_none_of_the_nodes_libraries():
    """`ros2 launch` runs on the system's Python, which cannot see the virtual environment."""
    files = map(str, CHECKOUT.glob("launch/*.py"))
    command = [sys.executable, "-S", "-c", LOAD, *files]
    done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
