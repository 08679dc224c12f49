"""What the console makes of what it hears."""

import math
import socket
from pathlib import Path

import pytest

from sightline.geometry import Pose
from sightline.records import Status, Step, Zone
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


def test_the_robot_is_shown_on_the_places_own_map_once_that_is_aligned():
    lookout, said = RobotLookout(Folders()), {"instruction": "Go.", "state": "running"}
    lookout.take(Status(mission="a", place_frame=Pose(10, 0, math.pi / 2), **said))
    lookout.take(Status(mission="b", **said))
    lookout.take(Pose(10, 2, math.pi / 2))
    assert lookout.pose == pytest.approx((2, 0, 0))
    assert lookout.sketch.drawn(lookout.to_place).path == [(2, 0)]
    live = {
        "pose": Pose(10, 2, 0),
        "route": ((10, 3),),
        "zones": (Zone(text="", polygon=((9, 0),)),),
    }
    step = lookout.on_the_map(Step(number=1, time=0, leg=1, action="approach", reason="", **live))
    assert [*step.route[0], *step.zones[0].polygon[0]] == pytest.approx([3, 0, 0, 1])
