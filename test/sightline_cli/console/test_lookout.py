"""What the console makes of what it hears."""

import socket
from pathlib import Path

from sightline.runtime.liveness import Heartbeat
from sightline_cli.console.archive import Folders
from sightline_cli.console.lookout import RobotLookout


def test_the_robots_folders_are_used_only_on_its_own_computer_and_only_if_none_is_given():
    lookout, told = (
        RobotLookout(Folders(runs=Path("/given"))),
        {"place_dir": "/p", "runs_dir": "/r"},
    )
    lookout.take(Heartbeat(process=1, computer="another computer", **told))
    assert lookout.folders() == (None, Path("/given"))
    lookout.take(Heartbeat(process=1, computer=socket.gethostname(), **told))
    assert lookout.folders() == (Path("/p"), Path("/given"))
