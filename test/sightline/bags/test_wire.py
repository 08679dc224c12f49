import dataclasses
import json
import math
import random
import typing

import numpy as np
import pytest
from support.recorded import POSE, bits, every_event, small_view

from sightline import events, topics
from sightline.bags import cdr, wire
from sightline.errors import InputError
from sightline.geometry import Pose


def decode(sent, **options):
    decoder = wire.Decoder(**options)
    return [event for message in sent for event in decoder.feed(*message)]


def test_the_samples_cover_every_kind_of_event():
    assert {type(event) for event in every_event()} == set(typing.get_args(wire.Event))


@pytest.mark.parametrize("event", every_event(), ids=lambda event: type(event).__name__)
def test_an_event_comes_back_bit_for_bit(event):
    assert bits(decode(wire.encode(event))) == bits([event])


def test_numbers_that_json_lacks_and_numpy_scalars_survive():
    [tick] = decode(wire.encode(events.Tick(np.float32(0.1), Pose(math.nan, math.inf, 0.0))))
    assert tick.time == float(np.float32(0.1))
    assert math.isnan(tick.pose.x) and tick.pose.y == math.inf


@pytest.mark.parametrize("seed", range(5))
def test_views_are_put_together_in_any_order_of_arrival(seed):
    # The same stamp and index with other pixels, as when the clock stands still.
    other = dataclasses.replace(small_view(5), look="m/2", image_index=0)
    looks = [events.Captured(1.0, (small_view(0), small_view(1))), events.Captured(2.0, (other,))]
    sent = [message for look in looks for message in wire.encode(look)]
    random.Random(seed).shuffle(sent)
    assert bits(sorted(decode(sent), key=lambda look: look.time)) == bits(looks)


def test_a_view_whose_picture_was_lost_does_not_hold_up_the_next():
    lost, whole = (events.Captured(1.0, (small_view(index),)) for index in range(2))
    assert bits(decode(wire.encode(lost)[1:] + wire.encode(whole))) == bits([whole])


def test_a_view_sent_without_depth_has_no_readings():
    sent = wire.encode(events.Captured(1.0, (small_view(),)), depth=False)
    assert topics.DEPTH not in [message.topic for message in sent]
    [view] = decode(sent)[0].views
    assert view.picture == small_view().picture
    assert view.depth_mm.shape == (12, 16) and not view.depth_mm.any()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("not json", "not JSON"),
        ("[1]", "not JSON"),
        ('{"version": "1", "type": "tick"}', "not JSON"),
        ('{"version": 2, "type": "tick"}', "upgrade Sightline"),
        ('{"version": 1, "type": "teleport"}', "upgrade Sightline"),
        ('{"version": 1, "type": "tick", "time": "noon"}', "tick record is bad"),
        ('{"version": 1, "type": "captured", "time": 1}', "captured record is bad"),
    ],
)
def test_a_bad_record_is_refused_and_forgotten(text, cause):
    decoder = wire.Decoder()
    with pytest.raises(InputError, match=cause):
        decoder.feed(topics.EVENT, cdr.string(text))
    assert decoder.feed(*wire.encode(events.Halt("x"))[0]) == [events.Halt("x")]


@pytest.mark.parametrize("topic", [topics.EVENT, topics.PICTURE, topics.MAP])
@pytest.mark.parametrize("data", [b"", b"\0\1\0\0\xff\xff\xff\x7f"])
def test_bytes_that_are_no_message_are_refused(topic, data):
    with pytest.raises(InputError, match="damaged"):
        wire.Decoder().feed(topic, data)


def test_a_record_is_plain_json_for_any_reader():
    [message] = wire.encode(events.Goto(3, POSE))
    text = cdr.unpack(message.data, topics.STRING).data
    assert json.loads(text) == {"version": 1, "type": "goto", "goal": 3, "pose": list(POSE)}


@pytest.mark.ros
def test_rclpy_reads_our_bytes_and_we_read_its_bytes():
    from importlib import import_module

    from rclpy.serialization import deserialize_message, serialize_message

    def through_rclpy(topic, data):
        package, _, name = topics.TYPES[topic].split("/")
        kind = getattr(import_module(f"{package}.msg"), name)
        return topic, serialize_message(deserialize_message(data, kind))

    sent = [through_rclpy(*message) for event in every_event() for message in wire.encode(event)]
    assert bits(decode(sent)) == bits(every_event())
