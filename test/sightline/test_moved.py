import json
import subprocess
import sys
from importlib import import_module
from pkgutil import resolve_name

import pytest
from support.scoring import SHARED

from sightline.moved import MOVED

RELEASED = SHARED / "released"


@pytest.mark.parametrize(
    "old", [pytest.param(old, marks=[pytest.mark.ros] * (".ros." in old)) for old in MOVED]
)
def test_an_old_path_gives_the_very_thing_that_the_new_one_does(old):
    assert resolve_name(old) is resolve_name(MOVED[old])


def test_an_old_path_works_as_the_first_import_of_a_program():
    code = "from agent_node import grid; import agent_node.plan; print(grid.CELL, agent_node.plan)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.startswith("0.1 <module 'agent_node.deciding.plan'")


def test_a_path_that_never_was_is_still_an_error():
    with pytest.raises(ModuleNotFoundError):
        import_module("agent_node.no_such_module")


@pytest.mark.ros
@pytest.mark.parametrize("release", sorted(RELEASED.glob("*.json")), ids=lambda path: path.stem)
def test_every_released_name_still_takes_its_arguments(release):
    command = [sys.executable, RELEASED / "api.py", "check", release]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == []
