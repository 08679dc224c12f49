import contextlib
import math
import shutil
from pathlib import Path

import pytest
from geometry_msgs.msg import PoseStamped

from agent_node.place.store import Store
from sightline import topics
from sightline.geometry import Pose
from sightline.records import Status
from sightline.ros import operator
from sightline.ros.convert import pose_stamped
from sightline.ros.link import Sender
from sightline.ros.process import every
from sightline_cli.main import main
from sightline_sim.ros.live_graph import private_graph

EXAMPLE = Path(__file__).parents[3] / "bags" / "example_place"


@pytest.mark.parametrize(("frame", "stored"), [(Pose(1, 0, math.pi / 2), (2, 0)), (None, (1, 2))])
def test_the_live_robots_spot_is_stored_in_the_places_own_frame(
    tmp_path, monkeypatch, capsys, frame, stored
):
    folder = shutil.copytree(EXAMPLE, tmp_path / "place")
    with private_graph() as (client, _):
        monkeypatch.setattr(operator, "joined", lambda *_: contextlib.nullcontext(client))
        poses = client.node.create_publisher(PoseStamped, topics.relative(topics.POSE), 1)
        every(client.node, 0.05, lambda: poses.publish(pose_stamped(0.0, "map", Pose(1, 2, 0))))
        sender = Sender(client.node, [topics.STATUS])
        for told in (Pose(9, 9, 0), frame):
            sender.send(Status(mission="", instruction="", state="idle", place_frame=told))
        assert main(["place", str(folder), "name", "the charger"]) == 0
    assert Store(folder).read().names[-1].position == pytest.approx(stored)
    assert ("has not yet recognised" in "".join(capsys.readouterr())) == (frame is None)
