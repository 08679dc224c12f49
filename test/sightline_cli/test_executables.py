"""An install that lacks something says so in one line."""

import subprocess
import sys
from pathlib import Path

import pytest

from sightline.runtime import installed, nodes
from sightline_cli import executables
from sightline_cli.main import main

CHECKOUT = Path(__file__).parents[2]
FLAT = str(CHECKOUT / "sightline_sim/sample/flat")
PROGRAMS = ["sightline", *(one.name for one in (*nodes.ROBOT_NODES, nodes.SIMULATOR, nodes.GAZEBO))]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_python_with_no_libraries_gives_one_line(name):
    code = f"from sightline_cli.executables import {name}; raise SystemExit({name}())"
    command = [sys.executable, "-S", "-E", "-c", code]
    done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, line.partition(":")[0]) == (2, name)
    assert "is not installed" in line


def test_a_fault_of_our_own_keeps_its_traceback():
    with pytest.raises(ModuleNotFoundError):
        executables._program("node", "sightline.no_such")()


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [
        (["console"], "console"),
        (["run", FLAT, "Go to the bed.", "--model-profile", "local"], "local"),
        (
            ["look", str(CHECKOUT / "docs/images/atlas.png"), "a mug", "--model-profile", "local"],
            "local",
        ),
    ],
)
def test_a_missing_extra_is_all_that_is_said(arguments, extra, monkeypatch, capsys):
    monkeypatch.setattr(installed, "find_spec", lambda name: None)
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert f"needs the {extra} extra" in line
    assert "--model-profile" not in line
