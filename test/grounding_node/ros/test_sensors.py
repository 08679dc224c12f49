import numpy as np
from rclpy.qos import ReliabilityPolicy
from sensor_msgs.msg import Image
from support.live import until
from tf2_msgs.msg import TFMessage

from grounding_node.ros.sensors import follow_transforms, hold
from sightline.ros.convert import header
from sightline.ros.process import every
from sightline.ros.qos import latched
from sightline.settings import Settings
from sightline_sim.ros import sensor_messages as drivers
from sightline_sim.ros.live_graph import private_graph


def link(parent, child):
    return TFMessage(transforms=[drivers.transform(header(1.0, parent), child, np.eye(4))])


def test_a_lost_transform_cannot_hold_up_the_next_but_a_static_one_is_never_lost():
    with private_graph() as (client, _):
        node = client.node
        moving = node.create_publisher(TFMessage, "tf", 100)  # reliable, as tf2's is
        node.create_publisher(TFMessage, "tf_static", latched()).publish(link("base", "camera"))
        transforms = follow_transforms(node, Settings(), on_change=lambda: None, group=None)
        every(node, 0.05, lambda: moving.publish(link("map", "base")))
        until(client, lambda: transforms.frames == ["base", "camera", "map"])
        client.wait(lambda: False, 1.0)  # time to follow either publisher's QoS

        def asked_for(topic):
            ours = node.get_subscriptions_info_by_topic(topic)
            return [one.qos_profile.reliability for one in ours]

        assert asked_for("/tf") == [ReliabilityPolicy.BEST_EFFORT]
        assert asked_for("/tf_static") == [ReliabilityPolicy.RELIABLE]


def test_a_message_that_is_cut_short_is_dropped_and_the_next_is_heard():
    with private_graph() as (client, _):
        node, heard = client.node, []
        camera = node.create_publisher(Image, "image", 10)

        def publish():
            camera.publish(b"\x00\x01\x00\x00\x07\x00\x00\x00")
            camera.publish(Image(header=header(7.0, "camera")))

        hold(node, Image, "image", heard.append)
        every(node, 0.05, publish)
        until(client, lambda: len(heard) > 5)
        assert {held.stamp for held in heard} == {7.0}
