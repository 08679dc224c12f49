import pytest
from geometry_msgs.msg import Pose2D
from nav_msgs.msg import Odometry

from agent_node.ros.challenge_base import WayPointPublisher
from sightline.geometry import Pose
from sightline.ros.convert import header, pose_message
from sightline.ros.operator import joined
from sightline.settings.graph import GraphSettings
from sightline_sim.processes import LOOPBACK, private_domain


def test_a_halt_is_sent_just_ahead_of_the_base_however_old_the_missions_pose_is(monkeypatch):
    with private_domain() as domain:
        for name, value in (LOOPBACK | {"ROS_DOMAIN_ID": str(domain)}).items():
            monkeypatch.setenv(name, value)
        with joined("challenge_base_test", "") as client:
            node, names, sent = client.node, GraphSettings(), []
            base = WayPointPublisher(node, names)
            node.create_subscription(Pose2D, names.way_point_topic, sent.append, 5)
            publisher = node.create_publisher(Odometry, names.odometry_topic, 5)
            assert client.wait(lambda: publisher.get_subscription_count(), 30)
            base.check(Pose(-3.0, 0.0, 0.0))
            for count, x in enumerate((1.0, 1.08), start=1):  # at 0.8 m/s
                message = Odometry(header=header(count / 10, "map"))
                message.pose.pose = pose_message(Pose(x, 2.0, 0.0))
                publisher.publish(message)
                assert client.wait(lambda count=count: len(base._odometry) == count, 30)
            base.halt()
            assert client.wait(lambda: sent, 30)
    assert 1.15 < sent[0].x <= 1.08 + 0.8 * 0.4 + 1e-6
    assert sent[0].y == pytest.approx(2.0)
