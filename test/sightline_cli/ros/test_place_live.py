import contextlib
from dataclasses import replace

import pytest
from geometry_msgs.msg import PoseStamped
from support.places import HOME, known_home
from support.sim_worlds import room

from agent_node.place.store import Store
from sightline import topics
from sightline.geometry import Pose
from sightline.records import Status
from sightline.ros import operator
from sightline.ros.convert import pose_stamped
from sightline.ros.link import RANGING, Sender
from sightline.ros.process import every
from sightline.spatial.rigid import Rigid
from sightline_cli.main import main
from sightline_sim.ros.live_graph import private_graph
from sightline_sim.sensing.sensors import Scanner

STANDS = Pose(0.4, -0.2, 0.5)
NEW_RUN = Rigid(1.2, -0.9, 2.2)


def name_the_spot(folder, monkeypatch, frame, found, scanned):
    """The robot's map frame is `frame`, and its last mission `found` the place's there."""
    pose = frame.pose(STANDS)
    with private_graph() as (client, _):
        monkeypatch.setattr(operator, "joined", lambda *_: contextlib.nullcontext(client))
        poses = client.node.create_publisher(PoseStamped, topics.relative(topics.POSE), 1)
        every(client.node, 0.05, lambda: poses.publish(pose_stamped(0.0, "map", pose)))
        sender = Sender(client.node, [topics.STATUS, *RANGING])
        for told in (Pose(9, 9, 0), found and Pose(*found)):
            sender.send(Status(mission="", instruction="", state="idle", place_frame=told))
        if scanned:
            scan = replace(Scanner(scanned).scan(0.0, STANDS), sensor=pose)
            every(client.node, 0.1, lambda: sender.send(scan))
        return main(["place", str(folder), "name", "the charger"])


@pytest.mark.parametrize(
    ("frame", "found", "scanned"),
    [
        (Rigid(), None, HOME),
        (NEW_RUN, None, HOME),
        (NEW_RUN, Rigid(), HOME),
        (NEW_RUN, NEW_RUN, None),
    ],
    ids=["a saved map", "all restarted", "SLAM alone restarted", "no scanner"],
)
def test_the_live_robots_spot_is_stored_in_the_places_own_frame(
    tmp_path, monkeypatch, frame, found, scanned
):
    assert name_the_spot(known_home(tmp_path), monkeypatch, frame, found, scanned) == 0
    (name,) = Store(tmp_path).read().names
    assert (*name.position, name.yaw) == pytest.approx(STANDS, abs=0.15)


@pytest.mark.parametrize(
    ("found", "scanned"), [(None, None), (Rigid(), room())], ids=["no scanner", "another building"]
)
def test_a_spot_that_cannot_be_placed_is_refused(tmp_path, monkeypatch, capsys, found, scanned):
    assert name_the_spot(known_home(tmp_path), monkeypatch, Rigid(), found, scanned) != 0
    assert not Store(tmp_path).read().names
    assert "is at 0.40,-0.20,0.50" in capsys.readouterr().err
