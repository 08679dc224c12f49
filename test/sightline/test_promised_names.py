"""The names that a release's docs showed are still there, and take the same arguments."""

import json
import subprocess
import sys

import pytest
from support.scoring import SHARED

RELEASED = SHARED / "released"


@pytest.mark.ros
@pytest.mark.parametrize("release", sorted(RELEASED.glob("*.json")), ids=lambda path: path.stem)
def test_every_documented_name_still_takes_its_arguments(release):
    command = [sys.executable, RELEASED / "api.py", "check", release]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == []
