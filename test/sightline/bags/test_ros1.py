"""ROS 1's messages come out as the ROS 2 ones would."""

import pytest
from mcap.writer import Writer
from support.foreign_bags import cdr, pose, text, write_ros1

from sightline.bags.bag_reader import Bag
from sightline.bags.cdr import STORE

POSE = "geometry_msgs/msg/PoseStamped"


def test_a_bag_is_read_by_ros_2s_type_names(tmp_path):
    bag = Bag(write_ros1(tmp_path / "a.bag", [("say", text("one")), ("pose", pose(1, 2, 3))]))
    (message,) = bag.messages(types=[POSE])
    assert (message.topic, message.type, message.data) == ("/pose", POSE, cdr(pose(1, 2, 3)))
    assert bag.topics == {"/say": "std_msgs/msg/String", "/pose": POSE} and not bag.problems


@pytest.mark.parametrize("damaged", [False, True])
def test_a_bag_that_was_converted_to_mcap(tmp_path, damaged):
    data = bytes(STORE.cdr_to_ros1(cdr(pose(1, 2, 3)), POSE))
    with (tmp_path / "a.mcap").open("wb") as stream:
        writer = Writer(stream)
        writer.start("ros1")
        schema = writer.register_schema("geometry_msgs/PoseStamped", "ros1msg", b"")
        channel = writer.register_channel("/pose", "ros1", schema)
        for payload in (data[:20] if damaged else data, data):
            writer.add_message(channel, 0, payload, 0)
        writer.finish()
    bag = Bag(tmp_path / "a.mcap")
    found = [message.data for message in bag.messages(types=[POSE])]
    assert found == [cdr(pose(1, 2, 3))] * (1 if damaged else 2)
    assert bool(bag.problems) == damaged


def test_what_comes_before_a_damaged_chunk_is_read_with_a_note(tmp_path):
    records = [("/say", text(f"{n:05}" * 20_000)) for n in range(30)]  # a chunk holds 1 MB
    file = write_ros1(tmp_path / "a.bag", records)
    data = file.read_bytes()
    at = data.index(b"00025" * 20_000)
    file.write_bytes(data[: at - 40] + b"\xff" * 40 + data[at:])
    bag = Bag(file)
    assert [message.data for message in bag.messages()] == [cdr(m) for _, m in records[:25]]
    assert "ROS 1 bag" in bag.problems[0]
